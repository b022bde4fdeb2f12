"""This process's streams, and its end."""

from __future__ import annotations

import os
import sys
from _thread import start_new_thread
from os import _exit, fstat, getpid, read, write

from .stdlib import borrow

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable


def identity(descriptor: int) -> tuple[int, int] | None:
    """Tells whether a descriptor is still ours: a daemon closes them all, and may reuse them."""
    try:
        status = fstat(descriptor)
    except OSError:
        return None
    return status.st_dev, status.st_ino


# Copies, since the program may close or redirect its own.
STDOUT, STDERR = os.dup(1), os.dup(2)
_OUTPUTS = [(STDOUT, 1, identity(STDOUT)), (STDERR, 2, identity(STDERR))]
_PID = getpid()
_BACKSTOP_SECONDS = 15
_flushes = True


def watch_parent(folder: str, stdin: str) -> None:
    """Gives the program `stdin`, and ends this process tree once the real one closes."""
    if sys.platform == "win32":
        from .windows import await_parent, take_children_along

        take_children_along()
        wait: Callable[[], object] = await_parent
    else:
        lifeline = os.dup(0)

        def wait() -> object:
            return read(lifeline, 1)

    path = os.devnull
    if stdin:
        path = os.path.join(folder, "stdin.txt")
        with open(path, "wb") as stream:
            stream.write(stdin.encode("utf-8", "replace"))
    descriptor = os.open(path, os.O_RDONLY)
    os.dup2(descriptor, 0)
    os.close(descriptor)
    start_new_thread(_end_with_parent, (wait, folder))


def _end_with_parent(wait: Callable[[], object], folder: str) -> None:
    try:
        wait()
    except OSError:
        return
    try:
        os.chdir(os.path.dirname(folder))
        borrow("shutil").rmtree(folder, ignore_errors=True)
    finally:
        _end_group(1)


def _end_group(code: int) -> None:
    """Ends the processes that the program left as well. On Windows, their job does."""
    try:
        if sys.platform != "win32" and os.getpgrp() == getpid() == _PID:
            os.killpg(_PID, 9)
    finally:
        _exit(code)


def outlive_at_most(seconds: float) -> None:
    """A backstop for when Foretrace is gone and a C call, such as a regex, never lets go."""
    borrow("faulthandler").dump_traceback_later(seconds + _BACKSTOP_SECONDS, False, STDERR, True)


def rewind_stdin() -> None:
    """Lets a repeat of the call read the same input."""
    try:
        os.lseek(0, 0, 0)
        sys.stdin.seek(0)
    except (OSError, ValueError, AttributeError):
        pass  # The program closed or replaced it.


def drop_unflushed() -> None:
    """As `os._exit` does."""
    global _flushes
    _flushes = False


def flush() -> None:
    for stream in (sys.stdout, sys.stderr, sys.__stdout__, sys.__stderr__) if _flushes else ():
        try:
            if stream is not None:
                stream.flush()
        except Exception:
            pass  # The program closed or replaced it.


def mark_output(marker: str) -> None:
    flush()
    for copy, original, ours in _OUTPUTS:
        for descriptor in (copy, original):
            if identity(descriptor) == ours:
                write(descriptor, marker.encode("utf-8"))
                break


def is_forked() -> bool:
    return getpid() != _PID


def leave_if_forked(error: BaseException | None = None) -> None:
    """Ends a child that `os.fork` made, as a script would, once it has left the call."""
    if is_forked():
        code = error.code if isinstance(error, SystemExit) else error
        leave(code if isinstance(code, int) else int(code is not None))


def finish() -> None:
    """For after the last message, when the exit code says nothing."""
    flush()
    _end_group(0)


def leave(code: int) -> None:
    """Exits without waiting for the threads and exit handlers that the program left."""
    flush()
    _exit(code)
