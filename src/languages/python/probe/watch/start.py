"""Starts the watchers that a request asks for."""

from __future__ import annotations

from ..project import Project
from ..report import Report
from ..request import Request
from .chance import ChanceWatch
from .clock import move_clock, watch_clock
from .effects import EffectWatch
from .order import ORDER
from .pending import wait_for_pending
from .randomness import RandomWatch
from .teller import Teller


class Watchers:
    def __init__(self, request: Request, project: Project) -> None:
        teller = self._teller = Teller(request)
        self._effects = EffectWatch(request, project, teller)
        self._chance = ChanceWatch(project, teller)
        self._random = RandomWatch(self._chance)
        watch_clock(self._chance)
        ORDER.watch(lambda: self._chance.draws("hash-order"))

    def call_begins(self) -> None:
        self._chance.in_call = True

    def call_ends(self) -> None:
        self._random.look()
        self._chance.stop()

    def look(self) -> None:
        self._effects.look()

    def has_seen_effects(self) -> bool:
        self.look()
        return self._teller.has_told("effect")

    def finish(self, report: Report) -> None:
        wait_for_pending(report)
        self.look()


def start_watching(request: Request, project: Project) -> Watchers | None:
    """Must come before the project loads, because modules take functions as they do."""
    if request.variation:
        move_clock(request.variation)
    return Watchers(request, project) if request.watch else None
