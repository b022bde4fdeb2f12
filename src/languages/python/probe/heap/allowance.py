"""Decides when a pass must give up exactness to keep within its budget."""

from __future__ import annotations

from sys import _getframe, getrecursionlimit
from time import perf_counter, process_time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..request import Request

#: What is traced: every block, large blocks, or none.
ALL, LARGE, NONE = range(3)
#: The rest of the call takes about this many times its plain time, once it is sampled.
_SAMPLED_COST = 2.2
#: A call that has mostly waited is not slow because of the pass.
_LEAST_WORK = 1 / 12
#: Large blocks may cost this many times the call, and this many seconds.
_LARGE_COST, _LARGE_SECONDS = 5, 0.5
_LAST_OF_TIMEOUT = 0.85
#: Tracemalloc walks the whole stack for each block, so a stack this deep gets only so many seconds.
_DEEP, _DEEP_SECONDS = 5000, 1.5


class Allowance:
    def __init__(self, request: Request) -> None:
        self.seconds: float | None = request.options.get("seconds")
        self.budget: float = request.options.get("budgetSeconds", request.timeout_seconds)
        self.stage = ALL
        self._timeout = request.timeout_seconds
        self.deep = False
        self._began = self._worked = 0.0

    def start(self) -> None:
        self._began, self._worked = perf_counter(), process_time()

    def may_be_deep(self) -> bool:
        return not self.deep and getrecursionlimit() > _DEEP

    def look_at_stack(self) -> None:
        try:
            _getframe(_DEEP)
        except ValueError:
            return
        self.deep = True
        self.budget = min(self.budget, _DEEP_SECONDS + _LARGE_COST * (self.seconds or 0))

    def advance(self) -> bool:
        """Moves on to the next stage, if it is time."""
        passed, worked = perf_counter() - self._began, process_time() - self._worked
        seconds = self.seconds or 0
        rest = seconds * _SAMPLED_COST
        if self.stage == ALL:
            due = passed >= self.budget - rest and worked >= self.budget * _LEAST_WORK
        else:
            known = self.deep or self.seconds is not None
            costly = known and worked > seconds * _LARGE_COST + _LARGE_SECONDS
            late = passed > self._timeout * _LAST_OF_TIMEOUT - rest and worked > rest
            due = self.stage == LARGE and (costly or late)
        if due:
            self.stage += 1
            self._worked = process_time()
        return due
