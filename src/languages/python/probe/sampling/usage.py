"""Splits the time between two looks into the program's work, its waiting, and neither."""

from __future__ import annotations

import sys
from time import perf_counter, process_time, sleep

from ..stdlib import borrow

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable


def _wait_counter() -> Callable[[], int] | None:
    """Tells how often the process has begun to wait, where the system counts that."""
    if sys.platform != "linux":
        return None
    try:
        resource = borrow("resource")
    except ImportError:
        return None

    def waits() -> int:
        count: int = resource.getrusage(resource.RUSAGE_SELF).ru_nvcsw
        return count

    before = waits()
    sleep(0.001)
    return waits if waits() > before else None


class Usage:
    def __init__(self) -> None:
        self._count_waits = _wait_counter()
        self._look_began = self._look_seconds = self._ran = 0.0
        self._waits = 0

    def begin(self) -> None:
        self._look_began = perf_counter()
        self._waits = self._count_waits() if self._count_waits else 0
        self.look_ends()

    def look_begins(self, passed: float) -> tuple[float, float]:
        """
        Of the time that has passed: the seconds that were not the program's, and that it ran.
        It must be the clock's own reading. With another, a wait for a processor between the two
        would be taken off one look's line, and charged to the next look's.
        """
        self._look_began, ran = perf_counter(), process_time() - self._ran
        if self._count_waits is not None:
            before, self._waits = self._waits, self._count_waits()
            if self._waits == before:
                # It never waited of its own accord, so the rest was a look's or another process's.
                return max(0.0, passed - ran), ran
        # A look holds up computing, but a sleep goes on meanwhile.
        return self._look_seconds if ran > (passed - self._look_seconds) / 2 else 0.0, ran

    def look_ends(self) -> None:
        self._ran, self._look_seconds = process_time(), perf_counter() - self._look_began
