"""Keeps compiled code between passes and runs, away from the user's project."""

from __future__ import annotations

import os
import sys
from _imp import source_hash
from io import FileIO
from marshal import dumps, loads
from os import getpid, replace
from time import perf_counter

from .project import PROBE_FOLDER

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

#: Below this many bytes, compiling is as quick as reading the cache.
_WORTH_CACHING = 1500
_EARLIER = ".earlier"


def _digest(data: bytes) -> bytes:
    return source_hash(0, data)


class CodeCache:
    def __init__(self, folder: str) -> None:
        self._folder = os.path.join(folder, f"code-{sys.implementation.cache_tag}")
        self._rewriter = b""
        #: Called for each whole second that building has taken.
        self.on_second: Callable[[], object] = bool
        #: A pass that slows all code may spare this.
        self.run_build: Callable[[Callable[[], bytes]], bytes] = lambda build: build()
        self._seconds = 0.0

    def _version(self) -> bytes:
        if not self._rewriter:
            folder = os.path.join(PROBE_FOLDER, "rewrite")
            stats = [entry.stat() for entry in os.scandir(folder) if entry.is_file()]
            marks = sorted((stat.st_size, stat.st_mtime) for stat in stats)
            self._rewriter = repr((marks, sys.version, sys.flags.optimize)).encode()
        return self._rewriter

    def get(self, key: str, source: bytes, build: Callable[[], Any]) -> Any:
        """`build()`, or its earlier result. A key keeps two, as a review has two versions."""
        if len(source) < _WORTH_CACHING:
            return build()
        file = os.path.join(self._folder, _digest(key.encode("utf-8", "replace")).hex())
        stamp = _digest(self._version() + source)
        for kept in (file, file + _EARLIER):
            try:
                with FileIO(kept) as stream:
                    data = stream.readall()
            except OSError:
                continue
            if data[:8] == stamp and data[8:16] == _digest(data[16:]):
                return loads(data[16:])
        began = perf_counter()
        data = self.run_build(lambda: dumps(build()))
        self._store(file, stamp, data)
        whole, self._seconds = divmod(self._seconds + perf_counter() - began, 1)
        for _ in range(int(whole)):
            self.on_second()
        return loads(data)

    def _store(self, file: str, stamp: bytes, data: bytes) -> None:
        draft = f"{file}.{getpid()}.tmp"
        try:
            os.makedirs(self._folder, exist_ok=True)
            with FileIO(draft, "w") as stream:
                stream.write(stamp + _digest(data) + data)
            if os.path.exists(file):
                replace(file, file + _EARLIER)
            replace(draft, file)
        except OSError:
            pass  # A cache that cannot be written only costs time.
