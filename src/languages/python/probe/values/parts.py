"""Takes containers and objects apart, using only the interpreter's and libraries' code."""

from __future__ import annotations

from itertools import chain, islice

from .classes import class_attribute, field_readers

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    #: Some of a value's parts, and how many it has.
    Parts = tuple[list[Any], int]
    #: Given a value, and how many parts are wanted.
    Reader = Callable[[Any, int], Parts]

#: By `id`: the classes whose values hold nothing else, and whose `hash` is the interpreter's.
PLAIN = {id(kind) for kind in (int, float, complex, str, bytes, bool, type(None))}
_MOST_ORDERED = 5000


def items_reader(base: Any) -> Reader:
    return lambda value, limit: (list(islice(base.__iter__(value), limit)), base.__len__(value))


def read_pairs(value: Any, limit: int) -> Parts:
    return list(chain.from_iterable(islice(dict.items(value), limit))), dict.__len__(value)


def _hashes_itself(key: object) -> bool:
    return all(map(_hashes_itself, key)) if type(key) is tuple else id(type(key)) in PLAIN


def has_known_order(value: Any) -> bool:
    """An `OrderedDict`'s true order can only be had by hashing its keys."""
    return dict.__len__(value) <= _MOST_ORDERED and all(map(_hashes_itself, dict.keys(value)))


def ordered_reader(base: Any) -> Reader:
    def read(value: Any, limit: int) -> Parts:
        if not has_known_order(value):
            return read_pairs(value, limit)
        keys = list(islice(base.__iter__(value), limit))
        return [part for key in keys for part in (key, dict.get(value, key))], dict.__len__(value)

    return read


def field_name(name: object) -> str:
    return name if type(name) is str else "?"


def fields_reader(kind: type) -> Reader:
    reader, slots = field_readers(kind)

    def read(value: Any, limit: int) -> Parts:
        parts: list[Any] = []
        for name, slot in slots:
            try:
                parts += name, slot.__get__(value)
            except AttributeError:
                pass
        total = len(parts) // 2
        attributes = None if reader is None else reader.__get__(value)
        if issubclass(type(attributes), dict):
            more, count = read_pairs(attributes, limit)
            parts, total = parts + more, total + count
        return parts[: 2 * limit], total

    return read


def declared_fields(kind: type) -> list[str] | None:
    """The fields of a dataclass, an attrs class or a Pydantic model, in their order."""
    for holder in ("__dataclass_fields__", "__pydantic_fields__"):
        fields = class_attribute(kind, holder)
        if type(fields) is dict:
            return [field_name(name) for name in fields]
    fields = class_attribute(kind, "__attrs_attrs__")
    if not issubclass(type(fields), tuple):
        return None
    # An attribute's name is one of its slots.
    pairs = (fields_reader(type(field))(field, 40)[0] for field in tuple.__iter__(fields))
    return [field_name(dict(zip(map(field_name, p[::2]), p[1::2])).get("name")) for p in pairs]


def record_reader(kind: type, names: list[str]) -> Reader:
    stored = fields_reader(kind)

    def read(value: Any, limit: int) -> Parts:
        parts = stored(value, len(names) + 100)[0]
        held = dict(zip(map(field_name, parts[::2]), parts[1::2]))
        found = [part for name in names if name in held for part in (name, held[name])]
        return found[: 2 * limit], len(found) // 2

    return read


def named_tuple_reader(names: tuple[str, ...]) -> Reader:
    def read(value: Any, limit: int) -> Parts:
        return list(chain.from_iterable(zip(names[:limit], tuple.__iter__(value)))), len(names)

    return read


def arguments_reader(base: Any) -> Reader:
    arguments = vars(base)["args"].__get__
    return lambda value, limit: (list(arguments(value)[:limit]), len(arguments(value)))


def array_reader(base: Any) -> Reader:
    def read(value: Any, limit: int) -> Parts:
        plain = base.view(value, base)
        if plain.ndim == 0:
            return [plain.item()], 1
        return (plain[:limit].tolist() if plain.ndim == 1 else list(plain[:limit])), len(plain)

    return read
