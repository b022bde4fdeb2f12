"""Counts the lines that calls run, which is near enough their steps to choose among them."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import FrameType

    Then = Callable[[dict[str, int]], None]

#: Far more than a model is asked for. Counting stops this long after the latest call began.
_MOST_LINES = 3000


class Lines:
    """How many lines of the project, a file or a function have run while any call was counted."""

    count = 0


class Lengths:
    def __init__(self) -> None:
        self.project = Lines()
        self.counted: dict[FrameType, list[tuple[dict[str, tuple[Lines, int]], Then]]] = {}
        self._limit = 0

    def begin(self, frame: FrameType, file: Lines, function: Lines, then: Then) -> None:
        """`then` gets the lines that the frame ran in each scope."""
        scopes = {"project": self.project, "file": file, "function": function}
        before = {scope: (lines, lines.count) for scope, lines in scopes.items()}
        self.counted.setdefault(frame, []).append((before, then))
        self._limit = self.project.count + _MOST_LINES

    def add(self, file: Lines, function: Lines) -> None:
        file.count += 1
        function.count += 1
        self.project.count += 1
        if self.project.count > self._limit:
            self.end_all()

    def end(self, frame: FrameType) -> None:
        for before, then in self.counted.pop(frame, ()):
            then({scope: lines.count - count for scope, (lines, count) in before.items()})

    def end_all(self) -> None:
        for frame in list(self.counted):
            self.end(frame)
