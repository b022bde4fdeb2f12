"""Each statement's own share of the call's wall time."""

from __future__ import annotations

import sys
from _thread import get_ident
from time import perf_counter, process_time

from ..instrument import Meter
from ..report import Failure
from ..sampling.blame import Blame
from ..sampling.points import PointCost, SamplingPoints
from ..sampling.clocks import Clock, SignalClock, ThreadClock
from ..session import Session

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..sampling.blame import Place
    from ..sampling.clocks import Tops

#: With this many, a share is good to about two points.
_ENOUGH_TICKS = 2000
_REPEAT_SECONDS = 1.5
_PERIOD_SECONDS = (0.0001, 0.001)
#: A repeat that takes less than this share of the first call met a library's warm cache.
_WARM = 0.5
#: A program that takes the timer's signal, or whose event loop every signal wakes, gets no timer.
_SIGNAL_WORDS = ("SIGALRM", "ITIMER_REAL", "set_wakeup_fd", "add_signal_handler")
_WOKEN_BY_SIGNALS = ("trio", "twisted.internet.reactor", "uvloop")
#: Windows counts processor time in steps of about this many seconds.
_COARSEST_CLOCK = 0.016 if sys.platform == "win32" else 0.0


class Run:
    """The samples of one call."""

    def __init__(self) -> None:
        self.seconds = 0.0
        self.lines: dict[Place, float] = {}
        #: The part of each line's time for which the process had a processor.
        self.worked: dict[Place, float] = {}
        self.points: dict[Place, int] = {}


class Profiler(Meter):
    def __init__(self, session: Session, points: SamplingPoints) -> None:
        self._session, self._points = session, points
        self.blame = Blame(session.sources)
        self.runs: list[Run] = []
        shortest, longest = _PERIOD_SECONDS
        period = (session.request.options.get("seconds") or 0) / _ENOUGH_TICKS
        period = min(longest, max(shortest, period))
        self._thread_clock = ThreadClock(period, self._look)
        wanted = SignalClock.exists() and not session.request.options.get("withoutSignals")
        self._signal_clock = SignalClock(period, self._look) if wanted else None
        self.clock: Clock = self._thread_clock
        self._caller = 0
        self._worked = 0.0
        self._counted: dict[Place, int] = {}

    def _look(self, tops: Tops, seconds: float) -> None:
        run, before, self._worked = self.runs[-1], self._worked, process_time()
        try:
            places = self.blame.places(tops, self._caller)
        except RuntimeError:
            return  # The stack is at its limit, or the set of tasks changed meanwhile.
        if places is not None:
            run.seconds += seconds
            for place in places:
                run.lines[place] = run.lines.get(place, 0.0) + seconds / len(places)
                run.worked[place] = run.worked.get(place, 0.0) + (self._worked - before) / len(
                    places
                )

    def _choose_clock(self) -> Clock:
        texts = (source.text for source in self._session.sources.values())
        if self._signal_clock is None or not self._signal_clock.is_intact():
            return self._thread_clock
        minds_signals = any(name in sys.modules for name in _WOKEN_BY_SIGNALS) or any(
            word in text for text in texts for word in _SIGNAL_WORDS
        )
        return self._thread_clock if minds_signals else self._signal_clock

    def start(self) -> None:
        self.runs.append(Run())
        self._caller, self.clock = get_ident(), self._choose_clock()
        self._counted = self._points.counts()
        self.resume()

    def pause(self) -> None:
        self.clock.stop()

    def resume(self) -> None:
        self._worked = process_time()
        self.clock.start()

    def stop(self) -> None:
        self.clock.stop()
        for (path, line), count in self._points.counts().items():
            passed, found = count - self._counted.get((path, line), 0), None
            if passed > 0:
                found = self.blame.statement_at(path, line)
            if found is not None:
                counts, place = self.runs[-1].points, (path, found[0])
                counts[place] = counts.get(place, 0) + passed


def _sample(session: Session, profiler: Profiler, cost: PointCost) -> None:
    """Runs the call, from fresh state, until there are enough samples or time is up."""
    cost.measure(8)
    began = perf_counter()
    ending = type(session.measure(profiler).error)
    deadline, runs = perf_counter() + _REPEAT_SECONDS, profiler.runs
    while runs and sum(run.seconds for run in runs) < _ENOUGH_TICKS * profiler.clock.period:
        cost.measure(1)
        took, began, kept = perf_counter() - began, perf_counter(), len(runs)
        if began + (took if kept > 1 else runs[0].seconds) > deadline:
            break
        try:
            same = type(session.measure(profiler).error) is ending
        except Failure:
            same = False
        if not same or len(runs) == kept:
            del runs[kept:]
            break
    cost.measure(8)
    wall = session.request.options.get("seconds")
    if (
        len(runs) > 1
        and wall
        and sum(run.seconds for run in runs[1:]) < _WARM * wall * len(runs[1:])
    ):
        if runs[0].seconds >= _WARM * wall:
            del runs[1:]


def run(session: Session) -> None:
    points, cost = SamplingPoints(), PointCost()
    session.open(points)
    profiler = Profiler(session, points)
    _sample(session, profiler, cost)
    runs = profiler.runs
    if not runs:
        return
    total = sum(run.seconds for run in runs)
    lines = []
    for place in {place for run in runs for place in run.lines}:
        sampled = sum(run.lines.get(place, 0.0) for run in runs)
        added = cost.seconds() * sum(run.points.get(place, 0) for run in runs)
        worked = sum(run.worked.get(place, 0.0) for run in runs)
        # On a busy machine the points wait for a processor, just as the line's own work does.
        stretch = max(1.0, sampled / worked) if worked > _COARSEST_CLOCK else 1.0
        own = max(0.0, sampled - added * stretch)
        total -= sampled - own
        lines.append((place, own / len(runs)))
    session.send_sources({path for (path, _), _ in lines})
    session.report.send(
        "profile",
        seconds=total / len(runs),
        lines=[
            {"file": session.sources[path].name, "line": line, "seconds": seconds}
            for (path, line), seconds in sorted(lines)
        ],
    )
