"""Notes which statements of the changed files run."""

from __future__ import annotations

from ..instrument import Instrument, SourceFile
from ..recursion import C_CALL
from ..rewrite.nodes import At, blocks, functions_of, is_step, statements_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ast import Module
    from collections.abc import Callable
    from typing import Any


class _Marks:
    def __init__(self) -> None:
        self.lines: set[int] = set()
        self.add = self.lines.add


class Coverage(Instrument):
    name = "coverage"
    headroom = C_CALL

    def __init__(self, files: list[str], relative: Callable[[str], str]) -> None:
        self._files, self._relative = files, relative
        self._marks: dict[str, _Marks] = {}

    def for_file(self, file: str) -> Instrument | None:
        return self if self._relative(file) in self._files else None

    def rewrite(self, tree: Module, text: str, is_target: bool) -> Any:
        from ..rewrite.steps import is_compiled

        for _, function in list(functions_of(tree)):
            if is_compiled(function, text):
                continue
            holders = [function, *statements_in(function)]
            for holder in holders:
                if holder is function or not hasattr(holder, "args"):
                    for block in blocks(holder):
                        block[:] = [part for statement in block for part in _marked(statement)]

    def constants(self, source: SourceFile) -> dict[str, object]:
        return {"marks": self._marks.setdefault(source.name, _Marks())}

    def take(self) -> dict[str, list[int]]:
        """The lines that ran since the last time."""
        found = {}
        for file in self._files:
            if file in self._marks:
                found[file] = sorted(self._marks[file].lines)
                self._marks[file].lines.clear()
        return found


def _marked(statement: Any) -> list[Any]:
    if not is_step(statement):
        return [statement]
    at = At(statement.lineno)
    return [at.run("marks", "add", at.value(statement.lineno)), statement]
