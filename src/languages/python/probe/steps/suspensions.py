"""Reports when a generator's or coroutine's frame is left and resumed.

Rewriting cannot see this: an `await` suspends only if something far below it does, and `throw`
resumes a frame in the middle of an expression. So the interpreter is asked, for these frames
alone, and only once one has begun. That is slow, so it is given up where it no longer matters.
"""

from __future__ import annotations

import sys
from sys import _getframe, gettrace, settrace

from .portable import Portable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import CodeType, FrameType
    from typing import Any

#: Python sets no meaning aside for this number.
_TOOL = 4
#: As good as `id`, which calls every audit hook.
_key = object.__hash__


class Suspensions(Portable):
    def __init__(self, thread: Any) -> None:
        self._thread = thread
        #: By the key of a code object: its sites for resuming and leaving.
        self._sites: dict[int, tuple[object, object]] = {}
        #: The frames that the measured call was made from, which are no part of it.
        self._outside: set[FrameType] = set()
        #: By its site for resuming: the code that is followed, and the code that rests.
        self._followed: dict[object, list[CodeType]] = {}
        self._resting: dict[object, list[CodeType]] = {}
        self._on_resting_thread: Callable[[], bool] = bool
        self._monitoring: Any = getattr(sys, "monitoring", None)
        self._tracer, self._frame_tracer = self._on_call, self._on_frame_event

    def call_begins(self) -> None:
        frame: FrameType | None = _getframe(1)
        while frame is not None:
            if _key(frame.f_code) in self._sites:
                self._outside.add(frame)
            frame = frame.f_back

    def begin(self, enter: object, resume: object, leave: object) -> None:
        if resume in self._resting and self._on_resting_thread():
            return
        frame = _getframe(1)
        self._outside.discard(frame)
        if _key(frame.f_code) not in self._sites:
            self._monitor(frame.f_code, True)
            self._sites[_key(frame.f_code)] = resume, leave
            self._followed.setdefault(resume, []).append(frame.f_code)
        if self._monitoring is None:
            self._trace()
            if gettrace() is not self._tracer:
                return  # The program has a tracer of its own. The steps are still recorded.
            frame.f_trace, frame.f_trace_lines = self._frame_tracer, False
        self._thread.step(enter)

    def rest(self, is_done: Callable[[Any], bool], on_thread: Callable[[], bool]) -> None:
        """While there is one thread: stops following the code whose sites it `is_done` with."""
        self._on_resting_thread = on_thread
        for resume in filter(is_done, list(self._followed)):
            self._resting.setdefault(resume, []).extend(self._followed.pop(resume))
            for code in self._resting[resume]:
                self._monitor(code, False)

    def thread_began(self) -> None:
        while self._resting:
            resume, codes = self._resting.popitem()
            self._followed.setdefault(resume, []).extend(codes)
            for code in codes:
                self._monitor(code, True)
        self._trace()

    def _trace(self) -> None:
        if self._monitoring is None and self._sites and gettrace() is None:
            settrace(self._tracer)
            threading = sys.modules.get("threading")
            if getattr(threading, "_trace_hook", True) is None:
                threading.settrace(self._tracer)  # type: ignore[union-attr]

    def _monitor(self, code: CodeType, on: bool) -> None:
        if self._monitoring is None:
            return
        monitoring, events = self._monitoring, self._monitoring.events
        if not self._sites:
            monitoring.use_tool_id(_TOOL, "foretrace")
            for event in (events.PY_RESUME, events.PY_THROW):
                monitoring.register_callback(_TOOL, event, self._reporter(0))
            for event in (events.PY_YIELD, events.PY_RETURN, events.PY_UNWIND):
                monitoring.register_callback(_TOOL, event, self._reporter(1))
            monitoring.set_events(_TOOL, events.PY_THROW | events.PY_UNWIND)
        own = events.PY_RESUME | events.PY_YIELD | events.PY_RETURN
        monitoring.set_local_events(_TOOL, code, own if on else 0)

    def _reporter(self, which: int) -> Callable[..., None]:
        def report(code: CodeType, offset: int, value: object = None) -> None:
            sites = self._sites.get(_key(code))
            if sites is not None and not (self._outside and _getframe(1) in self._outside):
                self._thread.step(sites[which])

        return report

    def _on_call(self, frame: FrameType, event: str, argument: object) -> Any:
        if not self._followed and self._on_resting_thread() and gettrace() is self._tracer:
            settrace(None)
            return None
        if frame.f_trace is not self._frame_tracer:
            return None
        if frame not in self._outside:
            self._thread.step(self._sites[_key(frame.f_code)][0])
        return self._frame_tracer

    def _on_frame_event(self, frame: FrameType, event: str, argument: object) -> Any:
        if event == "return" and frame not in self._outside:
            self._thread.step(self._sites[_key(frame.f_code)][1])
        return self._frame_tracer
