"""How a module's own scope names each of its functions."""

from __future__ import annotations

from ..values.classes import FUNCTION

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from types import CodeType
    from typing import Any

_MOST_WRAPPERS = 8


class Named:
    def __init__(self, function: Any, owner: type | None, name: str, kind: str) -> None:
        self.function = function
        self.owner = owner
        #: Its key in the module or the class.
        self.name = name
        #: `plain` takes no receiver. The others are `method`, `classmethod` and `property`.
        self.kind = kind


def _unwrapped(member: Any) -> Iterator[Any]:
    for _ in range(_MOST_WRAPPERS):
        if type(member) is FUNCTION:
            yield member
        if type(member) in (staticmethod, classmethod):
            member = member.__func__
        elif type(member) is property:
            member = member.fget
        elif type(member) is FUNCTION or type(member).__name__ == "_lru_cache_wrapper":
            member = vars(member).get("__wrapped__")
        else:
            return


def names_in(scope: dict[str, Any]) -> dict[CodeType, Named]:
    """The functions and methods at the top of a module, without decorators' own wrappers."""
    kinds = {staticmethod: "plain", classmethod: "classmethod", property: "property"}
    members: list[tuple[type | None, str, Any]] = []
    for name, value in list(scope.items()):
        if issubclass(type(value), type) and value.__qualname__ == name:
            members += [(value, key, member) for key, member in vars(value).items()]
        else:
            members.append((None, name, value))
    found = {}
    for owner, name, member in members:
        kind = "plain" if owner is None else kinds.get(type(member), "method")
        for function in _unwrapped(member):
            code = function.__code__
            if function.__globals__ is scope and name.endswith(code.co_name):
                found[code] = Named(function, owner, name, kind)
    return found
