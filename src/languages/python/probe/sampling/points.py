"""The instrument for sampling: see rewrite/sampling_points.py."""

from __future__ import annotations

import sys
from itertools import repeat
from time import perf_counter

from ..instrument import Instrument, SourceFile, bind
from ..recursion import HOOK_FRAMES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ast import Module
    from collections.abc import Callable
    from typing import Any

_ROUNDS = 4000
_SAMPLE = """
def loop(rounds):
    total = 0
    for index in range(rounds):
        total += index
"""


class _Counter(repeat):  # type: ignore[type-arg]
    def __reduce__(self) -> tuple[object, ...]:
        """From 3.14 on, `repeat` itself cannot be pickled with the function that holds it."""
        return iter, (int, 1)


class SamplingPoints(Instrument):
    name = "sampling-points"
    headroom = HOOK_FRAMES

    def __init__(self) -> None:
        # These count down in C, and allocate nothing.
        self._counters: list[tuple[tuple[str, int], repeat[None]]] = []

    def rewrite(self, tree: Module, text: str, is_target: bool) -> Any:
        from ..rewrite.sampling_points import add_sampling_points

        return add_sampling_points(tree, text)

    def constants(self, source: SourceFile) -> dict[str, object]:
        counters = [_Counter(None, sys.maxsize) for _ in source.facts]
        self._counters += zip(((source.path, line) for line in source.facts), counters)
        return {"next": next, **{str(number): item for number, item in enumerate(counters)}}

    def counts(self) -> dict[tuple[str, int], int]:
        """How many points each line has passed so far."""
        counts: dict[tuple[str, int], int] = {}
        for place, counter in self._counters:
            counts[place] = counts.get(place, 0) + sys.maxsize - counter.__length_hint__()
        return counts


def _sample_loop(instrument: SamplingPoints | None) -> Callable[[int], None]:
    from ..rewrite.compiling import compile_rewritten

    code, outline, facts = compile_rewritten(_SAMPLE, "<sample>", instrument, False, None)
    if instrument is not None:
        code = bind(code, instrument.constants(SourceFile("", "", _SAMPLE, outline, facts)))
    scope: dict[str, Callable[[int], None]] = {}
    exec(code, scope)
    return scope["loop"]


class PointCost:
    """Times one loop with and without points. The machine drifts, so do it near each call."""

    def __init__(self) -> None:
        self._loops = _sample_loop(None), _sample_loop(SamplingPoints())
        self._differences: list[float] = []

    def measure(self, times: int) -> None:
        plain, checked = self._loops
        for _ in range(times):
            began = perf_counter()
            plain(_ROUNDS)
            between = perf_counter()
            checked(_ROUNDS)
            self._differences.append(perf_counter() - between - (between - began))

    def seconds(self) -> float:
        median = sorted(self._differences)[len(self._differences) // 2]
        return max(0.0, median / (2 * _ROUNDS))
