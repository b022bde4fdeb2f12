"""One thread's `events-N.bin`."""

from __future__ import annotations

import os
from io import FileIO

from ..report import write_all
from ..stdlib import borrow

TYPE_CHECKING = False
if TYPE_CHECKING:
    from mmap import mmap

    from .narrowing import Narrowing
    from .recorder import Sink

#: The first events go straight into a map of the file, which no crash can lose. That is three
#: times as slow as a list, so a list takes over after this many.
_MAPPED_EVENTS = 100_000
#: Room for the events that come before the switch is noticed. The file is sparse.
_MAP_BYTES = 64 << 20
#: `join` takes 80 bytes for each piece, so it is quickest on what fits the processor's cache.
#: A loop of up to eight steps goes round a whole number of times in this many.
_JOINED = 840
#: The flusher takes turns with the program, and could fall behind for good. So more events than
#: this, or those of other threads, are handled by single C calls, during which none is added.
_BACKLOG = 1_000_000

_mmap = borrow("mmap")


def _joined(tokens: list[bytes], count: int, at_once: bool) -> bytes:
    """Comparing is quicker than joining, and a loop gives the same stretch again and again."""
    starts = range(0, count, _JOINED)
    stretches = map(tokens.__getitem__, map(slice, starts, [*starts[1:], count]))
    if at_once:
        return b"".join(map(b"".join, stretches))
    pieces: list[bytes] = []
    last: list[bytes] = []
    for stretch in stretches:
        pieces.append(pieces[-1] if stretch == last else b"".join(stretch))
        last = stretch
    return b"".join(pieces)


class EventFile:
    def __init__(self, folder: str, thread: int, narrowing: Narrowing) -> None:
        self.thread = thread
        self.narrowing = narrowing
        self.narrows = False
        self._path = os.path.join(folder, f"events-{thread}.bin")
        self._written = 0
        self._pending: list[bytes] = []
        self._map: mmap | None = None
        self.sink: Sink = self._pending.append
        #: How many of the first events no crash can lose.
        self.safe_events = 0
        if thread == 0:
            self._map_file()

    def _map_file(self) -> None:
        try:
            with FileIO(self._path, "w+") as file:
                file.truncate(_MAP_BYTES)
                self._map = mapped = _mmap.mmap(file.fileno(), _MAP_BYTES)
            if hasattr(_mmap, "MADV_RANDOM"):
                # Or the first write has the system prepare megabytes that are never used.
                mapped.madvise(_mmap.MADV_RANDOM)
        except OSError:
            if self._map is None:
                FileIO(self._path, "w").close()
        if self._map is not None:
            self.sink, self.safe_events = self._map.write, _MAPPED_EVENTS

    def outgrew_map(self) -> bool:
        """True once, when `sink` has just changed."""
        mapped = self._map
        if mapped is None or mapped.tell() < 4 * _MAPPED_EVENTS or self.sink != mapped.write:
            return False
        self.sink = self._pending.append
        return True

    def unmap(self) -> None:
        """Call only when the thread can no longer be about to use the map."""
        if self._map is not None:
            self._written = self._map.tell()
            self._map.close()
            self._map = None
            with FileIO(self._path, "r+") as file:
                file.truncate(self._written)

    def flush(self, most_events: int) -> None:
        """Writes what is pending. Past `most_events`, it writes only what is still wanted."""
        count = len(self._pending)
        if count == 0:
            return
        at_once = count > _BACKLOG or self.thread > 0
        data = _joined(self._pending, count, at_once)
        del self._pending[:count]
        self.unmap()
        if not self.narrows and self._written > 4 * most_events:
            self.narrows = True
            with FileIO(self._path) as file:
                self.narrowing.take_written(file.readall(), at_once)
        if self.narrows:
            data = self.narrowing.keep(data, at_once)
        if data:
            with FileIO(self._path, "a") as file:
                write_all(file, data)
            self._written += len(data)
