"""Notices project code that runs with no hooks in it.

Code begins to run only by `exec`, or as a function that is given it, and the interpreter audits
both. What looks like the project's and has no hooks is then watched, to see whether it does run.
"""

from __future__ import annotations

import sys
from os.path import basename, dirname, isfile, join
from sys import _getframe, getprofile, setprofile

from ..codes import CODE, codes_in
from ..project import PROBE_FOLDER, is_installed
from ..stdlib import borrow
from ..watch.audit import listen
from .portable import Portable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType, FrameType
    from typing import Any

    from ..session import Session
    from .recorder import StepRecorder

    Hole = dict[str, object]

_IS_FUNCTION = 0x1
#: Python sets no meaning aside for this number.
_TOOL = 3
_UNWATCHED = ", so it may have run unseen"


def hole(file: str, function: dict[str, Any] | None, reason: str) -> Hole:
    """`Unseen` in core/actual.ts. `function` is from the file's outline."""
    if function is None:
        return {"file": file, "function": None, "lines": None, "reason": reason}
    lines = [function["line"], function["endLine"]]
    return {"file": file, "function": function["name"], "lines": lines, "reason": reason}


def _is_named_function(code: CodeType) -> bool:
    return bool(code.co_flags & _IS_FUNCTION) and code.co_name.isidentifier()


def _has_hooks(code: CodeType) -> bool:
    return any(issubclass(type(constant), Portable) for constant in code.co_consts)


def _parameters(code: CodeType) -> tuple[str, ...]:
    return code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]


def _words(code: CodeType) -> set[str]:
    return {*code.co_names, *code.co_varnames, *code.co_freevars} - {*_parameters(code)}


def _resembles(code: CodeType, original: CodeType, in_place: bool) -> bool:
    """A library's wrapper may take a function's name, parameters and file, but not its body."""
    words = _words(original)
    if not in_place and _parameters(code) != _parameters(original):
        return False
    if words:
        return 2 * len(words & _words(code)) >= len(words)
    return in_place or (not _words(code) and code.co_code == original.co_code)


class Unseen:
    def __init__(self, session: Session, recorder: StepRecorder) -> None:
        self._session, self._project, self._recorder = session, session.project, recorder
        #: By the `id` of the code, which is kept so that the number stays its own.
        self._suspects: dict[int, tuple[CodeType, Hole]] = {}
        self._waiting: list[Hole] = []
        self._sent: list[Hole] = []
        #: The project's files that the program has read, and the bytecode that it is loading.
        self._read: set[str] = set()
        self._bytecode: str | None = None
        self._texts: dict[str, str] = {}
        self._monitoring: Any = getattr(sys, "monitoring", None)
        self._profiler = self._on_event

    def install(self) -> None:
        importer = self._session.importer
        importer.plain.on_jit = self._jitted
        for code in importer.early_code:
            self._consider(code, "it was loaded and changed before Foretrace started", True)
        handlers: dict[str, Any] = {
            "open": self._opened,
            "compile": self._compiled,
            "exec": self._executed,
            "import": self._imported,
            "function.__new__": self._given,
            "object.__setattr__": self._assigned,
        }
        listen(handlers, lambda event, arguments: handlers[event](*arguments))

    def _opened(self, path: object, *rest: object) -> None:
        if type(path) is not str:
            path = str(path) if type(path).__module__.startswith("pathlib") else ""
        if path.endswith(".pyc"):
            own = basename(dirname(path)) != "__pycache__" and self._project.own_file(path[:-1])
            self._bytecode = own + "c" if own else None
        elif path.endswith(".py") and not _getframe(3).f_code.co_filename.startswith(PROBE_FOLDER):
            self._read.update(filter(None, [self._project.own_file(path)]))

    def _compiled(self, *arguments: object) -> None:
        self._bytecode = None

    def _executed(self, code: Any) -> None:
        bytecode, self._bytecode = self._bytecode, None
        # The cache of the probe's own bytecode may lie within the project.
        if type(code) is not CODE or code.co_filename.startswith(PROBE_FOLDER):
            return
        if bytecode is not None:
            found = hole(self._project.relative(bytecode), None, "it is bytecode with no source")
            for inner in filter(_is_named_function, codes_in(code)):
                self._suspect(inner, found)
        else:
            self._consider(code, "the program compiled or cached it in a way of its own", True)

    def _imported(self, name: str, path: object, *rest: object) -> None:
        if type(path) is str:
            file = self._project.own_file(join(dirname(path), basename(path).split(".")[0] + ".py"))
            if file is not None and isfile(file):
                reason = "a compiled extension is loaded in its place" + _UNWATCHED
                self._send(hole(self._project.relative(file), None, reason))

    def _given(self, code: CodeType) -> None:
        self._consider(code, "the program built it from other bytecode", False)

    def _assigned(self, holder: object, name: str, value: Any) -> None:
        if name == "__code__" and type(value) is CODE:
            self._given(value)

    def _jitted(self, code: CodeType) -> None:
        file = self._project.own_file(code.co_filename)
        original = file and self._original(code, file, True)
        if file and original:
            self._suspects.pop(id(code), None)
            self._send(hole(self._project.relative(file), original, "Numba compiles it"))

    def _consider(self, root: CodeType, reason: str, whole: bool) -> None:
        """`whole`: it was compiled as it stands, and is no wrapper that was given a file's name."""
        name = root.co_filename
        own = None if name.startswith("<") else self._project.own_file(name)
        if own is None and (not self._read or is_installed(name)):
            return
        for code in codes_in(root):
            if not _is_named_function(code) or _has_hooks(code):
                continue
            for file in [own] if own else [] if code.co_name[:2] == "__" else sorted(self._read):
                original = self._original(code, file, whole and file == own)
                if original is not None:
                    self._suspect(code, hole(self._project.relative(file), original, reason))
                    break

    def _original(self, code: CodeType, file: str, in_place: bool) -> dict[str, Any] | None:
        """The function of that file, with statements, that `code` stems from."""
        importer = self._session.importer
        try:
            if file not in self._texts:
                self._texts[file] = self._project.text_of(file)
            if code.co_name not in self._texts[file]:
                return None
            plain, outline = importer.plain_code_of(file), importer.outline_of(file)
        except OSError:
            return None
        except (SyntaxError, ValueError):
            # Only its own import hook can read this file.
            last = max(line or 0 for _, line in borrow("dis").findlinestarts(code))
            span = {"name": code.co_name, "line": code.co_firstlineno, "endLine": last}
            return span if in_place else None
        namesakes = [
            other.co_firstlineno
            for other in codes_in(plain)
            if other.co_name == code.co_name and _resembles(code, other, in_place)
        ]
        line = min(namesakes, key=lambda line: abs(line - code.co_firstlineno), default=0)
        owners = {statement["owner"] for statement in outline["statements"]}
        functions = enumerate(outline["functions"])
        return next((f for i, f in functions if f["startLine"] == line and i in owners), None)

    def _suspect(self, code: CodeType, found: Hole) -> None:
        if self._monitoring is not None:
            events = self._monitoring.events
            if self._monitoring.get_tool(_TOOL) is None:
                self._monitoring.use_tool_id(_TOOL, "foretrace")
                for event in (events.PY_START, events.PY_RESUME):
                    self._monitoring.register_callback(_TOOL, event, self._on_start)
            self._monitoring.set_local_events(_TOOL, code, events.PY_START | events.PY_RESUME)
        self._suspects[id(code)] = code, found
        if self._recorder.recording:
            self._profile()

    def _on_start(self, code: CodeType, offset: int = 0) -> object:
        if id(code) not in self._suspects:
            return self._monitoring and self._monitoring.DISABLE
        if self._recorder.recording and not self._recorder.thread.lane.pauses:
            self._send(self._suspects.pop(id(code), (code, None))[1])
        return None

    def _profile(self) -> None:
        """Before 3.12 only a profiler sees code start, and only on this thread and new ones."""
        if self._monitoring is not None or not self._suspects:
            return
        threading: Any = sys.modules.get("threading")
        others = threading is not None and threading.active_count() > 1
        if others or getprofile() not in (None, self._profiler):
            while self._suspects:
                found = self._suspects.popitem()[1][1]
                self._send({**found, "reason": f"{found['reason']}{_UNWATCHED}"})
            return
        setprofile(self._profiler)
        borrow("threading").setprofile(self._profiler)

    def _on_event(self, frame: FrameType, event: str, argument: object) -> None:
        if event == "call":
            self._on_start(frame.f_code)
            if not self._suspects or not self._recorder.recording:
                setprofile(None)

    def _send(self, found: Hole | None) -> None:
        """What was made before the call, and cannot be watched, may run in it."""
        if found is None or found in self._sent:
            return
        self._sent.append(found)
        if self._recorder.recording:
            self._session.report.send("unseen", **found)
        else:
            self._waiting.append(found)

    def start(self) -> None:
        self._profile()
        for found in self._waiting:
            self._session.report.send("unseen", **found)
