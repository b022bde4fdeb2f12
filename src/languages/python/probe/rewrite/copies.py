"""Finds a file's functions in a tree that the program compiles for itself.

An import hook or a decorator may have moved a function, and changed or added statements. For the
length of the rewriting, each statement that stems from the file lies where the file has it.
"""

from __future__ import annotations

from .nodes import FUNCTIONS, LOOPS, ast, blocks, children, functions_of, is_step
from .steps import parameters

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from .nodes import Function

    Pairs = list[tuple[Any, Any]]

_POSITION = ("lineno", "col_offset", "end_lineno", "end_col_offset")
_WORDS = ("id", "attr", "arg", "name")


def copied(node: Any) -> Any:
    """The program keeps its own tree as it was."""
    if isinstance(node, list):
        return [copied(item) for item in node]
    if not isinstance(node, ast.AST):
        return node
    copy = type(node).__new__(type(node))
    for name in (*node._fields, *node._attributes):
        if hasattr(node, name):
            setattr(copy, name, copied(getattr(node, name)))
    return copy


def _parts(holder: Any) -> Iterator[Any]:
    """The statements and `except` clauses of one function that can be steps."""
    yield from getattr(holder, "handlers", ())
    for block in blocks(holder):
        for statement in filter(is_step, block):
            yield statement
            if not isinstance(statement, FUNCTIONS):
                yield from _parts(statement)


def _header(part: Any) -> list[Any]:
    nodes = [part, *getattr(part, "cases", ())]
    for node in nodes:
        nodes += children(node)
    return nodes


def _wording(part: Any) -> list[tuple[type, str | None, list[type], list[str]]]:
    return [
        (
            type(node),
            repr(node.value) if isinstance(node, ast.Constant) else None,
            [type(operator) for operator in getattr(node, "ops", [getattr(node, "op", None)])],
            [word for name in _WORDS if isinstance(word := getattr(node, name, None), str)],
        )
        for node in _header(part)
    ]


def _holds(old: Any, new: Any) -> bool:
    """For a statement that was replaced by one with no position: has it the same names?"""
    olds, news = ({(value, *names) for _, value, _, names in _wording(part)} for part in (old, new))
    return not blocks(old) and not blocks(new) and olds <= news


def _span(part: Any, function: Function) -> list[int]:
    origin = (function.lineno, function.col_offset) * 2
    return [(getattr(part, name, None) or 0) - at for name, at in zip(_POSITION, origin)]


def _shape(part: Any) -> tuple[type, int]:
    return type(part), len(getattr(part, "cases", ()))


def _paired(original: Function, copy: Function, in_place: bool) -> Pairs | None:
    """Each of the original's parts with the copy's. None unless all are found."""

    def same(old: Any, new: Any) -> bool:
        spans = _span(old, original), _span(new, copy)
        if not blocks(old):
            # One statement may have become several, as pytest's `assert` does.
            placed = spans[0] == spans[1] and not isinstance(new, (*LOOPS, ast.ExceptHandler))
        else:
            placed = spans[0][:2] == spans[1][:2] and _shape(old) == _shape(new)
        return placed or _wording(old) == _wording(new)

    olds, news = list(_parts(original)), list(_parts(copy))
    if list(map(_shape, olds)) == list(map(_shape, news)):
        pairs = list(zip(olds, news))
        return pairs if in_place or any(same(*pair) for pair in pairs) else None
    pairs, rest = [], iter(news)
    for old in olds:
        matches = same if any(same(old, new) for new in news) or not in_place else _holds
        new = next((new for new in rest if matches(old, new)), None)
        if new is None:
            return None
        pairs.append((old, new))
    return pairs or None


def may_be_copy(name: str, in_place: bool) -> bool:
    """Libraries write methods such as `__init__` that read just like a project's own."""
    return in_place or not name.startswith("__")


class Copies:
    """`in_place`: the tree is compiled under the name of the file that `originals` are from."""

    def __init__(self, tree: Any, originals: list[tuple[str, Function]], in_place: bool) -> None:
        self._tree = tree
        self._moved: list[tuple[Any, list[object]]] = []
        self.found: list[tuple[int, str, Function, Function, Pairs]] = []
        namesakes: dict[str, list[tuple[int, str, Function]]] = {}
        for index, (name, original) in enumerate(originals):
            if may_be_copy(original.name, in_place):
                namesakes.setdefault(original.name, []).append((index, name, original))
        for _, copy in functions_of(tree):
            nearest = sorted(
                namesakes.get(copy.name, ()), key=lambda one: abs(one[2].lineno - copy.lineno)
            )
            for index, name, original in nearest:
                if in_place or parameters(original) == parameters(copy):
                    pairs = _paired(original, copy, in_place)
                    if pairs is not None:
                        self.found.append((index, name, original, copy, pairs))
                        break

    def __enter__(self) -> None:
        self._tree.copies = [(name, copy) for _, name, _, copy, _ in self.found]
        for index, _, original, copy, pairs in self.found:
            copy.index = index  # type: ignore[union-attr]
            self._move(original, copy)
            stems = {new for _, new in pairs}
            for part in list(_parts(copy)):
                if part not in stems:
                    part.added = True
            for old, new in pairs:
                if _wording(old) == _wording(new):
                    alike = list(zip(_header(old), _header(new)))
                else:
                    new.changed = True
                    cases = zip(getattr(old, "cases", ()), getattr(new, "cases", ()))
                    alike = [(old, new), *((one.pattern, other.pattern) for one, other in cases)]
                for pair in alike:
                    self._move(*pair)

    def _move(self, old: Any, new: Any) -> None:
        if hasattr(old, "lineno"):
            self._moved.append((new, [getattr(new, name, None) for name in _POSITION]))
            for name in _POSITION:
                setattr(new, name, getattr(old, name))

    def __exit__(self, *error: object) -> None:
        for node, position in reversed(self._moved):
            for name, value in zip(_POSITION, position):
                setattr(node, name, value)
