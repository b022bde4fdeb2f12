"""Two ways to be woken at a steady rate: a timer signal, and a thread where there is none."""

from __future__ import annotations

import _signal  # type: ignore[import-not-found]
import sys
from _operator import attrgetter
from _thread import allocate_lock, get_ident, start_new_thread
from itertools import tee
from time import perf_counter, sleep, thread_time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import FrameType

    #: By thread: its top frame, and the line that this was on.
    Tops = dict[int, tuple[FrameType, int]]
    #: Given those, the seconds that this look stands for, and whether it was held up.
    Look = Callable[[Tops, float, bool], None]

#: Successive multiples of this spread evenly, so that repeats are not sampled at the same points.
_GOLDEN = 0.6180339887
#: How long a thread that computes may keep a look waiting, and so the shortest that is seen.
#: Any shorter, and the program would take the interpreter back in the middle of a look. Windows
#: rounds the wait down to whole milliseconds.
_SWITCH_SECONDS = 1.1e-3 if sys.platform == "win32" else 1.5e-4
#: The program runs this many times as long as a costly look took, before the next.
_REST = 5
#: Windows counts processor time in steps of about this many seconds.
_COARSEST_CLOCK = 0.016 if sys.platform == "win32" else 0.0


class Clock:
    """A look is put off while a C call runs. It then counts for every tick that has passed."""

    def __init__(self, period: float, look: Look) -> None:
        self.period = period
        self._look = look
        self._starts = 0
        self._origin = 0.0
        self._ticks = 0
        self._running = False
        self._interval = sys.getswitchinterval()
        self._rests_until = self._last_cost = 0.0
        #: How much of the time since the last look was a rest, in which no look could come.
        self.rested = 0.0
        #: The exact time in which the last look's ticks passed.
        self.elapsed = self._counted_to = 0.0
        self._late = False

    def _wind(self) -> float:
        """Returns the wait for the first tick."""
        sys.setswitchinterval(_SWITCH_SECONDS)
        self._starts += 1
        wait = self.period * max(0.02, self._starts * _GOLDEN % 1)
        self._counted_to = perf_counter()
        self._origin, self._ticks, self._running = self._counted_to + wait - self.period, 0, True
        return wait

    def _due(self, now: float) -> float:
        ticks = int((now - self._origin) / self.period)
        self._late = now - self._origin - (self._ticks + 1) * self.period > _SWITCH_SECONDS
        passed, self._ticks = ticks - self._ticks, ticks
        if passed:
            self.elapsed, self._counted_to = now - self._counted_to, now
        return passed * self.period if self._running else 0.0

    def _take(self, tops: Tops, seconds: float) -> None:
        """After costly looks, as through many threads or tasks, the next ones are left out."""
        began = thread_time()
        self._look(tops, seconds, self._late)
        own = thread_time() - began
        # One alone may only have been the first into a file.
        cost, self._last_cost = min(own, self._last_cost), own
        self.rested = cost * _REST if cost > max(self.period / 2, _COARSEST_CLOCK) else 0.0
        self._rests_until = perf_counter() + self.rested

    def start(self) -> None:
        raise NotImplementedError

    def stop(self) -> None:
        self._running = False
        sys.setswitchinterval(self._interval)


class SignalClock(Clock):
    def __init__(self, period: float, look: Look) -> None:
        super().__init__(period, look)
        self._looking = False
        self._handler = self._wake
        _signal.signal(_signal.SIGALRM, self._handler)

    @staticmethod
    def exists() -> bool:
        return hasattr(_signal, "setitimer") and not callable(_signal.getsignal(_signal.SIGALRM))

    def is_intact(self) -> bool:
        """False once the program or a test plugin has taken the signal for itself."""
        return _signal.getsignal(_signal.SIGALRM) is self._handler

    def _wake(self, number: int, frame: FrameType | None) -> None:
        if self._looking or frame is None or perf_counter() < self._rests_until:
            return
        self._looking = True
        try:
            seconds = self._due(perf_counter())
            if seconds:
                frames = {**sys._current_frames(), get_ident(): frame}
                self._take({key: (top, top.f_lineno) for key, top in frames.items()}, seconds)
        except RecursionError:
            pass  # The program's stack is at its limit.
        finally:
            self._looking = False

    def start(self) -> None:
        _signal.setitimer(_signal.ITIMER_REAL, self._wind(), self.period)

    def stop(self) -> None:
        super().stop()
        _signal.setitimer(_signal.ITIMER_REAL, 0)


def _sleep_and_look(seconds: float) -> tuple[float, Tops]:
    """As one chain of C calls: at any bytecode between them, the program could move on."""
    frames, again = tee(iter(sys._current_frames, None))
    lines = map(list, map(map, [attrgetter("f_lineno")], map(dict.values, again)))
    # A look that is overdue was held up by the line that is running now, so it must not let go.
    slept = map(sleep, [seconds]) if seconds > 0 else [None]
    _, now, tops, at = next(zip(slept, iter(perf_counter, None), frames, lines))
    return now, dict(zip(tops, zip(tops.values(), at)))


class ThreadClock(Clock):
    def __init__(self, period: float, look: Look) -> None:
        # Waking a thread and handing it the interpreter takes about a tenth of this.
        super().__init__(max(period, 0.001), look)

    def _tick(self, has_begun: Callable[[], None]) -> None:
        self._wind()
        start = self._starts
        has_begun()
        while self._running and self._starts == start:
            tick = self._origin + (self._ticks + 1) * self.period
            wait = max(tick, self._rests_until) - perf_counter()
            now, tops = _sleep_and_look(wait)
            seconds = self._due(now) if self._starts == start else 0.0
            if seconds:
                self._take(tops, seconds)
            del tops

    def start(self) -> None:
        # A thread that was still starting would sleep through a long C call at the very beginning.
        begun = allocate_lock()
        begun.acquire()
        start_new_thread(self._tick, (begun.release,))
        begun.acquire()
