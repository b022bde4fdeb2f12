"""Ends each statement with a point at which the interpreter lets a sampler in.

It does so only at calls and at a loop's back edge, so a costly line with no call in it (`a * b`,
`x in items`) would give its time to the next. A point is a call that does nothing, on its
statement's own line. See cheap_points.py for how it comes to cost next to nothing.
"""

from __future__ import annotations

from ..sampling.points import POINT
from .nodes import FUNCTIONS, LOOPS, At, ast, is_step, kind_of, replace_parts, scopes_of
from .steps import is_compiled

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_INSTANT = (ast.Name, ast.Constant, type(None))


def _point(line: int) -> Any:
    at = At(line)
    method = at.node("Attribute", at.placeholder(POINT), "isascii", ast.Load())
    return at.node("Call", method, [], [])


def _statement(line: int) -> Any:
    return At(line).node("Expr", _point(line))


def _before_yield(node: ast.AST) -> ast.AST:
    if isinstance(node, ast.Yield) and node.value and not isinstance(node.value, _INSTANT):
        at = At(node.lineno)
        pair = at.tuple([node.value, _point(node.lineno)])
        node.value = at.node("Subscript", pair, at.value(0), ast.Load())
    return node


def _block(body: list[Any], may_raise: bool = False) -> list[Any]:
    """`may_raise`: exceptions are expected here, and must not skip a point."""
    rewritten = []
    for statement in body:
        line, returns = statement.lineno, isinstance(statement, ast.Return)
        if isinstance(statement, (*FUNCTIONS, ast.ClassDef, ast.Pass, ast.Break, ast.Continue)):
            rewritten.append(statement)
        elif hasattr(statement, "body") or kind_of(statement) == "Match":
            _compound(statement, may_raise)
            rewritten.append(statement)
        elif not is_step(statement) or (returns and isinstance(statement.value, _INSTANT)):
            rewritten.append(statement)
        else:
            replace_parts(statement, _before_yield)
            if returns or may_raise or isinstance(statement, ast.Raise):
                rewritten.append(At(line).finally_([statement], _statement(line)))
            else:
                rewritten += [statement, _statement(line)]
    return rewritten


def _compound(statement: Any, may_raise: bool) -> None:
    may_raise = may_raise or bool(getattr(statement, "handlers", None))
    for field in ("body", "orelse", "finalbody"):
        if hasattr(statement, field):
            setattr(statement, field, _block(getattr(statement, field), may_raise))
    for clause in (*getattr(statement, "handlers", ()), *getattr(statement, "cases", ())):
        clause.body = _block(clause.body, may_raise)
    tested = isinstance(statement, (ast.If, *LOOPS))
    if tested and not isinstance(getattr(statement, "test", statement), _INSTANT):
        statement.body.insert(0, _statement(statement.lineno))
        statement.orelse.insert(0, _statement(statement.lineno))


def add_sampling_points(tree: ast.Module, text: str) -> None:
    for scope in scopes_of(tree):
        if not is_compiled(scope, text):
            scope.body = _block(scope.body)
