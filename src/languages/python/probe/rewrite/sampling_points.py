"""Ends each statement with a call that does nothing but count itself.

The interpreter lets a sampler in only at calls and at a loop's back edge, so a costly line with
no call in it (`a * b`, `x in items`) would give its time to the next. A sampling point lies on its
statement's own line. Its cost is known, and is taken off again by its count.
"""

from __future__ import annotations

from .nodes import FUNCTIONS, LOOPS, At, ast, functions_of, is_step, kind_of, replace_parts
from .steps import is_compiled

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_INSTANT = (ast.Name, ast.Constant, type(None))


class _Rewriter:
    def __init__(self) -> None:
        self.lines: list[int] = []

    def _call(self, line: int) -> Any:
        at = At(line)
        self.lines.append(line)
        function = at.node("IfExp", at.value(1), at.placeholder("next"), at.value(0))
        return at.node("Call", function, [at.placeholder(len(self.lines) - 1)], [])

    def _check(self, line: int) -> Any:
        return At(line).node("Expr", self._call(line))

    def _before_yield(self, node: ast.AST) -> ast.AST:
        if isinstance(node, ast.Yield) and node.value and not isinstance(node.value, _INSTANT):
            at = At(node.lineno)
            pair = at.tuple([node.value, self._call(node.lineno)])
            node.value = at.node("Subscript", pair, at.value(0), ast.Load())
        return node

    def block(self, body: list[Any], may_raise: bool = False) -> list[Any]:
        """`may_raise`: exceptions are expected here, and must not skip a point."""
        rewritten = []
        for statement in body:
            line, returns = statement.lineno, isinstance(statement, ast.Return)
            if isinstance(statement, (*FUNCTIONS, ast.ClassDef, ast.Pass, ast.Break, ast.Continue)):
                rewritten.append(statement)
            elif hasattr(statement, "body") or kind_of(statement) == "Match":
                self._compound(statement, may_raise)
                rewritten.append(statement)
            elif not is_step(statement) or (returns and isinstance(statement.value, _INSTANT)):
                rewritten.append(statement)
            else:
                replace_parts(statement, self._before_yield)
                if returns or may_raise or isinstance(statement, ast.Raise):
                    rewritten.append(At(line).finally_([statement], self._check(line)))
                else:
                    rewritten += [statement, self._check(line)]
        return rewritten

    def _compound(self, statement: Any, may_raise: bool) -> None:
        may_raise = may_raise or bool(getattr(statement, "handlers", None))
        for field in ("body", "orelse", "finalbody"):
            if hasattr(statement, field):
                setattr(statement, field, self.block(getattr(statement, field), may_raise))
        for clause in (*getattr(statement, "handlers", ()), *getattr(statement, "cases", ())):
            clause.body = self.block(clause.body, may_raise)
        tested = isinstance(statement, (ast.If, *LOOPS))
        if tested and not isinstance(getattr(statement, "test", statement), _INSTANT):
            statement.body.insert(0, self._check(statement.lineno))
            statement.orelse.insert(0, self._check(statement.lineno))


def add_sampling_points(tree: ast.Module, text: str) -> list[int]:
    """Returns the line of each, in the order of the placeholders' numbers."""
    rewriter = _Rewriter()
    for _, function in list(functions_of(tree)):
        if not is_compiled(function, text):
            function.body = rewriter.block(function.body)
    return rewriter.lines
