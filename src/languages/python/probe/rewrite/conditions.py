"""Makes each test hand its operands to the probe, as and when the program evaluates them."""

from __future__ import annotations

from .nodes import At, ast, kind_of
from .steps import StepRewriter

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    #: ("and" | "or" | "not", source, [clause, …]), or ("leaf", source, [piece, …]), where a
    #: piece is a text or an operand's number.
    Clause = tuple[str, str, list[Any]]

_OPERATORS = {
    "Eq": "==", "NotEq": "!=", "Lt": "<", "LtE": "<=", "Gt": ">", "GtE": ">=", "Is": "is",
    "IsNot": "is not", "In": "in", "NotIn": "not in",
}  # fmt: skip


def _reading(target: ast.expr, at: At) -> Any:
    """A loop's target as an expression, if reading it can run no code."""
    if isinstance(target, ast.Name):
        return at.node("Name", target.id, ast.Load())
    if not isinstance(target, (ast.Tuple, ast.List)):
        return None
    items = [_reading(item, at) for item in target.elts]
    return None if None in items else at.tuple(items)


class ConditionRewriter(StepRewriter):
    # Its own hooks quote the same expressions.
    watch_order = staticmethod(lambda scope: None)

    def __init__(self, text: str) -> None:
        super().__init__(text)
        self._operands = 0

    def _source(self, node: Any) -> str:
        lines = [line.encode() for line in self._lines[node.lineno - 1 : node.end_lineno]]
        lines[-1] = lines[-1][: node.end_col_offset]
        lines[0] = lines[0][node.col_offset :]
        parts = [line.decode().strip().removesuffix("\\").strip() for line in lines]
        return " ".join(part for part in parts if not part.startswith("#"))

    def _operand(self, node: ast.expr, pieces: list[Any]) -> Any:
        self._operands += 1
        pieces.append(self._operands)
        at = At(node.lineno)
        return at.call("tests", "operand", at.tuple([at.value(self._operands), node]))

    def _clause(self, node: ast.expr) -> tuple[ast.expr, Clause]:
        source, parts = self._source(node), list["Any"]()
        if isinstance(node, ast.BoolOp):
            for index, value in enumerate(node.values):
                node.values[index], clause = self._clause(value)
                parts.append(clause)
            return node, ("and" if isinstance(node.op, ast.And) else "or", source, parts)
        if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
            node.operand, clause = self._clause(node.operand)
            return node, ("not", source, [clause])
        if not isinstance(node, ast.Compare):
            return self._operand(node, parts), ("leaf", source, parts)
        node.left = self._operand(node.left, parts)
        for index, operator in enumerate(node.ops):
            parts.append(f" {_OPERATORS[kind_of(operator)]} ")
            node.comparators[index] = self._operand(node.comparators[index], parts)
        return node, ("leaf", source, parts)

    def _decide(self, at: At, clause: Clause, result: bool) -> Any:
        facts = at.tuple([at.value(_frozen(clause)), at.value(result)])
        return at.call("tests", "decided", facts)

    def _test(self, test: ast.expr) -> Any:
        at = At(test.lineno)
        test, clause = self._clause(test)
        return at.node(
            "IfExp", test, self._decide(at, clause, True), self._decide(at, clause, False)
        )

    def _watch_for(self, loop: ast.For | ast.AsyncFor) -> None:
        at = At(loop.lineno)
        item = _reading(loop.target, at)
        if item is not None:
            passed: Clause = ("leaf", self._source(loop.target), [])
            noted = at.node("Expr", self._operand(item, passed[2]))
            loop.body[:0] = [noted, at.node("Expr", self._decide(at, passed, True))]
        ended: Clause = ("leaf", self._source(loop.iter), [])
        if ended[1]:
            loop.iter = self._operand(loop.iter, ended[2])
            loop.orelse.insert(0, at.node("Expr", self._decide(at, ended, False)))

    def _watch_match(self, match: Any) -> None:
        at = At(match.lineno)
        subject: Clause = ("leaf", self._source(match.subject), [])
        match.subject = self._operand(match.subject, subject[2])
        for tried, case in zip(match.cases[::2], match.cases[1::2]):
            tried.guard = at.node(
                "BoolOp", ast.Or(), [tried.guard, self._decide(at, subject, False)]
            )
            if case.guard is None:
                case.body.insert(0, at.node("Expr", self._decide(at, subject, True)))
            else:
                case.guard = self._test(case.guard)

    def watch(self, header: Any) -> None:
        if hasattr(header, "changed"):
            return  # The file's text would not explain it.
        if isinstance(header, (ast.If, ast.While)) and not isinstance(header.test, ast.Constant):
            header.test = self._test(header.test)
        elif isinstance(header, (ast.For, ast.AsyncFor)):
            self._watch_for(header)
        elif kind_of(header) == "Match":
            self._watch_match(header)


def _frozen(value: Any) -> Any:
    """A constant may hold tuples but no list."""
    return tuple(map(_frozen, value)) if isinstance(value, (list, tuple)) else value
