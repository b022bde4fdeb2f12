"""Runs the tests of several files in one pytest session, which is far quicker than one by one."""

from __future__ import annotations

from time import monotonic

from ..report import Failure
from ..testing import with_django
from ..testing.measured_test import prepare
from ..testing.pytest_session import mark_wrappers, run_pytest

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Generator
    from typing import Any

    from ..session import Session
    from .watch import CallWatch

    Wrapper = Generator[None, Any, None]

_PATCHING_FIXTURES = {"monkeypatch", "mocker"}
_STAGES = ("protocol", "setup", "call", "teardown")
_WRAPPERS = ("collection_modifyitems", *(f"runtest_{stage}" for stage in _STAGES))


def _problem(file: str, error: BaseException | None = None) -> tuple[str, str]:
    cause = f": {type(error).__name__}: {error}" if error else ""
    return f"pytest could not load {file}{cause}.", f"Check that `pytest {file}` runs."


class _Plugin:
    def __init__(self, session: Session, watch: CallWatch, pytest: Any, files: list[str]) -> None:
        self._session, self._watch, self._pytest, self._files = session, watch, pytest, files
        self._send, self._options = session.report.send, session.request.options
        self._stop_at = monotonic() + self._options["seconds"]
        self._names: dict[object, str] = {}
        self._failed = self._has_begun = False

    def _file_of(self, node: Any) -> str:
        path = getattr(node, "path", None) or node.fspath
        if path not in self._names:
            project = self._session.project
            self._names[path] = project.relative(project.own_file(str(path)) or str(path))
        return self._names[path]

    def _id_of(self, item: Any) -> str:
        return f"{self._file_of(item)}::{item.nodeid.partition('::')[2]}"

    def _stop_if_due(self) -> None:
        has_effects = self._options["stopAtEffect"] and self._session.has_had_effects()
        if has_effects or monotonic() > self._stop_at:
            self._send("at", file=None)
            self._pytest.exit("Foretrace begins no more tests.")

    def pytest_collectstart(self, collector: Any) -> None:
        if isinstance(collector, self._pytest.Module) and self._file_of(collector) in self._files:
            if self._has_begun:
                self._stop_if_due()
            self._has_begun = True
            self._send("at", file=self._file_of(collector))

    def pytest_exception_interact(self, node: Any, call: Any) -> None:
        if call.when == "collect":
            file, error = self._file_of(node), call.excinfo.value
            # A folder's fault, such as its conftest.py, is every file's.
            for each in [file] if file in self._files else self._files:
                problem = " ".join(_problem(each, error.__cause__ or error))
                self._send("finished", file=each, problem=problem)

    def pytest_collection_modifyitems(self, items: list[Any]) -> Wrapper:
        yield
        begun, only = set(self._options["skip"]), self._options.get("only")
        by_file: dict[str, list[Any]] = {file: [] for file in self._files}
        for item in items:
            name = self._id_of(item)
            if name not in begun and (only is None or name.partition("[")[0] in only["tests"]):
                by_file.get(self._file_of(item), []).append(item)
        items[:] = [item for own in by_file.values() for item in own]

    def pytest_collection_finish(self, session: Any) -> None:
        self._stop_if_due()
        for file in set(self._files) - {self._file_of(item) for item in session.items}:
            self._send("finished", file=file)

    def pytest_runtest_protocol(self, item: Any, nextitem: Any) -> Wrapper:
        file = self._file_of(item)
        outcome = yield
        if outcome.excinfo is None and (nextitem is None or self._file_of(nextitem) != file):
            self._send("finished", file=file)

    def pytest_runtest_logstart(self) -> None:
        self._stop_if_due()

    def pytest_runtest_setup(self, item: Any) -> Wrapper:
        self._watch.test = self._id_of(item)
        self._send("at", file=self._file_of(item), test=self._watch.test)
        yield

    def pytest_runtest_call(self, item: Any) -> Wrapper:
        self._send("started")
        self._failed = False
        self._watch.patched = not _PATCHING_FIXTURES.isdisjoint(getattr(item, "fixturenames", ()))
        self._watch.start()
        yield
        self._watch.stop()

    def pytest_runtest_logreport(self, report: Any) -> None:
        self._failed = self._failed or report.failed
        # A subtest has a report of its own, with its context.
        if report.when == "call" and not report.skipped and not hasattr(report, "context"):
            self._watch.send_tested(not self._failed)

    def pytest_runtest_teardown(self, nextitem: Any) -> Wrapper:
        # The fixtures that all files share end with the last test.
        if nextitem is None:
            self._send("at", file=None)
        yield


def run_files(session: Session, watch: CallWatch, pytest: Any) -> bool:
    """False if the tests are for Django's own runner."""
    project = session.project
    first, offered = project.relative(project.target), session.request.options["files"]
    is_djangos = with_django.may_run(project, first)
    others = [file for file in offered if with_django.may_run(project, file) == is_djangos]
    mark_wrappers(pytest, _Plugin, _WRAPPERS)
    plugin = _Plugin(session, watch, pytest, [first, *others])
    more = [*others, "--continue-on-collection-errors"]
    status = run_pytest(session, pytest, prepare(session), first, plugin, *more)
    if status in (pytest.ExitCode.USAGE_ERROR, pytest.ExitCode.INTERNAL_ERROR):
        session.report.send("finished", file=first)
        raise Failure("does-not-load", *_problem(first))
    return status is not None
