"""Who is behind what happens now: which line of the project's, through which libraries."""

from __future__ import annotations

from sys import _getframe

from ..project import PROBE_FOLDER, Project

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection
    from types import FrameType

_GIVEN = ("<call>", "<set-up>")


def package_of(frame: FrameType) -> str:
    name = frame.f_globals.get("__name__")
    return name.partition(".")[0] if type(name) is str else ""


def caller() -> FrameType | None:
    """The innermost frame that is no watcher's."""
    frame: FrameType | None = _getframe(1)
    while frame is not None and frame.f_globals.get("__package__") == __package__:
        frame = frame.f_back
    return frame


class Callers:
    def __init__(self, project: Project) -> None:
        #: The frames of libraries, from the innermost up to the program's own.
        self.libraries: list[FrameType] = []
        #: Whether the program's own code is on this stack, and its innermost file and line.
        self.by_program = False
        self.at: tuple[str, int] | None = None
        frame = caller()
        self.by_probe = frame is not None and frame.f_code.co_filename.startswith(PROBE_FOLDER)
        while frame is not None and not self.by_program:
            file = frame.f_code.co_filename
            if not file.startswith(("<", PROBE_FOLDER)):
                own = project.own_file(file)
                if own is None:
                    self.libraries.append(frame)
                else:
                    self.by_program, self.at = True, (project.relative(own), frame.f_lineno or 0)
            elif file.startswith("<frozen"):
                self.libraries.append(frame)
            else:
                self.by_program = file in _GIVEN
            frame = frame.f_back

    @property
    def importing(self) -> bool:
        """A library is being imported."""
        return "<module>" in self.functions

    @property
    def functions(self) -> list[str]:
        return [frame.f_code.co_name for frame in self.libraries]

    def through(self, packages: Collection[str]) -> bool:
        return any(package_of(frame) in packages for frame in self.libraries)
