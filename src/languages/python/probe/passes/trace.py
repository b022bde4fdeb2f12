"""The steps of every thread, the outline of every file, and the target function's arguments."""

from __future__ import annotations

import os
import sys
from _thread import RLock, start_new_thread
from os import _exit, getpid
from time import perf_counter, sleep

from ..children import ChildWatch
from ..instrument import SourceFile
from ..recursion import C_CALL
from ..report import Failure
from ..session import Session
from ..steps.counters import CountedFunction, Tally
from ..steps.elsewhere import FirstVisits, tell_children
from ..steps.entry import EnterWatch
from ..steps.event_file import EventFile
from ..steps.narrowing import Narrowing, number_of, token_of
from ..steps.recorder import Lane, StepRecorder
from ..steps.sites import Site
from ..steps.tasks import Tasks
from ..steps.unseen import Unseen

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..steps.recorder import Sink
    from ..steps.sites import Function

_FLUSH_SECONDS = 0.002
_BUFFERED_SECONDS = 0.005
_HITS_SECONDS = 0.25


class Tracer(StepRecorder):
    """Its sinks are C functions, and a thread of its own writes out what they gather."""

    headroom = C_CALL

    def __init__(self, session: Session) -> None:
        self._session = session
        self._most_steps: int = session.request.options["maxSteps"]
        self._sites: dict[int, Site] = {}
        self._files: list[tuple[Lane, EventFile, Tally]] = []
        #: The functions that no thread counts yet, and those that one does.
        self._uncounted: dict[Function, CountedFunction] = {}
        self._counted: list[CountedFunction] = []
        self._sent_hits: dict[int, dict[int, int]] = {}
        self._others = 0
        self._pause = _FLUSH_SECONDS
        self._flushing = RLock()
        self._pid = getpid()
        #: From the call's start until its last step was written.
        self.seconds = 0.0
        self._entry = EnterWatch(session.request, session.report, self)
        self._children = ChildWatch(session.report)
        self._tasks = Tasks(self._sites, self._task_mark(), session.project.target)
        self.unseen = Unseen(session, self)
        self._sent: set[str] = set()
        os._exit = self._exit  # type: ignore[assignment]
        super().__init__()

    def _task_mark(self) -> bytes:
        nowhere = SourceFile("", "", "", None, None)
        self._sites[1] = Site(nowhere, (0, "task", 0))
        self._session.report.send("sites", file="", first=1, sites=[(0, "task")])
        return token_of(1)

    def constants(self, source: SourceFile) -> dict[str, object]:
        if source.path == self._session.project.target:
            self._entry.learn(source.outline["functions"])
        first = len(self._sites) + 1
        constants = {**super().constants(source), "entry": self._entry}
        functions = {i: CountedFunction() for i in [None, *range(len(source.outline["functions"]))]}
        for number, (_, kind, function) in enumerate(source.facts):
            if kind in ("step", "enter-step"):
                constants[f"counter{number}"] = functions[function].counter(first + number)
        for index, counted in functions.items():
            constants[f"gate{index}"] = counted.gate
            self._uncounted[source, index] = counted
        return constants

    def tokens(self, source: SourceFile, sites: list[Site]) -> list[Any]:
        first = len(self._sites) + 1
        self._sites.update(enumerate(sites, first))
        if sites or source.path == self._session.project.target:
            if source.path not in self._sent:
                self._sent.add(source.path)
                self._session.send_source(source)
            facts = [(site.line, site.kind) for site in sites]
            self._session.report.send("sites", file=source.name, first=first, sites=facts)
        return [token_of(first + offset) for offset in range(len(sites))]

    def sink_for(self, lane: Lane) -> Sink:
        self._others += lane is not self.caller
        number = 0 if lane is self.caller else self._others
        tally = Tally(lane.presence)
        narrowing = Narrowing(
            self._sites, self._scopes_of, self._most_steps, lambda site: self._count(site, tally)
        )
        file = EventFile(self._session.request.dir, number, narrowing)
        self._files.append((lane, file, tally))
        if number <= 1:
            # Now, since each message costs the flusher a wait for the interpreter's lock.
            self._session.report.send("buffering", on=True, after=file.safe_events)
        if number == 0 or self._entry.on_caller:
            return file.sink

        def wanted() -> bool:
            if self._entry.on_caller:
                lane.sink = file.sink
                self.route(lane)
            return not self._entry.on_caller

        return self._tasks.marking(number, file.sink, wanted)

    def _scopes_of(self, site: Site) -> list[str]:
        if site.kind == "task":
            return ["the tasks"]  # It has no steps, so it is never full.
        if site.source.path != self._session.project.target:
            return ["the project"]
        return ["the project", "the file", *self._entry.candidates(site.function)]

    def _count(self, site: Site, tally: Tally) -> None:
        """The first thread that is done with a function's steps counts them from now on."""
        awaited = "the file" in self._scopes_of(site) and self._entry.awaits(site.function)
        if self.recording and not awaited and site.owner in self._uncounted:
            self._counted.append(self._uncounted.pop(site.owner))
            tally.take_over(self._counted[-1])

    def _close_gates(self) -> None:
        for function in list(self._counted):
            function.close()

    def start(self) -> None:
        self._children.start()
        tell_children(self._session.request, True)
        self.seconds = -perf_counter()
        super().start()
        self.unseen.start()
        self._entry.watch()
        start_new_thread(self._keep_flushing, ())

    def stop(self) -> None:
        self._tasks.make_up_for_holds()
        super().stop()
        self._close_gates()
        self._entry.watch()
        self._children.stop()
        self._flush(with_hits=True)
        self.seconds += perf_counter()
        if getpid() == self._pid:
            tell_children(self._session.request, False)

    def _forked(self) -> None:
        def site_of(token: bytes) -> Site:
            return self._sites[number_of(token)]

        self.idle = FirstVisits(self._session.request, site_of).__getitem__
        super()._forked()
        self._close_gates()

    def _exit(self, status: int) -> None:
        self._flush(with_hits=True)
        self._session.report.send("buffering", on=False)
        _exit(status)

    def _keep_flushing(self) -> None:
        hits_due = 0.0
        while self.recording:
            sleep(self._pause)
            with_hits = perf_counter() > hits_due
            with self._flushing:
                # Another thread may go on counting after the call has ended.
                if self.recording:
                    self._flush(with_hits)
            if with_hits:
                hits_due = perf_counter() + _HITS_SECONDS

    def _flush(self, with_hits: bool) -> None:
        if getpid() != self._pid:
            return
        with self._flushing:
            if order := self._tasks.new_order():
                self._session.report.send("taskOrder", threads=order)
            for lane, file, tally in list(self._files):
                if file.outgrew_map():
                    self._pause = _BUFFERED_SECONDS
                    lane.sink = file.sink
                    self.route(lane)
                file.flush(self._most_steps)
                if file.narrows:
                    self.rest_suspensions(file.narrowing.is_done_with)
                if with_hits and file.narrows:
                    self._send_hits(file.thread, tally.added_to(file.narrowing.hits))

    def _send_hits(self, thread: int, hits: dict[int, int]) -> None:
        if hits != self._sent_hits.get(thread):
            self._sent_hits[thread] = hits
            self._session.report.send("hits", thread=thread, hits=list(hits.items()))

    def close(self) -> None:
        with self._flushing:
            for _, file, _ in self._files:
                file.unmap()


def _report_if_spoiled(session: Session, error: BaseException | None) -> None:
    if error is not None:
        from ..spoiling import why_spoiled

        reason = why_spoiled(error, session.importer.plain)
        if reason is not None:
            session.report.send("spoiled", reason=reason)


def run(session: Session) -> None:
    # What the program printed just before it hung or crashed is part of what happened.
    sys.stdout.reconfigure(line_buffering=True)  # type: ignore[union-attr]
    tracer = Tracer(session)
    session.open(tracer)
    tracer.unseen.install()

    def send() -> None:
        _report_if_spoiled(session, session.ending.error if session.ending else None)
        tracer.close()
        session.report.send("traceTime", seconds=tracer.seconds)

    try:
        session.measure(tracer, then=send)
    except Failure as failure:
        _report_if_spoiled(session, failure.__context__)
        raise
