"""Passes each value whose order the code observes, if it may be a set, through watch/order.py."""

from __future__ import annotations

import builtins

from .nodes import FUNCTIONS, At, ast, children, statements_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

#: Functions and methods whose result shows the order of their arguments.
_ORDERED = frozenset(
    "list tuple iter enumerate zip map filter dict str repr join extend extendleft fromkeys deque "
    "Counter OrderedDict chain from_iterable islice cycle product permutations combinations "
    "zip_longest accumulate reduce groupby pairwise batched writelines writerow".split()
)
#: These show it only through ties in a `key`.
_KEYED = frozenset(("sorted", "min", "max"))
_BLIND = _KEYED | {"set", "frozenset", "len", "sum", "any", "all"}
#: An address or a hash that is only looked up decides nothing.
_LOOKUPS = frozenset(("add", "discard", "remove", "get", "pop", "setdefault"))
_NEVER_SETS = (_ORDERED - {"reduce"}) | frozenset(
    "range reversed sorted items keys values split splitlines len int".split()
)
_PLAIN = (
    ast.Constant, ast.List, ast.Tuple, ast.Dict, ast.ListComp, ast.DictComp, ast.GeneratorExp,
    ast.JoinedStr, ast.Lambda, ast.Compare,
)  # fmt: skip
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_BUILT_IN = frozenset((*vars(builtins), *vars(str), *vars(dict)))


def _called(node: Any) -> str:
    function = node.func if isinstance(node, ast.Call) else None
    return str(getattr(function, "id", None) or getattr(function, "attr", ""))


def _nodes(node: Any) -> Iterator[Any]:
    yield node
    for child in children(node):
        yield from _nodes(child)


def _is_plain(node: Any) -> bool:
    return isinstance(node, _PLAIN) or _called(node) in _NEVER_SETS


class _Scope:
    def __init__(self, scope: Any) -> None:
        self._in_hash = getattr(scope, "name", "") == "__hash__"
        statements = [each for each in statements_in(scope) if not isinstance(each, FUNCTIONS)]
        self._plain_names = self._plain_names_of(scope, statements)
        for statement in statements:
            self._visit(statement, None, False)

    def _plain_names_of(self, scope: Any, statements: list[Any]) -> set[str]:
        """The variables that are only ever given lists and the like, so that they cost nothing."""
        plain: set[str] = set()
        others: set[str] = set()
        if isinstance(scope, FUNCTIONS):
            others = {node.arg for node in children(scope.args) if isinstance(node, ast.arg)}
        for statement in statements:
            targets = getattr(statement, "targets", None) or [getattr(statement, "target", None)]
            names = {target.id for target in targets if isinstance(target, ast.Name)}
            if not isinstance(statement, ast.AugAssign):
                (plain if _is_plain(getattr(statement, "value", None)) else others).update(names)
        return plain - others

    def _through(self, hook: str, value: Any) -> Any:
        is_plain = _is_plain(value) or getattr(value, "id", None) in self._plain_names
        if isinstance(value, ast.Starred) or (hook == "iterated" and is_plain):
            return value
        return At(value.lineno).call("order", hook, value)

    def _visit(self, node: Any, parent: Any, blind: bool) -> None:
        """With `blind`, the order of this node's items makes no difference to its parent."""
        name = _called(node)
        if isinstance(node, _COMPREHENSIONS):
            # A function of the project's that it calls would take its steps in that order.
            calls = (_called(part) for part in _nodes(node) if isinstance(part, ast.Call))
            blind = (blind or isinstance(node, ast.SetComp)) and _BUILT_IN.issuperset(calls)
        keyed = name in _KEYED and any(word.arg == "key" for word in node.keywords)
        passes_on = isinstance(node, ast.comprehension) or name in ("list", "tuple")
        for child in children(node):
            if isinstance(child, ast.Lambda) or child is getattr(node, "annotation", None):
                continue
            is_loop = isinstance(child, ast.comprehension)
            hidden = (name in _BLIND and not keyed) or (blind and (passes_on or is_loop))
            self._visit(child, node, hidden)
        if name in ("id", "hash") and isinstance(node.func, ast.Name) and len(node.args) == 1:
            looked_up = isinstance(parent, (ast.Subscript, ast.Compare, ast.Set, ast.SetComp))
            if not (self._in_hash or looked_up or _called(parent) in _LOOKUPS):
                node.args[0] = self._through("located" if name == "id" else "hashed", node.args[0])
        elif keyed or (name in _ORDERED and not (blind and passes_on)):
            first = int(name in ("map", "filter", "reduce"))
            node.args[first:] = [self._through("iterated", given) for given in node.args[first:]]
        elif name == "pop" and isinstance(node.func, ast.Attribute) and not node.args:
            node.func.value = self._through("iterated", node.func.value)
        elif isinstance(node, ast.For) or (isinstance(node, ast.comprehension) and not blind):
            node.iter = self._through("iterated", node.iter)
        elif self._unpacks(node, parent):
            node.value = self._through("iterated", node.value)

    def _unpacks(self, node: Any, parent: Any) -> bool:
        if isinstance(node, ast.Starred):
            into_set = isinstance(parent, ast.Set) or _called(parent) in _BLIND
            return isinstance(node.ctx, ast.Load) and not into_set
        if isinstance(node, ast.Assign):
            return isinstance(node.targets[0], (ast.Tuple, ast.List))
        return isinstance(node, ast.YieldFrom)


def watch_order(scope: Any) -> None:
    """Changes a module's or a function's own statements, and none of the functions within."""
    _Scope(scope)
