"""Finds what starts a Django project: its `manage.py`, or else its settings."""

from __future__ import annotations

import os
import sys
from os.path import dirname, isfile, join

from ..stdlib import borrow

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..project import Project

SETTINGS = "DJANGO_SETTINGS_MODULE"
_PYTEST_FILES = ("pytest.ini", "pyproject.toml", "tox.ini", "setup.cfg")
_SETTINGS_FILES = ("test_settings.py", "settings.py", join("settings", "__init__.py"))


class Site:
    def __init__(self, folder: str, script: str | None = None, settings: str | None = None) -> None:
        #: Where it is started from.
        self.folder = folder
        self.script = script
        #: The settings to use, unless the script or the environment names some.
        self.settings = settings

    @property
    def is_django_itself(self) -> bool:
        return self.script is not None and self.script.endswith("runtests.py")

    def enter(self) -> None:
        os.chdir(self.folder)
        sys.path.insert(0, self.folder)
        if self.settings is not None:
            os.environ.setdefault(SETTINGS, self.settings)

    def manage(self, *arguments: str) -> None:
        """Runs a management command. Settings often look for its name in `sys.argv`."""
        script = None if self.is_django_itself else self.script
        sys.argv[:] = [script or "django-admin", *arguments]
        if script:
            borrow("runpy").run_path(script, run_name="__main__")
        else:
            __import__("django.core.management", fromlist=["*"]).execute_from_command_line()

    def test(self, label: str, scratch: str) -> None:
        if not self.is_django_itself:
            return self.manage("test", label, "--noinput", "--traceback")
        # It removes its temporary folder as it exits, which a pass never does in that way.
        os.environ["TMPDIR"], borrow("tempfile").tempdir = scratch, None
        sys.argv[:] = [self.script or "", label, "--noinput", "--parallel=1"]
        borrow("runpy").run_path(self.script, run_name="__main__")


def dotted(file: str, folder: str) -> str:
    name = os.path.splitext(os.path.relpath(file, folder))[0].replace(os.sep, ".")
    return name.removesuffix(".__init__")


def _text(project: Project, file: str) -> str:
    try:
        return project.text_of(file)
    except (OSError, ValueError, SyntaxError):
        return ""


def _named_settings(project: Project) -> str | None:
    for name in _PYTEST_FILES:
        pattern = rf"(?m)^\s*{SETTINGS}\s*=\s*[\"']?([\w.]+)"
        found = borrow("re").search(pattern, _text(project, join(project.root, name)))
        if found:
            return str(found[1])
    return None


def _settings_file(project: Project) -> str | None:
    """One for tests, or else the only one in the root or a folder of it."""
    root = project.root
    others = [join(root, name) for name in os.listdir(root) if name.isidentifier()]
    for folders in ([join(root, "tests")], [root, *others]):
        files = [join(folder, name) for folder in folders for name in _SETTINGS_FILES]
        found = [file for file in files if "INSTALLED_APPS" in _text(project, file)]
        if len(found) == 1:
            return dotted(found[0], root)
    return None


def find_site(project: Project, file: str) -> Site | None:
    """Nothing is imported."""
    root, folders = project.root, [dirname(file)]
    runner = join(root, "tests", "runtests.py")
    if isfile(runner) and isfile(join(root, "django", "__init__.py")):
        return Site(dirname(runner), runner, "test_sqlite")
    while folders[-1] not in (root, dirname(folders[-1])):
        folders.append(dirname(folders[-1]))
    for folder in [*folders, join(root, "src")]:
        # Flask and others have scripts of that name too.
        text = _text(project, join(folder, "manage.py"))
        if SETTINGS in text or "execute_from_command_line" in text:
            return Site(folder, join(folder, "manage.py"))
    if "settings.configure(" in _text(project, file):
        return None
    settings = os.getenv(SETTINGS) or _named_settings(project) or _settings_file(project)
    return Site(root, settings=settings) if settings else None


def name_in_app(file: str) -> str | None:
    """Models load only under the name that the settings give their app."""
    apps = sys.modules["django.apps"].apps.get_app_configs()
    for app in sorted(apps, key=lambda app: -len(app.path)):
        folder = os.path.realpath(app.path)
        if file.startswith(folder + os.sep):
            return f"{app.name}.{dotted(file, folder)}".removesuffix(".__init__")
    return None


def start_runner() -> Any:
    """The project's test runner, with an outbox in place of mail."""
    settings = sys.modules["django.conf"].settings
    kind = __import__("django.test.utils", fromlist=["*"]).get_runner(settings)
    if not hasattr(kind, "setup_databases"):
        kind = __import__("django.test.runner", fromlist=["*"]).DiscoverRunner
    runner = kind(interactive=False, verbosity=0)
    try:
        runner.setup_test_environment()
    except RuntimeError:
        pass  # It is set up already.
    return runner
