"""Says why the file or the set-up did not run, and what to do about it."""

from __future__ import annotations

import sys

from .outcome import message_of
from .project import Project
from .report import Failure


def _place(error: BaseException, project: Project) -> str:
    file, line = None, None
    trace = error.__traceback__
    while trace is not None:
        own = project.own_file(trace.tb_frame.f_code.co_filename)
        if own is not None:
            file, line = own, trace.tb_lineno
        trace = trace.tb_next
    if isinstance(error, SyntaxError) and error.filename and project.own_file(error.filename):
        file, line = error.filename, error.lineno
    return "" if file is None else f" ({project.relative(file)}, line {line})"


def failure_of(error: BaseException, what: str, project: Project, next_step: str) -> Failure:
    """`what` begins the sentence: "The set-up failed"."""
    if isinstance(error, Failure):
        return error
    place = _place(error, project)
    if isinstance(error, ModuleNotFoundError) and error.name:
        return Failure(
            "does-not-load",
            f"{what}: {sys.executable} has no module named '{error.name}'{place}.",
            "Install it there, or choose the project's own interpreter (--python PATH).",
        )
    if isinstance(error, SystemExit):
        next_step = 'Move the script\'s own work under `if __name__ == "__main__":`.'
    message = error.msg if isinstance(error, SyntaxError) else message_of(error)
    if isinstance(error, SyntaxError) and place:
        version = ".".join(map(str, sys.version_info[:2]))
        next_step = f"Mend that line, or choose another interpreter than Python {version}."
    said = f": {message.rstrip('.')}" if message else ""
    return Failure("does-not-load", f"{what}: {type(error).__name__}{said}{place}.", next_step)
