"""Runs a unittest case, or a test that needs no fixture, where pytest is not installed."""

from __future__ import annotations

import os
import sys

from ..project import import_root
from ..stdlib import borrow
from .cases import first_case, run_suite
from .with_django import isolate

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .measured_test import MeasuredTest


def _import(file: str) -> Any:
    root = import_root(file)
    if root not in sys.path:
        sys.path.append(root)
    name = os.path.splitext(os.path.relpath(file, root))[0].replace(os.sep, ".")
    __import__(name)
    return sys.modules[name]


def _needs_nothing(test: Any) -> bool:
    inspect = borrow("inspect")
    is_plain = inspect.isfunction(test) and not inspect.iscoroutinefunction(test)
    return bool(is_plain and test.__code__.co_argcount == 0)


def run_alone(measured: MeasuredTest, missing: ModuleNotFoundError) -> None:
    """`missing` is the error to give for a test that cannot do without pytest."""
    file, *names = measured.test_id.split("::")
    if not os.path.isfile(file):
        measured.problem = missing
        return
    try:
        test = module = _import(os.path.realpath(file))
        case = first_case(measured, module, names)
        for name in names:
            test = getattr(test, name, None)
        if case is not None:
            undo = isolate(type(case), measured.databases)
            run_suite(measured, borrow("unittest").TestSuite([case]))
            undo()
        elif len(names) == 1 and _needs_nothing(test):
            measured.send_source([test], {})
            measured.wrap(test)()
        elif test is not None:
            measured.problem = missing
    except (Exception, SystemExit) as error:
        measured.take(error, in_body=True)
