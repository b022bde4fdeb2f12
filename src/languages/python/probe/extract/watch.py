"""Watches a test's calls of the project's functions, through the tracing hook.

That hook hears only of Python's calls. The dearer profiling hook, which hears of built-in ones too,
is on only while a call that could be made on its own is under way.
"""

from __future__ import annotations

import os
import sys
from sys import getprofile, gettrace, setprofile, settrace
from time import perf_counter

from ..instrument import Meter
from ..testing.django_databases import is_set_up
from .lengths import Lengths, Lines
from .names import Named, names_in
from .recipes import Made, Recipe

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType, FrameType
    from typing import Any

    from ..session import Session

_CALLS_PER_TEST, _CALLS_PER_FUNCTION, _LOOKS_PER_TEST = 3, 40, 200
#: Of a file's tests that reach a function, this many are sent.
_TESTS_PER_FILE = 6
#: A test that makes this many calls and reaches no further function runs on unwatched.
_PATIENCE = 500_000
#: Switching the profiling hook is slow from Python 3.12 on, so it stays for this many more events.
_IDLE_EVENTS = 300
#: Built-in functions of these modules reach files, processes and the network.
_WORLD = {"posix", "nt", "io", "_io", "_socket", "_posixsubprocess", "_winapi", "_sqlite3"}
#: A generator or a coroutine goes on after its first frame event has ended.
_SUSPENDS = 0x20 | 0x80 | 0x200
#: A function may run before its module has named it.
_SEARCHES = 2


def _is_test_code(name: str) -> bool:
    *folders, file = name.split("/")
    in_tests = any(folder in ("test", "tests") for folder in folders)
    return in_tests or file.startswith(("test", "conftest")) or file.endswith("_test.py")


class _File(Lines):
    def __init__(self, name: str) -> None:
        self.name = name
        self.names: dict[CodeType, Named] = {}
        self.functions: dict[CodeType, _Function] = {}


class _Function(Lines):
    def __init__(self, watch: CallWatch, file: _File, code: CodeType) -> None:
        self._watch, self.file, self.code = watch, file, code
        self.named: Named | None = None
        self.searches = 0
        #: The set-ups and calls that were sent, and those that touched the world.
        self.sent: set[tuple[str, str]] = set()
        self.refused: set[tuple[str, str]] = set()
        #: The test that last entered it, how often, and how many of those calls were sent.
        self.test: str | None = None
        self.looks = self.taken = 0
        #: How many tests of each file have reached it.
        self.tests: dict[str, int] = {}

    @property
    def wants_calls(self) -> bool:
        return len(self.sent) < _CALLS_PER_FUNCTION and self.taken < _CALLS_PER_TEST

    def trace(self, frame: FrameType, event: str, argument: Any) -> None:
        lengths = self._watch.lengths
        if event == "return":
            self._watch.leave(frame)
        elif not lengths.counted:
            frame.f_trace_lines = False
        elif event == "line":
            lengths.add(self.file, self)


class _Call:
    def __init__(self, function: _Function, recipe: Recipe) -> None:
        self.function, self.recipe = function, recipe
        self.text = (recipe.setup, recipe.call)
        self.lines: dict[str, int] = {}


class CallWatch(Meter):
    def __init__(self, session: Session) -> None:
        self._session = session
        self._made = Made()
        self._origins: dict[str, str] = {}
        self._files: dict[str, _File] = {}
        self._open: dict[FrameType, _Call] = {}
        self._suspending: list[_Call] = []
        self._touched = False
        self._patience = self._idle = 0
        self._began = 0.0
        self._report = session.report
        self._only = session.request.options.get("only")
        self.lengths = Lengths()
        self.test = session.request.test or ""
        #: The test has replaced parts of the world, so its calls are safe only inside it.
        self.patched = False
        self.seconds = 0.0

    def start(self) -> None:
        self._touched, self._patience = False, _PATIENCE
        # Outside its test, a call would reach Django's real database and mail server.
        self.patched = self.patched or is_set_up()
        self._began = perf_counter()
        settrace(self._call)

    def stop(self) -> None:
        saw_all = gettrace() == self._call and getprofile() == self._builtin
        settrace(None)
        setprofile(None)
        self.seconds = perf_counter() - self._began
        self.lengths.end_all()
        for call in self._suspending if saw_all and not self._touched else []:
            self._send_call(call)
        self._suspending, self._open = [], {}

    def send_tested(self, passed: bool) -> None:
        self._report.send("tested", test=self.test, seconds=self.seconds, passed=passed)

    def _origin(self, path: str) -> str:
        """A project file's name, or `stand-in` for tests and mocks, or empty for a library."""
        if path not in self._origins:
            project = self._session.project
            own = project.own_file(path)
            name = project.relative(own) if own else ""
            stands_in = _is_test_code(name) if own else os.path.basename(path) == "mock.py"
            self._origins[path] = "stand-in" if stands_in else name
        return self._origins[path]

    def _call(self, frame: FrameType, event: str, argument: Any) -> Any:
        self._patience -= 1
        if self._patience < 0:
            settrace(None)
            setprofile(None)
            return None
        # Most calls are a library's. Reading `f_code` is an audit event, which costs far more.
        path = frame.f_globals.get("__file__")
        if type(path) is str and self._origins.get(path) == "":
            return None
        code = frame.f_code
        origin = self._origin(code.co_filename)
        if origin == "stand-in":
            self._touch(frame.f_back)
        if origin in ("", "stand-in"):
            return None
        file = self._files.get(origin) or self._files.setdefault(origin, _File(origin))
        function = file.functions.get(code)
        if function is None:
            function = file.functions[code] = _Function(self, file, code)
        if frame.f_lineno == code.co_firstlineno:
            self._enter(frame, function)
        return function.trace if self.lengths.counted or frame in self._open else None

    def _builtin(self, frame: FrameType, event: str, argument: Any) -> None:
        if not self._open and (self._touched or not self._suspending):
            self._idle += 1
            if self._idle > _IDLE_EVENTS:
                setprofile(None)
        elif event == "c_call" and getattr(argument, "__module__", None) in _WORLD:
            self._touch(frame)

    def _touch(self, frame: FrameType | None) -> None:
        for call in self._open.values():
            call.function.refused.add(call.text)
        self._open.clear()
        while self._suspending and frame is not None and not self._touched:
            self._touched = self._origin(frame.f_code.co_filename) not in ("", "stand-in")
            frame = frame.f_back

    def _reach(self, frame: FrameType, function: _Function) -> None:
        """For a function's first call in each test."""
        file, code, test = function.file, function.code, self.test
        if code not in file.names and function.searches < _SEARCHES:
            function.searches += 1
            file.names.update(names_in(frame.f_globals))
        named = function.named = file.names.get(code)
        function.test, function.looks, function.taken = test, 0, 0
        self._patience = _PATIENCE
        test_file = test.partition("::")[0]
        count = function.tests[test_file] = function.tests.get(test_file, 0) + 1
        only = self._only
        if only is not None:
            if file.name == only["file"] and code.co_firstlineno == only["line"]:
                self._report.send("reached", file=file.name, function=only["function"], test=test)
        elif named is not None and count <= _TESTS_PER_FILE:
            fields = {"file": file.name, "function": _qualified(named), "test": test}

            def send(lines: dict[str, int]) -> None:
                self._report.send("reached", **fields, lines=lines)

            self.lengths.begin(frame, file, function, send)

    def _enter(self, frame: FrameType, function: _Function) -> None:
        if function.test != self.test:
            self._reach(frame, function)
        function.looks += 1
        named = function.named
        if named is None or self.patched or function.looks > _LOOKS_PER_TEST:
            return
        if named.name != "__init__" and not function.wants_calls:
            return
        try:
            recipe = Recipe(named, frame.f_locals, self._made)
        except Exception:
            return  # An argument has no text, so only its test can make this call.
        call = _Call(function, recipe)
        is_new = call.text not in function.sent and function.wants_calls
        if call.text in function.refused or not (is_new or recipe.making):
            return
        if any(self._origin(_file_of(kind)) in ("", "stand-in") for kind in recipe.classes):
            return
        if is_new:
            self.lengths.begin(frame, function.file, function, call.lines.update)
        if function.code.co_flags & _SUSPENDS:
            self._suspending.append(call)
        else:
            self._open[frame] = call
        self._idle = 0
        if getprofile() is None:
            setprofile(self._builtin)

    def leave(self, frame: FrameType) -> None:
        self.lengths.end(frame)
        call = self._open.pop(frame, None)
        if call is not None and getprofile() == self._builtin:
            recipe = call.recipe
            if recipe.making is not None:
                self._made.add(recipe.receiver, recipe.making, recipe.classes)
            self._send_call(call)

    def _send_call(self, call: _Call) -> None:
        function, (setup, text) = call.function, call.text
        if function.named is None or not function.wants_calls or call.text in function.sent:
            return
        function.sent.add(call.text)
        function.taken += 1
        where = {"file": function.file.name, "function": _qualified(function.named)}
        self._report.send("call", **where, setup=setup, call=text, lines=call.lines or None)


def _qualified(named: Named) -> str:
    name = str(named.function.__code__.co_name)
    return name if named.owner is None else f"{named.owner.__name__}.{name}"


def _file_of(kind: type) -> str:
    return getattr(sys.modules.get(kind.__module__), "__file__", None) or ""
