"""Writes values out whole, with what they share: `ValueNode` in trial.ts."""

from __future__ import annotations

from itertools import chain, islice

from ..values.classes import BUILTIN, FUNCTION, METHOD, MODULE, full_names
from .arrays import Column, read_array
from .objects import ObjectReader, Raised, Said, Spelled
from .relations import Relations
from .settings import settings_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Union

    from .objects import Field

    Value = Union[str, int]
    Node = dict[str, Any]

_MOST_VALUES = 5_000_000
#: An iterator inside a result may never end.
_MOST_DRAWN = 10_000
#: Past this, `repr` of a number is slow, or refused.
_LONG_BITS = 10_000
#: A property may make a new object each time, such as a parent or a transpose.
_DEEPEST_PROPERTY = 2

_BRACKETS: dict[type, tuple[str, str]] = {
    list: ("[", "]"),
    tuple: ("(", ")"),
    set: ("{", "}"),
    frozenset: ("frozenset({", "})"),
    dict: ("{", "}"),
}
_WRAPPED: dict[type, str] = {int: "__int__", str: "__str__", bytes: "__bytes__"}
_SEQUENCES = {"collections.deque", "array.array", "builtins.dict_values", "builtins.memoryview"}
_VIEWS = {"builtins.dict_keys", "builtins.dict_items"}
#: Their fields lead to the whole interpreter, and say nothing of a result.
_MACHINERY = {"logging", "threading", "_thread", "asyncio", "_asyncio", "socket", "weakref"}
_ARRAY_LIBRARIES = {"numpy", "pandas", "torch"}


class Snapshot:
    def __init__(self, objects: ObjectReader) -> None:
        self.nodes: list[Node] = []
        self.cut = False
        self._objects = objects
        self._room = _MOST_VALUES
        self._indexes: dict[int, int] = {}
        #: Each value stays here once read, so that no later one can take its `id`.
        self._queue: list[tuple[Any, int]] = []
        self._draws = False
        self._relations = Relations(objects)

    def add(self, value: object, draws: bool = False) -> Value:
        """With `draws`, the iterators in it are run, which uses them up."""
        self._draws, done = draws, len(self._queue)
        written = self._refer(value, 0)
        while done < len(self._queue):
            self.nodes.append(self._node(*self._queue[done]))
            self._relations.add(self._queue[done][0], done, self.nodes[done])
            done += 1
        return written

    def relate(self) -> None:
        """Sets the values so far against each other."""
        self._relations.write(self.nodes)

    def forget(self) -> None:
        """Whatever comes next is read again, because it may have changed."""
        self._indexes.clear()

    def _refer(self, value: Any, depth: int) -> Value:
        kind = type(value)
        self._room -= 1
        if kind is int:
            return repr(value) if value.bit_length() < _LONG_BITS else hex(value)
        if kind is str or kind is bool or kind is bytes or value is None:
            return repr(value)
        if issubclass(kind, float):
            return "~" + float.__repr__(value)
        if id(value) in self._indexes:
            return self._indexes[id(value)]
        if kind is Spelled:
            return str(value.text)
        if kind is Raised:
            return f"<{value.what}>"
        if kind is FUNCTION or kind is METHOD or kind is BUILTIN:
            return "<function>"
        if kind is MODULE:
            return "<module>"
        if issubclass(kind, type):
            return str(value.__name__)
        if self._room < 0:
            self.cut = True
            return "<cut>"
        self._indexes[id(value)] = len(self._queue)
        self._queue.append((value, depth))
        return len(self._queue) - 1

    def _node(self, value: Any, depth: int) -> Node:
        kind = type(value)
        if kind is Said:
            return {"type": "str", "mutable": False, "text": value.text}
        node: Node = {"type": kind.__name__, "mutable": kind.__hash__ is None}
        names = [] if kind in _BRACKETS else [name for name, _ in full_names(kind)]
        library = names[0].partition(".")[0] if names else ""
        if library in _MACHINERY:
            return node
        calls = depth < _DEEPEST_PROPERTY
        array = read_array(value, node, max(self._room, 0) + 2) if names else None
        fields: list[Field] = []
        if array is not None:
            items, fields = array
        elif parts := self._parts(value, set(names), node):
            node["shape"], items = parts
        if "shape" in node:
            items = items if len(items) <= self._room else self._cut(items)
            node["items"] = [self._refer(item, depth) for item in items]
        if kind in _BRACKETS:
            node["brackets"] = _brackets(value)
            return node
        if node["type"] == "iterator":
            return node
        if array is None and library == "pandas":
            # A missing value or a timestamp. The fields of any other lead into pandas itself.
            return {**node, "mutable": False, "text": self._objects.text(repr, value)}
        fields += settings_of(value, names, self._objects, calls)
        is_read = kind is Column or (array is not None and library in _ARRAY_LIBRARIES)
        if not is_read and "re.Pattern" not in names:
            fields += self._objects.read(value, node, calls)
        node["fields"] = [
            (name, self._refer(field, depth + (role in ("property", "setting"))), role)
            for name, field, role in fields
        ]
        return node

    def _cut(self, items: list[object]) -> list[object]:
        self.cut = True
        return items[: max(self._room, 0) // 2 * 2]

    def _parts(self, value: Any, names: set[str], node: Node) -> tuple[str, list[object]] | None:
        kind = type(value)
        if issubclass(kind, dict) or "builtins.mappingproxy" in names:
            ordered = "collections.OrderedDict" in names
            pairs = dict.items(value) if issubclass(kind, dict) and not ordered else value.items()
            return "ordered-map" if ordered else "map", list(chain.from_iterable(pairs))
        for base, shape in ((list, "list"), (tuple, "list"), (set, "set"), (frozenset, "set")):
            if issubclass(kind, base):
                return shape, list(base.__iter__(value))
        if names & _SEQUENCES or names & _VIEWS:
            return "set" if names & _VIEWS else "list", list(value)
        if issubclass(kind, bytearray):
            node["brackets"] = (f"{kind.__name__}(", ")")
            return "list", [bytes(value)]
        if "decimal.Decimal" in names:
            # As text, so that it is exact: the tolerance is for floats.
            node["brackets"] = (f"{kind.__name__}(", ")")
            return "list", [str(value)]
        if kind is complex:
            node["brackets"] = ("complex(", ")")
            return "list", [value.real, value.imag]
        for plain, method in _WRAPPED.items():
            if issubclass(kind, plain) and "enum.Enum" not in names:
                return "list", [getattr(plain, method, plain)(value)]
        if (
            hasattr(kind, "__next__")
            and "_io._IOBase" not in names
            and not hasattr(value, "__dict__")
        ):
            node["type"] = "iterator"
            if self._draws:
                drawn = self._objects.attempt(lambda: list(islice(value, _MOST_DRAWN)))
                return "list", drawn if type(drawn) is list else [drawn]
        return None


def _brackets(value: Any) -> tuple[str, str]:
    kind = type(value)
    if not value and (kind is set or kind is frozenset):
        return f"{kind.__name__}(", ")"
    return ("(", ",)") if kind is tuple and len(value) == 1 else _BRACKETS[kind]
