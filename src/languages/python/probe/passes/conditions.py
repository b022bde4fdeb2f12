"""Why each test among the first steps came out as it did."""

from __future__ import annotations

from _operator import itemgetter
from sys import _getframe

from ..instrument import SourceFile
from ..recursion import claim_hook_frames
from ..session import Session
from ..steps.first_steps import FirstSteps
from ..steps.loops import program_frame
from ..steps.portable import Portable
from ..values.text import describe

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ast import Module
    from collections.abc import Callable
    from typing import Any

    from ..rewrite.conditions import Clause
    from ..steps.sites import Site

_OPERAND_CHARS = 80
#: A test among the last steps may call something, and is given this many more to be decided.
_LATE_STEPS = 1000


def _ran(clause: Clause, operands: dict[int, str]) -> bool:
    kind, _, parts = clause
    return parts[0] in operands if kind == "leaf" else _ran(parts[0], operands)


def _explain(clause: Clause, result: bool, operands: dict[int, str]) -> tuple[str, str]:
    """The part of a test that decided it, as source and with its operands' values."""
    kind, source, parts = clause
    if kind == "leaf":
        # A chain of comparisons stops at the first that fails.
        known = [number for number in parts[::2] if number in operands]
        shown = parts[: 2 * len(known) - 1]
        return source, "".join(
            piece if isinstance(piece, str) else operands[piece] for piece in shown
        )
    if kind == "not":
        inner, values = _explain(parts[0], not result, operands)
        if inner != parts[0][1]:
            return inner, values
        return source, f"not {values}" if len(parts[0][2]) == 1 else f"not ({values})"
    if result != (kind == "and"):
        return _explain([part for part in parts if _ran(part, operands)][-1], result, operands)
    texts = [(part[0], _explain(part, result, operands)) for part in parts]
    bracketed = (f"({text})" if inner in ("and", "or") else text for inner, (_, text) in texts)
    return source, f" {kind} ".join(bracketed)


def _numbers(clause: Clause) -> list[int]:
    kind, _, parts = clause
    return list(parts[::2]) if kind == "leaf" else [n for part in parts for n in _numbers(part)]


class _Tests(Portable):
    """Rewritten code gives each of these a pair, and gets back its second half."""

    operand: Callable[[tuple[int, object]], object] = itemgetter(1)
    decided: Callable[[tuple[Clause, bool]], object] = itemgetter(1)


class Conditions(FirstSteps):
    name = "conditions"

    def __init__(self, session: Session) -> None:
        self._options = session.request.options
        self._steps: list[tuple[str, int]] = []
        self._conditions: dict[int, dict[str, object]] = {}
        self._changed = True
        self._late_steps = 0
        #: By the `id` of a frame: its step that is in scope and running, and its operands' texts.
        self._running: dict[int, int] = {}
        self._operands: dict[int, dict[int, str]] = {}
        self._tests = _Tests()
        self._tests.operand, self._tests.decided = self._operand, self._decided
        super().__init__(session)

    def rewrite(self, tree: Module, text: str, is_target: bool) -> Any:
        from ..rewrite.conditions import ConditionRewriter

        return ConditionRewriter(text).rewrite(tree)

    def constants(self, source: SourceFile) -> dict[str, object]:
        return {**super().constants(source), "tests": self._tests}

    def _in_scope(self, site: Site) -> bool:
        scope = self._options["scope"]
        if scope == "project":
            return True
        first, last = self._options["from"], self._options["to"]
        in_lines = scope == "file" or last == 0 or first <= site.line <= last
        return in_lines and site.source.path == self.session.project.target

    def take(self, site: Site) -> None:
        if site.kind.startswith("enter"):
            claim_hook_frames()
        if not site.is_step:
            return
        frame = id(program_frame(_getframe(1)))
        self._running.pop(frame, None)
        if not self._in_scope(site):
            return
        if len(self._steps) < self._options["steps"]:
            self._running[frame] = len(self._steps)
            self._steps.append((site.source.name, site.line))
            self._changed = True
            if len(self._steps) == self._options["steps"]:
                self.end_soon()
        else:
            self._late_steps += 1
            if self._late_steps > _LATE_STEPS:
                del self._tests.operand, self._tests.decided
                self.stop_taking()

    def _operand(self, pair: tuple[int, object]) -> object:
        frame = id(_getframe(1))
        if frame in self._running and self._on_call_thread():
            text = describe(pair[1], _OPERAND_CHARS, deepest=4).text
            self._operands.setdefault(frame, {})[pair[0]] = text
        return pair[1]

    def _on_call_thread(self) -> bool:
        lane = self.thread.lane
        return self.recording and lane is self.followed and not lane.pauses

    def _decided(self, pair: tuple[Clause, bool]) -> bool:
        (clause, result), frame = pair, id(_getframe(1))
        operands = self._operands.get(frame, {})
        if frame in self._running and self._on_call_thread() and _ran(clause, operands):
            source, values = _explain(clause, result, operands)
            if values.startswith("<") and values[1:-1].isidentifier():
                values = source  # `<enumerate>` explains nothing.
            step = self._running[frame]
            self._conditions[step] = dict(step=step, result=result, clause=source, values=values)
            self._changed = True
            # A lone operand may be read again (a subject, an iterable), and is always rewritten.
            if len(_numbers(clause)) > 1:
                for number in _numbers(clause):
                    operands.pop(number, None)
        return result

    def send(self) -> None:
        if self._changed:
            self._changed = False
            conditions = [self._conditions[step] for step in sorted(self._conditions)]
            self.session.report.send("conditions", steps=self._steps, conditions=conditions)


def run(session: Session) -> None:
    Conditions(session).run()
