"""Runs a notebook's cells in order, in one scope. The last may be the one to measure."""

from __future__ import annotations

import builtins
import os
import sys

from .. import calls, process
from ..failures import failure_of
from ..instrument import Meter
from ..outcome import Ending
from ..project import CELL_VALUE
from ..report import Failure
from .shell import Shell

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..session import Session
    from ..window import Window


class Notebook:
    def __init__(self, session: Session, window: Window | None, headroom: int) -> None:
        self._session, self._window, self._headroom = session, window, headroom
        self._project = session.project
        self._cells = session.request.cells
        self._folder = os.path.dirname(self._project.target)
        self._shell = Shell(session.report)
        sys.path[:0] = dict.fromkeys([self._folder, *self._project.search_path()])

    def load(self) -> dict[str, Any]:
        """Runs the cells that are set-up, in a new scope, and returns that."""
        os.chdir(self._folder)
        process.rewind_stdin()
        main = sys.modules["__main__"] = type(sys)("__main__")
        scope = vars(main)
        scope.update(__builtins__=builtins, **self._shell.begin())
        for number, cell in enumerate(self._cells, 1):
            if number < len(self._cells) or not self._session.request.is_script:
                self._set_up(number, cell, scope)
        return scope

    def _set_up(self, number: int, cell: dict[str, Any], scope: dict[str, Any]) -> None:
        try:
            calls.run_setup(self._session.importer.code_of(cell["file"]), scope)
        except BaseException as error:
            process.leave_if_forked(error)
            if isinstance(error, Failure) or not cell.get("mayRaise"):
                what = f"Cell {number} failed as part of the set-up"
                raise failure_of(error, what, self._project, self._advice(number)) from None
        self._shell.cell_ends(scope.pop(CELL_VALUE, None))

    def _advice(self, number: int) -> str:
        texts = [self._project.text_of(cell["file"]) for cell in self._cells[:number]]
        advice = "Mend it, or give it the cell tag raises-exception or skip-execution."
        if number > 1 and not self._session.request.is_script:
            advice += f" If the call does not need it, stop before it with --cell {number - 1}."
        if any("# skipped: " in text for text in texts):
            return f"It may need a magic or shell line, and those are skipped. {advice}"
        return advice

    def run(self, meter: Meter) -> Ending:
        """Measures the last cell, or with a window the function's first call in it."""
        session, window = self._session, self._window
        what = f"Cell {len(self._cells)}"
        try:
            code = session.importer.code_of(self._cells[-1]["file"])
        except (SyntaxError, ValueError) as error:
            raise failure_of(error, f"{what} does not compile", self._project, "Mend it.") from None
        scope = session.load()
        session.run_setup(session.request.setup)
        session.prepare_loop()
        if window is None:
            session.begin()
            ending = calls.evaluate(code, scope, meter, self._headroom)
        else:
            session.report.send("started")
            window.arm(meter, session.begin, session.end_within_script)
            ending = calls.evaluate(code, scope, Meter(), self._headroom)
            window.close()
            if window.ending is not None:
                return window.ending
            if ending.error is not None:
                what = f"{what} ended before it called {session.request.function}"
                raise failure_of(ending.error, what, self._project, "Mend it, or give a call.")
        if isinstance(ending.error, ModuleNotFoundError) and ending.error.name:
            raise failure_of(ending.error, f"{what} cannot run", self._project, "")
        return Ending(scope.pop(CELL_VALUE, None), ending.error)
