"""Which paths a program may write to without anyone minding."""

from __future__ import annotations

import os
from os import getcwd
from os.path import dirname, join, normcase, realpath, split

from ..request import Request

_SCRATCH = ("/tmp", "/var/tmp", "/dev", "/proc")
_CACHES = {"__pycache__", ".pytest_cache", ".hypothesis"}


def _as_folder(path: str) -> str:
    return normcase(path).rstrip(os.sep) + os.sep


def resolve(path: str, follow: bool = True) -> str:
    """The real path. Without `follow`, a link stands for itself."""
    folder, name = split(join(getcwd(), path))
    return realpath(join(folder, name)) if follow else join(realpath(folder), name)


class Places:
    def __init__(self, request: Request) -> None:
        self._root = _as_folder(request.root)
        temporary = [os.environ.get(name) for name in ("TMPDIR", "TEMP", "TMP")]
        free = [request.dir, dirname(request.dir), dirname(request.cache_dir), *_SCRATCH]
        self._free = [_as_folder(realpath(folder)) for folder in (*free, *temporary) if folder]

    def in_root(self, path: str) -> bool:
        return _as_folder(path).startswith(self._root)

    def name_of(self, path: str) -> str | None:
        """What to call a real path, or None if writing there is harmless."""
        place = _as_folder(path)
        # The nearer of the two decides, as the root may be in a temporary folder or hold one.
        free = max((len(folder) for folder in self._free if place.startswith(folder)), default=0)
        is_device = path.startswith("\\\\.\\")
        if is_device or _CACHES.intersection(path.split(os.sep)):
            return None
        if self.in_root(path) and len(self._root) >= free:
            return path[len(self._root) :].replace(os.sep, "/") or "."
        return None if free else path
