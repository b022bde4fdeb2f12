"""What a container of the standard library is set to do, which its items do not show."""

from __future__ import annotations

import builtins

from ..values.classes import FUNCTION
from .objects import Spelled

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .objects import Field, ObjectReader

_SETTINGS = {
    "array.array": ("typecode",),
    "builtins.memoryview": ("format", "readonly"),
    "collections.defaultdict": ("default_factory",),
    "collections.deque": ("maxlen",),
    "re.Pattern": ("pattern", "flags"),
}


def _only_builds(factory: Any) -> bool:
    """Whether it can be called for nothing: one that counts or draws would be moved on."""
    if type(factory) is not FUNCTION:
        return isinstance(factory, type)
    scope = {**vars(builtins), **factory.__globals__}
    used = [scope.get(name) for name in factory.__code__.co_names]
    return not factory.__closure__ and all(isinstance(one, type) for one in used)


def settings_of(value: Any, classes: list[str], objects: ObjectReader, calls: bool) -> list[Field]:
    """`classes`: the full names of its own. With `calls`, a factory is asked what it makes."""
    found = {name: getattr(value, name) for one in classes for name in _SETTINGS.get(one, ())}
    if "builtins.tuple" in classes and hasattr(type(value), "_fields"):
        found["_fields"] = Spelled(repr(value._fields))
    factory = found.get("default_factory")
    if factory is not None:
        # `int` and `lambda: 0` are one setting.
        found["default_factory"] = Spelled("<function>")
        if calls and _only_builds(factory):
            found["default_factory()"] = objects.attempt(factory)
    return [(name, setting, "setting") for name, setting in found.items()]
