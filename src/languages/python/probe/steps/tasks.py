"""Tells apart the tasks that other threads run, for a call that hands its target over to them."""

from __future__ import annotations

from time import sleep

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from .recorder import Sink
    from .sites import Site

#: Short tasks that race would often run one after another. So the first few wait as they reach
#: the target, and any that does not depend on them can begin meanwhile.
_HELD_TASKS = 8
_HOLD_SECONDS = 0.02
_MOST_ORDERED = 200_000


class Tasks:
    """A task lasts from a thread's first event until none of the project's frames runs on it."""

    def __init__(self, sites: dict[int, Site], mark: bytes, target: str) -> None:
        self._sites, self._mark, self._target = sites, mark, target
        self._order: list[int] = []
        self._sent = 0
        self._holds_left = _HELD_TASKS
        self._held: set[int] = set()

    def marking(self, thread: int, sink: Sink, wanted: Callable[[], bool]) -> Sink:
        """A sink that adds a mark before each task, for as long as that is `wanted`."""
        sites, order, from_bytes = self._sites, self._order, int.from_bytes
        depth, running, may_hold = 0, False, False

        def take(token: bytes) -> None:
            nonlocal depth, running, may_hold
            site = sites[from_bytes(token, "little")]
            if not running:
                if not wanted() or len(order) > _MOST_ORDERED:
                    sink(token)
                    return
                running, may_hold = True, self._holds_left > 0
                order.append(thread)
                sink(self._mark)
            sink(token)
            depth += site.depth_change
            if site.depth_change < 0 and depth <= 0:
                depth, running = 0, False
                order.append(-thread)
            elif may_hold and site.is_step and site.source.path == self._target:
                may_hold = False
                self._hold(thread)

        return take

    def _hold(self, thread: int) -> None:
        self._holds_left -= 1
        self._held.add(thread)
        sleep(_HOLD_SECONDS)
        self._held.discard(thread)

    def make_up_for_holds(self) -> None:
        """A call that does not wait for its task must not end sooner in the task for a hold."""
        self._holds_left = 0
        if self._held:
            sleep(2 * _HOLD_SECONDS)

    def new_order(self) -> list[int]:
        order = self._order[self._sent :]
        self._sent += len(order)
        return order
