"""For passes that look closely at the calling thread's first steps, and need no more."""

from __future__ import annotations

from _thread import start_new_thread
from time import sleep

from .. import process
from .loops import relay
from .recorder import Lane, StepRecorder, discard

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from ..session import Session
    from .recorder import Sink
    from .sites import Site

#: Time for the call to end by itself, and tidy up, once it has shown all that was wanted.
_GRACE_SECONDS = 1.0


class FirstSteps(StepRecorder):
    def __init__(self, session: Session) -> None:
        self.session = session
        #: If the target is handed over: lines of the functions whose tasks are followed.
        self._tasks = {tuple(place) for place in session.request.options.get("tasks", ())}
        self._roots: dict[Site, bool] = {}
        self._taking = True
        #: The thread whose events are being taken.
        self.followed: Lane | None = None
        super().__init__()

    def take(self, site: Site) -> None:
        """Called for each event on the followed thread. See `program_frame` for its caller."""
        raise NotImplementedError

    def send(self) -> None:
        """Reports what is new, if anything is."""
        raise NotImplementedError

    def sink_for(self, lane: Lane) -> Sink:
        if self._tasks:
            return discard if lane is self.caller else relay(self._follower(lane), self.take)
        self.followed = self.caller
        return self.take if lane is self.caller else discard

    def _is_root(self, site: Site) -> bool:
        if site not in self._roots:
            self._roots[site] = any(
                (site.source.name, statement["line"]) in self._tasks
                for statement in site.source.outline["statements"]
                if statement["owner"] == site.function
            )
        return self._roots[site]

    def _follower(self, lane: Lane) -> Callable[[Site], bool]:
        """Says of each of a thread's events whether it is part of a task that is followed."""
        depth, running, follows = 0, False, False

        def is_followed(site: Site) -> bool:
            nonlocal depth, running, follows
            if not running:
                running, follows = True, self._is_root(site)
            depth += site.depth_change
            if site.depth_change < 0 and depth <= 0:
                depth, running = 0, False
            if follows:
                self.followed = lane
            return follows and self._taking

        return is_followed

    def stop_taking(self) -> None:
        assert self.followed is not None
        self._taking, self.followed.sink = False, discard
        self.route(self.followed)

    def end_soon(self) -> None:
        """Reports now, since the last step wanted may crash or never end."""
        self.send()
        start_new_thread(self._end_after_grace, ())

    def _end_after_grace(self) -> None:
        sleep(_GRACE_SECONDS)
        self.send()
        self.session.report.send("done", calls=1)
        process.finish()

    def run(self) -> None:
        self.session.open(self)
        self.session.measure(self, then=self.send)
