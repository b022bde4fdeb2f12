"""The probe's channel to Foretrace: `ProbeMessage` in protocol.ts."""

from __future__ import annotations

import os
from _thread import RLock
from io import FileIO
from os import getpid

from .json_text import encode
from .process import STDERR, finish, identity, leave, outlive_at_most
from .stdlib import borrow

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable


class Failure(Exception):
    """The file, the set-up, the call or the test is at fault, and the user can mend it."""

    def __init__(self, code: str, problem: str, next_step: str) -> None:
        super().__init__(problem)
        #: One of `ERROR_CODES` in core/errors.ts.
        self.code = code
        self.problem = problem
        self.next_step = next_step
        #: What the request's `prepare` would have to be for the file to run.
        self.prepare: str | None = None


def write_all(file: FileIO, data: bytes) -> None:
    rest = memoryview(data)
    while rest:
        rest = rest[file.write(rest) :]


class Report:
    def __init__(self, folder: str, timeout_seconds: float) -> None:
        self._timeout_seconds = timeout_seconds
        self._path = os.path.join(folder, "report.jsonl")
        self._open()
        self._lock = RLock()
        self._pid = getpid()
        self._noted: set[str] = set()
        #: If set, other messages are dropped.
        self.only: tuple[str, ...] | None = None

    def _open(self) -> None:
        descriptor = os.open(self._path, os.O_WRONLY | os.O_APPEND | getattr(os, "O_BINARY", 0))
        self._file, self._identity = FileIO(descriptor, "a", False), identity(descriptor)

    def send(self, kind: str, /, **fields: object) -> None:
        # A forked child that returns into the probe has nothing to say about the call.
        if getpid() == self._pid and (self.only is None or kind in self.only):
            if kind == "started":
                outlive_at_most(self._timeout_seconds)
            line = encode({"type": kind, **fields}) + "\n"
            with self._lock:
                if identity(self._file.fileno()) != self._identity:
                    self._open()
                write_all(self._file, line.encode("ascii"))

    def note(self, code: str, text: str) -> None:
        if code not in self._noted:
            self._noted.add(code)
            self.send("note", code=code, text=text)

    def attempt(self, work: Callable[[], None]) -> None:
        """If `work` raises, this says why and ends the process."""
        try:
            work()
        except Failure as failure:
            problem, next_step = failure.problem, failure.next_step
            offer = {} if failure.prepare is None else {"prepare": failure.prepare}
            self.send("failed", code=failure.code, problem=problem, nextStep=next_step, **offer)
            finish()
        except BaseException as error:
            os.write(STDERR, borrow("traceback").format_exc().encode("utf-8", "replace"))
            # Without this, the end of the process would read as the call's own crash.
            self.send("spoiled", reason=f"Foretrace's probe failed with {type(error).__name__}")
            leave(70)
