"""Runs all of a file's tests in one pytest session, which is far quicker than one by one."""

from __future__ import annotations

from ..report import Failure
from ..testing.measured_test import prepare
from ..testing.pytest_session import run_pytest

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Generator
    from typing import Any

    from ..session import Session
    from .watch import CallWatch

    Wrapper = Generator[None, Any, None]

_PATCHING_FIXTURES = {"monkeypatch", "mocker"}


def run_file(session: Session, watch: CallWatch, pytest: Any) -> bool:
    """False if the tests are for Django's own runner."""
    file = session.project.relative(session.project.target)
    around = pytest.hookimpl(hookwrapper=True, tryfirst=True)
    problems = []
    failed: set[str] = set()

    def call(item: Any) -> Wrapper:
        session.report.send("started")
        failed.clear()
        watch.test = f"{file}::{item.nodeid.partition('::')[2]}"
        watch.patched = not _PATCHING_FIXTURES.isdisjoint(getattr(item, "fixturenames", ()))
        watch.start()
        yield
        watch.stop()

    def log(report: Any) -> None:
        if report.failed:
            failed.add(report.nodeid)
        # A subtest has a report of its own, with its context.
        if report.when == "call" and not report.skipped and not hasattr(report, "context"):
            passed = report.nodeid not in failed
            watch.send_tested(passed)

    def interact(call: Any) -> None:
        if call.when == "collect":
            problems.append(call.excinfo.value.__cause__ or call.excinfo.value)

    hooks = {
        "pytest_collectstart": lambda: session.report.send("wholeFile"),
        "pytest_runtest_call": around(call),
        "pytest_runtest_logreport": log,
        "pytest_exception_interact": interact,
    }
    status = run_pytest(session, pytest, prepare(session), file, type("Plugin", (), hooks))
    if status is None:
        return False
    if problems or status in (pytest.ExitCode.USAGE_ERROR, pytest.ExitCode.INTERNAL_ERROR):
        session.report.send("wholeFile")
        cause = f": {type(problems[0]).__name__}: {problems[0]}" if problems else ""
        problem = f"pytest could not load {file}{cause}."
        raise Failure("does-not-load", problem, f"Check that `pytest {file}` runs.")
    return True
