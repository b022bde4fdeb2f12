"""Chooses the runs of a stretch of code that are traced in full, once not all can be."""

from __future__ import annotations

from .checks import Check

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .checks import Place

LONGEST_GAP = 4096
#: Other threads may pass a gate before it is wound again, and one that ran out could not be.
_MARGIN = 1024
_COUNTDOWN = (False,) * LONGEST_GAP + (True,) * _MARGIN
#: So many first runs are all taken. Later, a gap is a small part of the runs so far.
_FIRST_RUNS, _PARTS = 8, 4
#: The state of a Lehmer generator.
_draw = [1]


class Gate(Check):
    """A check that also counts down to the next sample of the stretch that follows it.

    All is in whole numbers: a float or a tuple would pass through the interpreter's free lists,
    and hide the program's next one from tracemalloc.
    """

    def __init__(self, place: Place, whose: str) -> None:
        super().__init__(place, whose)
        self.countdown: Any = iter(_COUNTDOWN)
        #: How many runs the next sample stands for, and how many came before those.
        self.gap = LONGEST_GAP + 1
        self.runs = 0
        #: Of the stretch that follows: moving means of its bytes and their square, and its line.
        self.mean = self.square = 0
        self.charged: Place | None = None
        #: Of the stretch that ends here: a moving mean of its bytes.
        self.usual = 0

    def is_due(self) -> bool:
        return bool(self.countdown.__length_hint__() < _MARGIN)

    def passed(self) -> int:
        """The runs since it was wound."""
        return int(self.gap - 1 + _MARGIN - self.countdown.__length_hint__())

    def wind(self, gap: int) -> None:
        self.gap = gap
        self.countdown.__setstate__(LONGEST_GAP + 1 - gap)

    def learn(self, size: int, usual: int) -> None:
        share = min(self.runs, 16) or 1
        self.mean += (usual - self.mean + share // 2) // share
        self.square += (size * size - self.square) // share

    def wind_for(self, quantum: int, thrift: int) -> None:
        """A sample stands for about `quantum` bytes. The gap is random, to follow no period."""
        self.runs += self.gap
        size = 1 << (self.square.bit_length() // 2)
        gap = min((self.runs - _FIRST_RUNS) // _PARTS, quantum // size)
        gap = min(max(gap, 1) * thrift, self.runs, LONGEST_GAP // 2)
        chance = _draw[0] = _draw[0] * 48_271 % 2_147_483_647
        self.wind(1 + chance % (2 * gap - 1))
