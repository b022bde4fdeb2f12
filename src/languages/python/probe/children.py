"""Notices that the call used another process, whose work no pass can see."""

from __future__ import annotations

import sys

from .watch import audit

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .report import Report


class ChildWatch:
    def __init__(self, report: Report) -> None:
        self._report = report
        self._watching = False
        self._made_before = ""

    def _note(self) -> None:
        self._report.note(
            "child-process",
            "The call used a child process. Work done there is not traced.",
        )

    def _audit(self, event: str, arguments: object) -> None:
        if self._watching:
            self._note()

    def _pools(self) -> tuple[str, bool]:
        """Multiprocessing can spawn with no audit event, and a pool may come from the set-up."""
        module = sys.modules.get("multiprocessing.process")
        counter = getattr(module, "_process_counter", "count(1)")
        return str(counter), bool(getattr(module, "_children", None))

    def start(self) -> None:
        self._made_before, self._watching = self._pools()[0], True
        if self._pools()[1]:
            self._note()
        audit.listen((*audit.PROGRAMS, *audit.FORKS), self._audit)

    def stop(self) -> None:
        if self._watching and self._pools()[0] != self._made_before:
            self._note()
        self._watching = False
