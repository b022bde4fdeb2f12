"""The pieces of a function that only count its steps: see steps/counters.py."""

from __future__ import annotations

from .nodes import BLOCKS, FUNCTIONS, LOOPS, At, ast, statements_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

#: With fewer statements, asking the gate in each round costs more than it saves.
_SHORT_LOOP = 3


def gate_is_open(at: At, function: int | None) -> Any:
    test = at.node("Attribute", at.attribute(f"gate{function}", "owner"), "_is_owned", ast.Load())
    return at.node("Call", test, [], [])


def count(at: At, site: int) -> Any:
    # The compiler warns of a call of a string, unless a dead branch hides it.
    function = at.node("IfExp", at.value(1), at.placeholder("next"), at.value(0))
    return at.node("Call", function, [at.placeholder(f"counter{site}")], [])


def body_to_count(holder: Any, body: list[Any]) -> list[Any]:
    """A copy of a function's or a loop's body that can take hooks of its own, or nothing.

    A body that defines functions gets none, because they would double at each level.
    """
    inside = list(statements_in(holder))
    if any(isinstance(statement, (*FUNCTIONS, ast.ClassDef)) for statement in inside):
        return []
    if isinstance(holder, LOOPS) and len(inside) < _SHORT_LOOP:
        return []
    return [_copied(statement) for statement in body]


def _copied(node: Any) -> Any:
    """Simple statements and expressions are shared with the original."""
    if isinstance(node, (ast.Global, ast.Nonlocal)):
        # The original speaks for the whole function, and a second would come after a use.
        nothing = At(node.lineno).node("Pass")
        nothing.added = True
        return nothing
    blocks = [field for field in BLOCKS if hasattr(node, field)]
    if not blocks:
        return node
    copy = ast.AST.__new__(type(node))
    vars(copy).update(vars(node))
    for field in blocks:
        setattr(copy, field, [_copied(inner) for inner in getattr(node, field)])
    return copy
