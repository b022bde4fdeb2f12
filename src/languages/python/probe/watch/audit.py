"""The interpreter's audit events. One hook serves all listeners, as every event pays for each."""

from __future__ import annotations

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any

    Listener = Callable[[str, tuple[Any, ...]], None]

_WRITES = os.O_WRONLY | os.O_RDWR | os.O_APPEND | os.O_CREAT | os.O_TRUNC
#: How many of each event's first arguments are paths that it may change.
PATHS = {
    **dict.fromkeys(("os.chmod", "os.chown", "os.mkdir", "os.remove", "os.rmdir"), 1),
    **dict.fromkeys(("os.truncate", "os.utime", "shutil.rmtree", "sqlite3.connect", "open"), 1),
    **dict.fromkeys(("os.link", "os.rename", "os.symlink"), 2),
}
#: The events that start a program, each with the argument that names it.
PROGRAMS = {
    **dict.fromkeys(("os.system", "os.exec", "os.posix_spawn", "os.startfile"), 0),
    **dict.fromkeys(("subprocess.Popen", "os.spawn", "_winapi.CreateProcess"), 1),
}
FORKS = ("os.fork", "os.forkpty")
CONNECTIONS = ("socket.connect", "socket.sendto", "socket.sendmsg")

_listeners: dict[str, list[Listener]] = {}


def _hear(event: str, arguments: tuple[Any, ...]) -> None:
    if event in _listeners:
        for listener in _listeners[event]:
            listener(event, arguments)


def listen(events: Iterable[str], listener: Listener) -> None:
    """Calls `listener` before each of these happens. What it raises, the program gets."""
    if not _listeners:
        sys.addaudithook(_hear)
    for event in events:
        _listeners.setdefault(event, []).append(listener)


def paths_of(event: str, arguments: tuple[Any, ...]) -> list[str]:
    """The paths that an event of `PATHS` may change."""
    if event == "open" and not arguments[2] & _WRITES:
        return []
    # `rmtree` names files within a folder that it has open, and has an event of its own.
    if event in ("os.remove", "os.rmdir") and arguments[1] not in (None, -1):
        return []
    return [os.fsdecode(path) for path in arguments[: PATHS[event]] if type(path) is not int]
