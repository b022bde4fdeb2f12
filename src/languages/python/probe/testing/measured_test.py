"""One run of one test, whichever framework runs it."""

from __future__ import annotations

import os

from .. import recursion
from ..failures import failure_of
from ..outcome import Ending, message_of
from ..project import import_root
from ..report import Failure
from ..stdlib import borrow
from ..values.text import describe
from . import with_django
from .django_databases import Databases, is_set_up

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from ..instrument import Meter
    from ..session import Session
    from ..window import Window

_SKIPS = ("Skipped", "SkipTest", "XFailed")


def prepare(session: Session) -> Databases:
    """For before any test runs."""
    # Hypothesis would keep its examples in the project.
    os.environ["HYPOTHESIS_STORAGE_DIRECTORY"] = os.path.join(session.request.dir, "kept")
    return Databases.watching or Databases(session.request)


class MeasuredTest:
    #: Django's registry outlives the project's modules, and cannot take their models again.
    _has_set_django_up = False

    def __init__(self, session: Session, meter: Meter, window: Window | None, room: int) -> None:
        self.session = session
        self._meter, self._window, self._headroom = meter, window, room
        self._ending: Ending | None = None
        self._has_begun = False
        #: What the runner held against the test once its body had begun, and the verdict for it.
        self._faults: list[tuple[str, BaseException | str]] = []
        self._skipped: str | None = None
        self.databases = prepare(session)
        #: What kept the test's body from running.
        self.problem: BaseException | None = None

    @property
    def test_id(self) -> str:
        """A dotted label is read as unittest and Django do. A bare name is in the target file."""
        test, project = self.session.request.test or "", self.session.project
        if os.path.exists(test.partition("::")[0]):
            return test
        parts = test.split(".")
        for folder in (project.root, import_root(project.target)):
            for end in range(len(parts) - 1, 0, -1):
                file = os.path.join(folder, *parts[:end]) + ".py"
                if all(map(str.isidentifier, parts)) and os.path.isfile(file):
                    return "::".join([file, *parts[end:]])
        return test if ".py" in test else f"{project.target}::{test}"

    def send_source(self, functions: list[Any], parameters: dict[str, object]) -> None:
        """Sends the text of those that are the project's: fixtures, then the test itself."""
        inspect, parts = borrow("inspect"), []
        for function in functions:
            try:
                file = inspect.getsourcefile(inspect.unwrap(function))
                if file and self.session.project.own_file(file):
                    parts.append(inspect.getsource(function).rstrip())
            except (TypeError, OSError):
                continue  # It is absent, or a plugin made it and it has no text.
        if parameters:
            shown = (f"{name}={describe(value, 1000).text}" for name, value in parameters.items())
            parts.append("# This run's parameters: " + ", ".join(shown))
        self.session.report.send("test", source="\n\n".join(parts))

    def note_several(self, count: int, first: str) -> None:
        if count > 1:
            text = f"That id names {count} tests. The first was run: {first}."
            self.session.report.note("several-tests", text)

    def _begin(self) -> None:
        self._has_begun = True
        recursion.discount_frames(self._headroom)
        if self._window is None:
            self.session.begin()
            self._meter.start()
        else:
            self.session.report.send("started")
            self._window.arm(self._meter, self.session.begin, self.session.end)

    def _end(self, error: BaseException | None) -> None:
        if self._window is None:
            self._meter.stop()
            self.session.end()
        else:
            self._window.close()
        self._ending = Ending(error=error)

    def wrap(self, test: Callable[..., Any]) -> Callable[..., Any]:
        """Measures the test's own function, without the plugins and `setUp` around it."""

        def measured(*arguments: Any, **named: Any) -> Any:
            self._begin()
            try:
                result = test(*arguments, **named)
            except BaseException as error:
                self._end(error)
                raise
            self._end(None)
            return result

        async def measured_async(*arguments: Any, **named: Any) -> Any:
            self._begin()
            try:
                result = await test(*arguments, **named)
            except BaseException as error:
                self._end(error)
                raise
            self._end(None)
            return result

        is_async = borrow("inspect").iscoroutinefunction(test)
        wrapped: Callable[..., Any] = borrow("functools").wraps(test)(
            measured_async if is_async else measured
        )
        return wrapped

    def take(self, error: BaseException, in_body: bool) -> None:
        """Takes note of an exception that the framework saw."""
        name = type(error).__name__
        if name in _SKIPS:
            self._skipped = str(error)
        elif not self._has_begun:
            self.problem = self.problem or error
        else:
            asserted = isinstance(error, AssertionError) or name == "Failed"
            self._faults.append(("failed" if asserted and in_body else "error", error))

    def take_failure(self, reason: str) -> None:
        """The runner counts the test as failed, perhaps for no exception."""
        if self._has_begun:
            self._faults.append(("failed", reason))

    def take_expected_failure(self, has_failed: bool) -> None:
        text = "The test is marked as expected to fail. Its verdict here ignores that mark."
        self.session.report.note("expected-failure", text)
        if self._ending is not None and self._ending.error is not None:
            self.take(self._ending.error, in_body=True)
        elif has_failed:
            self.take_failure("It failed, as it was expected to.")

    def _verdict(self, body: Ending) -> str:
        if not self._faults:
            return "passed"
        verdict, fault = self._faults[0]
        if body.error is None:
            said = fault if isinstance(fault, str) else type(fault).__name__
            said += "" if isinstance(fault, str) else f": {message_of(fault)}"
            said = said.partition("\n")[0][:300].rstrip(".: ")
            text = f"The test's body ran to its end, but the test did not pass. {said}."
            self.session.report.note("failed-beside-body", text)
        return verdict

    def _ending_or_failure(self) -> Ending:
        test, project = self.session.request.test, self.session.project
        if self.databases.refusal is not None:
            raise self.databases.refusal
        # A subtest that is skipped does not end the body.
        was_stopped = self._ending is None or type(self._ending.error).__name__ in _SKIPS
        if self._skipped is not None and was_stopped and not self._faults:
            reason = f": {self._skipped.rstrip('.')}" if self._skipped else ""
            problem = f"{test} was skipped{reason}."
            raise Failure("nothing-to-run", problem, "Choose a test that runs.")
        if self._ending is None:
            next_step = "Give an id that `pytest --collect-only -q` lists."
            if self.problem is None:
                raise Failure("not-found", f"There is no test {test}.", next_step)
            is_unknown = type(self.problem).__name__ == "UsageError"
            if not is_unknown:
                next_step = "Mend that, so that the test's body is reached."
            failure = failure_of(self.problem, f"{test} could not be run", project, next_step)
            if is_unknown:
                failure.code = "not-found"
            raise failure
        ending = (self._window and self._window.ending) or self._ending
        ending.test = self._verdict(self._ending)
        return ending

    def _run_under_django(self) -> bool:
        self.problem = None
        return with_django.run_under_django(self)

    def run(self) -> Ending:
        if MeasuredTest._has_set_django_up:
            problem = "A Django test runs once in a process."
            raise Failure("unsupported", problem, "Start another process.")
        try:
            pytest = __import__("pytest")
        except ModuleNotFoundError as missing:
            from .without_pytest import run_alone

            is_djangos = with_django.may_run(self.session.project, self.test_id)
            if not (is_djangos and self._run_under_django()):
                run_alone(self, missing)
        else:
            from .with_pytest import run_under_pytest

            if not run_under_pytest(self, pytest) and not self._run_under_django():
                run_under_pytest(self, pytest)
        MeasuredTest._has_set_django_up = is_set_up()
        return self._ending_or_failure()
