"""Runs a Django project's test as `manage.py test` does."""

from __future__ import annotations

import os
import sys

from ..project import import_root
from ..report import Failure
from ..stdlib import borrow
from .cases import first_case, run_suite
from .django_site import SETTINGS, dotted, find_site, name_in_app, start_runner

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from ..project import Project
    from .django_databases import Databases
    from .django_site import Site
    from .measured_test import MeasuredTest

_MOST_KEPT = 1000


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


class _Printed:
    """The last that a runner prints, which is its only word on why it exits."""

    def __init__(self) -> None:
        self.text = ""
        self._streams = {sys.stdout, sys.stderr}
        for stream in self._streams:
            vars(stream)["write"] = self._keeping(stream.write)

    def _keeping(self, write: Callable[[str], int]) -> Callable[[str], int]:
        def keep(text: str) -> int:
            self.text = (self.text + text)[-_MOST_KEPT:]
            return write(text)

        return keep

    def stop(self) -> None:
        while self._streams:
            vars(self._streams.pop()).pop("write", None)


def _refusal(test: str, site: Site, stop: SystemExit, printed: str) -> Failure:
    said = stop.code if isinstance(stop.code, str) else printed.strip().rpartition("\n")[2]
    runner = os.path.basename(site.script or "django-admin")
    reason = said.strip().rstrip(".") or f"It exited with code {stop.code}"
    return Failure(
        "does-not-load",
        f"{test} could not be run, because {runner} stopped before it. {reason}.",
        f"Mend that, or name other settings with {SETTINGS}.",
    )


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
    is_case, has_run, printed = True, False, _Printed()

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
        nonlocal has_run
        unittest.TestSuite.run, has_run = plain_run, True
        printed.stop()
        run_suite(measured, suite)
        return result

    unittest.TestLoader.loadTestsFromName = load
    started_in = os.getcwd()
    sys.path.insert(0, base)
    site.enter()
    try:
        site.test(label, measured.session.request.dir)
    except SystemExit as stop:
        if stop.code and not has_run:
            measured.problem = _refusal(measured.test_id, site, stop, printed.text)
    except Exception as error:
        measured.take(error, in_body=False)
    unittest.TestLoader.loadTestsFromName, unittest.TestSuite.run = plain_load, plain_run
    printed.stop()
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
