"""The instrument for sampling: see rewrite/sampling_points.py."""

from __future__ import annotations

from ..instrument import Instrument, SourceFile
from ..recursion import HOOK_FRAMES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ast import Module
    from types import CodeType

#: The placeholder that each point begins with.
POINT = "point"


class SamplingPoints(Instrument):
    name = "sampling-points"
    headroom = HOOK_FRAMES

    def rewrite(self, tree: Module, text: str, is_target: bool) -> None:
        from ..rewrite.sampling_points import add_sampling_points

        add_sampling_points(tree, text)

    def compiled(self, code: CodeType) -> CodeType:
        from ..rewrite.cheap_points import with_cheap_points

        return with_cheap_points(code)

    def constants(self, source: SourceFile) -> dict[str, object]:
        return {POINT: ""}
