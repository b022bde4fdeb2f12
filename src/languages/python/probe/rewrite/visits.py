"""Puts a tick at each step of a few lines, and changes nothing else."""

from __future__ import annotations

from .nodes import FUNCTIONS, At, ast, blocks, is_step, scopes_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def add_ticks(tree: ast.Module, lines: list[int]) -> None:
    """The placeholder for a line's `Visits` is that line's number."""
    for scope in scopes_of(tree):
        _add_within(scope, set(lines))


def _add_within(outer: Any, left: set[int]) -> None:
    for block in blocks(outer):
        for statement in list(block):
            if statement.lineno in left and is_step(statement):
                # What follows on the line is the same step.
                left.remove(statement.lineno)
                _add(statement, block)
            if not isinstance(statement, FUNCTIONS):
                _add_within(statement, left)


def _add(statement: Any, block: list[Any]) -> None:
    at, holder = At(statement.lineno), str(statement.lineno)
    if isinstance(statement, ast.While):
        statement.test = at.after(at.call(holder, "step"), statement.test)
        return
    block.insert(block.index(statement), at.run(holder, "step"))
    if isinstance(statement, (ast.For, ast.AsyncFor)):
        name = "tested" if isinstance(statement, ast.For) else "tested_async"
        statement.iter = at.call(holder, name, statement.iter)
