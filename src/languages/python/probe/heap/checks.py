"""What the checks of rewrite/heap_checks.py call, and the statement that each one stands for."""

from __future__ import annotations

from sys import _getframe, exc_info

from ..instrument import Instrument, Meter, SourceFile
from ..steps.portable import _Pickled, here_or

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ast import Module
    from types import FrameType
    from typing import Any

    #: A file's real path, and a line.
    Place = tuple[str, int]

_INERT = "type('Check', (), {'hit': None, '__getitem__': lambda check, value: value})()"


class Check:
    """A subclass gives the property `hit`, and `__getitem__` to check and pass a value on."""

    def __init__(self, place: Place, whose: str) -> None:
        self.place = place
        self.whose = whose

    def __reduce__(self) -> tuple[object, ...]:
        return here_or(self, _Pickled(eval, (_INERT, {})))


class Checked(Instrument, Meter):
    """The instrument of both passes."""

    gates = False

    def __init__(self) -> None:
        self._places: dict[str, dict[int, Place]] = {}

    def rewrite(self, tree: Module, text: str, is_target: bool) -> Any:
        from ..rewrite.heap_checks import add_heap_checks

        return add_heap_checks(tree, text, self.gates)

    def add_file(self, source: SourceFile) -> None:
        places = self._places[source.path] = {}
        for statement in source.outline["statements"]:
            if statement["owner"] is not None or source.top_level:
                lines = range(statement["startLine"], statement["headerEnd"] + 1)
                places.update(dict.fromkeys(lines, (source.path, statement["line"])))

    def _place_in(self, frame: FrameType, line: int) -> Place | None:
        places = self._places.get(frame.f_code.co_filename)
        return None if places is None else places.get(line)

    def raiser(self) -> Place | None:
        """The project's innermost statement that the exception being handled came from."""
        place, link = None, exc_info()[2]
        while link is not None:
            place, link = self._place_in(link.tb_frame, link.tb_lineno) or place, link.tb_next
        return place

    def place_of(self, check: Check) -> Place | None:
        """For a check that is running. None if the work was not done for any statement."""
        if check.whose == "own":
            return check.place
        if check.whose == "raised":
            return self.raiser() or check.place
        frame: FrameType | None = _getframe(1)
        while frame is not None and frame.f_code.co_filename != check.place[0]:
            frame = frame.f_back
        while frame is not None:
            frame = frame.f_back
            if frame is not None and frame.f_code.co_filename in self._places:
                place = self._place_in(frame, frame.f_lineno)
                if place is not None:
                    return place
        return None
