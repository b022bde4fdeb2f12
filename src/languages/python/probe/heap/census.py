"""Asks the allocators how much they hold, which costs nothing between two questions."""

from __future__ import annotations

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .tracing import Tracing

#: Small blocks are rounded up to 16 bytes. Most objects lose 0 or 8 by that, and strings 0 to 15.
_ROUNDING = 4
_MOST_ROUNDING = 8
#: The share of a full arena that objects take up.
_FILLED = 0.9


class Count:
    """The small blocks at one moment."""

    def __init__(self, report: bytes) -> None:
        #: By size.
        self.blocks: dict[int, int] = {}
        arena_size = arenas = most_arenas = 0
        for line in report.split(b"\n"):
            words = line.replace(b",", b"").split()
            if len(words) == 5 and words[0].isdigit():
                self.blocks[int(words[1])] = int(words[3])
            elif b"highwater" in words:
                most_arenas = int(words[-1])
            elif b"bytes/arena" in words:
                arenas, arena_size = int(words[0]), int(words[3])
        self.bytes = sum((size - _ROUNDING) * count for size, count in self.blocks.items())
        self.arena_size = arena_size
        #: The room that the allocator has for them, and the most that it has ever had.
        self.room, self.most_room = arenas * arena_size, most_arenas * arena_size

    def surge(self, earlier: Count) -> int:
        """How far they rose above `earlier` in between, if they set a record and fell again."""
        if self.most_room <= max(self.room, earlier.most_room):
            return 0
        return int(max(0, self.most_room - earlier.room - self.arena_size / 2) * _FILLED)

    def doubt(self, earlier: Count) -> int:
        """How far rounding may have put off the growth since `earlier`."""
        sizes = {*self.blocks, *earlier.blocks}
        changes = (self.blocks.get(size, 0) - earlier.blocks.get(size, 0) for size in sizes)
        return _MOST_ROUNDING * sum(map(abs, changes))


class Census:
    def __init__(self, ctypes: Any, folder: str) -> None:
        self._library = library = ctypes.PyDLL("ucrtbase" if sys.platform == "win32" else None)
        self._buffer = ctypes.create_string_buffer(16_384)
        self._malloc_totals: Any = None
        self._used: tuple[int, ...] = ()
        self._print = ctypes.pythonapi["_PyObject_DebugMallocStats"]
        path = os.path.join(folder, f"census-{os.getpid()}")
        if sys.platform == "win32":
            opener, arguments = library._wfopen, (path, "w+b")
        else:
            opener, arguments = library.fopen, (os.fsencode(path), b"w+b")
        opener.restype = ctypes.c_void_p
        self._file = ctypes.c_void_p(opener(*arguments))
        self._one = ctypes.c_size_t(1)
        self._size = ctypes.c_size_t
        self._last = Count(b"")
        if not self._file or not self.count().arena_size:
            raise OSError
        # The function, the length of its result, and the fields that add up to the bytes in use.
        for name, length, used in (("mallinfo2", 10, (4, 7)), ("mstats", 5, (2,))):
            if hasattr(library, name):
                fields = {"_fields_": [("totals", ctypes.c_size_t * length)]}
                self._malloc_totals, self._used = library[name], used
                self._malloc_totals.restype = type("Totals", (ctypes.Structure,), fields)
                break

    def count(self) -> Count:
        """While small blocks are traced the allocator does not tell, and this is the last count."""
        library, file = self._library, self._file
        library.rewind(file)
        self._print(file)
        length = min(library.ftell(file), len(self._buffer))
        library.rewind(file)
        length = library.fread(self._buffer, self._one, self._size(length), file)
        if length:
            self._last = Count(self._buffer[:length])
        return self._last

    def malloc_bytes(self) -> int | None:
        """What the C library has handed out, if it tells."""
        if self._malloc_totals is None:
            return None
        totals = self._malloc_totals().totals
        return sum(int(totals[field]) for field in self._used)


def census_for(tracing: Tracing, folder: str) -> Census | None:
    """None if this interpreter's blocks must all be traced, or it does not count them."""
    try:
        return Census(tracing.ctypes, folder) if tracing.can_narrow else None
    except (OSError, AttributeError):
        return None
