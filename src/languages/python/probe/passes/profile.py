"""Each statement's own share of the call's wall time, and the stacks that led there."""

from __future__ import annotations

import gc
import sys
from _thread import get_ident
from time import perf_counter

from ..instrument import Meter
from ..report import Failure
from ..sampling.blame import Blame
from ..sampling.clocks import Clock, SignalClock, ThreadClock
from ..sampling.points import SamplingPoints
from ..sampling.stacks import Compiling, Stacks
from ..sampling.threads import COMPUTES, Threads
from ..sampling.usage import Usage
from ..session import Session

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..sampling.blame import Part
    from ..sampling.clocks import Tops
    from ..sampling.stacks import Place, Stack

    #: Each one's seconds, and those for which the process had a processor.
    Spent = dict[tuple[Place, Stack], list[float]]

#: With this many, a share is good to about three points.
_ENOUGH_TICKS = 900
#: A call is repeated for this long, and for longer while it has only a few ticks.
_REPEAT_SECONDS = 1.5
_FEW_TICKS, _FEW_SECONDS = 100, 4.0
#: A repeat that takes less than this share of the first call met a library's warm cache.
_WARM = 0.5
#: A program that takes the timer's signal, or whose event loop every signal wakes, gets no timer.
_SIGNAL_WORDS = ("SIGALRM", "ITIMER_REAL", "set_wakeup_fd", "add_signal_handler")
_WOKEN_BY_SIGNALS = ("trio", "twisted.internet.reactor", "uvloop")
#: A script has yet to import them.
_IMPORTS = ("import trio", "from trio", "from twisted", "import uvloop")


def _period_for(seconds: float | None) -> float:
    """The longest that gives enough ticks in one call, or else one that disturbs it little."""
    if seconds is not None and seconds < 0.01:
        return 0.0001
    return min(0.001, max(0.0004, (seconds or 0) / _ENOUGH_TICKS * 0.8))


class Run:
    """The samples of one call."""

    def __init__(self) -> None:
        self.seconds = 0.0
        self.ticks = 0.0
        self.spent: Spent = {}
        #: What other threads did unseen, by the line that was waiting for them.
        self.missed: Spent = {}


def _add(spent: Spent, parts: list[Part], seconds: float, ran: float) -> None:
    whole = sum([weight for _, _, weight in parts])
    for place, stack, weight in parts:
        own = spent.setdefault((place, stack), [0.0, 0.0])
        own[0] += seconds * weight / whole
        own[1] += ran * weight / whole


class Profiler(Meter):
    def __init__(self, session: Session) -> None:
        self._session = session
        options = session.request.options
        portable = bool(options.get("withoutSignals"))
        self.stacks, self._threads = Stacks(session.sources), Threads(has_clocks=not portable)
        self._blame, self._usage = Blame(self.stacks, self._threads), Usage()
        self.runs: list[Run] = []
        period = _period_for(options.get("seconds"))
        self._thread_clock = ThreadClock(period, self._look)
        wanted = SignalClock.exists() and not portable
        self._signal_clock = SignalClock(period, self._look) if wanted else None
        self._clock: Clock = self._thread_clock
        self._caller = 0

    def _look(self, tops: Tops, seconds: float, late: bool) -> None:
        run, (lost, ran) = self.runs[-1], self._usage.look_begins(self._clock.elapsed)
        try:
            state, parts = self._blame.parts(tops, self._caller, seconds)
        except (Compiling, RuntimeError):
            pass  # Or the stack is at its limit, or the set of tasks changed meanwhile.
        else:
            run.ticks += max(1, (seconds - self._clock.rested) / self._clock.period)
            seconds -= lost
            run.seconds += seconds
            if state == COMPUTES:
                ran = seconds
            elif state is not None and late:
                # A thread kept this look waiting until it had done its work.
                missed = max(0.0, min(seconds, ran))
                _add(run.missed, parts, missed, missed)
                seconds, ran = seconds - missed, 0.0
            _add(run.spent, parts, seconds, ran)
        self._usage.look_ends()

    def _choose_clock(self) -> Clock:
        texts = (source.text for source in self._session.sources.values())
        if self._signal_clock is None or not self._signal_clock.is_intact():
            return self._thread_clock
        minds_signals = any(name in sys.modules for name in _WOKEN_BY_SIGNALS) or any(
            word in text for text in texts for word in (*_SIGNAL_WORDS, *_IMPORTS)
        )
        return self._thread_clock if minds_signals else self._signal_clock

    def start(self) -> None:
        # Or whichever line came next would pay for collecting what loading left.
        gc.collect()
        self.runs.append(Run())
        self._caller, self._clock = get_ident(), self._choose_clock()
        self._threads.begin()
        self.resume()

    def pause(self) -> None:
        self._clock.stop()

    def resume(self) -> None:
        self._usage.begin()
        self._clock.start()

    def stop(self) -> None:
        self._clock.stop()


def _mean(runs: list[Run], other_threads: int) -> Spent:
    """Work of other threads that was missed is shared out as that which was seen."""
    spent: Spent = {}
    missed: Spent = {}
    for run in runs:
        for total, own in ((spent, run.spent), (missed, run.missed)):
            for key, (seconds, ran) in list(own.items()):
                _add(total, [(*key, 1.0)], seconds / len(runs), ran / len(runs))
    seen = [
        (place, stack, ran)
        for (place, stack), (seconds, ran) in spent.items()
        if stack[0] == other_threads and ran > seconds / 2 > 0
    ]
    parts = seen or [(*key, seconds) for key, (seconds, _) in missed.items() if seconds > 0]
    seconds = sum(seconds for seconds, _ in missed.values())
    _add(spent, parts, seconds, seconds)
    return spent


def _send(session: Session, stacks: Stacks, runs: list[Run]) -> None:
    lines: dict[Place, list[float]] = {}
    by_stack: dict[Stack, float] = {}
    for (place, stack), (seconds, ran) in _mean(runs, stacks.other_threads).items():
        line = lines.setdefault(place, [0.0, 0.0])
        line[0] += seconds
        line[1] += ran
        by_stack[stack] = by_stack.get(stack, 0.0) + seconds
    session.send_sources({path for path, _ in lines})
    session.report.send(
        "profile",
        seconds=max(0.0, sum(run.seconds for run in runs)) / len(runs),
        samples=round(sum(run.ticks for run in runs)),
        lines=[
            {
                "file": session.sources[path].name,
                "line": line,
                "seconds": seconds,
                "waited": max(0.0, seconds - ran),
            }
            for (path, line), (seconds, ran) in sorted(lines.items())
            if seconds > 0
        ],
        stacks={
            "frames": [dict(zip(("kind", "name", "file", "line"), k)) for k in list(stacks.frames)],
            "stacks": [{"frames": list(key), "seconds": s} for key, s in by_stack.items() if s > 0],
        },
    )


def _wants_more(runs: list[Run], spent: float, rough: bool) -> bool:
    """`spent` is how long the repeats will have taken after one more."""
    ticks = sum(run.ticks for run in runs)
    most = _FEW_SECONDS if ticks < _FEW_TICKS and not rough else _REPEAT_SECONDS
    return ticks < (_FEW_TICKS if rough else _ENOUGH_TICKS) and spent < most


def _repeat(session: Session, profiler: Profiler, ending: type) -> None:
    """Runs the call again, from fresh state, until there are enough samples or time is up."""
    runs, first = profiler.runs, perf_counter()
    took = runs[0].seconds
    rough = bool(session.request.options.get("rough"))
    while _wants_more(runs, perf_counter() - first + took, rough):
        began, kept = perf_counter(), len(runs)
        try:
            same = type(session.measure(profiler).error) is ending
        except Failure:
            same = False
        if not same or len(runs) == kept:
            del runs[kept:]
            break
        took = perf_counter() - began
    cold = _WARM * (session.request.options.get("seconds") or 0)
    if sum(run.seconds for run in runs[1:]) < cold * len(runs[1:]) and runs[0].seconds >= cold:
        del runs[1:]


def run(session: Session) -> None:
    session.open(SamplingPoints())
    profiler = Profiler(session)

    def send() -> None:
        if profiler.runs:
            _send(session, profiler.stacks, profiler.runs)

    # At once, in case a repeat never ends.
    ending = type(session.measure(profiler, then=send).error)
    if not profiler.runs:
        return
    _repeat(session, profiler, ending)
    if len(profiler.runs) > 1:
        send()
