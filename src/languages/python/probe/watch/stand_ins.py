"""Takes the place of a function that raises no audit event, and passes for it."""

from __future__ import annotations

import gc
import sys

from ..stdlib import borrow
from .audit import listen

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from functools import partial
    from typing import Any

    #: Gets the original function, and then the call's arguments.
    Around = Callable[..., Any]
else:
    partial = borrow("_functools").partial

#: These compile calls of the originals, or change them in memory, and must find nothing else.
_NEED_ORIGINALS = ("_time_machine", "numba")

_placed: list[tuple[Any, str, Any, StandIn]] = []
_withdrawn = False


class StandIn(partial):  # type: ignore[type-arg]
    """A `partial`, so that one that has stepped aside costs no Python call."""

    _original: Any
    _place: str

    def step_aside(self) -> None:
        self.__setstate__((self._original, (), None, vars(self)))

    def __get__(self, instance: object, owner: type | None = None) -> Any:
        # Only a class method binds. A function that a class merely keeps does not.
        if self._original.__class__ is not type(vars(dict)["fromkeys"]):
            return self
        bound = self._original.__get__(instance, owner)
        return _stand_in(bound, self.func, self._place) if self.args else bound

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        return self._original.__class__  # type: ignore[no-any-return]

    def __getattr__(self, name: str) -> Any:
        return getattr(self._original, name)

    def __repr__(self) -> str:
        return repr(self._original)

    def __eq__(self, other: object) -> bool:
        return bool(self._original == (other._original if type(other) is StandIn else other))

    def __hash__(self) -> int:
        return hash(self._original)

    def __reduce__(self) -> Any:
        return borrow("pkgutil").resolve_name, (self._place,)


def _stand_in(original: Any, around: Around, place: str) -> StandIn:
    made = StandIn(around, original)
    told = {name: getattr(original, name, None) for name in ("__doc__", "__module__")}
    vars(made).update(told, _original=original, _place=place)
    return made


def _put(holder: Any, name: str, value: object) -> None:
    if not isinstance(holder, type):
        setattr(holder, name, value)
        return
    # A class that is written in C refuses `setattr`, and a subclass would fail `type(x) is`.
    gc.get_referents(vars(holder))[0][name] = value
    (getattr(sys, "_clear_internal_caches", None) or sys._clear_type_cache)()


def replace(holder: Any, names: str, around: Around) -> list[StandIn]:
    """Sends calls of a module's functions, or a C class's class methods, through `around`."""
    is_class = isinstance(holder, type)
    place = f"{holder.__module__}:{holder.__name__}." if is_class else f"{holder.__name__}:"
    made = []
    for name in names.split():
        original = vars(holder).get(name)
        if original is not None and not _withdrawn:
            made.append(_stand_in(original, around, place + name))
            _placed.append((holder, name, original, made[-1]))
            _put(holder, name, made[-1])
    return made


def _withdraw(event: str, arguments: tuple[Any, ...]) -> None:
    global _withdrawn
    if arguments[0] in _NEED_ORIGINALS and not _withdrawn:
        _withdrawn = True
        for holder, name, original, stand_in in reversed(_placed):
            if vars(holder).get(name) is stand_in:
                _put(holder, name, original)


listen(["import"], _withdraw)
