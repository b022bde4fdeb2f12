"""Runs a test under the project's own pytest, with its fixtures, plugins and options."""

from __future__ import annotations

from .pytest_session import mark_wrappers, run_pytest

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Generator
    from typing import Any

    from .measured_test import MeasuredTest

    Wrapper = Generator[None, Any, None]

_SET_UP = ("setUpClass", "setUpTestData", "setUp", "setup_method")
_WRAPPERS = ("cmdline_parse", "collection", "runtest_call", "runtest_makereport")


class _Plugin:
    def __init__(self, measured: MeasuredTest) -> None:
        self._measured = measured

    def _take_refusal(self, outcome: Any) -> None:
        if outcome.excinfo is not None:
            error = outcome.excinfo[1]
            self._measured.problem = self._measured.problem or error.__cause__ or error

    def pytest_cmdline_parse(self) -> Wrapper:
        self._take_refusal((yield))

    def pytest_collection(self) -> Wrapper:
        self._take_refusal((yield))

    def pytest_collection_modifyitems(self, items: list[Any]) -> None:
        if items:
            self._measured.note_several(len(items), items[0].nodeid)
        del items[1:]

    def pytest_internalerror(self, excinfo: Any) -> None:
        self._measured.problem = self._measured.problem or excinfo.value

    def pytest_exception_interact(self, call: Any) -> None:
        if call.when == "collect":
            self._measured.problem = call.excinfo.value.__cause__ or call.excinfo.value

    def pytest_runtest_call(self, item: Any) -> Wrapper:
        if not hasattr(item, "function"):
            item.runtest = self._measured.wrap(item.runtest)  # A doctest, or another plugin's kind.
        else:
            fixtures = getattr(getattr(item, "_fixtureinfo", None), "name2fixturedefs", {})
            functions = [definitions[-1].func for definitions in fixtures.values() if definitions]
            functions.append(getattr(getattr(item, "module", None), "setUpModule", None))
            functions += [getattr(item.cls, name, None) for name in _SET_UP]
            parameters = getattr(getattr(item, "callspec", None), "params", {})
            self._measured.send_source([*functions, item.function], parameters)
            item.obj = self._measured.wrap(item.obj)
            if hasattr(item.instance, "_testMethodName"):
                setattr(item.instance, item.name, item.obj)
        yield

    def pytest_runtest_makereport(self, call: Any) -> Wrapper:
        outcome = yield
        if call.excinfo is not None:
            self._measured.take(call.excinfo.value, in_body=call.when == "call")
        if outcome.excinfo is None and hasattr(outcome.get_result(), "wasxfail"):
            self._measured.take_expected_failure(outcome.get_result().skipped)

    def pytest_runtest_logreport(self, report: Any) -> None:
        # A strict xfail mark, or a plugin, can fail a test with no exception.
        if report.failed:
            self._measured.take_failure(str(report.longrepr).strip().partition("\n")[0])


def run_under_pytest(measured: MeasuredTest, pytest: Any) -> bool:
    """False if the test is for Django's own runner."""
    mark_wrappers(pytest, _Plugin, _WRAPPERS)
    plugin, session = _Plugin(measured), measured.session
    return run_pytest(session, pytest, measured.databases, measured.test_id, plugin) is not None
