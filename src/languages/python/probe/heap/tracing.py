"""Starts tracemalloc, and controls through `ctypes` what it costs.

Each thing found here is tried before it is used. Where one is not found, as in a Python without
`ctypes`, the passes do with less.
"""

from __future__ import annotations

import _tracemalloc
import sys
from _thread import _count as thread_count
from _tracemalloc import get_traced_memory, reset_peak

from ..stdlib import borrow
from ..steps.portable import here_or

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from ..session import Session

#: The allocator's domains. The last two pass a block of over 512 bytes on to the first.
_RAW, _MEM, _OBJECT = range(3)
#: A traceback limit that no other variable is likely to equal.
_ODD_LIMIT = 23_459
_NEAR, _PAGE = 1024, 4096
_OWN_BYTES = 16_384
WHOLE = slice(None)


class Seen(bytearray):
    """A copy of counters. Comparing it with them takes nanoseconds, and allocates nothing."""

    __hash__ = object.__hash__  # type: ignore[assignment]

    def __reduce_ex__(self, protocol: object) -> Any:
        return here_or(self, 0)


class Flag:
    """Raised while `seen` differs from `live`. `copy[WHOLE] = lowered` or `raised` sets it."""

    def __init__(self, live: Any) -> None:
        self.live: Any = memoryview(live).cast("B").toreadonly()
        self.lowered = self.live
        self.seen = Seen(self.live)
        # Assigning to the `bytearray` itself would allocate.
        self.copy = memoryview(self.seen)
        self.raised = b"\xff" * len(live)


class Tracing:
    def __init__(self) -> None:
        #: The bytes traced now, and the most since `reset_peak`: item 0 of each, read in place.
        self.now: Any = _Asked(0)
        self.peak: Any = _Asked(1)
        #: To compare with a `Seen`: the peak less its lowest byte, and both. None if not found.
        self.peak_bytes: Any = None
        self.both_bytes: Any = None
        #: Whether blocks can be left untraced.
        self.can_narrow = False
        self._limit: Any = None
        try:
            self.ctypes = borrow("ctypes")
            self._set = self.ctypes.pythonapi["PyMem_SetAllocator"]
            self._set.restype = None
        except (ImportError, AttributeError, OSError):
            return
        _tracemalloc.stop()
        plain = self._allocators()
        _tracemalloc.start(_ODD_LIMIT)
        hooked = self._allocators()
        # The hooks' context is one of tracemalloc's variables, and the others lie around it.
        home = hooked[_OBJECT][0]
        start, end = home - _NEAR, home + _NEAR
        if sys.version_info < (3, 12):
            # Not yet parts of one large structure, so only this page is sure to be readable.
            start = home - home % _PAGE
            end = start + _PAGE
        self._limit = self._find_limit(start, end)
        self._find_counters(start, end)
        kind = type(plain[_RAW])
        # These trace nothing new, but still see a traced block freed.
        frees = [kind(ours[0], *theirs[1:4], ours[4]) for ours, theirs in zip(hooked, plain)]
        # Threads use the raw domain without the interpreter's lock, so its context never changes.
        nothing = [kind(ours[0], *theirs[1:]) for ours, theirs in zip(hooked, plain)]
        self._hooked, self._frees, self._nothing = (
            list(enumerate(allocators)) for allocators in (hooked, frees, nothing)
        )
        if self.both_bytes is not None and not any(theirs[0] for theirs in plain):
            self.can_narrow = self._sees_large_blocks()
        _tracemalloc.stop()

    def start(self, session: Session) -> None:
        threads = thread_count()

        def untraced(build: Callable[[], bytes]) -> bytes:
            """Compiling a large project makes many times more objects than loading it does."""
            if session.has_begun or not self.can_narrow or thread_count() > threads:
                return build()
            self.leave_out_small()
            try:
                return build()
            finally:
                self.trace_all()

        session.importer.cache.run_build = untraced
        _tracemalloc.start(1)
        if self._limit is not None:
            # `start` refuses 0. Finding the line for each block is over half of the cost.
            self._limit[0] = 0

    def _allocators(self) -> list[Any]:
        """For each domain: a context, and `malloc`, `calloc`, `realloc` and `free`."""
        found = [(self.ctypes.c_void_p * 5)() for _ in range(3)]
        for domain, allocator in enumerate(found):
            self.ctypes.pythonapi["PyMem_GetAllocator"](domain, allocator)
        return found

    def _bytes_at(self, start: int, end: int) -> Any:
        # A view of it is a constant of rewritten code, which can be hashed.
        fit = {"__hash__": object.__hash__}
        kind: Any = type("Counters", (self.ctypes.c_ubyte * (end - start),), fit)
        return kind.from_address(start)

    def _words(self, start: int, end: int, kind: Any = "N") -> Any:
        return memoryview(self._bytes_at(start, end)).cast("B").cast(kind)

    def _find_limit(self, start: int, end: int) -> Any:
        """How many frames it keeps for each block."""
        if sys.version_info < (3, 12):
            try:
                config = self.ctypes.c_int.in_dll(self.ctypes.pythonapi, "_Py_tracemalloc_config")
            except ValueError:
                return None
            start = self.ctypes.addressof(config)
            end = start + 12
        words = self._words(start, end, "i")
        found = [at for at, word in enumerate(words) if word == _ODD_LIMIT]
        if len(found) == 1:
            words[found[0]] = 0
            if _tracemalloc.get_traceback_limit() == 0:
                return words[found[0] :]
            words[found[0]] = _ODD_LIMIT
        return None

    def _find_counters(self, start: int, end: int) -> None:
        words, held = self._words(start, end), []
        places = [set(range(len(words))), set(range(len(words)))]
        for size in (100_000, 300_000):
            held.append(bytes(size))
            bytes(size)
            for which, wanted in enumerate(get_traced_memory()):
                places[which] = {at for at in places[which] if abs(words[at] - wanted) < size / 2}
        del held
        reset_peak()
        if [len(found) for found in places] == [1, 1]:
            size = words.itemsize
            now, peak = (start + found.pop() * size for found in places)
            self.now, self.peak = self._words(now, now + size), self._words(peak, peak + size)
            high = peak + (sys.byteorder == "little")
            self.peak_bytes = self._bytes_at(high, high + size - 1)
            self.both_bytes = self._bytes_at(min(now, peak), max(now, peak) + size)

    def _sees_large_blocks(self) -> bool:
        self.leave_out_small()
        before = self.now[0]
        block = bytes(100_000)
        seen = self.now[0] - before > len(block) / 2
        self.trace_all()
        return bool(seen)

    def restore_peak(self, peak: int) -> None:
        """Takes back what the probe has just added to it. More than that is another thread's."""
        if 0 < self.peak[0] - peak < _OWN_BYTES:
            self.peak[0] = peak

    def _use(self, allocators: list[Any], raw: bool) -> None:
        if _tracemalloc.is_tracing():  # The program may have stopped it.
            # With arguments made beforehand, these take no tuple from the interpreter's free list.
            self._set(*allocators[_MEM])
            self._set(*allocators[_OBJECT])
            if raw:
                self._set(*allocators[_RAW])

    def trace_all(self, large_too: bool = False) -> None:
        """`large_too` undoes the same argument of `leave_out_small`."""
        self._use(self._hooked, large_too)

    def leave_out_small(self, large_too: bool = False) -> None:
        """New blocks of up to 512 bytes are not traced. They are nearly all of the cost."""
        self._use(self._frees, large_too)
        self._forget(large_too)

    def freeze_small(self, large_too: bool = False) -> None:
        """For good: small blocks count as they do now, even once they are freed."""
        self._use(self._nothing, large_too)
        self._forget(large_too)

    def _forget(self, everything: bool) -> None:
        """Tracemalloc also walks the stack for each new object in a block that it knows."""
        if everything:
            _tracemalloc.clear_traces()


class _Asked:
    """A counter that was not found in memory."""

    def __init__(self, which: int) -> None:
        self._which = which

    def __getitem__(self, index: int) -> int:
        return get_traced_memory()[self._which]

    def __setitem__(self, index: int, value: int) -> None:
        pass
