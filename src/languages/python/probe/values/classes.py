"""Reads classes and instances past any metaclass, property or `__getattr__` of the program's."""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import AsyncIterator, Mapping
    from typing import Any


async def _async_generator() -> AsyncIterator[None]:
    yield


class _Slotted:
    __slots__ = ("slot", "__dict__")

    def method(self) -> None:
        pass


# The `types` module has these, but is not always loaded, and a project may have its own.
FUNCTION: Any = type(_async_generator)
METHOD: Any = type(_Slotted().method)
BUILTIN: Any = type(len)
GENERATOR: Any = type(item for item in "")
ASYNC_GENERATOR: Any = type(_async_generator())
MODULE: Any = type(sys)
SLOT: Any = type(vars(_Slotted)["slot"])
_GETTER: Any = type(vars(_Slotted)["__dict__"])

_TYPE: Mapping[str, Any] = vars(type)
_name, _bases, _members, _module = (
    _TYPE[name].__get__ for name in ("__name__", "__mro__", "__dict__", "__module__")
)


def name_of(kind: type) -> str:
    return str.__str__(_name(kind))


def members_of(kind: type) -> dict[str, Any]:
    """What the class itself defines."""
    return {name: member for name, member in _members(kind).items() if type(name) is str}


def full_names(kind: type) -> list[tuple[str, type]]:
    """Each class that `kind` derives from, itself first, as `module.Name`."""
    names = []
    for base in _bases(kind):
        try:
            module = _module(base)
        except AttributeError:
            continue
        if type(module) is str:
            names.append((f"{module}.{name_of(base)}", base))
    return names


def class_attribute(kind: type, name: str) -> Any:
    for base in _bases(kind):
        members = _members(base)
        if name in members:
            return members[name]
    return None


def field_readers(kind: type) -> tuple[Any, list[tuple[str, Any]]]:
    """The interpreter's own descriptors for an instance's `__dict__` and for each of its slots."""
    reader, slots = None, []
    for base in reversed(_bases(kind)):
        members = _members(base)
        found = members.get("__dict__")
        if type(found) is _GETTER or type(found) is SLOT:
            reader = found
        if "__slots__" in members:
            slots += [(name, slot) for name, slot in members.items() if type(slot) is SLOT]
    return reader, slots
