"""What shows only between two values: their order, their equality, and memory that they share."""

from __future__ import annotations

import operator
import sys

from ..values.classes import class_attribute
from .arrays import is_a

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from .objects import ObjectReader

    Test = Callable[[Any, Any], object]

#: Of each class, so many objects are set against the next few.
_MOST_PEERS, _NEIGHBOURS = 24, 3
_OPERATORS = {"eq": "==", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}


def _hash_agrees(first: object, second: object) -> bool:
    return first != second or hash(first) == hash(second)


def _shares_memory(first: object, second: object) -> object:
    return sys.modules["numpy"].shares_memory(first, second, max_work=1000)


class Relations:
    def __init__(self, objects: ObjectReader) -> None:
        self._objects = objects
        self._peers: dict[type, list[tuple[object, int]]] = {}

    def add(self, value: object, index: int, node: dict[str, Any]) -> None:
        hides = any(role in ("private", "compared") for _, _, role in node.get("fields", ()))
        if hides or "via" in node:
            peers = self._peers.setdefault(type(value), [])
            if len(peers) < _MOST_PEERS:
                peers.append((value, index))

    def write(self, nodes: list[dict[str, Any]]) -> None:
        if any(len(peers) > 1 for peers in self._peers.values()):
            self._objects.attempt(lambda: self._write(nodes))

    def _write(self, nodes: list[dict[str, Any]]) -> None:
        for kind, peers in self._peers.items():
            for text, test in self._tests(kind).items():
                for at, (value, index) in enumerate(peers):
                    for other, other_index in peers[at + 1 : at + 1 + _NEIGHBOURS]:
                        try:
                            holds = test(value, other)
                        except Exception:
                            continue  # These two have no such relation.
                        if type(holds) is bool:
                            found = (text, other_index, holds)
                            nodes[index].setdefault("relations", []).append(found)

    def _tests(self, kind: type) -> dict[str, Test]:
        if is_a(kind, "numpy", "ndarray"):
            return {"numpy.shares_memory({0}, {1})": _shares_memory}
        tests: dict[str, Test] = {
            f"{{0}} {sign} {{1}}": getattr(operator, name)
            for name, sign in _OPERATORS.items()
            if self._objects.is_own(class_attribute(kind, f"__{name}__"))
        }
        if self._objects.is_own(class_attribute(kind, "__hash__")):
            tests["{0} != {1} or hash({0}) == hash({1})"] = _hash_agrees
        return tests
