"""Notices that the program observes an order that depends on the hash seed or on addresses."""

from __future__ import annotations

from _weakref import ref
from gc import get_referents
from itertools import islice

from ..stdlib import borrow
from ..values.classes import class_attribute

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_SETS = (set, frozenset)
_NUMBERS = {id(kind.__hash__) for kind in (int, float, complex, range)}
_SLOT = type(int.__hash__)
#: The items of a set are nearly always of one kind, so a few stand for all.
_SAMPLE = 8
#: Reaching the first items of a large set that is being emptied takes ever longer.
_LARGE = 64


def _items(value: Any) -> list[object]:
    kind: Any = set if issubclass(type(value), set) else frozenset
    return list(islice(kind.__iter__(value), _SAMPLE))


def _varies(value: object, depth: int = 4) -> bool:
    """Whether its hash may differ in another process. None of the program's code is run."""
    kind = type(value)
    if kind is int or depth == 0:
        return False
    method = class_attribute(kind, "__hash__")
    if id(method) in _NUMBERS or method is None:
        return False
    if type(method) is _SLOT and not issubclass(kind, (tuple, frozenset)):
        # Strings, bytes, dates and whatever hashes by its address.
        return class_attribute(kind, "as_integer_ratio") is None
    # A tuple's hash comes from its items, and one that is written in Python from its fields.
    parts = [part for part in get_referents(value) if part is not kind]
    fields = [item for part in parts for item in (part.values() if type(part) is dict else [part])]
    return any(_varies(field, depth - 1) for field in fields[:_LARGE])


class Order:
    """Rewritten code passes values through its hooks: see rewrite/order.py."""

    def __init__(self) -> None:
        self._observed: Callable[[], None] | None = None
        self._steady: Callable[[], object] = lambda: None

    def watch(self, observed: Callable[[], None]) -> None:
        self._observed = observed

    def _found(self) -> None:
        observed, self._observed = self._observed, None
        if observed is not None:
            observed()

    def iterated(self, value: Any) -> Any:
        if issubclass(type(value), _SETS) and self._observed and self._steady() is not value:
            try:
                items = _items(value)
                if len(items) > 1 and any(map(_varies, items)):
                    self._found()
                elif type(value) in _SETS and len(value) > _LARGE:
                    self._steady = ref(value)
            except RuntimeError:
                pass  # The stack is at its limit, or another thread changed the set.
        return value

    def hashed(self, value: Any) -> Any:
        if self._observed and _varies(value):
            self._found()
        return value

    def located(self, value: Any) -> Any:
        self._found()
        return value

    def __reduce__(self) -> tuple[object, ...]:
        """For a function that is pickled by value, as steps/portable.py explains."""
        same = borrow("functools").partial(borrow("typing").cast, None)
        hooks = dict.fromkeys(("iterated", "hashed", "located"), same)
        return borrow("argparse").Namespace, (), hooks


ORDER = Order()
