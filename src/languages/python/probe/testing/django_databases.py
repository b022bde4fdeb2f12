"""Keeps a test from changing any of Django's databases but those that were made for it."""

from __future__ import annotations

import os
import sys

from ..after_import import once_imported
from ..report import Failure
from ..stdlib import borrow

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..request import Request

_HARMLESS = (
    r"(?i)[\s(]*(SELECT|SHOW|SET|BEGIN|SAVEPOINT|RELEASE|ROLLBACK|COMMIT"
    r"|(CREATE|DROP) DATABASE \S*_foretrace\d+)\b"
)
#: SQLite's codes for pragma, read, select, transaction, function, savepoint and recursion.
_HARMLESS_ACTIONS = {19, 20, 21, 22, 31, 32, 33}
_DENY = 1


def _address(settings: dict[str, Any], name: object) -> tuple[str, ...]:
    return str(settings["HOST"]), str(settings["PORT"]), str(name)


def _free_number(folder: str) -> int:
    """The lowest number that no running pass holds. This process holds it until it ends."""
    os.makedirs(folder, exist_ok=True)
    for number in range(1, 1000):
        descriptor = os.open(os.path.join(folder, str(number)), os.O_RDWR | os.O_CREAT)
        try:
            if sys.platform == "win32":
                borrow("msvcrt").locking(descriptor, borrow("msvcrt").LK_NBLCK, 1)
            else:
                borrow("fcntl").flock(descriptor, borrow("fcntl").LOCK_EX | borrow("fcntl").LOCK_NB)
            return number
        except OSError:
            os.close(descriptor)
    return os.getpid()


class Databases:
    """It waits for Django to be imported, which few tests do."""

    #: A process needs only one.
    watching: Databases | None = None

    def __init__(self, request: Request) -> None:
        Databases.watching = self
        self._request = request
        self._number = 0
        #: The databases that held nothing of the user's when this pass first met them.
        self.own: set[tuple[str, ...]] = set()
        #: Set once a write was stopped, since the test may catch what is raised.
        self.refusal: Failure | None = None
        once_imported("django.db.backends.base.creation", self._watch_creation)
        once_imported(
            "django.db.backends.signals",
            lambda signals: signals.connection_created.connect(self._connected, weak=False),
        )
        if "django.db" in sys.modules and is_set_up():
            for connection in sys.modules["django.db"].connections.all():
                if connection.connection is not None:
                    self._connected(connection)

    def _watch_creation(self, module: Any) -> None:
        plain = module.BaseDatabaseCreation.create_test_db

        def create_test_db(creation: Any, *arguments: Any, **named: Any) -> Any:
            self._name_test_database(creation.connection, bool(named.get("keepdb")))
            try:
                return plain(creation, *arguments, **named)
            except SystemExit as stop:
                problem = f"Django could not make a test database: {stop.__context__ or stop}"
                next_step = "Let the database's user create one whose name starts with test_."
                problem = problem.strip().rstrip(".") + "."
                self.refusal = Failure("does-not-load", problem, next_step)
                raise self.refusal from None

        module.BaseDatabaseCreation.create_test_db = create_test_db

    def _name_test_database(self, connection: Any, kept: bool) -> None:
        """A pass may be killed, or run beside another, so it does not use the user's name."""
        settings, test = connection.settings_dict, connection.settings_dict["TEST"]
        name = test["NAME"] or f"test_{settings['NAME']}"
        if connection.vendor == "sqlite":
            if test["NAME"] and not connection.creation.is_in_memory_db(name):
                test["NAME"] = os.path.join(self._request.dir, f"{connection.alias}.sqlite3")
            return
        if not kept:
            # The next pass that gets this number replaces what a killed one left.
            folder = os.path.join(self._request.cache_dir, "databases")
            self._number = self._number or _free_number(folder)
            name = test["NAME"] = f"{name[:48]}_foretrace{self._number}"
        if name != settings["NAME"]:
            self.own.add(_address(settings, name))

    def _is_own(self, connection: Any) -> bool:
        name = connection.settings_dict["NAME"]
        address = _address(connection.settings_dict, name)
        if connection.vendor == "sqlite":
            file = connection.connection.execute("PRAGMA database_list").fetchone()[2]
            scratch = os.path.realpath(self._request.dir) + os.sep
            if not file or not os.path.getsize(file) or os.path.realpath(file).startswith(scratch):
                self.own.add(address)
        # Django creates and drops databases through a connection of that name.
        return address in self.own or connection.alias == "__no_db__"

    def _connected(self, connection: Any, **_: object) -> None:
        if self._check in connection.execute_wrappers:
            connection.execute_wrappers.remove(self._check)
        if self._is_own(connection):
            return
        if connection.vendor != "sqlite":
            connection.execute_wrappers.insert(0, self._check)
            return

        def authorise(action: int, *_: object) -> int:
            if action in _HARMLESS_ACTIONS:
                return 0
            self._refuse(connection)
            return _DENY

        connection.connection.set_authorizer(authorise)

    def _check(self, execute: Any, sql: Any, values: Any, many: bool, context: Any) -> Any:
        if not borrow("re").match(_HARMLESS, str(sql)):
            raise self._refuse(context["connection"])
        return execute(sql, values, many, context)

    def _refuse(self, connection: Any) -> Failure:
        self.refusal = self.refusal or Failure(
            "unsupported",
            f"{self._request.test or 'The call'} was stopped before it could write to "
            f"{connection.settings_dict['NAME']}, which is not a test database.",
            "Put the test in a django.test.TestCase, or use pytest-django's django_db mark, "
            f"and name '{connection.alias}' among its databases.",
        )
        return self.refusal


def is_set_up() -> bool:
    """Whether `django.setup()` has run in this process."""
    registry = getattr(sys.modules.get("django.apps"), "apps", None)
    return getattr(registry, "ready", False) is True
