"""The most that the call held at once, above what was live when it began."""

from __future__ import annotations

import _tracemalloc
import gc
from os import getpid

from ..instrument import Meter
from ..resident import ResidentPeak
from ..session import Session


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


def run(session: Session) -> None:
    session.open()
    # Before any object of the program's exists, or growing an old list would count all of it.
    _tracemalloc.start(1)
    meter = PeakMeter()
    session.measure(meter)
    if meter.peak is None:
        return
    session.report.send("memory", peakBytes=meter.peak, residentBytes=meter.resident, pid=getpid())
