"""Reads what an object holds, and what it shows. The call is over, so its own code may run."""

from __future__ import annotations

from itertools import islice

from ..stdlib import borrow
from ..values.classes import FUNCTION, class_attribute, field_readers, full_names
from .deadline import Deadline

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from ..project import Project

    Field = tuple[str, object, str]

_ATTEMPT_SECONDS = 1.0
#: Past this many objects in one result, the rest show only their fields.
_MOST_ASKED = 2000
_MOST_ITEMS = 10_000
_TEXT_CHARS = 10_000
#: The method that gives the content of a class whose fields and text do not.
_STATE = {
    **dict.fromkeys(("_io.StringIO", "_io.BytesIO"), "getvalue"),
    "_hashlib.HASH": "hexdigest",
    "PIL.Image.Image": "tobytes",
    "random.Random": "getstate",
    "re.Match": "groups",
    "torch.nn.modules.module.Module": "state_dict",
    "xml.etree.ElementTree.Element": "__getstate__",
}


class Raised:
    """Stands for a value that could not be had."""

    def __init__(self, what: str) -> None:
        self.what = what


class Said:
    """What `str` gave. It is kept as an object's text, so that floats in it get the tolerance."""

    def __init__(self, text: str) -> None:
        self.text = text


class Spelled:
    """Stands for a value that is compared whole, by how Python spells it."""

    def __init__(self, text: str) -> None:
        self.text = text


class ObjectReader:
    def __init__(self, project: Project, deadline: Deadline) -> None:
        self._project = project
        self._deadline = deadline
        self._asked = 0
        self._properties: dict[type, list[str]] = {}

    def attempt(self, action: Callable[[], Any], seconds: float = _ATTEMPT_SECONDS) -> Any:
        try:
            try:
                self._deadline.set(seconds)
                return action()
            finally:
                self._deadline.clear()
        except BaseException as error:
            if self._deadline.passed:
                self._asked = _MOST_ASKED
                return Raised("does not end")
            return Raised(f"raises {type(error).__name__}")

    def read(self, value: Any, node: dict[str, Any], with_properties: bool) -> list[Field]:
        """Its fields and properties. Its text, and whether it can change, go into `node`."""
        kind, held = type(value), _fields_of(value)
        has_equality = class_attribute(kind, "__eq__") is not object.__eq__
        if "shape" not in node:
            node["mutable"] = kind.__hash__ is None or (bool(held) and not has_equality)
        if any(name == "enum.Enum" for name, _ in full_names(kind)):
            node.update(mutable=False, text=f"{kind.__name__}.{value._name_}")
            return []
        methods = [_STATE[name] for name, _ in full_names(kind) if name in _STATE]
        shown: list[Field] = [
            (f"{name}()", self.attempt(getattr(value, name)), "public") for name in methods
        ]
        compared: set[str] = set()
        # With no fields to read, as in a date or a decimal, the text is all that there is.
        self._asked += bool(held)
        if self._asked <= _MOST_ASKED or not held:
            shows = class_attribute(kind, "__repr__")
            if shows is not object.__repr__ and ("shape" not in node or self.is_own(shows)):
                node["text"] = self.text(repr, value)
            if with_properties:
                shown += self._shown(value, "shape" in node)
            if has_equality and self.is_own(class_attribute(kind, "__eq__")):
                compared = self._compared(value)
        names = {name for name, _, _ in shown}
        return shown + [
            (name, field, "compared" if name in compared else _role_of(name))
            for name, field in _fields_of(value).items()
            if name not in names
        ]

    def is_own(self, function: Any) -> bool:
        """Whether the project wrote it, or a decorator such as `dataclass` made it up."""
        if type(function) is not FUNCTION:
            return False
        file = function.__code__.co_filename
        return file.startswith("<") or self._project.own_file(file) is not None

    def text(self, show: Callable[[object], str], value: object) -> str:
        text = self.attempt(lambda: show(value))
        if type(text) is Raised:
            return f"<{text.what}>"
        if " at 0x" in text:
            text = borrow("re").sub(
                r"(?<=<)[\w.]*\.(?=\w+ object at 0x)| at 0x[\da-fA-F]+", "", text
            )
        text = str.__str__(text)
        if len(text) <= _TEXT_CHARS or _fields_of(value):
            return str(text[:_TEXT_CHARS])
        digest = borrow("hashlib").sha256(text.encode("utf-8", "replace")).hexdigest()
        return f"{text[:_TEXT_CHARS]}… (cut; the whole has the digest {digest[:16]})"

    def _shown(self, value: Any, is_collection: bool) -> list[Field]:
        kind = type(value)
        if kind not in self._properties:
            members = {name: class_attribute(kind, name) for name in dir(kind) if name[0] != "_"}
            self._properties[kind] = [
                name for name, member in members.items() if self.is_own(_getter_of(member))
            ]
        readers: dict[str, Callable[[], object]] = {
            name: lambda name=name: getattr(value, name)  # type: ignore[misc]
            for name in self._properties[kind]
        }
        if self.is_own(class_attribute(kind, "__str__")):
            readers["__str__()"] = lambda: Said(self.text(str, value))
        if not is_collection and self.is_own(class_attribute(kind, "__len__")):
            readers["__len__()"] = lambda: len(value)
        iterates = self.is_own(class_attribute(kind, "__iter__"))
        if iterates and not is_collection and not hasattr(kind, "__next__"):
            bases = {name for name, _ in full_names(kind)}
            unordered = bases & {"collections.abc.Set", "collections.abc.Mapping"}
            gather = frozenset if unordered else tuple
            readers["__iter__()"] = lambda: gather(islice(value, _MOST_ITEMS))
        return [(name, self.attempt(read), "property") for name, read in readers.items()]

    def _compared(self, value: Any) -> set[str]:
        """The private fields that make a copy unequal when they are replaced."""

        def equals_copy(changes: dict[str, object]) -> bool:
            copy = object.__new__(type(value))
            for name, field in {**_fields_of(value), **changes}.items():
                object.__setattr__(copy, name, field)
            return bool(value == copy)

        # This also fills any cache that equality keeps, as it does in the other version.
        if self.attempt(lambda: equals_copy({})) is not True:
            return set()
        private = [name for name in _fields_of(value) if _role_of(name) == "private"]
        return {
            name
            for name in private
            if self.attempt(lambda name=name: equals_copy({name: object()})) is not True  # type: ignore[misc]
        }


def _role_of(name: str) -> str:
    return "private" if name.startswith("_") else "public"


def _getter_of(member: Any) -> Any:
    getter = None
    if isinstance(member, property):
        getter = member.fget
    elif type(member).__name__ == "cached_property":
        getter = getattr(member, "func", None)
    return getattr(getter, "__wrapped__", getter)


def _fields_of(value: object) -> dict[str, object]:
    reader, slots = field_readers(type(value))
    held = {} if reader is None else reader.__get__(value)
    fields = {name: field for name, field in held.items() if type(name) is str}
    for name, slot in slots:
        try:
            fields[name] = slot.__get__(value)
        except AttributeError:
            pass  # The slot is empty.
    return fields
