"""Times the call in turn with another process: `turns` in passes.ts."""

from __future__ import annotations

import os
import sys
from time import perf_counter, sleep

from .. import calls
from ..instrument import Meter
from ..review.seeding import import_generators_for, seed_random
from ..session import Session
from ..stdlib import borrow

_POLL_SECONDS = 0.0005
#: A call shorter than this is near the clock's own cost, and is timed in a loop.
_TINY_SECONDS = 200e-6
_MOST_REPEATS = 200


def _open_queue_clock() -> int | None:
    if sys.platform != "linux":
        return None
    try:
        return os.open("/proc/thread-self/schedstat", os.O_RDONLY)
    except OSError:
        return None


class Stopwatch(Meter):
    """Leaves out the time that Linux shows this thread waited while other programs ran."""

    def __init__(self) -> None:
        self.seconds: float | None = None
        self._queue_clock = _open_queue_clock()
        self._began = self._queued_before = 0.0

    def _queued(self) -> float:
        if self._queue_clock is None:
            return 0.0
        return int(os.pread(self._queue_clock, 100, 0).split()[1]) / 1e9

    def start(self) -> None:
        self._queued_before = self._queued()
        self._began = perf_counter()

    def stop(self) -> None:
        wall = perf_counter() - self._began
        queued = self._queued() - self._queued_before
        # A wait that fell just outside the timed stretch was no part of it.
        self.seconds = wall - queued if queued < wall else wall


class TurnTimer:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._slice: float = session.request.options["sliceSeconds"]
        self._watch = Stopwatch()
        self._has_raised = False
        self._uses_random = "random" in (session.request.setup or "") + (session.request.call or "")

    def load(self) -> float | None:
        """How long the project took to load."""
        import_generators_for(self._session.request.setup or "")
        seed_random()
        self._watch.start()
        self._session.load()
        self._watch.stop()
        return self._watch.seconds

    def take(self, fresh: bool) -> float | None:
        """The middle of as many calls as fit in a slice."""
        if self._session.calls == 0:
            return self._once(False)
        stop_at, times = perf_counter() + self._slice, []
        while True:
            seconds = self._once(fresh)
            if seconds is None:
                return None
            if not fresh and seconds < _TINY_SECONDS and self._can_loop():
                return self._looped(seconds)
            times.append(seconds)
            if perf_counter() > stop_at or len(times) >= _MOST_REPEATS:
                return sorted(times)[len(times) // 2]

    def _once(self, fresh: bool) -> float | None:
        if fresh or self._uses_random:
            seed_random()
        self._watch.seconds = None
        ending = self._session.measure(self._watch, fresh)
        self._has_raised |= ending.error is not None
        return self._watch.seconds

    def _can_loop(self) -> bool:
        request = self._session.request
        if request.call is None or request.setup or self._has_raised or "await" in request.call:
            return False
        # A generator or a coroutine does its work only when it is drained or awaited.
        self._session.calls += 1
        kind = self._session.evaluate(f"(\n{request.call}\n).__class__").value
        return not any(hasattr(kind, name) for name in ("send", "__await__", "asend"))

    def _looped(self, estimate: float) -> float | None:
        count = min(int(self._slice / max(estimate, 1e-7)), 20_000) + 1
        loop = f"[0 for _foretrace in [0] * {count} if (\n{self._session.request.call}\n) is ...]"
        ending = self._session.evaluate(loop, self._watch)
        self._has_raised |= ending.error is not None
        self._session.calls += 1 if self._has_raised else count
        return self._once(False) if self._has_raised else (self._watch.seconds or 0) / count


def run(session: Session) -> None:
    turn_file: str = session.request.options["turnFile"]
    # Serving a version's text imports this and much else, which must give neither a head start.
    borrow("linecache")
    session.open()
    timer = TurnTimer(session)
    load_seconds = timer.load()
    for number, mode in session.request.options["turns"]:
        session.report.send("started")
        while os.stat(turn_file).st_size < number:
            sleep(_POLL_SECONDS)
        if mode != "ready":
            session.report.send("started")
            seconds = timer.take(mode == "first")
            calls.abandon_loop()
            if seconds is None:
                return
            session.report.send("turn", mode=mode, seconds=seconds, loadSeconds=load_seconds)
        with open(turn_file, "ab") as stream:
            stream.write(b".")
