"""Walks syntax trees and builds their nodes, with `_ast` alone: `ast` is slow to import."""

from __future__ import annotations

from ..instrument import PLACEHOLDER

TYPE_CHECKING = False
if TYPE_CHECKING:
    import ast
    from collections.abc import Callable, Iterator
    from typing import Any, Union

    Function = Union[ast.FunctionDef, ast.AsyncFunctionDef]
    Scope = Union[Function, ast.Module]
else:
    import _ast as ast

__all__ = ["ast"]

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
LOOPS = (ast.For, ast.AsyncFor, ast.While)
BLOCKS = ("body", "orelse", "finalbody", "handlers", "cases")
_NO_PARTS = ("ctx", "op", "ops", "id", "attr", "kind", "type_comment")
_LEAVES = {ast.Name, ast.Constant}
_part_fields: dict[type, list[str]] = {}


def kind_of(node: ast.AST) -> str:
    """For the classes that only later versions have."""
    return type(node).__name__


def children(node: ast.AST) -> list[ast.AST]:
    """The nodes directly inside one, less the statements and clauses of its blocks."""
    fields = _part_fields.get(type(node))
    if fields is None:
        skipped = _NO_PARTS if isinstance(node, (ast.expr, ast.mod)) else _NO_PARTS + BLOCKS
        fields = _part_fields[type(node)] = [name for name in node._fields if name not in skipped]
    found = []
    for field in fields:
        value = getattr(node, field, None)
        if type(value) is list:
            found += [item for item in value if isinstance(item, ast.AST)]
        elif isinstance(value, ast.AST):
            found.append(value)
    return found


def own_parts(statement: ast.AST) -> dict[ast.AST, ast.AST]:
    """Each node of a statement's own text, but for names and constants, with its parent."""
    parents: dict[ast.AST, ast.AST] = {}
    pending = [statement]
    for node in pending:
        for child in children(node):
            if type(child) not in _LEAVES:
                parents[child] = node
                pending.append(child)
    return parents


def blocks(statement: Any) -> list[list[Any]]:
    """The lists of statements directly inside it, in source order."""
    if not hasattr(statement, "body"):
        return [case.body for case in getattr(statement, "cases", ())]
    found = [statement.body, *(handler.body for handler in getattr(statement, "handlers", ()))]
    return [*found, getattr(statement, "orelse", []), getattr(statement, "finalbody", [])]


def statements_in(function: ast.AST) -> Iterator[Any]:
    """The statements of one function, without the insides of those that it defines."""
    for block in blocks(function):
        for statement in block:
            yield statement
            if not isinstance(statement, FUNCTIONS):
                yield from statements_in(statement)


def replace_parts(node: ast.AST, change: Callable[[Any], ast.AST]) -> None:
    """Passes each expression of a statement's own text through `change`, the inner ones first."""
    for field in node._fields:
        if field in BLOCKS and not isinstance(node, ast.expr) or isinstance(node, ast.Lambda):
            continue
        value = getattr(node, field, None)
        items = value if isinstance(value, list) else [value]
        for index, child in enumerate(items):
            if isinstance(child, ast.AST):
                replace_parts(child, change)
                items[index] = change(child)
        if items is not value and isinstance(value, ast.AST):
            setattr(node, field, items[0])


def is_generator(function: Function) -> bool:
    return any(
        isinstance(node, (ast.Yield, ast.YieldFrom))
        for statement in statements_in(function)
        for node in own_parts(statement)
    )


def awaits(scope: Scope) -> bool:
    return any(
        isinstance(node, (ast.Await, ast.AsyncFor, ast.AsyncWith)) or getattr(node, "is_async", 0)
        for statement in statements_in(scope)
        for node in (statement, *own_parts(statement))
    )


def is_string(statement: ast.AST) -> bool:
    value = statement.value if isinstance(statement, ast.Expr) else None
    return isinstance(value, ast.Constant) and isinstance(value.value, str)


def is_step(statement: ast.AST) -> bool:
    if hasattr(statement, "added"):
        return False  # By an import hook or a decorator: see copies.py.
    if isinstance(statement, ast.AnnAssign):
        return statement.value is not None
    return not isinstance(statement, (ast.Global, ast.Nonlocal)) and not is_string(statement)


def split_docstring(body: list[ast.stmt]) -> tuple[list[ast.stmt], list[ast.stmt]]:
    count = int(is_string(body[0]))
    return body[:count], body[count:]


def functions_of(tree: ast.AST, prefix: str = "") -> Iterator[tuple[str, Function]]:
    """Each function with its qualified name, in the outline's order."""
    if hasattr(tree, "copies"):
        yield from tree.copies
        return
    for block in blocks(tree):
        for statement in block:
            if isinstance(statement, FUNCTIONS):
                yield prefix + statement.name, statement
            named = isinstance(statement, (*FUNCTIONS, ast.ClassDef))
            yield from functions_of(statement, f"{prefix}{statement.name}." if named else prefix)


def is_measured(tree: ast.Module) -> bool:
    """Whether its top level is: see `compile_rewritten`."""
    return getattr(tree, "measured", False)


def scopes_of(tree: ast.Module) -> list[Scope]:
    """All that an instrument rewrites: each function, and the top level if that is measured."""
    functions: list[Scope] = [function for _, function in functions_of(tree)]
    return [tree, *functions] if is_measured(tree) else functions


class At:
    """Builds nodes that lie on one line, and take up none of it."""

    def __init__(self, line: int) -> None:
        self._line = line

    def node(self, kind: str, *fields: object) -> Any:
        node = getattr(ast, kind)(*fields)
        node.lineno = node.end_lineno = self._line
        node.col_offset = node.end_col_offset = 0
        return node

    def value(self, value: object) -> Any:
        return self.node("Constant", value)

    def placeholder(self, name: object) -> Any:
        return self.value(f"{PLACEHOLDER}{name}")

    def attribute(self, holder: str, name: str) -> Any:
        return self.node("Attribute", self.placeholder(holder), name, ast.Load())

    def call(self, holder: str, name: str, *arguments: ast.expr) -> Any:
        # The dead branch keeps this from being compiled as a method call, which is the slower
        # way to reach an attribute of an instance.
        function = self.node("IfExp", self.value(1), self.attribute(holder, name), self.value(0))
        return self.node("Call", function, list(arguments), [])

    def run(self, holder: str, name: str, *arguments: ast.expr) -> Any:
        return self.node("Expr", self.call(holder, name, *arguments))

    def never(self, effect: ast.expr) -> Any:
        """Evaluates `effect`, and is false."""
        return self.node("Compare", effect, [ast.Is()], [self.value(...)])

    def after(self, effect: ast.expr, value: ast.expr) -> Any:
        """Evaluates `effect`, and then is `value`, whose truth is tested at most once."""
        return self.node("BoolOp", ast.Or(), [self.never(effect), value])

    def tuple(self, items: list[ast.expr]) -> Any:
        return self.node("Tuple", items, ast.Load())

    def finally_(self, body: list[ast.stmt], last: ast.stmt) -> Any:
        return self.node("Try", body or [self.node("Pass")], [], [], [last])
