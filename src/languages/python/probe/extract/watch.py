"""Watches a test's calls of the project's functions, through the profiling hook."""

from __future__ import annotations

import os
import sys
from time import perf_counter

from ..instrument import Meter
from ..testing.django_databases import is_set_up
from .names import Named, names_in
from .recipes import Made, Recipe

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType, FrameType
    from typing import Any

    from ..session import Session

_CALLS_PER_TEST, _CALLS_PER_FUNCTION, _LOOKS_PER_TEST = 3, 40, 200
#: Built-in functions of these modules reach files, processes and the network.
_WORLD = {"posix", "nt", "io", "_io", "_socket", "_posixsubprocess", "_winapi", "_sqlite3"}
#: A generator or a coroutine goes on after its first frame event has ended.
_SUSPENDS = 0x20 | 0x80 | 0x200


def _is_test_code(name: str) -> bool:
    *folders, file = name.split("/")
    in_tests = any(folder in ("test", "tests") for folder in folders)
    return in_tests or file.startswith(("test", "conftest")) or file.endswith("_test.py")


class CallWatch(Meter):
    def __init__(self, session: Session) -> None:
        self._session = session
        self._made = Made()
        self._origins: dict[str, str] = {}
        self._names: dict[str, dict[CodeType, Named]] = {}
        self._sent: dict[CodeType, set[tuple[str, str]]] = {}
        self._open: dict[FrameType, Recipe] = {}
        self._suspending: list[tuple[CodeType, Recipe]] = []
        self._looks: dict[CodeType, int] = {}
        self._taken: dict[CodeType, int] = {}
        self._touched = False
        self._began = 0.0
        self._report = session.report
        self.test = session.request.test or ""
        #: The test has replaced parts of the world, so its calls are safe only inside it.
        self.patched = False
        self.seconds = 0.0

    def start(self) -> None:
        self._looks, self._taken, self._touched = {}, {}, False
        # Outside its test, a call would reach Django's real database and mail server.
        self.patched = self.patched or is_set_up()
        self._began = perf_counter()
        sys.setprofile(self._event)

    def stop(self) -> None:
        sys.setprofile(None)
        self.seconds = perf_counter() - self._began
        for code, recipe in [] if self._touched else self._suspending:
            self._send_call(code, recipe)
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

    def _event(self, frame: FrameType, event: str, argument: Any) -> None:
        if event == "call":
            origin = self._origin(frame.f_code.co_filename)
            if origin == "stand-in":
                self._touch(frame.f_back)
            elif origin and frame.f_lineno == frame.f_code.co_firstlineno:
                self._enter(frame, origin)
        elif event == "return" and frame in self._open:
            recipe = self._open.pop(frame)
            if recipe.making is not None:
                self._made.add(recipe.receiver, recipe.making, recipe.classes)
            self._send_call(frame.f_code, recipe)
        elif event == "c_call" and getattr(argument, "__module__", None) in _WORLD:
            self._touch(frame)

    def _touch(self, frame: FrameType | None) -> None:
        self._open.clear()
        while self._suspending and frame is not None and not self._touched:
            self._touched = self._origin(frame.f_code.co_filename) not in ("", "stand-in")
            frame = frame.f_back

    def _named(self, code: CodeType) -> Named | None:
        return self._names[code.co_filename].get(code)

    def _enter(self, frame: FrameType, file: str) -> None:
        code = frame.f_code
        looks = self._looks[code] = self._looks.get(code, 0) + 1
        if looks == 1 and self._names.setdefault(code.co_filename, {}).get(code) is None:
            self._names[code.co_filename] = names_in(frame.f_globals)
        named = self._named(code)
        if named is None or looks > _LOOKS_PER_TEST:
            return
        if looks == 1:
            self._report.send("reached", file=file, function=_qualified(named), test=self.test)
        if self.patched or (named.name != "__init__" and not self._wants(code)):
            return
        try:
            recipe = Recipe(named, frame.f_locals, self._made)
        except Exception:
            return  # An argument has no text, so only its test can make this call.
        if any(self._origin(_file_of(kind)) in ("", "stand-in") for kind in recipe.classes):
            return
        if code.co_flags & _SUSPENDS:
            self._suspending.append((code, recipe))
        else:
            self._open[frame] = recipe

    def _wants(self, code: CodeType) -> bool:
        enough = len(self._sent.get(code, ())) >= _CALLS_PER_FUNCTION
        return not enough and self._taken.get(code, 0) < _CALLS_PER_TEST

    def _send_call(self, code: CodeType, recipe: Recipe) -> None:
        named, text = self._named(code), (recipe.setup, recipe.call)
        if named is None or not self._wants(code) or text in self._sent.setdefault(code, set()):
            return
        self._sent[code].add(text)
        self._taken[code] = self._taken.get(code, 0) + 1
        file = self._origin(code.co_filename)
        setup, call = text
        self._report.send("call", file=file, function=_qualified(named), setup=setup, call=call)


def _qualified(named: Named) -> str:
    name = str(named.function.__code__.co_name)
    return name if named.owner is None else f"{named.owner.__name__}.{name}"


def _file_of(kind: type) -> str:
    return getattr(sys.modules.get(kind.__module__), "__file__", None) or ""
