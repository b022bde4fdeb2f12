"""The peak of a call whose blocks are no longer all traced."""

from __future__ import annotations

from time import process_time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .census import Census

#: After this much work without a count, a large temporary may have come and gone.
LONG_SECONDS = 0.04
#: Fewer counts than this do not show how memory moves between them.
_ENOUGH_COUNTS = 10
#: The C library's own bytes for a block of over 512, as a share of it.
_MALLOC_DOUBT = 0.03
#: What the probe itself may hold at a count.
_OWN_BYTES = 2000


class Estimate:
    """Adds the growth of the allocators' own counts to what tracemalloc still follows."""

    def __init__(self, census: Census) -> None:
        self._census = census
        self._first = self._last = census.count()
        self._worked = process_time()
        self._extra = self._growth = self._temporary = self._counts = 0
        #: Tracemalloc's count and the C library's, when large blocks ceased to be traced.
        self._large: tuple[int, int] | None = None
        self._most = 0.0

    def count_large_too(self, traced: int) -> None:
        self._large = traced, self._census.malloc_bytes() or 0

    def untraced(self) -> int:
        """The growth in small blocks."""
        return self._census.count().bytes - self._first.bytes

    def peak(self, traced: int, traced_peak: int) -> int:
        """Since the last time, in terms of tracemalloc's count."""
        count, last, worked = self._census.count(), self._last, process_time()
        extra, doubt = count.bytes - self._first.bytes, float(count.doubt(self._first))
        if self._large is None:
            self._temporary = max(self._temporary, traced_peak - traced)
        else:
            large = (self._census.malloc_bytes() or 0) - self._large[1]
            traced = traced_peak = self._large[0]
            extra += large
            doubt += abs(large) * _MALLOC_DOUBT + self._temporary
        surge = count.surge(last)
        best = max(traced + extra, traced_peak + min(extra, self._extra))
        # It may have gone on growing as it did before, until just before this count.
        most = max(extra, self._extra + self._growth)
        if surge:
            best = max(best, traced_peak + self._extra + surge)
        self._counts += 1
        if surge or worked - self._worked > LONG_SECONDS or self._counts < _ENOUGH_COUNTS:
            most = max(most, self._extra + count.most_room - last.bytes)
        if surge:
            doubt += min(surge, traced_peak - traced)  # They may not have been held together.
        self._most = max(self._most, traced_peak + most + doubt + _OWN_BYTES)
        self._growth = max(0, extra - self._extra)
        self._last, self._extra, self._worked = count, extra, worked
        return best

    def error(self, peak: int, before: int) -> float:
        return max(0.0, self._most - before - peak) / max(peak, _OWN_BYTES)
