"""Runs a Django project's test as `manage.py test` does."""

from __future__ import annotations

import os
import sys

from ..project import import_root
from ..stdlib import borrow
from .cases import first_case, run_suite
from .django_site import SETTINGS, dotted, find_site, name_in_app, start_runner

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from ..project import Project
    from .django_databases import Databases
    from .measured_test import MeasuredTest


def may_run(project: Project, test_id: str) -> bool:
    """Whether this is a Django project, and the id may name a `TestCase`. Nothing is imported."""
    file, *names = test_id.split("::")
    file = os.path.realpath(file)
    if not os.path.isfile(file) or not borrow("importlib.util").find_spec("django"):
        return False
    sign = rf"class {borrow('re').escape(names[0])}\s*\(" if names else "TestCase"
    text = project.text_of(file)
    site = borrow("re").search(sign, text) and find_site(project, file)
    # Settings that were only found may have nothing to do with this test.
    return bool(site and (site.script or os.getenv(SETTINGS) or "django" in text))


def run_under_django(measured: MeasuredTest) -> bool:
    """False if the id names no `TestCase` after all."""
    unittest = borrow("unittest")
    file, *names = measured.test_id.split("::")
    file = os.path.realpath(file)
    site = find_site(measured.session.project, file)
    assert site is not None
    base = site.folder if file.startswith(site.folder + os.sep) else import_root(file)
    label = ".".join([dotted(file, base), *names])
    plain_load, plain_run = unittest.TestLoader.loadTestsFromName, unittest.TestSuite.run
    is_case = True

    def load(loader: Any, name: str, module: object = None) -> Any:
        nonlocal is_case
        unittest.TestLoader.loadTestsFromName = plain_load
        imported = name_in_app(file) or dotted(file, base)
        __import__(imported)
        case = first_case(measured, sys.modules[imported], names)
        if case is None:
            is_case = False
            raise SystemExit
        unittest.TestSuite.run = run
        return loader.suiteClass([case])

    def run(suite: Any, result: Any, debug: bool = False) -> Any:
        unittest.TestSuite.run = plain_run
        run_suite(measured, suite)
        return result

    unittest.TestLoader.loadTestsFromName = load
    started_in = os.getcwd()
    sys.path.insert(0, base)
    site.enter()
    try:
        site.test(label, measured.session.request.dir)
    except SystemExit:
        pass
    except Exception as error:
        measured.take(error, in_body=False)
    unittest.TestLoader.loadTestsFromName, unittest.TestSuite.run = plain_load, plain_run
    os.chdir(started_in)
    return is_case


def isolate(kind: object, databases: Databases) -> Callable[[], None]:
    """Gives a class of Django's tests what its runner would, unless something else has.

    Returns what undoes it.
    """
    base = getattr(sys.modules.get("django.test.testcases"), "SimpleTestCase", ())
    if not (isinstance(kind, type) and issubclass(kind, base)):
        return lambda: None
    runner = start_runner()
    if databases.own or not getattr(kind, "databases", None):
        return lambda: None
    made = runner.setup_databases()
    return lambda: runner.teardown_databases(made)
