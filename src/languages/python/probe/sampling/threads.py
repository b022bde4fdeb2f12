"""Tells the threads that compute from those that wait."""

from __future__ import annotations

import os
import sys
import time

from ..stdlib import borrow

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType
    from typing import Any

    from .stacks import Place

_OPCODES = borrow("opcode").opmap
#: A moment goes to the threads in the first of these states that any thread is in.
COMPUTES, WAITS, WAITS_FOR_THREAD = range(3)


def _in_stdlib(*names: str) -> set[str]:
    return {os.path.join(os.path.dirname(os.__file__), *name.split("/")) + ".py" for name in names}


POLLING = _in_stdlib("selectors", "asyncio/windows_events")
_WAITING_FILES = POLLING | _in_stdlib("socket", "ssl", "subprocess", "multiprocessing/connection")
THREAD_FILES = _in_stdlib(
    "threading", "queue", "concurrent/futures/thread", "concurrent/futures/_base"
)
#: Built-in functions that have no frame to be known by.
_WAITING_CALLS = {"sleep", "recv", "recv_into", "recvfrom", "accept", "select", "waitpid"}
#: A thread that is at one instruction in so many looks in a row is taken to be blocked there.
_STILL_LOOKS = 3
#: The instructions of a sampling point, which cannot block.
_POINT = {_OPCODES.get(name) for name in ("RESUME", "JUMP_ABSOLUTE", "JUMP_BACKWARD")}


def _processor_seconds(thread: int) -> float | None:
    """How long a thread has run, where the system tells."""
    known = getattr(sys.modules.get("threading"), "_active", {}).get(thread)
    task = None if known is None else vars(known).get("_native_id")
    if sys.platform != "linux" or task is None:
        return None
    try:
        # The kernel's clock for a task. `pthread_getcpuclockid` can crash on one that has ended.
        return time.clock_gettime(~task << 3 | 6)
    except OSError:
        return None


class Threads:
    def __init__(self, has_clocks: bool) -> None:
        self._has_clocks = has_clocks
        self._ran: dict[int, float] = {}
        self._spots: dict[int, tuple[tuple[int, int], int]] = {}

    def begin(self) -> None:
        self._ran = {thread: _processor_seconds(thread) or 0.0 for thread in sys._current_frames()}

    def _activity(self, thread: int, frame: FrameType, seconds: float) -> float:
        """For how much of these last seconds it ran. Without its clock: whether it has moved."""
        ran = _processor_seconds(thread) if self._has_clocks else None
        if ran is not None:
            before, self._ran[thread] = self._ran.get(thread, 0.0), ran
            # A new thread can have the number of one that has ended.
            return min(1.0, (ran - before if ran >= before else ran) / seconds)
        spot = id(frame), frame.f_lasti
        before_spot, looks = self._spots.get(thread, (None, 0))
        looks = looks + 1 if spot == before_spot else 1
        self._spots[thread] = spot, looks
        return float(looks < _STILL_LOOKS or frame.f_code.co_code[frame.f_lasti] in _POINT)

    def state_of(
        self, thread: int, frame: FrameType, place: Place, statement: Any, seconds: float
    ) -> tuple[int, float]:
        """With its weight among others in that state. `statement` is the one at `place`."""
        activity, file = self._activity(thread, frame, seconds), frame.f_code.co_filename
        if file in THREAD_FILES:
            return WAITS_FOR_THREAD, 1.0
        names_wait = file == place[0] and not _WAITING_CALLS.isdisjoint(statement["calls"])
        if file in _WAITING_FILES or names_wait:
            return WAITS, 1.0
        if activity > 0:
            return COMPUTES, activity
        takes_lock = statement["kind"] == "with" or "acquire" in statement["calls"]
        return WAITS_FOR_THREAD if takes_lock else WAITS, 1.0
