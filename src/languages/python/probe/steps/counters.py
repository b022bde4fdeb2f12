"""Counts a function's steps where they happen, once no more of them are to be written.

Each function has a gate. While it is open to a thread, that thread takes one item from an iterator
at each step, and calls no hook. A gate opens to one thread only, so its counts are that thread's.
"""

from __future__ import annotations

from _operator import length_hint
from _thread import RLock, _local
from itertools import repeat
from sys import maxsize

from .portable import Portable, here_or

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

#: On a 32-bit build, a counter could run out within a call.
_ENDLESS = maxsize > 1 << 32
_NOBODY = RLock()
_threads = _local()


class Presence:
    """A lock that one thread holds while it is in the call.

    Asking a lock whether this thread holds it takes a fifth of the time of a thread-local.
    """

    def __init__(self) -> None:
        self.lock: Any = RLock()
        self.set(True)
        _threads.ending = _Ending(self)

    def set(self, present: bool) -> None:
        """Only the thread itself can."""
        if present != self.lock._is_owned():
            (self.lock.acquire if present else self.lock.release)()


class _Ending:
    """Dies with its thread, whose number a later thread may be given."""

    def __init__(self, presence: Presence) -> None:
        self._presence = presence

    def __del__(self) -> None:
        self._presence.set(False)


class Gate(Portable):
    __slots__ = ("owner",)

    def __init__(self) -> None:
        self.owner = _NOBODY


class _Counter(repeat):  # type: ignore[type-arg]
    __slots__ = ()

    def __reduce__(self) -> tuple[object, ...]:
        return here_or(self, None)


class CountedFunction:
    def __init__(self) -> None:
        self.gate = Gate()
        #: By the number of each step's site.
        self.counters: dict[int, _Counter] = {}

    def counter(self, site: int) -> object:
        self.counters[site] = _Counter(None, maxsize)
        return self.counters[site]

    def close(self) -> None:
        self.gate.owner = _NOBODY


class Tally:
    """What one thread has counted."""

    def __init__(self, presence: Presence) -> None:
        self._presence = presence
        self._counters: dict[int, _Counter] = {}

    def take_over(self, function: CountedFunction) -> None:
        """No other thread may ever be given this function."""
        if _ENDLESS:
            self._counters.update(function.counters)
            function.gate.owner = self._presence.lock

    def added_to(self, hits: dict[int, int]) -> dict[int, int]:
        # One C call reads them all, so they are of one moment.
        left = list(map(length_hint, self._counters.values()))
        counted = {site: maxsize - rest for site, rest in zip(self._counters, left)}
        return {**hits, **{n: hits.get(n, 0) + more for n, more in counted.items() if more}}
