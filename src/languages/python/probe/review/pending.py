"""Sees whether a call returns before its work is done, in a thread or in a task."""

from __future__ import annotations

import sys
from time import perf_counter, sleep

from .. import calls
from ..instrument import Meter

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..project import Project

_WAIT_SECONDS = 0.1
_POLL_SECONDS = 0.001


def _threads() -> set[Any]:
    return set(getattr(sys.modules.get("threading"), "enumerate", list)())


def _is_leaving(task: Any) -> bool:
    waits_for = getattr(task, "_fut_waiter", None)
    return bool(getattr(task, "_must_cancel", False) or (waits_for and waits_for.cancelled()))


class Pending(Meter):
    def __init__(self, project: Project) -> None:
        #: What was left when the call returned, in words.
        self.left = ""
        self._project = project
        self._earlier: set[Any] = set()
        #: Work that once outlasted the wait would cost every later input as much.
        self._waits = True

    def start(self) -> None:
        self.left = ""
        self._earlier = _threads() | calls.loop_tasks()

    def stop(self) -> None:
        if self._has_tasks():
            self.left = "a task"
        elif self._has_threads():
            self.left = "a thread"

    def settle(self) -> None:
        """Lets it finish, so that what it does is this input's and not the next one's."""
        stop_at = perf_counter() + _WAIT_SECONDS
        while self._waits and (self._has_tasks() or self._has_threads()):
            if calls.loop_has_work():
                calls.turn_loop()
            sleep(_POLL_SECONDS)
            self._waits = perf_counter() < stop_at

    def _has_tasks(self) -> bool:
        # One with no code closes an asynchronous generator, and one that runs is the call's own.
        return any(
            not (getattr(task.get_coro(), "cr_running", True) or _is_leaving(task))
            for task in calls.loop_tasks() - self._earlier
        )

    def _has_threads(self) -> bool:
        pools = getattr(sys.modules.get("concurrent.futures.thread"), "_threads_queues", {})
        threads = [one for one in _threads() if one not in self._earlier or one in pools]
        if any(one in pools for one in threads):
            sleep(_POLL_SECONDS)  # For a worker to take up what it was just handed.
        frames = sys._current_frames() if threads else {}
        return any(self._is_working(one, frames.get(one.ident), one in pools) for one in threads)

    def _is_working(self, thread: Any, frame: Any, in_pool: bool) -> bool:
        is_plain = type(thread).__module__ == "threading" and not (thread.daemon or in_pool)
        works = is_plain and frame is not None
        while frame is not None:
            name, module = frame.f_code.co_name, frame.f_globals.get("__name__")
            if (module, name) == ("queue", "get"):
                return False
            if (module, name) == ("concurrent.futures.thread", "run"):
                future = getattr(frame.f_locals.get("self"), "future", None)
                return future is not None and not future.done()
            works = works or self._project.own_file(frame.f_code.co_filename) is not None
            frame = frame.f_back
        return works
