"""The variables at each of the calling thread's first steps, and in windows of later ones.

See `Recording` in core/recording.ts.
"""

from __future__ import annotations

import sys
from sys import _getframe
from time import perf_counter

from ..recursion import claim_hook_frames
from ..session import Session
from ..steps.first_steps import FirstSteps
from ..steps.loops import program_frame
from ..values.module_globals import DEFINED, ModuleGlobals
from ..values.output import tap_output
from ..values.snapshots import Snapshots

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType
    from typing import Any

    from ..steps.sites import Site

_LINES_PER_SOURCE = 10_000_000
_OUTPUT_CHARS = 1_000_000
#: How many callers are looked at again when a value changes in place.
_NEAREST_CALLERS = 20
#: Recording stops, with what it has, at this share of the pass's time.
_TIME_SHARE = 0.7
#: While windows are still to come, the first steps end at this share.
_FIRST_SHARE = 0.15
_IS_FUNCTION = 0x1
_READS_LOCALS = {"locals", "vars", "exec", "eval", "f_locals"}
#: Before 3.13, `f_locals` is a copy that the frame keeps, and that would keep its values alive.
_LOCALS_ARE_COPIED = sys.version_info < (3, 13)


def _variables_of(frame: FrameType) -> list[tuple[str, object]]:
    scope = frame.f_locals
    found = list(scope.items())
    if not frame.f_code.co_flags & _IS_FUNCTION:
        return [
            (name, value)
            for name, value in found
            if type(name) is str and name[:2] != "__" and not issubclass(type(value), DEFINED)
        ]
    if _LOCALS_ARE_COPIED and _READS_LOCALS.isdisjoint(frame.f_code.co_names):
        scope.clear()
    return found


class _Frame:
    __slots__ = ("site", "number", "variables", "live", "module")

    def __init__(self, site: Site) -> None:
        #: Where it began, and then its latest step.
        self.site = site
        #: In the recording, once it or a frame above it has a recorded step.
        self.number: int | None = None
        self.variables: dict[str, int] = {}
        self.live: FrameType | None = None
        self.module: ModuleGlobals | None = None


class Values(FirstSteps):
    def __init__(self, session: Session) -> None:
        options = session.request.options
        #: How many steps were taken, and recorded; and the step before which recording pauses.
        self._taken = self._recorded = 0
        self._until: int = options["steps"]
        self._window_steps: int = options.get("windowSteps", 0)
        lines = options.get("windows", ())
        self._visits = {(each["file"], each["line"]): 0 for each in lines}
        self._watched = {line for _, line in self._visits}
        #: The visits still to come at which a window opens.
        self._openings = {
            (each["file"], each["line"], visit) for each in lines for visit in each["visits"]
        }
        self._snapshots = Snapshots()
        self._of_globals = Snapshots(beside=self._snapshots)
        self._modules: dict[int, ModuleGlobals] = {}
        self._files = {session.project.relative(session.project.target): 0}
        self._names: dict[str, int] = {}
        self._stack: list[_Frame] = []
        self._frames: list[dict[str, object]] = []
        self._first: dict[str, Any] = {"step": 0, "places": [], "stepFrames": []}
        self._first_steps = self._until
        self._windows: list[dict[str, Any]] = []
        self._changes: list[int] = []
        self._output: list[dict[str, Any]] = []
        self._output_room = _OUTPUT_CHARS
        self._unsent = True
        self._just_called = False
        self._deadline = self._first_deadline = 0.0
        self._window_end = 0
        super().__init__(session)

    def start(self) -> None:
        now, seconds = perf_counter(), self.session.request.timeout_seconds
        self._deadline = now + _TIME_SHARE * seconds
        self._first_deadline = now + _FIRST_SHARE * seconds
        super().start()

    def take(self, site: Site) -> None:
        if site.depth_change > 0 or (site.is_step and not self._stack):
            if site.kind != "resume":
                claim_hook_frames()
            self._stack.append(_Frame(site))
            self._just_called = True
        elif site.depth_change < 0 and self._stack:
            self._stack.pop()
        if not site.is_step:
            return
        step, frame = self._taken, self._stack[-1]
        self._taken, frame.site = step + 1, site
        if frame.live is None or step < self._until:
            live = program_frame(_getframe(1))
            # A class's body runs in a frame of its own, which is shown as part of the function's.
            if live.f_code.co_flags & _IS_FUNCTION or live.f_code.co_name == "<module>":
                frame.live = live
        is_first = step % 64 == 63 and step < self._first_steps
        if is_first and self._openings and perf_counter() > self._first_deadline:
            self._first_steps, self._until = step, self._window_end
        is_done = step >= self._until and not self._openings
        if is_done or (step % 64 == 63 and perf_counter() > self._deadline):
            self._stack.clear()
            self.stop_taking()
            if not is_done:
                self.end_soon()
            self._output_room = 0
            return
        if site.line in self._watched and (site.source.name, site.line) in self._visits:
            self._visit((site.source.name, site.line), step, frame)
        elif step < self._until:
            self._record(step, frame)

    def _visit(self, line: tuple[str, int], step: int, frame: _Frame) -> None:
        visit = (*line, self._visits[line] + 1)
        if visit in self._openings:
            self._openings.remove(visit)
            self._window_end = step + self._window_steps
            self._until = max(self._until, self._window_end)
        if step < self._until:
            self._record(step, frame)
        self._visits[line] += 1

    def _place(self, file: str, line: int) -> int:
        return self._files.setdefault(file, len(self._files)) * _LINES_PER_SOURCE + line

    def _list_frames(self) -> None:
        stack = self._stack
        first = len(stack)
        while first > 0 and stack[first - 1].number is None:
            first -= 1
        for at in range(first, len(stack)):
            frame, caller = stack[at], stack[at - 1] if at else None
            frame.number = len(self._frames)
            self._frames.append(
                {
                    "name": frame.site.source.name_of(frame.site.function),
                    "caller": None if caller is None else caller.number,
                    "calledFrom": self._place(caller.site.source.name, caller.site.line)
                    if caller is not None and caller.site.is_step
                    else None,
                }
            )

    def _record(self, step: int, frame: _Frame) -> None:
        stretch = self._windows[-1] if self._windows else self._first
        opens = step == self._first_steps or step > stretch["step"] + len(stretch["places"])
        if opens:
            visits = [(self._place(*key), count) for key, count in self._visits.items()]
            stretch = {"step": step, "visits": visits, "places": [], "stepFrames": []}
            self._windows.append(stretch)
        if frame.number is None:
            self._list_frames()
        stretch["places"].append(self._place(frame.site.source.name, frame.site.line))
        stretch["stepFrames"].append(frame.number)
        self._snapshots.next_step(self._recorded)
        self._of_globals.next_step(self._recorded)
        self._recorded += 1
        self._look_at(frame, step)
        mutated = self._snapshots.mutated or self._of_globals.mutated
        callers = _NEAREST_CALLERS if mutated else int(self._just_called)
        for caller in self._stack[0 if opens else -1 - callers : -1]:
            self._look_at(caller, step)
        self._just_called, self._unsent = False, True
        if step + 1 == self._until and not self._openings:
            self.end_soon()

    def _look_at(self, frame: _Frame, step: int) -> None:
        if frame.live is None or frame.number is None:
            return
        of = self._snapshots.of_variable
        self._note(frame, step, {name: of(value) + 1 for name, value in _variables_of(frame.live)})
        module = frame.module = frame.module or self._module_of(frame.live)
        if module.seen_at != step:
            module.seen_at, now = step, module.read(self._of_globals)
            if now and module.number is None:
                module.number = len(self._frames)
                self._frames.append({"name": "", "caller": None, "calledFrom": None})
            self._note(module, step, now)
        if module.number is not None:
            self._frames[frame.number]["globals"] = module.number

    def _module_of(self, live: FrameType) -> ModuleGlobals:
        scope = live.f_globals
        if id(scope) not in self._modules:
            self._modules[id(scope)] = ModuleGlobals(scope)
        module = self._modules[id(scope)]
        if live.f_code.co_flags & _IS_FUNCTION:
            module.follow(live.f_code)
        return module

    def _note(self, frame: _Frame | ModuleGlobals, step: int, now: dict[str, int]) -> None:
        known = frame.variables
        if now != known and frame.number is not None:
            for name, value in {**dict.fromkeys(known, 0), **now}.items():
                if known.get(name) != value:
                    number = self._names.setdefault(name, len(self._names))
                    self._changes += (step, frame.number, number, value)
            frame.variables = now

    def heard(self, stream: str, text: str) -> None:
        if not self.recording or self._output_room <= 0 or self._taken > self._first_steps:
            return
        text, step, self._unsent = text[: self._output_room], self._taken, True
        self._output_room -= len(text)
        last = self._output[-1] if self._output else {}
        if (last.get("step"), last.get("stream")) == (step, stream) and len(last["text"]) < 4096:
            last["text"] += text
        else:
            self._output.append({"step": step, "stream": stream, "text": text})

    def send(self) -> None:
        if not self._unsent:
            return
        self._unsent = False
        recording = {
            "places": self._first["places"],
            "stepFrames": self._first["stepFrames"],
            "windows": self._windows,
            "frames": self._frames,
            "names": list(self._names),
            "values": self._snapshots.values,
            "changes": self._changes,
            "output": self._output,
        }
        self.session.report.send("values", files=list(self._files), recording=recording)


def run(session: Session) -> None:
    values = Values(session)
    tap_output(values.heard)
    values.run()
