"""Finds, after the fact, the writes and connections of C code, which raise no audit event."""

from __future__ import annotations

import os
import sys
from _thread import RLock
from io import FileIO
from os import fstat, listdir, lstat, readlink, stat
from time import time_ns

from ..stdlib import borrow
from .places import resolve

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

_DESCRIPTORS = "/proc/self/fd/"
_LISTENING = "0A"
#: A socket is made before it is connected, so it gets more than one look.
_LOOKS = 3
_SQLITE_ENDINGS = ("-shm", "-wal", "-journal")


def _stamp(database: str) -> list[object]:
    """Changes when the database is written. Reading one may make an empty log beside it."""
    stamps: list[object] = []
    for path in (database, database + "-wal"):
        try:
            status = stat(path)
        except OSError:
            continue
        if status.st_size or path == database:
            stamps.append((status.st_size, status.st_mtime_ns))
    return stamps


def _address(text: str) -> str:
    """From the kernel's form: words of four bytes, each in the machine's order."""
    digits, port = text.split(":")
    words = (int(digits[at : at + 8], 16) for at in range(0, len(digits), 8))
    packed = b"".join(word.to_bytes(4, sys.byteorder) for word in words)
    if len(packed) == 4:
        return f"{'.'.join(map(str, packed))}:{int(port, 16)}"
    groups = ":".join(packed[at : at + 2].hex().lstrip("0") or "0" for at in range(0, 16, 2))
    return f"[{groups}]:{int(port, 16)}"


def _tcp_sockets() -> list[list[str]]:
    rows = []
    for table in ("/proc/self/net/tcp", "/proc/self/net/tcp6"):
        try:
            with FileIO(table) as stream:
                rows += [line.split() for line in stream.readall().decode().splitlines()[1:]]
        except OSError:
            continue  # The system has no IPv6.
    return rows


class NativeWatch:
    def __init__(self, wrote: Callable[[str], None], connected: Callable[[str], None]) -> None:
        self._wrote, self._connected = wrote, connected
        self._began = time_ns()
        self._lock = RLock()
        self._databases: dict[str, list[object]] = {}
        self._ignored: set[str] = set()
        self._looks: dict[str, int] = {}
        self._own_ports: set[str] = set()
        self._ignored.update(self._descriptors().values())
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(after_in_child=self._forked)

    def _forked(self) -> None:
        self._lock = RLock()

    def watch_database(self, name: str) -> None:
        if name.startswith("file:"):
            name, _, options = name[len("file:") :].partition("?")
            name = "" if "mode=memory" in options else borrow("urllib.parse").unquote(name)
        if name not in ("", ":memory:"):
            path = resolve(name)
            self._databases.setdefault(path, _stamp(path))

    def ignore(self, path: str) -> None:
        self._ignored.add(path)

    def ignore_socket(self, descriptor: int) -> None:
        if sys.platform == "linux":
            self._ignored.add(f"socket:[{fstat(descriptor).st_ino}]")

    def serves(self, port: int) -> bool:
        """Whether this process was seen to listen on the port."""
        return f"{port:04X}" in self._own_ports

    def _descriptors(self) -> dict[str, str]:
        """What each open descriptor is, where the system tells."""
        found = {}
        for number in listdir(_DESCRIPTORS) if sys.platform == "linux" else ():
            try:
                found[_DESCRIPTORS + number] = readlink(_DESCRIPTORS + number)
            except OSError:
                continue  # It was the listing's own.
        return found

    def look(self) -> None:
        with self._lock:
            for path, stamp in list(self._databases.items()):
                if _stamp(path) != stamp:
                    del self._databases[path]
                    self._wrote(path)
            sockets = set()
            for link, target in self._descriptors().items():
                if target.startswith("socket:"):
                    sockets.add(target)
                elif target.startswith("/") and target not in self._ignored:
                    self._look_at_file(link, target)
            self._look_at_sockets(sockets)

    def _look_at_file(self, link: str, path: str) -> None:
        is_writable = lstat(link).st_mode & 0o200
        if is_writable and not path.endswith((*_SQLITE_ENDINGS, " (deleted)")):
            if stat(path).st_mtime_ns > self._began:
                self._ignored.add(path)
                self._wrote(path)

    def _look_at_sockets(self, sockets: set[str]) -> None:
        new = {name for name in sockets - self._ignored if self._looks.get(name, 0) < _LOOKS}
        if not new:
            return
        self._looks.update({name: self._looks.get(name, 0) + 1 for name in new})
        rows = [(f"socket:[{row[9]}]", *row[1:4]) for row in _tcp_sockets()]
        for name, here, _, state in rows:
            if name in sockets and state == _LISTENING:
                self._own_ports.add(here[-4:])
        # Both ends of a connection to the program's own server have its port.
        ours = self._own_ports | {here[-4:] for name, here, _, _ in rows if name in self._ignored}
        accepted = {there for name, _, there, _ in rows if name in sockets}
        for name, here, there, _ in rows:
            if name in new - self._ignored and not there.endswith(":0000") and here not in accepted:
                if not ours.intersection((here[-4:], there[-4:])):
                    self._connected(_address(there))
