"""The most that the call held at once, above what was live when it began."""

from __future__ import annotations

import _tracemalloc
import gc
from os import getpid

from ..instrument import Meter
from ..report import Failure
from ..resident import ResidentPeak
from ..session import Session

#: Growth of the process below this says nothing: allocators keep and round up memory.
_NATIVE_BYTES = 8_000_000
_SLACK_FACTOR = 1.6
#: Tracemalloc's own records are resident too: up to three times the size of small objects.
_RECORDS_FACTOR = 5


class PeakMeter(Meter):
    def __init__(self) -> None:
        self.peak: int | None = None
        #: How much the process grew, if the system tells.
        self.resident: int | None = None
        self._resident = ResidentPeak()
        self._before = self._highest = self._paused_at = 0

    def start(self) -> None:
        # Garbage from the set-up, collected during the call, would hide what the call holds.
        gc.collect()
        self._resident.reset()
        self._before = _tracemalloc.get_traced_memory()[0]
        _tracemalloc.reset_peak()

    def pause(self) -> None:
        self._paused_at, peak = _tracemalloc.get_traced_memory()
        self._highest = max(self._highest, peak - self._before)

    def resume(self) -> None:
        self._before += _tracemalloc.get_traced_memory()[0] - self._paused_at
        _tracemalloc.reset_peak()

    def stop(self) -> None:
        peak = _tracemalloc.get_traced_memory()[1]
        if _tracemalloc.is_tracing():
            self.peak = max(0, self._highest, peak - self._before)
        self.resident = self._resident.growth()


def _most_explained(peak: int) -> float:
    return peak * _SLACK_FACTOR + _NATIVE_BYTES


def _own_growth(session: Session, peak: int, resident: int | None) -> int | None:
    """How far the process grew, where that cannot be put down to tracemalloc's own records."""
    if resident is None or not _most_explained(peak) < resident <= (
        peak * _RECORDS_FACTOR + _NATIVE_BYTES
    ):
        return resident
    if session.request.once:
        return None
    _tracemalloc.stop()
    again = PeakMeter()
    try:
        session.measure(again)
    except Failure:
        return None
    return again.resident


def run(session: Session) -> None:
    session.open()
    # Before any object of the program's exists, or growing an old list would count all of it.
    _tracemalloc.start(1)
    meter = PeakMeter()
    session.measure(meter)
    if meter.peak is None:
        return
    # Sent at once too, in case the second look runs out of time.
    session.report.send("memory", peakBytes=meter.peak, residentBytes=None, pid=getpid())
    grown = _own_growth(session, meter.peak, meter.resident)
    session.report.send("memory", peakBytes=meter.peak, residentBytes=grown, pid=getpid())
    if grown is not None and grown > _most_explained(meter.peak):
        session.report.note(
            "native-memory",
            f"The process grew by about {grown / 1e6:.0f} MB, far more than the peak "
            "shown. Much of this call's memory is native, which Python's allocator does not see.",
        )
