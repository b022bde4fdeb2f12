"""Finds the target function, and reports its arguments when it is first entered."""

from __future__ import annotations

from ..outcome import VALUE_CHARS
from ..values.text import describe
from .portable import Portable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..report import Report
    from ..request import Request
    from .recorder import StepRecorder

NEVER = 1 << 30


def names_matching(name: str, names: list[str]) -> set[str]:
    """A qualified name, or failing that each one that ends in it."""
    return {name} if name in names else {whole for whole in names if whole.endswith("." + name)}


def named_by(call: str) -> list[str]:
    """The names in a call, the outermost first: `parse`, then `Parser`, in `Parser(t).parse()`."""
    from ..rewrite.nodes import ast, children

    flags = ast.PyCF_ONLY_AST | ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
    level: list[Any] = [compile(call.strip(), "<call>", "eval", flags, dont_inherit=True)]
    names = []
    while level:
        for node in level:
            if isinstance(node, ast.Call) and isinstance(node.func, ast.Name):
                names.append(node.func.id)
            elif isinstance(node, (ast.Call, ast.Attribute)):
                names.append(getattr(getattr(node, "func", node), "attr", ""))
        level = [child for node in level for child in children(node)]
    return names


def _rank(name: str, said: list[str]) -> int:
    parts = name.split(".")
    called = parts[-2] if parts[-1] == "__init__" and len(parts) > 1 else parts[-1]
    return said.index(called) if called in said else len(said)


def ranks_of(request: Request, names: list[str]) -> list[int]:
    """How surely each of the target file's functions is the one meant: 0 is the surest."""
    if request.function is not None:
        meant = names_matching(request.function, names)
        return [0 if name in meant else NEVER for name in names]
    if request.top_level:
        return [NEVER] * len(names)
    said = named_by(request.call or "None")
    return [_rank(name, said) for name in names]


class EnterWatch(Portable):
    def __init__(self, request: Request, report: Report, recorder: StepRecorder) -> None:
        self._request, self._report, self._recorder = request, report, recorder
        #: For each function of the target file: whether entering it would be news.
        self.wanted: list[bool] = []
        self._functions: list[dict[str, Any]] = []
        self._ranks: list[int] = []
        self._best = NEVER
        self._chosen: int | None = None
        #: The calling thread itself has reached the target, so it has not handed it over.
        self.on_caller = request.top_level

    def learn(self, functions: list[dict[str, Any]]) -> None:
        self._functions = functions
        self._ranks = ranks_of(self._request, [function["name"] for function in functions])
        self.watch()

    def watch(self) -> None:
        recording = self._recorder.recording
        self.wanted[:] = [recording and rank < self._best for rank in self._ranks]

    def report(self, function: int, names: tuple[str, ...], values: tuple[object, ...]) -> None:
        if not self._recorder.recording or self._recorder.thread.lane.pauses:
            return
        if self._ranks[function] >= self._best:
            return
        # In this order, because another thread reads them in `candidates`.
        self._chosen = function
        self._best = self._ranks[function]
        self.on_caller = self.on_caller or self._recorder.thread.lane is self._recorder.caller
        self.watch()
        texts = [describe(value, VALUE_CHARS) for value in values]
        self._report.send(
            "entered",
            function=self._functions[function]["name"],
            arguments=[
                {"name": name, "value": text.text, "cut": text.cut}
                for name, text in zip(names, texts)
            ],
        )

    def awaits(self, function: int | None) -> bool:
        return function is not None and self.wanted[function]

    def candidates(self, function: int | None) -> list[str]:
        """The names of it and of those around it that are, or may yet prove to be, the target."""
        best, functions = self._best, self._functions
        chosen = None if self._chosen is None else functions[self._chosen]["name"]
        found = []
        index = function
        while index is not None:
            if functions[index]["name"] == chosen or self._ranks[index] < best:
                found.append(functions[index]["name"])
            index = functions[index]["parent"]
        return found
