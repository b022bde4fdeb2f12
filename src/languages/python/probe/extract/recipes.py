"""Writes a call that is under way as source text, from its arguments' values."""

from __future__ import annotations

import builtins
import sys

from ..values.shapes import shape_of
from ..values.text import describe

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from .names import Named

_VALUE_CHARS = 400
_STATE_CHARS = 4000
_MOST_OBJECTS = 2000
_MOST_ITEMS = 20
_VARARGS, _VARKEYWORDS = 0x04, 0x08


class Unwritable(Exception):
    """A value has no text that would make it again."""


class Made:
    """Objects with the call that made them, which stands for one until its state changes."""

    def __init__(self) -> None:
        self._known: dict[int, tuple[object, str, str, list[type]]] = {}

    def add(self, value: object, text: str, classes: list[type]) -> None:
        state = describe(value, _STATE_CHARS)
        if len(self._known) >= _MOST_OBJECTS:
            del self._known[next(iter(self._known))]
        if not state.cut:
            # The object is held, so that no other can take its id.
            self._known[id(value)] = (value, state.text, text, classes)

    def recipe(self, value: object) -> tuple[str, list[type]]:
        known = self._known.get(id(value))
        if known is None or describe(value, _STATE_CHARS).text != known[1]:
            raise Unwritable
        return known[2], known[3]


def _given(named: Named, values: dict[str, Any]) -> Iterator[tuple[str, str, object]]:
    """Each argument's prefix, name and value. One that has its default is left out."""
    function = named.function
    code, defaults = function.__code__, function.__defaults__ or ()
    count, names = code.co_argcount, code.co_varnames
    after = count + code.co_kwonlyargcount
    extra = values[names[after]] if code.co_flags & _VARARGS else ()
    default = dict(zip(reversed(names[:count]), reversed(defaults)))
    default.update(function.__kwdefaults__ or {})
    by_name = False
    for index, name in enumerate(names[:after]):
        if index == count:
            yield from (("", "item", item) for item in extra)
        optional = index >= count or (not extra and index >= code.co_posonlyargcount)
        if optional and name in default and values[name] is default[name]:
            by_name = True
        elif index > 0 or named.kind == "plain":
            yield (f"{name}=" if by_name or index >= count else ""), name, values[name]
    if after == count:
        yield from (("", "item", item) for item in extra)
    if code.co_flags & _VARKEYWORDS:
        for key, item in values[names[after + bool(code.co_flags & _VARARGS)]].items():
            yield (f"{key}=", key, item) if key.isidentifier() else ("**", "named", {key: item})


class Recipe:
    """A call in a module's scope. Objects are made in its set-up, so that they take no steps."""

    def __init__(self, named: Named, values: dict[str, Any], made: Made) -> None:
        self._scope, self._made = named.function.__globals__, made
        self._variables: dict[str, tuple[object, str]] = {}
        #: The project's classes that the text names.
        self.classes: list[type] = []
        code = named.function.__code__
        self.receiver = values[code.co_varnames[0]] if named.kind != "plain" else None
        given = list(_given(named, values))
        #: For a constructor: the whole call as one expression.
        self.making: str | None = None
        if named.owner is None:
            callee = named.name
        elif named.kind == "plain":
            callee = f"{self._class(named.owner)}.{named.name}"
        elif named.kind == "classmethod":
            callee = f"{self._class(self.receiver)}.{named.name}"
        elif named.name == "__init__":
            callee = self._class(type(self.receiver))
            inline = ", ".join(prefix + self._expression(value) for prefix, _, value in given)
            self.making = f"{callee}({inline})"
        else:
            holder = self._argument(type(self.receiver).__name__.lower(), self.receiver)
            callee = f"{holder}.{named.name}"
        texts = ", ".join(prefix + self._argument(name, value) for prefix, name, value in given)
        self.call = callee if named.kind == "property" else f"{callee}({texts})"

    @property
    def setup(self) -> str:
        foreign = [kind for kind in self.classes if kind.__name__ not in self._scope]
        imports = sorted({f"from {kind.__module__} import {kind.__name__}" for kind in foreign})
        objects = [f"{name} = {text}" for name, (_, text) in self._variables.items()]
        return "\n".join(imports + objects)

    def _class(self, kind: Any) -> str:
        name = str(kind.__name__)
        home = vars(sys.modules.get(kind.__module__, builtins))
        if home.get(name) is not kind or self._scope.get(name, kind) is not kind:
            raise Unwritable
        self.classes.append(kind)
        return name

    def _expression(self, value: Any, depth: int = 0) -> str:
        text = describe(value, _VALUE_CHARS) if shape_of(value).literal else None
        if text and text.literal and not text.cut:
            return text.text
        if type(value) in (list, tuple) and len(value) <= _MOST_ITEMS and depth < 2:
            items = ", ".join(self._expression(item, depth + 1) for item in value)
            written = f"[{items}]" if type(value) is list else f"({items},)"
        else:
            written, classes = self._made.recipe(value)
            for kind in classes:
                self._class(kind)
        if len(written) > _VALUE_CHARS:
            raise Unwritable
        return written

    def _argument(self, name: str, value: object) -> str:
        text = self._expression(value)
        if describe(value, _VALUE_CHARS).literal:
            return text
        for known, (other, _) in self._variables.items():
            if other is value:
                return known
        # The set-up runs in the module's own scope, whose names it must not replace.
        while name in self._scope or name in self._variables or hasattr(builtins, name):
            name += "_"
        self._variables[name] = (value, text)
        return name
