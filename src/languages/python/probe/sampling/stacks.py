"""Reads a stack: the project's statement that it belongs to, and the functions on the way."""

from __future__ import annotations

import os

from ..project import PROBE_FOLDER

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType, FrameType
    from typing import Any

    from ..instrument import SourceFile

    #: A file's real path, and a statement's line.
    Place = tuple[str, int]
    #: Indexes into `Stacks.frames`, the outermost first.
    Stack = tuple[int, ...]

#: Only so many of a stack's innermost frames are listed, to bound what a look costs.
_MOST_FRAMES = 200
_ASYNCIO = os.path.join(os.path.dirname(os.__file__), "asyncio")
#: Their frames only carry others: the probe, the import system and an event loop.
_CARRIERS = (
    PROBE_FOLDER,
    "<call>",
    "<frozen importlib",
    os.path.join(os.path.dirname(os.__file__), "selectors.py"),
    *(os.path.join(_ASYNCIO, f"{name}.py") for name in ("base_events", "events", "windows_events")),
)
_IMPORTER = os.path.join(PROBE_FOLDER, "importing.py")
_LIBRARY, _PROJECT, _TOP_LEVEL, _MODULE, _CARRIER, _COMPILER = range(6)


class Compiling(Exception):
    """The probe is rewriting a file, which is no part of the call."""


def _line_of(frame: FrameType, line: int | None) -> int:
    line = line or frame.f_lineno
    if line is None:
        # A jump that the compiler added has no line of its own.
        spans = frame.f_code.co_lines()
        line = next((n for at, _, n in list(spans)[::-1] if n and at <= frame.f_lasti), 0)
    return line


class Stacks:
    def __init__(self, sources: dict[str, SourceFile]) -> None:
        self._sources = sources
        self._statements: dict[str, dict[int, Any]] = {}
        #: As `Frame` in core/actual.ts, each with its index.
        self.frames: dict[tuple[str, str, str, int], int] = {}
        #: By `id`, since hashing code is slow. The code is kept, so that its `id` stays its own.
        self._codes: dict[int, tuple[int, int, CodeType]] = {}
        self.other_threads = self._frame("group", "(other threads)")
        self._deep = self._frame("group", "(deep calls)")

    def _frame(self, kind: str, name: str, file: str = "", line: int = 0) -> int:
        return self.frames.setdefault((kind, name, file, line), len(self.frames))

    def statement_at(self, path: str, line: int) -> Any:
        """The outline's statement that covers `line`, or None."""
        if path not in self._statements:
            self._statements[path] = {
                covered: statement
                for statement in self._sources[path].outline["statements"]
                for covered in range(statement["startLine"], statement["headerEnd"] + 1)
            }
        return self._statements[path].get(line)

    def _function(self, path: str, index: int | None) -> int:
        source = self._sources[path]
        line = 1 if index is None else source.outline["functions"][index]["line"]
        return self._frame("project", source.name_of(index), source.name, line)

    def _learn(self, code: CodeType) -> tuple[int, int, CodeType]:
        path, line, kind, frame = code.co_filename, code.co_firstlineno, _LIBRARY, -1
        is_module = path in self._sources and code.co_name == "<module>"
        if is_module and self._sources[path].top_level:
            kind, frame = _TOP_LEVEL, self._function(path, None)
        elif is_module:
            kind = _MODULE
        elif path in self._sources:
            # A lambda, a comprehension or a class's body is a part of the function around it.
            functions = enumerate(self._sources[path].outline["functions"])
            own = (i for i, f in functions if f["startLine"] == line and code.co_name[0] != "<")
            around = self.statement_at(path, line)
            kind, frame = _PROJECT, self._function(path, next(own, around and around["owner"]))
        elif path.startswith(_CARRIERS):
            kind = _COMPILER if (path, code.co_name) == (_IMPORTER, "_load") else _CARRIER
        else:
            frame = self._frame("library", getattr(code, "co_qualname", code.co_name), path, line)
        known = self._codes[id(code)] = kind, frame, code
        return known

    def read(self, frame: FrameType | None, line: int | None = None) -> tuple[Place | None, Stack]:
        """The innermost statement of the project's, and the stack, with a function that calls
        itself listed once. An import belongs to the line that asked for it.
        """
        place, codes, left, last = None, self._codes, _MOST_FRAMES, -1
        stack: list[int] = []
        while frame is not None:
            code = frame.f_code
            kind, index, _ = codes.get(id(code)) or self._learn(code)
            if place is None and (kind == _PROJECT or kind == _TOP_LEVEL):
                statement = self.statement_at(code.co_filename, _line_of(frame, line))
                if statement is None or (statement["kind"] == "definition" and kind == _PROJECT):
                    # A frame that is only just starting was interrupted for its caller's work.
                    index = last
                else:
                    place = code.co_filename, statement["line"]
                    index = self._function(code.co_filename, statement["owner"])
            elif kind == _MODULE and frame.f_globals.get("__name__") != "__main__":
                place, stack, last = None, [], -1
            elif kind == _COMPILER:
                raise Compiling
            if index != last and index >= 0:
                stack.append(index)
                last = index
            frame, line, left = frame.f_back, None, left - 1
            if left <= 0 and place is not None and frame is not None:
                stack.append(self._deep)
                break
        return place, tuple(stack[::-1])
