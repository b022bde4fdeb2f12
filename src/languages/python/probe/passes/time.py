"""The wall time of first calls from fresh project state, and of warm ones. Nothing is attached."""

from __future__ import annotations

from time import perf_counter

from ..instrument import Meter
from ..processor import processor_use, yardstick
from ..report import Failure
from ..resident import ResidentPeak
from ..session import Session

_MOST_REPEATS = 200
_MOST_YARDSTICKS = 9
#: Up to this many seconds, a call is run once more to see whether it is quicker warm.
_LONGEST_REPEATED = 3.0
#: A call that takes more than this share of the budget is timed from fresh state only once.
_LONG_SHARE = 0.27
#: A very first call that is slower than the next by this much filled a library's cache.
_COLD_SECONDS = 0.001
#: Smaller differences than this share of a long call are the machine's noise.
_NOISE = 0.1


class Stopwatch(Meter):
    def __init__(self) -> None:
        self.times: list[float] = []
        #: For each time, as `ProcessorUse` in passes.ts. Empty where the system does not tell.
        self.uses: list[dict[str, float]] = []
        self.yardsticks: list[float] = []
        self._began = self._spent = 0.0
        self._before: tuple[float, ...] | None = None
        self._used = [0.0, 0.0, 0.0]
        self._running = False

    def start(self) -> None:
        self._spent, self._used = 0.0, [0.0, 0.0, 0.0]
        self.resume()

    def stop(self) -> None:
        self.pause()
        self.times.append(self._spent)
        if self._before is not None:
            self.uses.append(dict(zip(("waited", "ran", "cpu"), self._used)))
        if len(self.yardsticks) < _MOST_YARDSTICKS:
            self.yardsticks.append(yardstick())

    def pause(self) -> None:
        now = perf_counter()
        if self._running:
            self._running = False
            self._spent += now - self._began
            for at, (before, after) in enumerate(zip(self._before or (), processor_use() or ())):
                self._used[at] += after - before

    def resume(self) -> None:
        self._before, self._running = processor_use(), True
        self._began = perf_counter()

    def without_waiting(self) -> list[float]:
        waits = [use["waited"] for use in self.uses] or [0.0] * len(self.times)
        return [time - wait if wait < time else time for time, wait in zip(self.times, waits)]


class FirstStopwatch(Stopwatch):
    """Also reads how far the process grew, before it starts and after it stops."""

    def __init__(self) -> None:
        super().__init__()
        self.grew: dict[str, int | None] | None = None
        self._resident = ResidentPeak()

    def start(self) -> None:
        self._resident.reset(untouched=True)
        super().start()

    def stop(self) -> None:
        super().stop()
        growth = self._resident.growth()
        if growth is not None:
            self.grew = {"bytes": growth, "fromBytes": self._resident.base}


def _repeat(session: Session, fresh: bool, seconds: float, like: type) -> Stopwatch | None:
    """At least one more call. None if the call cannot be repeated, or then ends another way."""
    watch, deadline = Stopwatch(), perf_counter() + seconds
    while True:
        began = perf_counter()
        try:
            if type(session.measure(watch, fresh).error) is not like:
                return None
        except Failure:
            return None
        now = perf_counter()
        if now + (now - began) > deadline or len(watch.times) >= _MOST_REPEATS:
            return watch


def run(session: Session) -> None:
    session.open()
    watch = FirstStopwatch()

    def send(steady: list[float], again: Stopwatch | None = None) -> None:
        if not watch.times:
            return
        later = again or Stopwatch()
        session.report.send(
            "time",
            first=watch.times[:1] + later.times,
            use=watch.uses[:1] + later.uses,
            yardsticks=watch.yardsticks[:1] + later.yardsticks,
            steady=steady,
            newProcess=again is None,
            grew=watch.grew,
        )

    error = type(session.measure(watch, then=lambda: send([])).error)
    if not watch.times:
        return
    budget: float = session.request.options["budgetSeconds"]
    first = watch.times[0]
    # Pytest keeps state between runs, and a script's imports are part of its time. So those are
    # only repeated in a new process.
    if budget == 0 or session.request.call is None or first > _LONGEST_REPEATED:
        return
    warm = _repeat(session, False, budget / 3, error)
    steady = warm.without_waiting() if warm else []
    send(steady)
    if first > budget * _LONG_SHARE:
        return
    again = _repeat(session, True, budget * 2 / 3, error)
    if again is not None:
        own, later = watch.without_waiting()[0], sorted(again.without_waiting())
        if own - later[len(later) // 2] <= max(_COLD_SECONDS, own * _NOISE):
            send(steady, again)
