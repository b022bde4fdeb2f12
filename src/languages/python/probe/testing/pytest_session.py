"""Starts the project's own pytest, in a way that leaves the project and its data as they were."""

from __future__ import annotations

import os

from ..versions import note_if_untried
from . import with_django
from .django_databases import is_set_up

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Generator
    from typing import Any

    from ..session import Session
    from .django_databases import Databases

    Wrapper = Generator[None, Any, None]

#: What a project's options may turn on that would trace, move, repeat or leave out the test.
_TURNED_OFF = {
    "no_cov": True, "cov_source": [], "numprocesses": 0, "dist": "no", "tx": [], "usepdb": False,
    "forked": False, "reruns": 0, "lf": False, "xmlpath": None, "htmlpath": None, "markexpr": "",
    "keyword": "", "tbstyle": "no", "maxfail": 0,
}  # fmt: skip
_WRAPPERS = ("load_initial_conftests", "cmdline_main", "runtest_setup", "fixture_setup")


def _turn_off(options: Any) -> None:
    for name, value in _TURNED_OFF.items():
        if hasattr(options, name):
            setattr(options, name, value)


def mark_wrappers(pytest: Any, plugin: type, names: tuple[str, ...]) -> None:
    for name in names:
        pytest.hookimpl(hookwrapper=True, tryfirst=True)(getattr(plugin, f"pytest_{name}"))


class _Plugin:
    def __init__(self, databases: Databases, may_be_djangos: bool) -> None:
        self._databases, self._may_be_djangos = databases, may_be_djangos
        self._item: Any = None
        self._undo: list[Callable[[], None]] = []

    @property
    def is_djangos(self) -> bool:
        """A project whose pytest does not set Django up runs its tests with `manage.py`."""
        return self._may_be_djangos and not is_set_up()

    def pytest_load_initial_conftests(self, early_config: Any) -> Wrapper:
        _turn_off(early_config.known_args_namespace)
        yield

    def pytest_cmdline_main(self, config: Any) -> Wrapper:
        _turn_off(config.option)
        yield

    def pytest_collection(self) -> bool | None:
        self._may_be_djangos = self.is_djangos
        return self._may_be_djangos or None

    def pytest_runtest_setup(self, item: Any) -> Wrapper:
        self._item = item
        yield

    def pytest_fixture_setup(self, fixturedef: Any) -> Wrapper:
        # As late as can be, since a wider fixture of the project's may do the same.
        item = self._item
        if item is not None and fixturedef.scope in ("class", "function"):
            self._item = None
            # That fixture is pytest-django's, which isolates the test itself.
            if "django_test_environment" not in getattr(item, "fixturenames", ()):
                self._undo.append(with_django.isolate(getattr(item, "cls", None), self._databases))
        yield

    def pytest_unconfigure(self) -> None:
        while self._undo:
            self._undo.pop()()


def _assertions(session: Session) -> list[str]:
    """Pytest loads the files whose assertions it rewrites past the probe, and from the disk."""
    request = session.request
    is_untouched = request.options.get("ownAssertions") and request.function is None
    return [] if is_untouched and not session.project.unsaved() else ["--assert=plain"]


def run_pytest(
    session: Session, pytest: Any, databases: Databases, tests: str, plugin: object, *more: str
) -> int | None:
    """Gives pytest's exit code, or None if the tests are for Django's own runner."""
    mark_wrappers(pytest, _Plugin, _WRAPPERS)
    folder = session.request.dir
    scratch = [f"--basetemp={os.path.join(folder, 'tmp')}"]
    scratch += ["-o", f"cache_dir={os.path.join(folder, 'cache')}"]
    own = _Plugin(databases, with_django.may_run(session.project, tests))
    arguments = ["--capture=no", *_assertions(session), *scratch, tests, *more]
    status: int = pytest.main(arguments, plugins=[own, plugin])
    if own.is_djangos:
        return None
    note_if_untried(session.report, "pytest", pytest.__version__)
    return status
