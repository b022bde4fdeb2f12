"""Tells of each write, program and connection before it happens."""

from __future__ import annotations

import os
from _thread import start_new_thread
from _weakref import ref
from os import lstat
from time import sleep

from ..after_import import once_imported
from ..project import Project
from ..request import Request
from . import audit
from .callers import Callers
from .native import NativeWatch
from .places import Places, resolve
from .stand_ins import replace
from .teller import Teller

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_LOOK_SECONDS = 0.02
#: These start programs only to ask about the machine, or to have workers.
_HOUSEKEEPERS = ("platform", "ctypes", "uuid", "_osx_support", "multiprocessing", "joblib")
#: These change a link itself, not what it points to.
_ON_LINKS = ("os.remove", "os.rename", "os.link", "os.symlink")
_THIS_HOST = ("", "localhost", "0.0.0.0", "::", "::1")
#: Drivers that connect from C: the module, its functions that do so, and to what.
_DRIVERS = (
    ("psycopg2", "_connect", "a PostgreSQL server"),
    ("psycopg.waiting", "wait_conn wait_conn_async", "a PostgreSQL server"),
    ("psycopg.generators", "connect_start", "a PostgreSQL server"),
    ("MySQLdb", "connect Connect Connection", "a MySQL server"),
    ("pyodbc", "connect", "an ODBC data source"),
)


def _exists(path: str) -> bool:
    try:
        lstat(path)
    except OSError:
        return False
    return True


def _program_name(command: Any) -> str:
    """Only the name: arguments may hold a secret."""
    if isinstance(command, (list, tuple)):
        words = [os.fsdecode(word) for word in command[:3]]
        if words[1:2] != ["-c"] or not words[0].endswith("sh"):
            return os.path.basename(words[0])
        command = words[-1]
    text = os.fsdecode(command).strip()
    words = text.split('"')[1:] if text.startswith('"') else text.split()
    return os.path.basename(next((word for word in words if "=" not in word), "a shell"))


class EffectWatch:
    def __init__(self, request: Request, project: Project, teller: Teller) -> None:
        self._project, self._teller = project, teller
        self._places = Places(request)
        self._native = NativeWatch(self._wrote, self._connected)
        self._servers: list[ref[Any]] = []
        self._host_names: dict[object, str] = {}
        self._listen(audit.PATHS, self._changes)
        self._listen(audit.PROGRAMS, self._starts)
        self._listen(audit.CONNECTIONS, self._connects)
        self._listen(["socket.bind"], lambda _, given: self._servers.append(ref(given[0])))
        self._listen(["socket.getaddrinfo"], self._resolves)
        for driver in _DRIVERS:
            self._watch_driver(*driver)
        start_new_thread(self._keep_looking, ())

    def _listen(self, events: Any, listener: audit.Listener) -> None:
        def harmless(event: str, arguments: tuple[Any, ...]) -> None:
            try:
                if "effect" not in self._teller.full:
                    listener(event, arguments)
            except Exception:
                pass  # The arguments are bad, which the operation itself will say.

        audit.listen(events, harmless)

    def _keep_looking(self) -> None:
        while True:
            sleep(_LOOK_SECONDS)
            self.look()

    def look(self) -> None:
        """Tells of what C code has done since the last look."""
        try:
            self._native.look()
        except Exception:
            pass  # A descriptor or a file went away meanwhile.

    def _tell(self, kind: str, what: str) -> None:
        self._teller.tell("effect", (kind, what), kind=kind, what=what)

    def _wrote(self, path: str) -> None:
        name = self._places.name_of(path)
        if name is not None:
            self._tell("write", name)

    def _connected(self, address: str) -> None:
        self._tell("connection", address)

    def _changes(self, event: str, arguments: tuple[Any, ...]) -> None:
        paths = audit.paths_of(event, arguments)
        if event == "sqlite3.connect":
            self._native.watch_database(paths[0])
            return
        for given in paths[-1:] if event.endswith("link") else paths:
            if given.startswith(("/dev/", "/proc/")):
                continue
            path = resolve(given, follow=event not in _ON_LINKS)
            if self._places.name_of(path) is None:
                continue
            removes = event in ("os.remove", "os.rmdir", "shutil.rmtree")
            if (event == "os.mkdir" and _exists(path)) or (removes and not _exists(path)):
                continue
            if self._places.in_root(path) or not Callers(self._project).importing:
                self._wrote(path)
            else:
                self._native.ignore(path)

    def _starts(self, event: str, arguments: tuple[Any, ...]) -> None:
        callers = Callers(self._project)
        # `Popen` has an event of its own, before those of the calls that it makes.
        again = event != "subprocess.Popen" and "_execute_child" in callers.functions
        if not (again or callers.by_probe or callers.importing or callers.through(_HOUSEKEEPERS)):
            self._tell("program", _program_name(arguments[audit.PROGRAMS[event]]))

    def _resolves(self, event: str, arguments: tuple[Any, ...]) -> None:
        if arguments[0]:
            self._host_names[arguments[1]] = os.fsdecode(arguments[0])

    def _own_addresses(self) -> list[Any]:
        servers = [server() for server in self._servers]
        return [server.getsockname() for server in servers if server and server.fileno() >= 0]

    def _is_own_server(self, host: str, port: int) -> bool:
        is_here = host in _THIS_HOST or host.startswith("127.")
        own = [bound for bound in self._own_addresses() if isinstance(bound, tuple)]
        if any(port == bound[1] and (is_here or host == bound[0]) for bound in own):
            return True
        # A server's socket may be C code's, or have been handed on, as `ssl` does.
        self.look()
        return is_here and self._native.serves(port)

    def _connects(self, event: str, arguments: tuple[Any, ...]) -> None:
        socket, address = arguments
        self._native.ignore_socket(socket.fileno())
        if isinstance(address, tuple):
            host, port = address[:2]
            if not self._is_own_server(host, port):
                if event == "socket.connect" and port in self._host_names:
                    host = self._host_names[port]
                self._connected(f"[{host}]:{port}" if ":" in host else f"{host}:{port}")
        elif address is not None and address not in self._own_addresses():
            if not Callers(self._project).through(["multiprocessing"]):
                self._connected(os.fsdecode(address).replace("\0", "@"))

    def _watch_driver(self, module: str, names: str, server: str) -> None:
        def around(connect: Callable[..., Any], /, *arguments: Any, **named: Any) -> Any:
            self._connected(server)
            return connect(*arguments, **named)

        once_imported(module, lambda driver: replace(driver, names, around))
