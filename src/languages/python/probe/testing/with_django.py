"""Runs a Django project's test as `manage.py test` does."""

from __future__ import annotations

import os
import sys

from ..project import import_root
from ..stdlib import borrow
from .cases import first_case, run_suite

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from ..project import Project
    from .django_databases import Databases
    from .measured_test import MeasuredTest

_SETTINGS = "DJANGO_SETTINGS_MODULE"


def _manage_script(project: Project, file: str) -> str | None:
    folders = [os.path.dirname(file)]
    while folders[-1] not in (project.root, os.path.dirname(folders[-1])):
        folders.append(os.path.dirname(folders[-1]))
    for folder in [*folders, os.path.join(project.root, "src")]:
        script = os.path.join(folder, "manage.py")
        # Flask and others have scripts of that name too.
        text = project.text_of(script) if os.path.isfile(script) else ""
        if _SETTINGS in text or "execute_from_command_line" in text:
            return script
    return None


def may_run(project: Project, test_id: str) -> bool:
    """Whether this is a Django project, and the id may name a `TestCase`. Nothing is imported."""
    file, *names = test_id.split("::")
    file = os.path.realpath(file)
    if not os.path.isfile(file) or not (os.getenv(_SETTINGS) or _manage_script(project, file)):
        return False
    sign = rf"class {borrow('re').escape(names[0])}\s*\(" if names else "TestCase"
    has_class = borrow("re").search(sign, project.text_of(file))
    return bool(has_class and borrow("importlib.util").find_spec("django"))


def _dotted(file: str, folder: str) -> str:
    return os.path.splitext(os.path.relpath(file, folder))[0].replace(os.sep, ".")


def _name_in_app(file: str) -> str | None:
    """Models load only under the name that the settings give their app."""
    apps = sys.modules["django.apps"].apps.get_app_configs()
    for app in sorted(apps, key=lambda app: -len(app.path)):
        folder = os.path.realpath(app.path)
        if file.startswith(folder + os.sep):
            return f"{app.name}.{_dotted(file, folder)}"
    return None


def run_under_django(measured: MeasuredTest) -> bool:
    """False if the id names no `TestCase` after all."""
    unittest = borrow("unittest")
    file, *names = measured.test_id.split("::")
    file = os.path.realpath(file)
    script = _manage_script(measured.session.project, file)
    folder = os.path.dirname(script) if script else os.getcwd()
    base = folder if file.startswith(folder + os.sep) else import_root(file)
    label = ".".join([_dotted(file, base), *names])
    plain_load, plain_run = unittest.TestLoader.loadTestsFromName, unittest.TestSuite.run
    is_case = True

    def load(loader: Any, name: str, module: object = None) -> Any:
        nonlocal is_case
        unittest.TestLoader.loadTestsFromName = plain_load
        imported = _name_in_app(file) or _dotted(file, base)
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
    os.chdir(folder)
    sys.path[:0] = dict.fromkeys([folder, base])
    # Settings often look for "test" in here.
    sys.argv[:] = [script or "django-admin", "test", label, "--noinput", "--traceback"]
    try:
        if script:
            borrow("runpy").run_path(script, run_name="__main__")
        else:
            __import__("django.core.management", fromlist=["*"]).execute_from_command_line()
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
    settings = sys.modules["django.conf"].settings
    runner = sys.modules["django.test.utils"].get_runner(settings)(interactive=False, verbosity=0)
    try:
        runner.setup_test_environment()
    except RuntimeError:
        pass  # It is set up already.
    if databases.own or not getattr(kind, "databases", None):
        return lambda: None
    made = runner.setup_databases()
    return lambda: runner.teardown_databases(made)
