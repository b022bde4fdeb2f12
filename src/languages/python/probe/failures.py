"""Says why the file or the set-up did not run, and what to do about it."""

from __future__ import annotations

import sys

from .outcome import message_of
from .project import Project
from .report import Failure

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from types import FrameType

    from .request import Request

_READS_INPUT = {"argv", "stdin", "input", "fileinput"}


def frames_of(error: BaseException) -> Iterator[tuple[FrameType, int]]:
    """Those that it passed through, the outermost first, each with its line."""
    trace = error.__traceback__
    while trace is not None:
        yield trace.tb_frame, trace.tb_lineno
        trace = trace.tb_next


def _place(error: BaseException, project: Project) -> str:
    file, line = None, None
    for frame, at in frames_of(error):
        own = project.own_file(frame.f_code.co_filename)
        if own is not None:
            file, line = own, at
    if isinstance(error, SyntaxError) and error.filename and project.own_file(error.filename):
        file, line = error.filename, error.lineno
    return "" if file is None else f" ({project.relative(file)}, line {line})"


def _message(error: BaseException) -> str:
    for frame, _ in frames_of(error):
        # It prints what is wrong, and exits with a bare 2.
        if (frame.f_globals.get("__name__"), frame.f_code.co_name) == ("argparse", "error"):
            return str(frame.f_locals.get("message"))
    return error.msg if isinstance(error, SyntaxError) else message_of(error)


def failure_on_import(error: BaseException, project: Project, request: Request) -> Failure:
    """A file that exits, or that reads its arguments or input as it loads, is a script."""
    what = f"{project.relative(project.target)} does not import"
    codes = [frame.f_code for frame, _ in frames_of(error)]
    own = [code for code in codes if project.own_file(code.co_filename)]
    reads = any(not _READS_INPUT.isdisjoint(code.co_names) for code in own)
    is_interrupted = isinstance(error, (SystemExit, EOFError))
    if not (is_interrupted or (reads and isinstance(error, (LookupError, ValueError, TypeError)))):
        return failure_of(error, what, project, "Mend it, so that it imports.")
    guard = 'its own work under `if __name__ == "__main__":`.'
    if [code.co_filename for code in own if code.co_name == "<module>"] != [project.target]:
        return failure_of(error, what, project, f"Move {guard}")
    from .steps.entry import named_by

    text = project.text_of(project.target)
    called = (name for name in named_by(request.call or "None") if f"def {name}(" in text)
    name = request.function or next(called, "NAME")
    next_step = (
        f"It is a script, so measure the function as the script calls it, with --script --function"
        f" {name} and the script's arguments or input. Or move {guard}"
    )
    return Failure("needs-script", failure_of(error, what, project, "").problem, next_step)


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
    message = _message(error)
    if isinstance(error, SyntaxError) and place:
        version = ".".join(map(str, sys.version_info[:2]))
        next_step = f"Mend that line, or choose another interpreter than Python {version}."
    said = f": {message.rstrip('.')}" if message else ""
    return Failure("does-not-load", f"{what}: {type(error).__name__}{said}{place}.", next_step)
