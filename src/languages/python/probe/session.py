"""What a pass works with: the request, the report, and the project to load and call."""

from __future__ import annotations

import sys
from _frozen_importlib import _find_spec  # type: ignore[attr-defined]

from . import calls, process
from .failures import failure_of, failure_on_import
from .importing import Importer
from .instrument import Instrument, Meter, SourceFile
from .outcome import Ending
from .preparation import Preparation
from .project import Project
from .report import Failure, Report
from .request import Request

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import CodeType
    from typing import Any

    from .notebook.cells import Notebook
    from .script.main_program import MainProgram
    from .testing.django_calls import DjangoCalls
    from .watch.start import Watchers
    from .window import Window


def _rest() -> None:
    pass


class Session:
    """A pass calls `open` once, and then either `measure` or the smaller steps below it."""

    def __init__(self, request: Request, report: Report) -> None:
        self.request = request
        self.report = report
        self.project = Project(request)
        #: How many times the call or test has run.
        self.calls = 0
        self._headroom = 0
        self._meter = Meter()
        self._then: Callable[[], None] = _rest
        self._window: Window | None = None
        self._watchers: Watchers | None = None
        self._preparation = Preparation(request, self.project)
        self._django: DjangoCalls | None = None
        self._script: MainProgram | Notebook | None = None
        self._notebook: Notebook | None = None
        self._namespace: dict[str, Any] = {}
        self._compiled: dict[tuple[str, str], CodeType] = {}
        self.has_begun = False
        self._ended = False
        #: How the first call ended, once that has been reported.
        self.ending: Ending | None = None

    def open(self, instrument: Instrument | None = None) -> None:
        """From here on, imports find the project, and its files go through `instrument`."""
        is_whole = self.request.test is not None or self.request.is_script
        if is_whole and self.request.function is not None:
            from .window import Window

            self._window = Window(self.request.function)
        if self.request.watch or self.request.variation:
            from .watch.start import start_watching

            self._watchers = start_watching(self.request, self.project)
        self._headroom = 0 if instrument is None else instrument.headroom
        self.importer = Importer(self.project, instrument, self._window)
        send = self.report.send
        self.importer.cache.on_second = lambda: self.has_begun or send("compiling")
        if self.request.watch:
            self.importer.on_load = lambda name: send("loaded", file=name)
        self.importer.install()
        if self.request.cells:
            from .notebook.cells import Notebook

            self._notebook = Notebook(self, self._window, self._headroom)
            self._script = self._notebook if self.request.is_script else None
        elif self.request.is_script:
            from .script.main_program import MainProgram

            self._script = MainProgram(self, self._window, self._headroom)
        else:
            sys.path[:0] = self.project.search_path()
        if self.request.test is not None:
            # Now, because a pass may go on to turn on something that slows every import.
            try:
                __import__("pytest")
            except Exception:
                pass  # Running the test will meet the same error, and report it.
        # `manage.py test` makes test databases of its own.
        elif not self._is_manage_test() and _find_spec("django", None):
            from .testing.django_calls import DjangoCalls

            self._django = DjangoCalls(self)

    def _is_manage_test(self) -> bool:
        return self.request.args[:1] == ["test"] and self.project.target.endswith("manage.py")

    @property
    def sources(self) -> dict[str, SourceFile]:
        """The project's files that have been loaded, by real path."""
        return self.importer.sources

    def send_source(self, source: SourceFile) -> None:
        self.report.send("source", file=source.name, text=source.text, outline=source.outline)

    def send_sources(self, paths: set[str]) -> None:
        """Sends these files, and the target."""
        for path, source in list(self.sources.items()):
            if path in paths or path == self.project.target:
                self.send_source(source)

    def measure(self, meter: Meter, fresh: bool = True, then: Callable[[], None] = _rest) -> Ending:
        """Runs the request's entry. The first time, it reports the start and outcome.

        It then calls `then`, which is to send the figures: a script may never let this return.

        A repeat that cannot be made, or may not be, raises `Failure`.
        """
        if self.request.once and self.calls:
            raise Failure("unsupported", "The call may run only once.", "Allow it to be repeated.")
        self._meter, self._then = meter, then
        if self.request.test is not None:
            from .testing.measured_test import MeasuredTest

            self.forget()
            if self.request.setup is not None:
                self.load()
                self.run_setup(self.request.setup)
            ending = MeasuredTest(self, meter, self._window, self._headroom).run()
            # Its outline is wanted even if the test never imported it.
            self._guarded(lambda: self.importer.code_of(self.project.target))
        elif self._script is not None:
            ending = self._script.run(meter)
        else:
            code = self._code("call", self.request.call or "")
            if fresh:
                self.load()
            self.run_setup(self.request.setup)
            self.prepare_loop()
            self.begin()
            ending = calls.evaluate(code, self._namespace, meter, self._headroom)
        process.leave_if_forked(ending.error)
        self.calls += 1
        self._conclude(ending)
        return ending

    def _conclude(self, ending: Ending) -> None:
        if self._django is not None:
            self._django.check()
        if self.ending is None:
            self.ending = ending
            self.end()
            if self._watchers is not None:
                self._watchers.look()
            self.report.send("outcome", outcome=ending.outcome())
            self._then()

    def leave(self, ending: Callable[[], Ending]) -> None:
        """Ends the pass from within the script, none of which may run on."""

        def conclude() -> None:
            self.calls = 1
            self._conclude(ending())
            self._close()

        self.report.attempt(conclude)
        process.finish()

    def forget(self) -> None:
        """Drops the project's modules, so that importing them runs them anew, and prepares."""
        if self._django is not None:
            self._django.require_fresh()
        calls.abandon_loop()
        self.importer.forget()
        self.prepare()

    def prepare(self) -> None:
        """Does what must come before the target runs."""
        self._preparation.run()
        if self._django is not None:
            self._django.set_up()

    def load(self) -> dict[str, Any]:
        """Imports the target and the project's other modules anew. Returns the file's scope."""
        self.forget()
        if self._notebook is not None:
            self._namespace = self._notebook.load()
        else:
            self._namespace = vars(self._guarded((self._django or self.importer).import_target))
        return self._namespace

    def _guarded(self, load: Callable[[], object]) -> object:
        try:
            return load()
        except BaseException as error:
            if self._django is not None and self._django.failure is not None:
                raise self._django.failure from None
            if isinstance(error, NameError) and (offer := self._preparation.offer()):
                raise offer from None
            raise failure_on_import(error, self.project, self.request) from None

    def run_setup(self, setup: str | None, namespace: dict[str, Any] | None = None) -> None:
        """Runs statements, by default in the scope that `load` last gave."""
        if self._django is not None:
            self._django.start_over()
        # A cell reads on from where the earlier ones stopped.
        if self.request.stdin and not (self._notebook and self._script):
            process.rewind_stdin()
        if setup is not None:
            code = self._code("set-up", setup)
            try:
                calls.run_setup(code, namespace or self._namespace)
            except BaseException as error:
                what = "The set-up failed"
                raise failure_of(error, what, self.project, "Mend the set-up.") from None

    def evaluate(self, call: str, meter: Meter | None = None) -> Ending:
        """Evaluates an expression in the scope that `load` last gave. It reports nothing."""
        code = self._code("call", call)
        self.prepare_loop()
        ending = calls.evaluate(code, self._namespace, meter or Meter(), self._headroom)
        if self._django is not None:
            self._django.check()
        return ending

    def begin(self) -> None:
        """Tells Foretrace that the first call begins: its deadline and its output start here."""
        if not self.has_begun:
            self.has_begun = True
            if self._watchers is not None:
                self._watchers.call_begins()
            self.report.send("started")
            process.mark_output(self.request.marker)

    def end(self) -> None:
        if self.has_begun and not self._ended:
            self._ended = True
            if self._watchers is not None:
                self._watchers.call_ends()
            process.mark_output(self.request.marker)

    def end_within_script(self) -> None:
        """Reports the window's call now, since the rest of the script may never end."""
        self.end()
        ending = self._window.ending if self._window else None
        if ending is None or process.is_forked():
            return
        self.report.attempt(lambda: self._conclude(ending))
        is_harmless = not self.has_had_effects() if self.request.watch else self.request.harmless
        if is_harmless:
            self.leave(lambda: ending)

    def unmeasured(self, work: Callable[[], None]) -> None:
        """For work of the probe's own that may fall within the first call."""
        meter = self._meter if self.has_begun and not self._ended else Meter()
        meter.pause()
        try:
            work()
        finally:
            meter.resume()

    def has_had_effects(self) -> bool:
        return self._watchers is not None and self._watchers.has_seen_effects()

    def finish(self) -> None:
        if self._watchers is not None:
            self._watchers.finish(self.report)
        self._close()

    def _close(self) -> None:
        if self._django is not None:
            self._django.finish()
        self.report.send("done", calls=self.calls)

    def _code(self, what: str, text: str) -> CodeType:
        if (what, text) not in self._compiled:
            compiler = calls.compile_call if what == "call" else calls.compile_setup
            self._compiled[what, text] = compiler(text)
        return self._compiled[what, text]

    def prepare_loop(self) -> None:
        """Importing asyncio and making a loop are the probe's costs, not the call's."""
        files = [self.project.target, *self.project.cells]
        texts = [*map(self.project.text_of, files), self.request.setup or ""]
        if "asyncio" in sys.modules or any("async def " in text for text in texts):
            calls.event_loop()
