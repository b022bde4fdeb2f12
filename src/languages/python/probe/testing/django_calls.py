"""Sets Django up for code that is not a test, and gives it test databases."""

from __future__ import annotations

import os
import sys

from ..after_import import once_imported
from ..failures import failure_of
from ..report import Failure
from ..stdlib import borrow
from .django_contents import keep_contents
from .django_databases import Databases, is_set_up
from .django_site import Site, find_site, name_in_app, start_runner

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from ..session import Session

_IMPORT = r"(?m)(?:^|[;:])[ \t]*(?:from[ \t]+(\S+)[ \t]+import|import[ \t]+([\w., ]+))"
_ASK = "--real-database, or the setting foretrace.django.realDatabase"


def _may_reach_django(text: str) -> bool:
    """False for code that imports only the standard library, which then starts far sooner."""
    standard = getattr(sys, "stdlib_module_names", ())
    lists = (source or names for source, names in borrow("re").findall(_IMPORT, text))
    names = (name.strip().split(" ")[0] for each in lists for name in each.split(","))
    return any(name.partition(".")[0] not in standard for name in names)


class DjangoCalls:
    """Whoever calls `django.setup()`, the test databases are made right after it."""

    def __init__(self, session: Session) -> None:
        self._session = session
        #: Why Django could not be set up. Code that needs none of it still runs.
        self.failure: Failure | None = None
        #: The aliases that may connect. None while their databases are being made.
        self._open: set[str] | None = set()
        #: Why the others may not.
        self._closed = Failure(
            "unsupported",
            "The code was stopped before it could open a database that is not a test database.",
            f"Call django.setup() first, which makes one, or ask for the real one ({_ASK}).",
        )
        self._is_starting = self._has_started = self._has_run = False
        self._made: list[Any] = []
        self._restorers: list[Callable[[], None]] | None = None
        self._tear_down: Callable[[], object] = lambda: None
        self._databases = None if session.request.real_database else Databases(session.request)
        if self._databases is not None:
            once_imported("django", self._watch_setup)
            once_imported("django.db.backends.base.base", self._watch_connections)

    def _watch_setup(self, django: Any) -> None:
        plain = django.setup

        def setup(*arguments: Any, **named: Any) -> None:
            self._is_starting = True
            try:
                plain(*arguments, **named)
            finally:
                self._is_starting = False
            if not self._has_started:
                self._has_started = True
                self._session.unmeasured(self._make_databases)

        django.setup = setup

    def _watch_connections(self, module: Any) -> None:
        plain = module.BaseDatabaseWrapper.connect

        def connect(connection: Any) -> None:
            is_open = self._open is None or connection.alias in (*self._open, "__no_db__")
            if not is_open and connection.settings_dict["NAME"] != ":memory:":
                if self._is_starting:
                    # An app that asks as it loads must already bear a database with no tables.
                    raise sys.modules["django.db"].OperationalError("No test database exists yet.")
                assert self._databases is not None
                self._databases.refusal = self._closed
                raise self._closed
            plain(connection)

        module.BaseDatabaseWrapper.connect = connect

    def _make_databases(self) -> None:
        session, connections = self._session, __import__("django.db").db.connections
        # A program that keeps its own database in memory also makes its own tables.
        sets_itself_up = "settings.configure(" in self._given_text()
        real = {
            alias: settings["NAME"]
            for alias, settings in connections.databases.items()
            if not settings["ENGINE"].endswith(".dummy")
            and not (sets_itself_up and settings["NAME"] == ":memory:")
        }
        runner = start_runner()
        if not real:
            return
        what = "Django could not make a test database"
        next_step = f"Mend that, or ask for the real one ({_ASK})."
        self._open = None
        try:
            made = runner.setup_databases(aliases=set(real), serialized_aliases=set())
        except Exception as error:
            self._open, self._closed = set(), failure_of(error, what, session.project, next_step)
            connections.close_all()
            assert self._databases is not None
            self._databases.refusal = None
            return
        self._tear_down = lambda: runner.teardown_databases(made)
        # A project's own runner may leave some as they are.
        self._closed = Failure("unsupported", f"{what}: your TEST_RUNNER makes none.", next_step)
        now = {alias: connections[alias].settings_dict["NAME"] for alias in real}
        self._open = {alias for alias in real if now[alias] != real[alias]}
        for alias in real.keys() - self._open:
            connections[alias].close()
        self._made = [connections[alias] for alias in sorted(self._open)]
        if not self._made:
            return
        if self._has_run:
            self._keep()
        text = f"Django has a new test database, which the set-up can fill. For yours, use {_ASK}."
        session.report.note("test-database", text)

    def _given_text(self) -> str:
        """The target, the packages that hold it, and what the user wrote."""
        request, project = self._session.request, self._session.project
        files, folder = [project.target, *project.cells], os.path.dirname(project.target)
        while len(folder) > len(project.import_root):
            files += filter(os.path.isfile, [os.path.join(folder, "__init__.py")])
            folder = os.path.dirname(folder)
        return "\n".join([*map(project.text_of, files), request.prepare or "", *request.written])

    def _start(self, site: Site) -> None:
        """Goes through `manage.py`, which may choose the settings, as far as its command."""
        utility = __import__("django.core.management").core.management.ManagementUtility
        plain, arguments, folder = utility.execute, list(sys.argv), os.getcwd()

        def execute(_: object) -> None:
            sys.modules["django"].setup()
            raise SystemExit

        utility.execute = execute
        site.enter()
        try:
            site.manage("shell" if self._databases is None else "test")
        except SystemExit:
            if not is_set_up():
                raise
        finally:
            utility.execute, sys.argv[:] = plain, arguments
            if self._session.request.is_script:
                os.chdir(folder)

    def require_fresh(self) -> None:
        """Django's registry outlives the project's modules, and cannot take their models again."""
        if is_set_up():
            raise Failure("unsupported", "Django loads once in a process.", "Start another one.")

    def set_up(self) -> None:
        """For before the target is imported. Code that sets Django up is left to do so."""
        project = self._session.project
        if is_set_up() or self.failure is not None:
            return
        text = self._given_text()
        is_script = self._session.request.is_script
        # A script that needs Django says so.
        is_left = "settings.configure(" in text or (is_script and "django" not in text)
        site = _may_reach_django(text) and not is_left and find_site(project, project.target)
        if not site or (site.script is None and "django.setup(" in text):
            return
        try:
            self._start(site)
        except (Exception, SystemExit) as error:
            next_step = "Mend that, or give the variables that its settings need (--env-file FILE)."
            self.failure = failure_of(error, "Django could not be set up", project, next_step)
            self._session.report.note("django-not-set-up", self.failure.problem)
        if self._databases is None and is_set_up():
            self._session.report.note("real-database", "The project's own database was used.")

    def import_target(self) -> object:
        name = is_set_up() and name_in_app(self._session.project.target)
        if not name:
            return self._session.importer.import_target()
        __import__(name)
        return sys.modules[name]

    def _keep(self) -> None:
        self._restorers = [keep_contents(connection) for connection in self._made]

    def start_over(self) -> None:
        """For before each run of the set-up and the call."""
        self._has_run = True
        if self._restorers is None:
            return self._keep()
        for restore in self._restorers:
            restore()
        getattr(sys.modules.get("django.core.mail"), "outbox", []).clear()

    def check(self) -> None:
        """Raises what stopped the code, which may have caught it."""
        if self._databases is not None and self._databases.refusal is not None:
            raise self._databases.refusal

    def finish(self) -> None:
        if is_set_up():
            self._session.report.send("loadsOnce")
        try:
            self._tear_down()
        except Exception:
            pass  # The program still has it open. The next pass replaces it.
