"""Says which of the project's functions ran in a child process, where no step is recorded."""

from __future__ import annotations

from io import FileIO
from os import F_OK, access, unlink
from os.path import join

from ..report import Report
from .recorder import StepRecorder
from .unseen import hole

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from ..request import Request
    from .sites import Site


def _sign(request: Request) -> str:
    return join(request.dir, "recording")


def tell_children(request: Request, recording: bool) -> None:
    if recording:
        FileIO(_sign(request), "w").close()
    elif access(_sign(request), F_OK):
        unlink(_sign(request))


class FirstVisits(dict["Any", None]):
    """Its `__getitem__` is a sink, which costs little once it has seen a site."""

    def __init__(self, request: Request, site_of: Callable[[Any], Site]) -> None:
        self._request, self._site_of, self._sign = request, site_of, _sign(request)
        self._report: Report | None = None
        self._sent: set[tuple[str, int | None]] = set()

    def __missing__(self, token: Any) -> None:
        site = self._site_of(token)
        key = site.source.name, site.function
        recording = access(self._sign, F_OK)
        if recording or site.depth_change <= 0:
            self[token] = None
        if recording and key not in self._sent:
            self._sent.add(key)
            self._report = self._report or Report(self._request.dir, self._request.timeout_seconds)
            functions = site.source.outline["functions"]
            function = None if site.function is None else functions[site.function]
            self._report.send("unseen", **hole(key[0], function, "it ran in a child process"))


class SpawnedChild(StepRecorder):
    """The instrument of a child that imports the project anew."""

    def __init__(self, request: Request) -> None:
        self.idle = FirstVisits(request, lambda site: site).__getitem__
        super().__init__()
