"""How the values of each class are shown and opened."""

from __future__ import annotations

from . import parts
from .atoms import ATOMS, DATA_ATOMS, LITERAL_ATOMS
from .classes import class_attribute, field_readers, full_names, name_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from .parts import Reader

#: An `ATOM` has only a text. `ITEMS` has a list of parts. The parts of `PAIRS` are key, value,
#: key, value, and those of `FIELDS` are name, value, name, value.
ATOM, ITEMS, PAIRS, FIELDS = range(4)

_CONTAINERS: dict[str, tuple[int, str, Callable[[Any], Reader]]] = {
    "builtins.list": (ITEMS, "[]", parts.items_reader),
    "builtins.tuple": (ITEMS, "()", parts.items_reader),
    "builtins.set": (ITEMS, "{}", parts.items_reader),
    "builtins.dict": (PAIRS, "{}", lambda base: parts.read_pairs),
    "builtins.frozenset": (ITEMS, "{}", parts.items_reader),
    "builtins.dict_keys": (ITEMS, "[]", parts.items_reader),
    "builtins.dict_values": (ITEMS, "[]", parts.items_reader),
    "builtins.dict_items": (ITEMS, "[]", parts.items_reader),
    "builtins.BaseException": (ITEMS, "", parts.arguments_reader),
    "collections.deque": (ITEMS, "[]", parts.items_reader),
    "collections.OrderedDict": (PAIRS, "{}", parts.ordered_reader),
    "array.array": (ITEMS, "[]", parts.items_reader),
    "numpy.ndarray": (ITEMS, "[]", parts.array_reader),
}
_BARE = ("builtins.list", "builtins.tuple", "builtins.set", "builtins.dict")
#: Objects that are no more than their attributes.
_RECORDS = {"types.SimpleNamespace", "collections.UserDict", "collections.UserList"}
#: An `OrderedDict`'s views derive from these, which do not know its order.
_VIEWS = {"builtins.dict_keys", "builtins.dict_values", "builtins.dict_items"}


class Shape:
    def __init__(self, kind: type) -> None:
        #: Held so that its `id` stays its own.
        self.kind = kind
        self.name = name_of(kind)
        self.form = ATOM
        #: Whether Python has a literal for it, given one for each part.
        self.literal = False
        #: Whether its parts, or its text, say all of a value, so that an answer can be compared.
        self.is_data: Callable[[Any], bool] = lambda value: False
        #: Reads just the parts that an answer is compared with, where `read` gives more.
        self.read_data: Reader | None = None
        self.show: Callable[[Any, int], str] = lambda value, limit: f"<{self.name}>"
        self.read: Reader = lambda value, limit: ([], 0)
        self.opener, self.closer = f"{self.name}(", ")"

        known = [pair for pair in full_names(kind) if pair[0] in ATOMS or pair[0] in _CONTAINERS]
        # A member of an `IntEnum` is better known by its name than as an int.
        name, base = min(known, key=lambda pair: pair[0] != "enum.Enum", default=("", kind))
        fields = class_attribute(kind, "_fields") if base is tuple else None
        self.is_member = name == "enum.Enum"
        is_data = name in DATA_ATOMS or name in _CONTAINERS
        if name in ATOMS:
            self.show = lambda value, limit: ATOMS[name](base, value, limit)
            self.literal = kind is base and name in LITERAL_ATOMS
        elif type(fields) is tuple:
            self.form, self.read = FIELDS, parts.named_tuple_reader(fields)
        elif name in _CONTAINERS:
            self._contain(name, base)
        elif field_readers(kind) != (None, []):
            self.form, self.read = FIELDS, parts.fields_reader(kind)
            declared = parts.declared_fields(kind)
            self.read_data = parts.record_reader(kind, declared) if declared else None
            is_data = bool(declared) or any(pair[0] in _RECORDS for pair in full_names(kind))
        if name == "collections.OrderedDict":
            self.is_data = parts.has_known_order
        elif name == "numpy.ndarray":
            self.is_data = lambda value: kind is base and value.ndim > 0
        elif is_data and (kind is base or name not in _VIEWS):
            self.is_data = lambda value: True

    def _contain(self, name: str, base: type) -> None:
        self.form, brackets, reader = _CONTAINERS[name]
        self.read = reader(base)
        bare = self.kind is base and name in _BARE
        self.literal = bare or self.kind is frozenset
        self.opener = ("" if bare else self.opener) + brackets[:1]
        self.closer = brackets[1:] + ("" if bare else self.closer)


# By `id`, because a metaclass may define `__hash__`.
_shapes: dict[int, Shape] = {}


def shape_of(value: object) -> Shape:
    shape = _shapes.get(id(type(value)))
    if shape is None:
        shape = _shapes[id(type(value))] = Shape(type(value))
    return shape
