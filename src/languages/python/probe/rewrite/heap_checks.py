"""Ends each stretch of a statement's work with a check of whether tracemalloc's counters moved.

A check makes no call unless they did, and allocates nothing. It needs so little of the frame's
stack that a frame or a generator grows by one word at most. With `gates`, each check also counts
down to a sample.
"""

from __future__ import annotations

from .nodes import (
    FUNCTIONS,
    LOOPS,
    At,
    ast,
    blocks,
    is_step,
    kind_of,
    replace_parts,
    scopes_of,
    split_docstring,
)
from .steps import is_compiled

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    #: A line, and whose work ends there: the line's `own`, its `caller`'s, or what `raised`.
    CheckFacts = tuple[int, str]

_JUMPS = (ast.Pass, ast.Break, ast.Continue, ast.Raise)


def _is_instant(node: Any) -> bool:
    """Whether it is too simple to allocate."""
    if isinstance(node, ast.Compare):
        searches = any(isinstance(operator, (ast.In, ast.NotIn)) for operator in node.ops)
        return not searches and all(map(_is_instant, (node.left, *node.comparators)))
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
        return _is_instant(node.operand)
    return node is None or isinstance(node, (ast.Name, ast.Constant))


class _Rewriter:
    def __init__(self, gates: bool) -> None:
        self.checks: list[CheckFacts] = []
        self._gates = gates
        self._line = 0

    def _new(self, line: int, whose: str) -> Any:
        self.checks.append((line, whose))
        return At(line).placeholder(len(self.checks) - 1)

    def _check(self, line: int, whose: str = "own") -> Any:
        at, check = At(line), self._new(line, whose)
        test = at.node("Compare", at.placeholder("seen"), [ast.NotEq()], [at.placeholder("live")])
        if self._gates:
            function = at.node("IfExp", at.value(1), at.placeholder("next"), at.value(0))
            gate = at.placeholder(f"gate {len(self.checks) - 1}")
            due = at.node("Call", function, [gate, at.value(True)], [])
            test = at.node("BoolOp", ast.Or(), [due, test])
        hit = at.node("Expr", at.node("Attribute", check, "hit", ast.Load()))
        return at.node("If", test, [hit], [])

    def _after(self, value: Any, whose: str = "own") -> Any:
        """`value`, with a check once it has been evaluated."""
        at, check = At(self._line), self._new(self._line, whose)
        # The dead branch keeps the compiler from warning that a string is indexed.
        holder = at.node("IfExp", at.value(1), check, at.value(0))
        return at.node("Subscript", holder, value, ast.Load())

    def _around_suspension(self, node: Any) -> Any:
        if isinstance(node, (ast.Yield, ast.YieldFrom, ast.Await)) and not _is_instant(node.value):
            node.value = self._after(node.value)
        return node

    def function(self, body: list[Any]) -> list[Any]:
        """What was allocated before a function begins is its caller's."""
        first = body[0]
        if isinstance(first, ast.If) and _is_instant(first.test) and is_step(first):
            self._compound(first, "caller")
            return [first, *self._block(body[1:])]
        return [self._check(first.lineno, "caller"), *self._block(body)]

    def _block(self, body: list[Any]) -> list[Any]:
        rewritten = []
        for statement in body:
            self._line = line = statement.lineno
            rewritten.append(statement)
            if not is_step(statement):
                if not isinstance(statement, FUNCTIONS):
                    for block in blocks(statement):
                        block[:] = self._block(block)
            elif isinstance(statement, (*FUNCTIONS, ast.ClassDef)):
                rewritten.append(self._check(line))
            elif blocks(statement):
                self._compound(statement)
                if hasattr(statement, "items") or kind_of(statement) == "Match":
                    rewritten.append(self._check(line))
            elif not isinstance(statement, _JUMPS):
                replace_parts(statement, self._around_suspension)
                value = getattr(statement, "value", None)
                if not isinstance(statement, ast.Return):
                    # While a generator was suspended, it was its consumer that ran.
                    resumed = isinstance(value, ast.Yield)
                    rewritten.append(self._check(line, "caller" if resumed else "own"))
                elif _is_instant(value):
                    pass
                elif self._gates:
                    # Quicker, but it makes the frame larger.
                    rewritten[-1] = At(line).finally_([statement], self._check(line))
                else:
                    statement.value = self._after(value)
        return rewritten

    def _compound(self, statement: Any, whose: str = "own") -> None:
        line = statement.lineno
        for block in blocks(statement):
            block[:] = self._block(block)
        for handler in getattr(statement, "handlers", ()):
            handler.body.insert(0, self._check(handler.lineno, "raised"))
        if hasattr(statement, "items"):
            # Python 3.9 runs `__exit__` on the body's last line, which need not have run.
            statement.body.append(self._check(line))
        if getattr(statement, "finalbody", None):
            statement.finalbody.insert(0, self._check(line, "raised"))
        if isinstance(statement, (ast.If, *LOOPS)):
            headed = [statement.body, statement.orelse]
        else:
            headed = [] if hasattr(statement, "handlers") else list(filter(None, blocks(statement)))
        for block in headed:
            block.insert(0, self._check(line, whose))


def add_heap_checks(tree: ast.Module, text: str, gates: bool) -> list[CheckFacts]:
    """Returns each check, in the order of the placeholders' numbers."""
    rewriter = _Rewriter(gates)
    for scope in scopes_of(tree):
        docstring, body = split_docstring(scope.body)
        if body and not is_compiled(scope, text):
            scope.body = docstring + rewriter.function(body)
    return rewriter.checks
