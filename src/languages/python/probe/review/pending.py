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
_POOLS = "concurrent.futures.thread"


def _threads() -> set[Any]:
    return set(getattr(sys.modules.get("threading"), "enumerate", list)())


def _pool_threads() -> set[Any]:
    return _threads() & set(getattr(sys.modules.get(_POOLS), "_threads_queues", ()))


def _frames_of(thread: Any) -> list[Any]:
    frames, frame = [], sys._current_frames().get(thread.ident)
    while frame is not None:
        frames.append(frame)
        frame = frame.f_back
    return frames


def _is_in(frame: Any, module: str, function: str) -> bool:
    return (frame.f_globals.get("__name__"), frame.f_code.co_name) == (module, function)


def _running_futures() -> set[Any]:
    frames = [frame for thread in _pool_threads() for frame in _frames_of(thread)]
    jobs = [frame.f_locals.get("self") for frame in frames if _is_in(frame, _POOLS, "run")]
    return {job.future for job in jobs if hasattr(job, "future") and not job.future.done()}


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
        self._earlier = _threads() | _running_futures() | calls.loop_tasks()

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
        pools = _pool_threads()
        if pools:
            sleep(_POLL_SECONDS)  # For a worker to take up what it was just handed.
        started = _threads() - self._earlier - pools
        return bool(_running_futures() - self._earlier) or any(map(self._is_working, started))

    def _is_working(self, thread: Any) -> bool:
        """A thread that waits on a queue is idle, and a library's own may never end."""
        frames = _frames_of(thread)
        if any(_is_in(frame, "queue", "get") for frame in frames):
            return False
        if type(thread).__module__ == "threading" and not thread.daemon:
            return bool(frames)
        return any(self._project.own_file(frame.f_code.co_filename) for frame in frames)
