"""Memory over the call's time, kept in room that is taken before the call."""

from __future__ import annotations

from time import perf_counter_ns

_ROOM = 4096
_POINTS = 200


class Curve:
    def __init__(self) -> None:
        #: The number of points, and then each one's time and height.
        self._numbers = memoryview(bytearray(8 * (1 + 2 * _ROOM))).cast("q")

    def start(self) -> None:
        self._numbers[0] = 0
        self.add(0)

    def add(self, height: int) -> None:
        """`height` is the most that was held since the last point."""
        numbers = self._numbers
        if numbers[0] == _ROOM:
            # The first point marks the start. The others are joined in pairs.
            for point in range(1, _ROOM // 2):
                numbers[1 + 2 * point] = numbers[1 + 4 * point]
                numbers[2 + 2 * point] = max(numbers[4 * point], numbers[2 + 4 * point])
            height, numbers[0] = max(height, numbers[2 * _ROOM]), _ROOM // 2
        at = 1 + 2 * numbers[0]
        numbers[at] = perf_counter_ns()
        numbers[at + 1] = height
        numbers[0] += 1

    def points(self) -> list[list[float]]:
        """As `MemoryCurve` in core/actual.ts has them."""
        numbers = self._numbers[1 : 1 + 2 * self._numbers[0]].tolist()
        began, whole = numbers[0], max(1, numbers[-2] - numbers[0])
        points: list[list[float]] = []
        for moment, height in zip(numbers[2::2], numbers[3::2]):
            share = (moment - began) / whole
            if points and int(share * _POINTS) == int(points[-1][0] * _POINTS):
                height = max(height, int(points.pop()[1]))
            points.append([share, max(0, height)])
        return [[0, 0], *([round(share, 4), height] for share, height in points)]
