"""Which of the project's statements a moment belongs to, among all threads and tasks."""

from __future__ import annotations

import sys

from .stacks import Compiling, Stacks
from .threads import COMPUTES, POLLING, THREAD_FILES, WAITS, WAITS_FOR_THREAD, Threads

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType
    from typing import Any

    from .clocks import Tops
    from .stacks import Place, Stack

    #: A statement, the stack that it was reached by, and its weight among the others.
    Part = tuple[Place, Stack, float]


class Blame:
    def __init__(self, stacks: Stacks, threads: Threads) -> None:
        self._stacks, self._threads = stacks, threads

    def _awaiting(self, below: Stack, top: FrameType | None) -> list[Part]:
        """Where the tasks of an idle event loop wait, less those that wait for other tasks."""
        tasks, polling = sys.modules.get("asyncio.tasks"), top
        while polling is not None and polling.f_code.co_name != "_run_once":
            polling = polling.f_back
        if tasks is None or polling is None:
            return []
        parts: list[list[Part]] = [[], []]
        for task in tasks.all_tasks(polling.f_locals["self"]):
            waiter = getattr(task, "_fut_waiter", None)
            on_tasks = isinstance(waiter, tasks.Task) or hasattr(waiter, "_children")
            place, stack, link = None, below, task.get_coro()
            while link is not None:
                frame: Any = getattr(link, "cr_frame", None) or getattr(link, "gi_frame", None)
                inner, frames = self._stacks.read(frame)
                place, stack = inner or place, stack + frames
                on_tasks = on_tasks or (frame and frame.f_code.co_name in ("_wait", "__aexit__"))
                link = getattr(link, "cr_await", None) or getattr(link, "gi_yieldfrom", None)
            if place is not None:
                parts[bool(on_tasks)].append((place, stack, 1.0))
        return parts[0] or parts[1]

    def parts(self, tops: Tops, caller: int, seconds: float) -> tuple[int | None, list[Part]]:
        """Those that compute, or if none does, those that wait; and which it is, if that is known.

        Raises `Compiling` if the moment is the probe's own.
        """
        found = []
        for thread, (frame, line) in tops.items():
            try:
                place, stack = self._stacks.read(frame, line)
            except Compiling:
                if thread == caller:
                    raise
                continue
            if place is not None or thread == caller:
                found.append((thread, frame, place, stack))
        ranks: dict[tuple[int, bool], list[Part]] = {}
        for thread, frame, place, stack in found:
            if thread == caller and frame.f_code.co_filename in POLLING:
                awaiting = self._awaiting(stack, frame)
                if awaiting:
                    # No sooner than other threads that wait: it may be waiting for one of them.
                    ranks.setdefault((WAITS, True), []).extend(awaiting)
                    continue
            if place is None:
                continue
            state, weight = WAITS_FOR_THREAD, 1.0
            alone = len(found) == 1 and thread == caller
            if alone and frame.f_code.co_filename not in THREAD_FILES:
                return None, [(place, stack, weight)]
            if len(found) > 1:
                statement = self._stacks.statement_at(*place)
                state, weight = self._threads.state_of(thread, frame, place, statement, seconds)
            if thread != caller:
                stack = (self._stacks.other_threads, *stack)
            # The call's length turns on its own thread's wait, and not on a wait in the background.
            rank = state, state != COMPUTES and thread != caller
            ranks.setdefault(rank, []).append((place, stack, weight))
        return (min(ranks)[0], ranks[min(ranks)]) if ranks else (None, [])
