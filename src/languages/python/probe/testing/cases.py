"""Finds a `unittest` case, and runs it with its class's and its module's own set-up."""

from __future__ import annotations

from ..stdlib import borrow

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from .measured_test import MeasuredTest


def _cases_in(tests: Any) -> Iterator[Any]:
    if isinstance(tests, borrow("unittest").TestCase):
        yield tests
    else:
        for test in tests:
            yield from _cases_in(test)


def first_case(measured: MeasuredTest, module: Any, names: list[str]) -> Any:
    """The case that these names lead to, ready to be measured. None if there is none."""
    unittest = borrow("unittest")
    holder, rest = module, list(names)
    while rest and isinstance(getattr(holder, rest[0], None), type):
        holder = getattr(holder, rest.pop(0))
    if not names:
        cases = list(_cases_in(unittest.TestLoader().loadTestsFromModule(module)))
    elif holder is module or not issubclass(holder, unittest.TestCase):
        return None
    elif rest:
        cases = [holder(rest[0])] if len(rest) == 1 and hasattr(holder, rest[0]) else []
    else:
        cases = list(unittest.TestLoader().loadTestsFromTestCase(holder))
    if not cases:
        return None
    case, name = cases[0], cases[0]._testMethodName
    measured.note_several(len(cases), f"{type(case).__name__}::{name}")
    before = [getattr(case, step, None) for step in ("setUpClass", "setUpTestData", "setUp")]
    measured.send_source([getattr(module, "setUpModule", None), *before, getattr(case, name)], {})
    setattr(case, name, measured.wrap(getattr(case, name)))
    return case


def run_suite(measured: MeasuredTest, suite: Any) -> None:
    unittest = borrow("unittest")
    result = unittest.TestResult()
    result.addFailure = lambda test, error: measured.take(error[1], in_body=True)
    result.addError = lambda test, error: measured.take(error[1], in_body=False)
    result.addExpectedFailure = lambda test, error: measured.take_expected_failure(True)
    result.addUnexpectedSuccess = lambda test: measured.take_failure("It was expected to fail.")
    result.addSubTest = lambda test, part, error: error and result.addFailure(test, error)
    result.addSkip = lambda test, reason: measured.take(unittest.SkipTest(reason), in_body=True)
    suite.run(result)
