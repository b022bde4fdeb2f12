"""Runs a script as `python FILE ARG…` does, from its first statement to its exit handlers."""

from __future__ import annotations

import atexit
import os
import sys
from _operator import index
from _thread import allocate_lock

from .. import process, recursion
from ..failures import failure_of
from ..outcome import Ending
from ..report import Failure
from ..values.classes import FUNCTION
from . import shutdown
from .main_module import new_main_module, program_name, set_search_path
from .preloading import compile_ahead
from .spawning import send_children_through_probe

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import CodeType

    from ..instrument import Meter
    from ..session import Session
    from ..window import Window


class MainProgram:
    def __init__(self, session: Session, window: Window | None, headroom: int) -> None:
        self._session, self._window, self._headroom = session, window, headroom
        self._project = session.project
        self._name = self._project.relative(self._project.target)
        set_search_path(self._project)
        send_children_through_probe()
        # Those of a debugger, say, must not run with the script's.
        atexit._clear()
        # As on a terminal, so that its lines and those of its children are in order in every pass.
        sys.stdout.reconfigure(line_buffering=True)  # type: ignore[union-attr]

    def run(self, meter: Meter) -> Ending:
        session, window = self._session, self._window
        code = self._load()
        stop = self._await_exit(meter.stop if window is None else window.close)
        if window is None:
            session.begin()
            error = self._run_to_exit(code, meter.start, stop)
        else:
            session.report.send("started")
            window.arm(meter, session.begin, session.end_within_script)
            error = self._run_to_exit(code, bool, stop)
        session.importer.forget()
        shutdown.release_main(error, self._project)
        process.leave_if_forked(error)
        return self._ending(error)

    def _await_exit(self, stop: Callable[[], None]) -> Callable[[], None]:
        """Makes `os._exit` end the script as `sys.exit` would, but with no clean-up.

        Returns what stops the meter at any other end.
        """
        plain, window, running = os._exit, self._window, allocate_lock()

        def stop_once() -> None:
            if running.acquire(False):
                stop()

        def ending(error: SystemExit) -> Ending:
            stop_once()
            return self._ending(None if shutdown.is_success(error) else error)

        def _exit(status: int) -> None:
            error = SystemExit(int(index(status)))
            # A function that ends the process has not returned.
            if not process.is_forked() and not (window and window.is_open):
                process.drop_unflushed()
                self._session.leave(lambda: ending(error))
            plain(status)

        os._exit = _exit  # type: ignore[assignment]
        return stop_once

    def _ending(self, error: BaseException | None) -> Ending:
        if self._window is not None and self._window.ending is not None:
            return self._window.ending
        if error is not None:
            self._explain(error)
        return Ending(error=error)

    def _load(self) -> CodeType:
        session, project = self._session, self._project
        if session.calls:
            # Its imports would cost nothing the second time, and its pools are shut.
            raise Failure("unsupported", "A script runs once in a process.", "Start another.")
        try:
            code = session.importer.code_of(project.target)
        except (SyntaxError, ValueError) as error:
            raise failure_of(error, f"{self._name} does not compile", project, "Mend it.") from None
        session.prepare()
        compile_ahead(session.importer, project)
        sys.argv[:] = [program_name(project), *session.request.args]
        module = sys.modules["__main__"] = new_main_module(project, "__main__")
        if "multiprocessing" in sys.modules:
            sys.modules["__mp_main__"] = module
        session.run_setup(session.request.setup, vars(module))
        return code

    def _run_to_exit(
        self, code: CodeType, start: Callable[[], object], stop: Callable[[], None]
    ) -> BaseException | None:
        """Returns what it failed with. The meter stops while that is being handled."""
        main = FUNCTION(code, vars(sys.modules["__main__"]))
        recursion.discount_frames(self._headroom)
        start()
        try:
            main()
        except BaseException as error:
            shutdown.announce(error)
            shutdown.wind_down()
            stop()
            return None if shutdown.is_success(error) else error
        shutdown.wind_down()
        stop()
        return None

    def _explain(self, error: BaseException) -> None:
        """Raises `Failure` for an ending that leaves nothing to ask about."""
        request, project = self._session.request, self._project
        if self._window is not None:
            what = f"{self._name} ended before it called {request.function}"
            next_step = "Give the script the arguments or the standard input that it needs."
            raise failure_of(error, what, project, next_step)
        if isinstance(error, ModuleNotFoundError) and error.name:
            raise failure_of(error, f"{self._name} cannot run", project, "")
        if isinstance(error, EOFError) and not request.stdin:
            text = "The script read its standard input, and was given none."
            self._session.report.note("no-input", text)
