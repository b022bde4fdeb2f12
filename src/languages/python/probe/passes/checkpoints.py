"""A few variables at a few visits to a few lines. Between those visits, only C code counts."""

from __future__ import annotations

import sys
from _operator import itemgetter, methodcaller
from itertools import chain, repeat
from sys import _getframe

from ..instrument import Instrument, Meter, SourceFile
from ..recursion import HOOK_FRAMES, limit_raised
from ..session import Session
from ..stdlib import borrow
from ..steps.portable import here_or
from ..values.parts import field_name, fields_reader
from ..values.shapes import ATOM, shape_of
from ..values.text import data_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ast import Module
    from collections.abc import Callable, Iterable, Iterator
    from types import FrameType
    from typing import Any

_VALUE_CHARS = 200
_MOST_FIELDS = 1000
_IS_FUNCTION = 0x1
_READS_LOCALS = {"locals", "vars", "exec", "eval", "f_locals"}


def _field_of(value: object, field: str) -> object:
    """What the object itself stores under that name. Else a list, which is no scalar."""
    parts = fields_reader(type(value))(value, _MOST_FIELDS)[0]
    return dict(zip(map(field_name, parts[::2]), parts[1::2])).get(field, [])


def _read(frame: FrameType, names: list[str]) -> list[dict[str, object]]:
    code, scope = frame.f_code, frame.f_locals
    own = {*code.co_varnames, *code.co_cellvars, *code.co_freevars}
    found: list[dict[str, object]] = []
    for name, _, field in (each.partition(".") for each in names):
        holder = scope if name in own or name in scope else frame.f_globals
        if name not in holder:
            found.append({"kind": "unbound"})
            continue
        value = _field_of(holder[name], field) if field else holder[name]
        text = data_text(value, _VALUE_CHARS) if shape_of(value).form == ATOM else None
        found.append({"kind": "other"} if text is None else {"kind": "scalar", "text": text})
    # Before 3.13 this is a copy that the frame keeps, and that would keep its values alive.
    is_copy = sys.version_info < (3, 13) and code.co_flags & _IS_FUNCTION
    if is_copy and _READS_LOCALS.isdisjoint(code.co_names):
        scope.clear()
    return found


class _TestedAsync:
    def __init__(self, iterator: Any, ticks: Iterator[object]) -> None:
        self._iterator, self._ticks = iterator, ticks

    def __aiter__(self) -> _TestedAsync:
        return self

    def __anext__(self) -> Any:
        next(self._ticks)
        return type(self._iterator).__anext__(self._iterator)


class Visits:
    """One line's. Rewritten code calls `step`, and passes a `for`'s iterable through `tested`."""

    step: Callable[[], object]

    def __init__(self, names: list[str], wanted: list[int]) -> None:
        self._names = names
        self._taken: list[dict[str, object]] = []
        #: Each visit takes an item from one of these, so what they have left gives the count.
        self._stretches: list[Any] = []
        parts: list[Iterable[object]] = []
        for before, visit in zip([0, *wanted], wanted):
            passed, taken = repeat(None, visit - before - 1), repeat(visit, 1)
            self._stretches += [passed, taken]
            parts += [passed, map(self._take, taken)]
        self._stretches.append(repeat(None, sys.maxsize))
        self._ticks = chain(*parts, self._stretches[-1])
        self._most, self._visits = self._left(), 0
        self.step = bool

    def _left(self) -> int:
        return sum(stretch.__length_hint__() for stretch in self._stretches)

    def switch(self, counting: bool) -> None:
        if self.step is not bool:
            self._visits = self._most - self._left()
        self.step = self._ticks.__next__ if counting else bool

    def _take(self, visit: int) -> None:
        frame = _getframe(1)
        if frame.f_globals is globals():
            frame = _getframe(2)
        with limit_raised(HOOK_FRAMES):
            self._taken.append({"visit": visit, "values": _read(frame, self._names)})

    def _later_tests(self) -> Iterator[object]:
        # Only a loop that begins outside the call has to ask each time whether it counts.
        asking = map(methodcaller("step"), repeat(self))
        return chain([None], asking if self.step is bool else self._ticks)

    def tested(self, iterable: Any) -> Iterator[Any]:
        return map(itemgetter(1), zip(self._later_tests(), iter(iterable)))

    def tested_async(self, iterable: Any) -> Any:
        begin = getattr(type(iterable), "__aiter__", None)
        return iterable if begin is None else _TestedAsync(begin(iterable), self._later_tests())

    def found(self) -> dict[str, object]:
        return {"visits": self._visits, "taken": self._taken}

    def __reduce__(self) -> tuple[object, ...]:
        same = borrow("functools").partial(borrow("typing").cast, None)
        inert = borrow("argparse").Namespace(step=bool, tested=same, tested_async=same)
        return here_or(self, inert)


class _Ticks(Instrument):
    def __init__(self, lines: list[int]) -> None:
        self._lines = lines
        self.name = f"visits {lines}"

    def rewrite(self, tree: Module, text: str, is_target: bool) -> None:
        from ..rewrite.visits import add_ticks

        add_ticks(tree, self._lines)


class Checkpoints(Instrument, Meter):
    def __init__(self, session: Session) -> None:
        self._relative = session.project.relative
        self.lines = {
            (asked["file"], asked["line"]): Visits(asked["names"], asked["visits"])
            for asked in session.request.options["lines"]
        }
        #: It counts while the call runs and nothing has paused it.
        self._pauses = 1

    def for_file(self, file: str) -> Instrument | None:
        lines = [line for name, line in self.lines if name == self._relative(file)]
        return _Ticks(lines) if lines else None

    def constants(self, source: SourceFile) -> dict[str, object]:
        return {str(line): own for (name, line), own in self.lines.items() if name == source.name}

    def _add_pauses(self, change: int) -> None:
        self._pauses += change
        for visits in self.lines.values():
            visits.switch(self._pauses == 0)

    def pause(self) -> None:
        self._add_pauses(1)

    def resume(self) -> None:
        self._add_pauses(-1)

    start = import_ends = resume
    stop = import_begins = pause


def run(session: Session) -> None:
    checkpoints = Checkpoints(session)
    session.open(checkpoints)

    def send() -> None:
        lines = [own.found() for own in checkpoints.lines.values()]
        session.report.send("checkpoints", lines=lines)

    session.measure(checkpoints, then=send)
