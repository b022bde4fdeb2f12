"""Past the step limit: counts every event, and keeps only those of the scopes not yet full."""

from __future__ import annotations

from _codecs import utf_32_le_decode

try:
    from _collections import _count_elements  # type: ignore[import-not-found]
except ImportError:  # It is private, and any version may drop it.

    def _count_elements(counts: dict[int, int], items: Iterable[int]) -> None:
        for item in items:
            counts[item] = counts.get(item, 0) + 1


TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

    from .sites import Function, Site

_PIECE = 8192
#: Up to this many sites, a search for each is quicker than one pass with a dictionary.
_FEW_SITES = 16


def token_of(number: int) -> bytes:
    return number.to_bytes(4, "little")


def number_of(token: bytes) -> int:
    return int.from_bytes(token, "little")


def _counted(data: bytes, at_once: bool) -> dict[int, int]:
    """A loop passes the same few sites, so each piece is first searched for those of the last."""
    events = memoryview(data).cast("I")
    counts: dict[int, int] = {}
    if at_once:
        _count_elements(counts, events)
        return counts
    try:
        text = utf_32_le_decode(data, "strict", True)[0]
    except UnicodeDecodeError:
        text = ""
    likely: list[int] = []
    for at in range(0, len(events), _PIECE):
        piece = events[at : at + _PIECE]
        found = {number: text.count(chr(number), at, at + _PIECE) for number in likely}
        if sum(found.values()) < len(piece):
            found = {}
            _count_elements(found, piece)
            likely = list(found) if text and len(found) <= _FEW_SITES else []
        for number, hits in found.items():
            if hits:
                counts[number] = counts.get(number, 0) + hits
    return counts


class Narrowing:
    def __init__(
        self,
        sites: dict[int, Site],
        scopes_of: Callable[[Site], list[str]],
        most: int,
        on_drop: Callable[[Site], None],
    ) -> None:
        """A function is dropped for good once each scope that it lies in has `most` steps."""
        self._sites, self._scopes_of, self._most, self._on_drop = sites, scopes_of, most, on_drop
        self.hits: dict[int, int] = {}
        self._steps: dict[str, int] = {}
        #: For each function: its written frames still open.
        self._open: dict[Function, int] = {}
        #: For each dropped function: its unwritten frames still open.
        self._unwritten: dict[Function, int] = {}

    def take_written(self, data: bytes, at_once: bool) -> None:
        self._add(_counted(data, at_once))
        self._drop_full(self.hits)

    def keep(self, data: bytes, at_once: bool) -> bytes:
        """The events of `data` that are to be written."""
        fresh, sites = _counted(data, at_once), self._sites
        self._drop_full(fresh)
        dropped = {n for n in fresh if sites[n].owner in self._unwritten}
        if dropped:
            ends = {n for n in dropped if sites[n].depth_change and self._open.get(sites[n].owner)}
            if len(dropped) == len(fresh):
                data = self._net_closings({number: fresh[number] for number in ends})
            else:
                watched = (fresh.keys() - dropped) | ends
                events = filter(watched.__contains__, memoryview(data).cast("I"))
                data = b"".join([token_of(n) for n in events if n not in ends or self._closes(n)])
        self._add(fresh)
        self._drop_full(fresh)
        return data

    def is_done_with(self, token: bytes) -> bool:
        """Whether no event of this site's function will ever be written again."""
        number = number_of(token)
        self._drop_full([number])
        owner = self._sites[number].owner
        return owner in self._unwritten and self._open.get(owner, 0) <= 0

    def _add(self, fresh: dict[int, int]) -> None:
        for number, hits in fresh.items():
            self.hits[number] = self.hits.get(number, 0) + hits
            site = self._sites[number]
            if site.owner not in self._unwritten:
                self._open[site.owner] = self._open.get(site.owner, 0) + site.depth_change * hits
                for scope in self._scopes_of(site) if site.is_step else ():
                    self._steps[scope] = self._steps.get(scope, 0) + hits

    def _drop_full(self, numbers: Iterable[int]) -> None:
        for site in map(self._sites.__getitem__, numbers):
            if site.owner not in self._unwritten and all(
                self._steps.get(scope, 0) >= self._most for scope in self._scopes_of(site)
            ):
                self._unwritten[site.owner] = 0
                self._on_drop(site)

    def _closes(self, number: int) -> bool:
        """Whether this event of a dropped function ends a frame whose start was written."""
        site = self._sites[number]
        if site.depth_change > 0 or self._unwritten[site.owner] or self._open[site.owner] <= 0:
            self._unwritten[site.owner] += site.depth_change
            return False
        self._open[site.owner] -= 1
        return True

    def _net_closings(self, ends: dict[int, int]) -> bytes:
        """With no written step among them, the order of frames' starts and ends is no matter."""
        for number, hits in ends.items():
            site = self._sites[number]
            self._unwritten[site.owner] += site.depth_change * hits
        data = b""
        for number in ends:
            owner = self._sites[number].owner
            if self._sites[number].depth_change < 0 and self._unwritten[owner] < 0:
                closed = max(0, min(-self._unwritten[owner], self._open[owner]))
                self._unwritten[owner] = 0
                self._open[owner] -= closed
                data += token_of(number) * closed
        return data
