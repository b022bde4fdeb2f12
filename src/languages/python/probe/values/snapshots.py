"""Values as they are at one moment, each stored once: `RecordedValue` in core/recording.ts."""

from __future__ import annotations

from _operator import is_

from .likeness import guarded_names, likeness_of
from .parts import PLAIN, field_name
from .shapes import ATOM, FIELDS, ITEMS, Shape, shape_of
from .text import describe, enclose

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_ATOM_CHARS = 1000
_SUMMARY_CHARS = 120
_NAME_CHARS = 60
_DEEPEST = 6
#: How many children a value keeps, and how many parts of one variable are looked at.
_DETAIL = [(100, 3000), (100, 500), (30, 120), (10, 40)]
#: Detail drops a level each time that the work, or the children stored, pass an allowance:
#: a fixed amount, and more for each step. Comparing one unchanged part is one unit of work.
_WORK = (40_000_000, 1000)
_STORED = (250_000, 3)
_VISIT_WORK, _PART_WORK = 50, 10
_REMEMBERED = 20_000
_INDEXES = [f"[{index}]" for index in range(_DETAIL[0][0])]


class Snapshots:
    def __init__(self, beside: Snapshots | None = None) -> None:
        """One that is `beside` another stores its values there, but loses detail by itself."""
        self.values: list[dict[str, Any]] = beside.values if beside else []
        #: All the work so far.
        self.work = 0
        #: Whether some container that was seen before has changed in this step.
        self.mutated = False
        self._by_content: dict[object, int] = beside._by_content if beside else {}
        self._traits: dict[Shape, tuple[str, set[str]]] = {}
        self._plain: dict[int, dict[Any, int]] = {
            id(kind): {} for kind in (int, str, bool, type(None))
        }
        #: By `id`: a container's shape, size and index, and its parts if all are plain values.
        #: Nothing else is held, so that the program's objects die when they would have.
        self._last: dict[int, tuple[Shape, int, int, list[Any] | None]] = {}
        self._this_step: dict[int, int] = {}
        self._open: list[int] = []
        self._level = self._work = self._stored = self._room = 0

    def next_step(self, step: int) -> None:
        self._this_step.clear()
        self.mutated = False
        if len(self._last) > _REMEMBERED:
            self._last.clear()
        over = (
            self._work > _WORK[0] + _WORK[1] * step or self._stored > _STORED[0] + _STORED[1] * step
        )
        if over and self._level < len(_DETAIL) - 1:
            self._level += 1
            self._work, self._stored = self._work * 3 // 4, self._stored * 3 // 4

    def of_variable(self, value: object) -> int:
        plain = self._plain.get(id(type(value)))
        if plain is not None and value in plain:
            return plain[value]
        index = self._this_step.get(id(value))
        if index is None:
            self._room, before = _DETAIL[self._level][1], self._work
            try:
                index = self._of(value)
            except Exception:
                # Another thread changed it, or it is half built.
                self._open.clear()
                name = shape_of(value).name
                index = self._store(f"<{name}>", name, "other")
            self.work += self._work - before
            self._this_step[id(value)] = index
        return index

    def _traits_of(self, shape: Shape) -> tuple[str, set[str]]:
        """What its values are like, and the fields whose stored value may not be what is read."""
        if shape not in self._traits:
            like = likeness_of(shape.kind, shape.form == FIELDS)
            is_guarded = shape.form == FIELDS and like != "namedtuple"
            self._traits[shape] = like, guarded_names(shape.kind) if is_guarded else set()
        return self._traits[shape]

    def _store(
        self,
        text: str,
        kind: str,
        like: str,
        children: tuple[tuple[str, int], ...] = (),
        more: int = 0,
        length: int = 0,
    ) -> int:
        key = (text, kind, like, children, more, length)
        index = self._by_content.get(key)
        if index is None:
            index = self._by_content[key] = len(self.values)
            value: dict[str, Any] = {"text": text, "type": kind}
            if children:
                value["children"] = children
            if more:
                value["more"] = more
            if length:
                value["length"] = length
            if like != kind:
                value["like"] = like
            self.values.append(value)
            self._stored += len(children)
        return index

    def _atom(self, value: Any, shape: Shape) -> int:
        text = shape.show(value, _ATOM_CHARS)
        like = self._traits_of(shape)[0]
        length = str.__len__(value) if like == "str" and len(text) > _ATOM_CHARS else 0
        index = self._store(_cut(text, _ATOM_CHARS), shape.name, like, length=length)
        plain = self._plain.get(id(type(value)))
        if plain is not None and len(text) <= _SUMMARY_CHARS and not text.startswith("<"):
            plain[value] = index
        return index

    def _of(self, value: Any) -> int:
        plain = self._plain.get(id(type(value)))
        if plain is not None and value in plain:
            return plain[value]
        shape = shape_of(value)
        if shape.form == ATOM:
            return self._atom(value, shape)
        stop = self._room <= 0 or len(self._open) >= _DEEPEST or id(value) in self._open
        parts, total = shape.read(value, 0 if stop else min(_DETAIL[self._level][0], self._room))
        self._room -= len(parts)
        self._work += _VISIT_WORK + len(parts)
        last = self._last.get(id(value))
        if last is not None and last[0] is shape and last[1] == total and last[3] is not None:
            if len(last[3]) == len(parts) and all(map(is_, parts, last[3])):
                return last[2]
        self._work += _PART_WORK * len(parts)
        self._open.append(id(value))
        index = self._container(shape, parts, total)
        self._open.pop()
        if not stop:
            self.mutated = self.mutated or (last is not None and last[2] != index)
            flat = PLAIN.issuperset(map(id, map(type, parts)))
            self._last[id(value)] = (shape, total, index, parts if flat else None)
        return index

    def _container(self, shape: Shape, parts: list[Any], total: int) -> int:
        if shape.form == ITEMS:
            names, joint = _INDEXES, None
        elif shape.form == FIELDS:
            names, joint, parts = list(map(field_name, parts[::2])), "=", parts[1::2]
        else:
            names, joint, parts = list(map(self._key_text, parts[::2])), ": ", parts[1::2]
        children = tuple(zip(names, map(self._of, parts)))
        texts: list[str] = []
        room = _SUMMARY_CHARS
        for name, index in children:
            text = self.values[index]["text"]
            text = text if joint is None else name + joint + text
            if len(text) > room and texts:
                break
            texts.append(_cut(text, room))
            room -= len(text) + 2
        if len(texts) < total:
            texts.append("…")
        text = enclose(shape, ", ".join(texts), total)
        like, guarded = self._traits_of(shape)
        if guarded and not guarded.isdisjoint(names):
            like = "other"
        return self._store(text, shape.name, like, children, total - len(children))

    def _key_text(self, key: object) -> str:
        plain = self._plain.get(id(type(key)))
        if plain is None:
            self._work += 2 * _VISIT_WORK
            return describe(key, _NAME_CHARS, deepest=3).text
        return _cut(self.values[self._of(key)]["text"], _NAME_CHARS)


def _cut(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1] + "…"
