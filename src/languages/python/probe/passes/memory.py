"""The most that the call held at once, above what was live when it began, and when and where."""

from __future__ import annotations

import gc
import sys
from _thread import _count as thread_count
from _tracemalloc import is_tracing, reset_peak
from os import getpid
from time import process_time

from ..heap.allowance import LARGE, Allowance
from ..heap.census import census_for
from ..heap.checks import Check, Checked
from ..heap.curve import Curve
from ..heap.estimate import Estimate
from ..heap.ticker import Ticker
from ..heap.tracing import WHOLE, Flag, Tracing
from ..resident import ResidentPeak
from ..session import Session

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..heap.checks import Place
    from ..instrument import SourceFile

#: A call that may be too short for the ticker gets a point at each of its first checks.
_SHORT_SECONDS, _FIRST_CHECKS = 0.001, 2000
_TICK_SECONDS = (0.0002, 0.005)
_TICKS = 50
#: A statement that adds less than one part in this many does not take the peak from an earlier one.
_NEGLIGIBLE = 1000
#: A rise of up to this many bytes may not raise the flag.
_UNNOTICED = 256
_CHECKS_APART, _LOCK_SECONDS = 200, 0.5
#: Places in `PeakMeter._numbers`.
_BEFORE, _HIGHEST, _PLACED, _PAUSED_AT, _CHECKS_LEFT = range(5)


class PeakMeter(Checked):
    """What it keeps during the call is in room taken before, and what it borrows is taken back."""

    name = "peak"
    headroom = 4

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.peak: int | None = None
        self.peak_at: Place | None = None
        self.curve = Curve()
        self.estimate: Estimate | None = None
        #: How much the process grew, if the system tells.
        self.resident: int | None = None
        self._resident = ResidentPeak()
        self._session = session
        self._allowance = Allowance(session.request)
        self._numbers = memoryview(bytearray(8 * 5)).cast("q")
        self._running = self._ticked = False
        self._threads = self._countdown = 0
        self._count_at = 0.0
        self.tracing = Tracing()
        self._flag = Flag(self.tracing.peak_bytes or b"\0")
        self._census = census_for(self.tracing, session.request.dir)
        shortest, longest = _TICK_SECONDS
        seconds = self._allowance.seconds
        wanted = longest / 5 if seconds is None else seconds / _TICKS
        self._ticker = Ticker(self._tick, min(longest, max(shortest, wanted)))
        meter, seen, live = self, self._flag.seen, self._flag.live

        class PeakCheck(Check):
            @property
            def hit(self) -> None:
                meter._check(self)

            def __getitem__(self, value: object) -> object:
                if seen != live:
                    meter._check(self)
                return value

        self._kind = PeakCheck

    def constants(self, source: SourceFile) -> dict[str, object]:
        self.add_file(source)
        checks = (self._kind((source.path, line), whose) for line, whose in source.facts)
        numbered = {str(number): check for number, check in enumerate(checks)}
        return {**numbered, "seen": self._flag.seen, "live": self._flag.live}

    def _check(self, check: Check) -> None:
        """The peak has risen, or this check is wanted anyway."""
        if self._countdown > 1:
            self._countdown -= 1
            return
        try:
            if self._running and self.estimate and self._is_unguarded():
                self._count_here(check)
                return
            if self._running and self._place(check, self.tracing.peak[0]):
                reset_peak()
                self._flag.copy[WHOLE] = self._flag.raised
                return
        except RecursionError:
            pass
        self._flag.copy[WHOLE] = self._flag.lowered

    def _is_unguarded(self) -> bool:
        """Whether the whole peak could come and go between two ticks."""
        return self._allowance.deep or self._allowance.stage > LARGE

    def _count_here(self, check: Check) -> None:
        """The flag stays raised, so that the program's own progress brings the next count."""
        self._countdown, began = _CHECKS_APART, process_time()
        if began >= self._count_at and self._ticker.lock.acquire(timeout=_LOCK_SECONDS):
            try:
                self._add_point(self.tracing.peak[0])
                reset_peak()
            finally:
                self._ticker.lock.release()
            self._count_at = 3 * process_time() - 2 * began
        self._place(check, self.tracing.peak[0])
        self._flag.copy[WHOLE] = self._flag.raised

    def _place(self, check: Check, peak: int) -> bool:
        """Returns whether it has added a point to the curve."""
        numbers = self._numbers
        height = peak - numbers[_BEFORE]
        if height < numbers[_HIGHEST]:
            height = numbers[_HIGHEST]
        if height > numbers[_PLACED] + numbers[_PLACED] // _NEGLIGIBLE and (
            height > numbers[_PLACED] + _UNNOTICED or numbers[_CHECKS_LEFT] or not self.peak_at
        ):
            numbers[_PLACED] = height
            self.peak_at = check.place if check.whose == "own" else self._untraced(check)
        if self._ticked:
            self._ticked = False
            if self._allowance.may_be_deep():
                self._untraced(None)
        if numbers[_CHECKS_LEFT] > 0 and self._ticker.lock.acquire(False):
            try:
                numbers[_CHECKS_LEFT] -= 1
                self._add_point(peak)
            finally:
                self._ticker.lock.release()
            return True
        self.tracing.restore_peak(peak)
        return False

    def _untraced(self, check: Check | None) -> Place | None:
        """Looks at the stack, which makes objects that live as long as its frames do."""
        hidden = self.tracing.can_narrow and thread_count() <= self._threads and not self.estimate
        try:
            if hidden:
                self.tracing.leave_out_small()
            if check is None:
                self._allowance.look_at_stack()
            return None if check is None else self.place_of(check)
        finally:
            if hidden:
                self.tracing.trace_all()
                if self.estimate:  # It began meanwhile.
                    self.tracing.freeze_small()

    def _add_point(self, peak: int) -> None:
        if self.estimate is not None:
            peak = self.estimate.peak(self.tracing.now[0], peak)
        height = peak - self._numbers[_BEFORE]
        if height > self._numbers[_HIGHEST]:
            self._numbers[_HIGHEST] = height
        self.curve.add(height)

    def _tick(self) -> None:
        self._add_point(self.tracing.peak[0])
        if self._census is not None and self._allowance.advance():
            self._trace_less()
        reset_peak()
        self._ticked = True
        self._flag.copy[WHOLE] = self._flag.raised

    def _trace_less(self) -> None:
        assert self._census is not None
        if self._allowance.stage == LARGE:
            self.tracing.freeze_small()
            self._numbers[_CHECKS_LEFT] = 0
            self.estimate = Estimate(self._census)
        elif self.estimate and self._census.malloc_bytes() is not None:
            traced = self.tracing.now[0]
            # First, since this gives tracemalloc's records back to the C library.
            self.tracing.freeze_small(large_too=True)
            self.estimate.count_large_too(traced)

    def start(self) -> None:
        # Rewriting a file that the call imports would count as the call's memory.
        self._session.importer.stop_instrumenting()
        sys.setswitchinterval(min(self._ticker.seconds, sys.getswitchinterval()))
        # Garbage from the set-up, collected during the call, would hide what the call holds.
        gc.collect()
        self._resident.reset()
        self._threads = thread_count()
        self._allowance.start()
        self._rehearse()
        numbers, seconds = self._numbers, self._allowance.seconds
        numbers[_HIGHEST] = numbers[_PLACED] = 0
        is_short = (seconds or 0) < _SHORT_SECONDS and self.estimate is None
        numbers[_CHECKS_LEFT] = _FIRST_CHECKS if is_short else 0
        self.peak_at = None
        self.curve.start()
        numbers[_BEFORE] = numbers[_PAUSED_AT] = 0
        self.resume()

    def _rehearse(self) -> None:
        """Before 3.11, a function's first call allocates a frame, which it keeps.

        With no budget at all, this also starts the estimate.
        """
        self._running, self._numbers[_CHECKS_LEFT] = True, 1
        for whose in ("caller", "raised"):
            self._numbers[_PLACED], self._ticked = -1, True
            check: Any = self._kind(("", 0), whose)
            check[check.hit]
        self.tracing.restore_peak(0)
        self._allowance.may_be_deep()
        self._tick()
        self.pause()

    def pause(self) -> None:
        self._running = self._ticker.running = False
        peak = self.tracing.peak[0]
        self._ticker.lock.acquire()
        self._add_point(peak)
        del peak
        self._ticker.lock.release()
        self._numbers[_PAUSED_AT] = self._level()

    def _level(self) -> int:
        return int(self.tracing.now[0] + (self.estimate.untraced() if self.estimate else 0))

    def resume(self) -> None:
        self._numbers[_BEFORE] -= self._numbers[_PAUSED_AT]
        self._numbers[_BEFORE] = self._level() + self._numbers[_BEFORE]
        reset_peak()
        self._flag.copy[WHOLE] = self._flag.raised
        self._running = self._ticker.running = True

    def stop(self) -> None:
        self.pause()
        highest, placed = self._numbers[_HIGHEST], self._numbers[_PLACED]
        if highest > placed + _UNNOTICED + placed // 100:
            # No check followed: the call raised, or this was not the project's doing.
            self.peak_at = self.raiser()
        if is_tracing():
            self.peak = highest
        self.resident = self._resident.growth()

    def figures(self) -> dict[str, object]:
        sources, at = self._session.sources, self.peak_at
        place = at and {"file": sources[at[0]].name, "line": at[1]}
        curve = {"points": self.curve.points(), "peakAt": place}
        found: dict[str, object] = {"peakBytes": self.peak, "curve": curve}
        if self.estimate is None:
            return found
        error = self.estimate.error(self.peak or 0, self._numbers[_BEFORE])
        return {**found, "sampled": {"error": round(error, 3)}}


def run(session: Session) -> None:
    meter = PeakMeter(session)
    session.open(None if session.request.options.get("plain") else meter)
    # Before any object of the program's exists, or growing an old list would count all of it.
    meter.tracing.start(session)

    def send() -> None:
        if meter.peak is None:
            return
        if meter.peak_at is not None:
            session.send_source(session.sources[meter.peak_at[0]])
        session.report.send("memory", **meter.figures(), residentBytes=meter.resident, pid=getpid())

    session.measure(meter, then=send)
