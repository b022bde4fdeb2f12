"""The instrument for passes that follow steps. It gives each thread a sink for its sites."""

from __future__ import annotations

import os
from _thread import RLock, _local

from ..instrument import Instrument, Meter, SourceFile
from ..recursion import HOOK_FRAMES
from ..watch.order import ORDER
from .counters import Gate, Presence
from .loops import Loops
from .portable import Portable
from .sites import Site
from .suspensions import Suspensions

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ast import Module
    from collections.abc import Callable
    from typing import Any

    Sink = Callable[[Any], object]

#: The cheapest function that takes anything.
discard: Sink = callable


class _Hooks(Portable):
    """A step calls `events.append`, because the interpreter has a short cut for a list's.

    While there is one thread, `events` is its sink's list, or else this. Later it is the
    thread-local, which is slower.
    """

    __slots__ = ("events", "append")
    events: object
    append: Sink


class _NoEnterWatch(Portable):
    """Stands in for an `EnterWatch` in the passes that do not report arguments."""

    def __init__(self, functions: int) -> None:
        self.wanted = [False] * functions


class Lane:
    """One thread's way into the recorder."""

    def __init__(self, attributes: dict[str, Any]) -> None:
        self.attributes = attributes
        self.sink: Sink | None = None
        self.pauses = 0
        self.presence = Presence()


class StepRecorder(Instrument, Meter):
    """A subclass gives `sink_for`. Sinks get a `Site`, or whatever `tokens` makes of it."""

    # One rewriting serves all, so the trace leaves the slower passes their code in the cache.
    name = "steps"
    headroom = HOOK_FRAMES
    #: The sink while nothing is recorded.
    idle: Sink = staticmethod(discard)

    def __init__(self) -> None:
        self._lock = RLock()
        self._lanes: list[Lane] = []
        self._hooks = _Hooks()
        self.recording = False
        #: The lane of the thread that began the call.
        self.caller: Lane | None = None
        recorder = self

        class Thread(Portable, _local):
            def __init__(self) -> None:
                # This runs again in each thread, as it first reaches a hook.
                self.step = self.append = discard
                self.lane = Lane(self.__dict__)
                recorder._add(self.lane)

        self.thread = Thread()
        self._suspensions = Suspensions(self.thread)
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(after_in_child=self._forked)

    def sink_for(self, lane: Lane) -> Sink:
        """Called once for each thread, when it is first recorded."""
        raise NotImplementedError

    def tokens(self, source: SourceFile, sites: list[Site]) -> list[Any]:
        return sites

    def rewrite(self, tree: Module, text: str, is_target: bool) -> Any:
        from ..rewrite.steps import StepRewriter

        return StepRewriter(text, reports_entry=is_target, counts=True).rewrite(tree)

    def constants(self, source: SourceFile) -> dict[str, object]:
        tokens = self.tokens(source, [Site(source, facts) for facts in source.facts])
        functions = len(source.outline["functions"])
        return {
            **{str(number): token for number, token in enumerate(tokens)},
            **dict.fromkeys(map("gate{}".format, [None, *range(functions)]), Gate()),
            "next": next,
            "hooks": self._hooks,
            "thread": self.thread,
            "suspensions": self._suspensions,
            "loops": Loops(self.thread),
            "order": ORDER,
            "entry": _NoEnterWatch(functions),
        }

    def _add(self, lane: Lane) -> None:
        with self._lock:
            self._lanes.append(lane)
            if len(self._lanes) > 1:
                self._hooks.events = self.thread
                self._suspensions.thread_began()
            self.route(lane)

    def route(self, lane: Lane) -> None:
        """Points a thread's hooks at its sink, or away from it."""
        with self._lock:
            sink = discard if lane.pauses else self.idle
            if self.recording and not lane.pauses:
                sink = lane.sink = lane.sink or self.sink_for(lane)
            lane.attributes["step"] = lane.attributes["append"] = sink
            if len(self._lanes) == 1:
                holder = getattr(sink, "__self__", None)
                self._hooks.append = sink
                self._hooks.events = holder if type(holder) is list else self._hooks

    def rest_suspensions(self, is_done: Callable[[Any], bool]) -> None:
        """`is_done` says of a token whether its function's starts and ends may go unreported."""
        with self._lock:
            if len(self._lanes) == 1:
                self._suspensions.rest(is_done, self._lanes[0].presence.lock._is_owned)

    def _switch(self, recording: bool) -> None:
        with self._lock:
            self.recording = recording
            for lane in list(self._lanes):
                self.route(lane)

    def _forked(self) -> None:
        self._lock = RLock()
        self._switch(False)

    def start(self) -> None:
        self.caller = self.thread.lane
        self._suspensions.call_begins()
        self._switch(True)

    def stop(self) -> None:
        self._switch(False)

    def pause(self) -> None:
        self._add_pauses(1)

    def resume(self) -> None:
        self._add_pauses(-1)

    def _add_pauses(self, change: int) -> None:
        lane = self.thread.lane
        lane.pauses += change
        lane.presence.set(not lane.pauses)
        self.route(lane)

    def import_begins(self) -> None:
        StepRecorder.pause(self)

    def import_ends(self) -> None:
        StepRecorder.resume(self)
