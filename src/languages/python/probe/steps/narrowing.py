"""Past the step limit: counts every event, and keeps only those of the scopes not yet full."""

from __future__ import annotations

from .sites import Site

try:
    from _collections import _count_elements  # type: ignore[import-not-found]
except ImportError:  # It is private, and any version may drop it.

    def _count_elements(counts: dict[int, int], items: Iterable[int]) -> None:
        for item in items:
            counts[item] = counts.get(item, 0) + 1


TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

    Function = tuple[int, int]


def token_of(number: int) -> bytes:
    return number.to_bytes(4, "little")


class Narrowing:
    def __init__(
        self,
        written: bytes,
        sites: dict[int, Site],
        scopes: list[Callable[[Site], bool]],
        most: int,
    ) -> None:
        """`scopes` run from the widest to the narrowest, after the project's."""
        self._sites = sites
        self._scopes = [lambda site: True, *scopes]
        self._most = most
        self.hits: dict[int, int] = {}
        self._wanted: set[int] | None = None
        #: For a function out of scope: its written frames still open, and unwritten ones above.
        self._open: dict[Function, list[int]] = {}
        _count_elements(self.hits, memoryview(written).cast("I"))

    def _function(self, number: int) -> Function:
        site = self._sites[number]
        return id(site.source), site.function

    def _narrow_if_full(self) -> None:
        while self._scopes:
            inside, sites = self._scopes[0], self._sites
            steps = (hits for n, hits in self.hits.items() if sites[n].is_step and inside(sites[n]))
            if sum(steps) < self._most:
                return
            del self._scopes[0]
            before, self._wanted = self._wanted, set()
            if self._scopes:
                self._wanted = {n for n, site in list(sites.items()) if self._scopes[0](site)}
            for number, hits in self.hits.items():
                if number not in self._wanted and (before is None or number in before):
                    counts = self._open.setdefault(self._function(number), [0, 0])
                    counts[0] += sites[number].depth_change * hits

    def keep(self, data: bytes) -> bytes:
        self._narrow_if_full()
        events = memoryview(data).cast("I")
        if self._wanted is None:
            _count_elements(self.hits, events)
            return data
        fresh: dict[int, int] = {}
        _count_elements(fresh, events)
        for number, hits in fresh.items():
            self.hits[number] = self.hits.get(number, 0) + hits
        closing = {
            number: counts
            for number in fresh.keys() - self._wanted
            if self._sites[number].depth_change
            and (counts := self._open.get(self._function(number), [0]))[0] > 0
        }
        watched = (fresh.keys() & self._wanted) | closing.keys()
        if not watched:
            return b""
        kept = []
        for number in filter(watched.__contains__, events):
            if number not in closing or self._closes(number, closing[number]):
                kept.append(number)
        return b"".join(map(token_of, kept))

    def _closes(self, number: int, counts: list[int]) -> bool:
        """Whether this event ends a frame whose start was written."""
        change = self._sites[number].depth_change
        if change > 0 or counts[1] > 0 or counts[0] == 0:
            counts[1] += change
            return False
        counts[0] -= 1
        return True
