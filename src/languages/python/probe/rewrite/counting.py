"""The pieces of a function that only count its steps: see steps/counters.py."""

from __future__ import annotations

from .nodes import BLOCKS, FUNCTIONS, At, ast, statements_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .nodes import Function


def gate_is_open(at: At, function: int) -> Any:
    test = at.node("Attribute", at.attribute(f"gate{function}", "owner"), "_is_owned", ast.Load())
    return at.node("Call", test, [], [])


def count(at: At, site: int) -> Any:
    # The compiler warns of a call of a string, unless a dead branch hides it.
    function = at.node("IfExp", at.value(1), at.placeholder("next"), at.value(0))
    return at.node("Call", function, [at.placeholder(f"counter{site}")], [])


def body_to_count(function: Function, body: list[Any]) -> list[Any]:
    """A copy that can take hooks of its own. It is empty if the function defines others, which
    would double at each level.
    """
    if any(isinstance(one, (*FUNCTIONS, ast.ClassDef)) for one in statements_in(function)):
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
    copy = type(node).__new__(type(node))
    vars(copy).update(vars(node))
    for field in blocks:
        setattr(copy, field, [_copied(inner) for inner in getattr(node, field)])
    return copy
