"""Makes one function tell a `Window` when a call of it begins and ends, and with what."""

from __future__ import annotations

from ..steps.entry import names_matching
from .nodes import (
    At,
    ast,
    functions_of,
    is_generator,
    replace_parts,
    split_docstring,
    statements_in,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .nodes import Function


def _watch_yield(node: ast.AST) -> ast.AST:
    if isinstance(node, ast.Yield):
        at = At(node.lineno)
        node.value = at.call("window", "yields", node.value or at.value(None))
        resumed: ast.AST = at.call("window", "resumes", node)
        return resumed
    if isinstance(node, ast.YieldFrom):
        node.value = At(node.lineno).call("window", "delegate", node.value)
    return node


def _wrap(function: Function) -> None:
    generator = is_generator(function)
    for statement in list(statements_in(function)):
        replace_parts(statement, _watch_yield)
        for clause in (*getattr(statement, "handlers", ()), *getattr(statement, "cases", ())):
            replace_parts(clause, _watch_yield)
        if isinstance(statement, ast.Return) and statement.value is not None and not generator:
            statement.value = At(statement.lineno).call("window", "returns", statement.value)
    docstring, body = split_docstring(function.body)
    # On a statement's line, these hooks would be stops of their own under a debugger.
    at = At(function.lineno)
    handler = at.node("ExceptHandler", None, None, [at.run("window", "raises"), at.node("Raise")])
    watched = at.node("Try", body or [at.node("Pass")], [handler], [], [at.run("window", "ends")])
    function.body = [*docstring, at.run("window", "begins", at.value(generator)), watched]


def open_window(tree: ast.Module, name: str, names: list[str]) -> None:
    """`names` are those of all the file's functions."""
    meant = names_matching(name, names)
    for qualified, function in list(functions_of(tree)):
        if qualified in meant:
            _wrap(function)
