"""Which operators a class's values obey, so that a replay can work out a watch without them.

The answer is one of `_BUILT_IN`'s names, `namedtuple`, `numpy` for its numbers, `object` for what
is always true, `fields` for what only has fields to read, or else `other`.
"""

from __future__ import annotations

from .classes import SLOT, class_attribute, full_names, members_of

_BUILT_IN = {
    *(f"builtins.{name}" for name in "NoneType bool int float str list tuple".split()),
    *(f"builtins.{name}" for name in "set frozenset dict".split()),
    *(f"collections.{name}" for name in "deque defaultdict Counter OrderedDict".split()),
    "numpy.ndarray",
}
_NUMPY = {"numpy.number", "numpy.bool", "numpy.bool_"}
#: The special names that change no operator.
_HARMLESS = set(
    """module doc dict weakref slots init new repr str getnewargs match_args annotations replace
    orig_bases parameters firstlineno static_attributes class_getitem init_subclass""".split()
)
_METHODS = {"get", "startswith", "endswith"}


def _changes_operators(kind: type) -> bool:
    return any(
        name in _METHODS or (name[:2] == name[-2:] == "__" and name[2:-2] not in _HARMLESS)
        for name in members_of(kind)
    )


def likeness_of(kind: type, has_fields: bool) -> str:
    bases = full_names(kind)
    if any(name in _NUMPY for name, _ in bases):
        return "numpy"
    for name, base in bases:
        if name in _BUILT_IN:
            inherited = {id(each) for _, each in full_names(base)}
            if any(id(each) not in inherited and _changes_operators(each) for _, each in bases):
                return "other"
            return "namedtuple" if has_fields else name.partition(".")[2]
    own = (each for name, each in bases if not name.startswith(("builtins.", "types.")))
    if any("__getattribute__" in members_of(each) for each in own):
        return "other"
    if class_attribute(kind, "__bool__") is None and class_attribute(kind, "__len__") is None:
        return "object"
    return "fields" if has_fields else "other"


def guarded_names(kind: type) -> set[str]:
    """The attributes that are read through a descriptor, whatever an instance holds for them."""
    return {
        name
        for _, base in full_names(kind)
        for name, member in members_of(base).items()
        if type(member) is not SLOT and class_attribute(type(member), "__set__") is not None
    }
