"""The places in instrumented code that call a hook."""

from __future__ import annotations

from .portable import here_or

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Optional

    from ..instrument import SourceFile

    #: A line, a `SiteKind` of passes.ts, and the statement's `owner` in the outline.
    SiteFacts = tuple[int, str, Optional[int]]
    #: One function, or the top level, in one compilation of its file.
    Function = tuple["SourceFile", Optional[int]]


class Site:
    __slots__ = ("source", "line", "kind", "function", "is_step", "depth_change")

    def __init__(self, source: SourceFile, facts: SiteFacts) -> None:
        self.source = source
        self.line, self.kind, self.function = facts
        self.is_step = self.kind in ("step", "enter-step")
        self.depth_change = {"step": 0, "task": 0, "leave": -1}.get(self.kind, 1)

    @property
    def owner(self) -> Function:
        return self.source, self.function

    def __reduce__(self) -> tuple[object, ...]:
        return here_or(self, 0)
