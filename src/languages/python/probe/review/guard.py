"""Keeps an input that nobody has seen from acting outside the process. It is no sandbox."""

from __future__ import annotations

import os
import sys
from _thread import get_ident

from ..report import Failure
from ..stdlib import borrow
from ..watch import audit

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_NEVER = {
    *(*audit.PROGRAMS, *audit.FORKS, *audit.CONNECTIONS, "os.kill", "os.killpg", "socket.bind"),
    *("socket.getaddrinfo", "socket.gethostbyname", "socket.gethostbyaddr"),
}
#: A varied size must not take the machine's memory before its deadline comes.
_MORE_BYTES = 2_000_000_000


class Blocked(BaseException):
    pass


def _as_folder(path: str) -> str:
    return os.path.normcase(os.path.realpath(path)) + os.sep


class Guard:
    def __init__(self, folder: str, cache_dir: str) -> None:
        #: What the input tried, even if it then caught the exception.
        self.tried: str | None = None
        self.tried_to_write = False
        self._active = self._is_loading = False
        #: The threads that a guarded input started stay guarded until an input is not.
        self._guards_threads = False
        self._own_thread = get_ident()
        temporary = self._temporary = os.path.join(folder, "tmp")
        self._left: str | None = None
        os.mkdir(temporary)
        os.environ.update(dict.fromkeys(("TMPDIR", "TEMP", "TMP"), temporary))
        self._allowed = (_as_folder(temporary), _as_folder(cache_dir))
        self._resource = borrow("resource") if sys.platform == "linux" else None
        self._limits: Any = self._resource and self._resource.getrlimit(self._resource.RLIMIT_AS)
        audit.listen((*_NEVER, *audit.PATHS), self._audit)

    def begin(self, active: bool, elsewhere: bool = False) -> None:
        """With `elsewhere`, the working folder is a new one until `end`, and may be written to."""
        self.tried, self.tried_to_write = None, False
        if elsewhere:
            self._left, here = os.getcwd(), os.path.join(self._temporary, "here")
            borrow("shutil").rmtree(here, ignore_errors=True)
            os.makedirs(here, exist_ok=True)
            os.chdir(here)
        if active and self._resource and self._limits[0] == self._resource.RLIM_INFINITY:
            try:
                with open("/proc/self/statm", "rb") as stream:
                    used = int(stream.read().split()[0]) * self._resource.getpagesize()
                self._resource.setrlimit(self._resource.RLIMIT_AS, (used + _MORE_BYTES, -1))
            except (OSError, ValueError):
                pass  # The deadline is then the only limit.
        self._active = self._guards_threads = active

    def end(self) -> None:
        if self._active and self._resource:
            self._resource.setrlimit(self._resource.RLIMIT_AS, self._limits)
        self._active = False
        if self._left is not None:
            os.chdir(self._left)
            self._left = None

    def around_loading(self, load: Callable[[], dict[str, Any]]) -> dict[str, Any]:
        """With no limit on memory, since a library may reserve far more than it uses."""
        self.tried = None
        self._active = self._guards_threads = self._is_loading = True
        try:
            return load()
        finally:
            self._active = self._is_loading = False
            if self.tried is not None:
                problem = f"Loading the file acts outside its process ({self.tried})."
                raise Failure("unsupported", problem, "")

    def _is_harmless(self, event: str, arguments: tuple[Any, ...]) -> bool:
        return all(
            path in (":memory:", os.devnull)
            or (event == "sqlite3.connect" and path.startswith("file:") and "mode=memory" in path)
            or _as_folder(path).startswith(self._allowed)
            for path in audit.paths_of(event, arguments)
        )

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if not (self._active if get_ident() == self._own_thread else self._guards_threads):
            return
        # On Windows, the pair of sockets that each event loop needs is made by connecting them.
        if event in _NEVER and sys._getframe(2).f_code.co_name.endswith("socketpair"):
            return
        # Libraries bind a socket as they load, to see whether there is IPv6, and take a refusal.
        if event == "socket.bind" and self._is_loading:
            raise PermissionError(event)
        if event in _NEVER or not self._is_harmless(event, arguments):
            self.tried = "writing a file" if event == "open" else event
            self.tried_to_write = event not in _NEVER
            raise Blocked(event)
