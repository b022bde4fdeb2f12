"""The text of values that have no parts worth opening, by the class that they derive from."""

from __future__ import annotations

from .classes import full_names, name_of
from .parts import field_name, fields_reader

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    #: Given the known class, a value of it or of a subclass, and about how much text is wanted.
    Show = Callable[[Any, Any, int], str]


def _int(base: Any, value: int, limit: int) -> str:
    bits = int.bit_length(value)
    if bits < 2000:
        return int.__repr__(value)
    if bits > max(limit, 1000) * 4:
        return f"<int of {bits} bits>"
    # In halves, because the interpreter refuses to write more than 4,300 digits at once.
    digits = bits * 3 // 20
    high, low = divmod(int.__abs__(value), 10**digits)
    sign = "-" if int.__lt__(value, 0) else ""
    return sign + _int(int, high, limit) + _int(int, low, limit).zfill(digits)


def _sliced(base: Any, value: object, limit: int) -> str:
    return repr(base.__getitem__(value, slice(limit + 1)))


def _repr(base: Any, value: object, limit: int) -> str:
    return str(base.__repr__(value))


def _repr_if_library(base: Any, value: object, limit: int) -> str:
    """For classes written in Python, whose `repr` would reach a subclass's methods."""
    own = full_names(type(value))[0][0].partition(".")[0] != base.__module__.partition(".")[0]
    return f"<{name_of(type(value))}>" if own else repr(value)


def _moment(base: Any, value: object, limit: int) -> str:
    zone = base.tzinfo.__get__(value)
    known = zone is None or full_names(type(zone))[0][0] in (
        "datetime.timezone",
        "zoneinfo.ZoneInfo",
    )
    return _repr(base, value, limit) if known else f"<{name_of(type(value))}>"


def _named(base: Any, value: object, limit: int) -> str:
    label = {"type": "class", "builtin_function_or_method": "function"}.get(base.__name__)
    return f"<{label or base.__name__} {vars(base)['__name__'].__get__(value)}>"


def _text_field(value: object, name: str) -> str:
    parts = fields_reader(type(value))(value, 8)[0]
    pairs = zip(parts[::2], parts[1::2])
    return next(
        (text for key, text in pairs if type(text) is type(key) is str and key == name), "?"
    )


def _module(base: Any, value: object, limit: int) -> str:
    return f"<module {_text_field(value, '__name__')}>"


def _member(base: Any, value: object, limit: int) -> str:
    return f"{name_of(type(value))}.{_text_field(value, '_name_')}"


def member_parts(value: object) -> tuple[str, object] | None:
    """An enum member's full name and its value. None for flags that have no name."""
    name = _text_field(value, "_name_")
    parts = fields_reader(type(value))(value, 8)[0]
    held = [part for key, part in zip(parts[::2], parts[1::2]) if field_name(key) == "_value_"]
    is_named = held and all(word.isidentifier() for word in name.split("|"))
    return (f"{name_of(type(value))}.{name}", held[0]) if is_named else None


def _numpy_scalar(base: Any, value: object, limit: int) -> str:
    item = base.item(value)
    return f"<{name_of(type(value))}>" if type(item) is tuple else repr(item)


def _each(show: Show, names: str) -> dict[str, Show]:
    return {name if "." in name else f"builtins.{name}": show for name in names.split()}


LITERAL_ATOMS = {
    **_each(_int, "int"),
    **_each(_sliced, "str bytes"),
    **_each(_repr, "NoneType bool float complex ellipsis"),
}
#: Those whose text says all of the value, unless it is in angle brackets.
DATA_ATOMS = {
    **LITERAL_ATOMS,
    **_each(_sliced, "bytearray"),
    **_each(_repr, "range decimal.Decimal"),
    **_each(_repr, "datetime.date datetime.timedelta datetime.timezone"),
    **_each(_moment, "datetime.datetime datetime.time"),
    **_each(_repr_if_library, "fractions.Fraction uuid.UUID"),
    **_each(_repr_if_library, "pathlib.PurePath pathlib._local.PurePath"),
    **_each(_numpy_scalar, "numpy.generic"),
}
ATOMS = {
    **DATA_ATOMS,
    **_each(_repr, "NotImplementedType re.Pattern re.Match"),
    **_each(_named, "function builtin_function_or_method generator coroutine async_generator type"),
    **_each(_module, "module"),
    **_each(_member, "enum.Enum"),
}
