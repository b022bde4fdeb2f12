"""What can be done with an object of the project: `OwnClass` in trial.ts."""

from __future__ import annotations

from ..values.classes import class_attribute

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

    from .objects import ObjectReader

_ITEM_METHODS = ("__setitem__", "__getitem__", "__delitem__", "__contains__")
_IS_ASYNC = 0x280


def describe_classes(values: Iterable[object], objects: ObjectReader) -> list[dict[str, Any]]:
    described = []
    for kind in dict.fromkeys(map(type, values)):
        methods = _methods_of(kind, objects)
        if methods:
            subclasses = [
                {"name": one.__name__, "imports": f"from {one.__module__} import {one.__name__}"}
                for one in dict.fromkeys(_subclasses_of(kind))
                if one.__qualname__.isidentifier() and one.__name__[0] != "_"
                if one.__module__.partition(".")[0] == kind.__module__.partition(".")[0]
            ]
            described.append({"name": kind.__name__, "methods": methods, "subclasses": subclasses})
    return described


def _methods_of(kind: type, objects: ObjectReader) -> list[dict[str, Any]]:
    methods = []
    for name in dir(kind):
        method: Any = class_attribute(kind, name)
        if (name[0] != "_" or name in _ITEM_METHODS) and objects.is_own(method):
            code = method.__code__
            needed = code.co_argcount - len(method.__defaults__ or ())
            if not code.co_flags & _IS_ASYNC:
                methods.append({"name": name, "parameters": code.co_varnames[1:needed]})
    return methods


def _subclasses_of(kind: type) -> list[type]:
    direct: list[type] = type.__subclasses__(kind)
    return direct + [further for one in direct for further in _subclasses_of(one)]
