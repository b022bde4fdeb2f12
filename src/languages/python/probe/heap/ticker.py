"""Calls a function every few milliseconds, on a thread that `threading` never sees."""

from __future__ import annotations

from _thread import allocate_lock, start_new_thread
from time import perf_counter, sleep

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

#: The rest between two ticks is at least this many times as long as a tick took.
_REST = 8
_LONGEST_REST = 0.1


class Ticker:
    def __init__(self, tick: Callable[[], None], seconds: float) -> None:
        self.seconds = seconds
        #: Held during a tick.
        self.lock = allocate_lock()
        self.running = False
        self._tick = tick
        begun = allocate_lock()
        begun.acquire()
        start_new_thread(self._run, (begun.release,))
        # What a thread allocates as it starts must not fall into the call.
        begun.acquire()

    def _run(self, has_begun: Callable[[], None]) -> None:
        # Bound once, and no `with`: a tick must find nothing of this loop's newly allocated.
        acquire, release, took = self.lock.acquire, self.lock.release, 0.0
        has_begun()
        while True:
            sleep(self.seconds if took * _REST < self.seconds else min(took * _REST, _LONGEST_REST))
            acquire()
            try:
                began = perf_counter()
                if self.running:
                    self._tick()
                took = perf_counter() - began
            finally:
                release()
