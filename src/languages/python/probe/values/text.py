"""A value's text, of bounded length: its literal where it has one."""

from __future__ import annotations

from .atoms import member_parts
from .parts import field_name
from .shapes import ATOM, FIELDS, ITEMS, Shape, shape_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .parts import Reader

_DEEPEST = 12


class Text:
    def __init__(self, text: str, literal: bool, cut: bool) -> None:
        self.text = text
        self.literal = literal
        self.cut = cut
        #: For a result with no literal: see `data_text`.
        self.data: str | None = None


def enclose(shape: Shape, inside: str, count: int) -> str:
    """Puts a container's brackets around the text of its parts."""
    if count == 0 and shape.form == ITEMS and shape.opener.endswith("{"):
        return f"{shape.name}()"
    is_tuple = shape.opener == "(" or shape.opener.endswith("((")
    return shape.opener + inside + ("," if count == 1 and is_tuple else "") + shape.closer


class _Writer:
    def __init__(self, limit: int, deepest: int) -> None:
        self.room = limit
        self.deepest = deepest
        self.literal = True
        self.cut = False
        self._open: list[int] = []

    def reader(self, shape: Shape) -> Reader:
        return shape.read

    def write(self, value: object) -> str:
        shape = shape_of(value)
        self.literal = self.literal and shape.literal
        if shape.form == ATOM:
            text = shape.show(value, max(self.room, 0))
            self.room -= len(text)
            self.cut = self.cut or (shape.literal and text.startswith("<"))
            return text
        if id(value) in self._open:
            self.literal = False
            return shape.opener + "..." + shape.closer
        if len(self._open) >= self.deepest:
            self.cut = True
            return shape.opener + "…" + shape.closer
        self._open.append(id(value))
        self.room -= len(shape.opener)
        parts, total = self.reader(shape)(value, max(self.room, 0) // 3 + 1)
        texts: list[str] = []
        for index in range(0, len(parts), 1 if shape.form == ITEMS else 2):
            if self.room < 0:
                break
            if shape.form == ITEMS:
                texts.append(self.write(parts[index]))
            elif shape.form == FIELDS:
                self.room -= len(field_name(parts[index])) + 1
                texts.append(f"{field_name(parts[index])}={self.write(parts[index + 1])}")
            else:
                self.room -= 2
                texts.append(f"{self.write(parts[index])}: {self.write(parts[index + 1])}")
            self.room -= 2
        self._open.pop()
        self.room += (2 if texts else 0) - len(shape.closer)
        if len(texts) < total:
            self.cut = True
            texts.append("…")
        return enclose(shape, ", ".join(texts), total)


class _DataWriter(_Writer):
    """Raises at the first part that an answer could not be compared with."""

    def reader(self, shape: Shape) -> Reader:
        return shape.read_data or shape.read

    def write(self, value: object) -> str:
        shape = shape_of(value)
        member = member_parts(value) if shape.is_member else None
        if member is not None:
            self.room -= len(member[0]) + 4
            return f"<{member[0]}: {data_text(member[1], 200) or '?'}>"
        if id(value) in self._open or not shape.is_data(value):
            raise ValueError
        text = super().write(value)
        if text.startswith("<"):
            raise ValueError
        return text


def data_text(value: object, limit: int, deepest: int = _DEEPEST) -> str | None:
    """All of a value that is only data, such as a `Counter`, as core/score/literal.ts reads it."""
    writer = _DataWriter(limit, deepest)
    try:
        text = writer.write(value)
    except Exception:
        return None
    return None if writer.cut or len(text) > limit else text


def describe(value: object, limit: int, deepest: int = _DEEPEST) -> Text:
    """At most `limit` characters. It runs none of the program's code, and consumes nothing."""
    writer = _Writer(limit, deepest)
    try:
        text = writer.write(value)
    except Exception:
        # Another thread changed it, or it is half built.
        return Text(f"<{shape_of(value).name}>", False, False)
    if len(text) > limit:
        return Text(text[: limit - 1] + "…", writer.literal, True)
    return Text(text, writer.literal, writer.cut)
