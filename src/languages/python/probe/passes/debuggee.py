"""Runs the call, with its code unchanged, for debugpy to step through. It records no step."""

from __future__ import annotations

import _frozen_importlib_external as machinery
import os
import sys
from _thread import get_ident

from ..children import ChildWatch
from ..instrument import Meter
from ..outcome import VALUE_CHARS
from ..session import Session
from ..stdlib import borrow
from ..steps.entry import NEVER, ranks_of
from ..values.text import describe

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType, FrameType
    from typing import Any

    from ..request import Request

_HAS_ARGS, _HAS_KEYWORDS = 0x04, 0x08


def _parameters(code: CodeType) -> list[str]:
    """In the order of the signature, where `*args` comes before the keyword-only ones."""
    named = code.co_argcount + code.co_kwonlyargcount
    names = list(code.co_varnames[:named])
    starred = iter(code.co_varnames[named:])
    if code.co_flags & _HAS_ARGS:
        names.insert(code.co_argcount, next(starred))
    if code.co_flags & _HAS_KEYWORDS:
        names.append(next(starred))
    return names


def _outline(text: str) -> dict[str, Any]:
    from ..rewrite.outline import outline_of

    return outline_of(borrow("ast").parse(text), text)


def _ranks(request: Request, names: list[str]) -> dict[str, int]:
    """The functions that may be the target, each with how surely: 0 is the surest."""
    return {name: rank for name, rank in zip(names, ranks_of(request, names)) if rank != NEVER}


class Debuggee(Meter):
    """The recorder knows the methods that pause by their names: see debug-adapter.ts."""

    def __init__(self, session: Session, debugpy: Any) -> None:
        self._session = session
        self._pause_here = debugpy.breakpoint
        self._children = ChildWatch(session.report)
        self._sent: set[str] = set()
        self._ranks: dict[str, int] = {}
        #: The calling thread, while the call runs.
        self._thread: int | None = None

    def start(self) -> None:
        self._children.start()
        self.call_begins()

    def stop(self) -> None:
        self._children.stop()
        self.call_ends()

    # Each pause takes effect on the line after it, which must be in the same function.
    def call_begins(self) -> None:
        self._send_state()
        self._pause_here()
        self._thread = get_ident()

    def file_loaded(self) -> None:
        self._send_state()
        self._pause_here()
        self._thread = get_ident()

    def call_ends(self) -> None:
        self._send_state()
        self._pause_here()
        self._thread = None

    resume, pause = call_begins, call_ends

    def watch_imports(self) -> None:
        """A file that is imported during the call needs its breakpoints before it runs."""
        get_code = machinery.SourceFileLoader.get_code

        def watched(loader: machinery.SourceFileLoader, fullname: str) -> CodeType | None:
            code: CodeType | None = get_code(loader, fullname)
            if self._thread == get_ident() and len(self._session.sources) > len(self._sent):
                self.file_loaded()
            return code

        machinery.SourceFileLoader.get_code = watched  # type: ignore[method-assign, assignment]

    def _send_state(self) -> None:
        session = self._session
        for path, source in list(session.sources.items()):
            if path in self._sent:
                continue
            self._sent.add(path)
            outline = _outline(source.text)
            session.report.send("source", file=source.name, text=source.text, outline=outline)
            if path == session.project.target:
                names = [function["name"] for function in outline["functions"]]
                self._ranks = _ranks(session.request, names)
        ranks = [list(item) for item in self._ranks.items()]
        session.report.send("pausing", pid=os.getpid(), ranks=ranks)

    def is_worth_a_stop(self) -> bool:
        """Each round of a comprehension would otherwise cost a stop, and none is a step."""
        if get_ident() != self._thread:
            return False
        frame = self._paused_frame()
        if frame is None:
            return True
        name, file = frame.f_code.co_name, frame.f_code.co_filename
        return name[0] != "<" or (name, file) == ("<module>", self._session.project.top_level)

    def _paused_frame(self) -> FrameType | None:
        """The debugger evaluates on top of the program's own stack."""
        frame: FrameType | None = sys._getframe()
        while frame is not None and frame.f_code.co_filename not in self._sent:
            frame = frame.f_back
        return frame

    def send_entered(self, name: str) -> None:
        """Sends the paused function's arguments. The debugger's own view would run `__repr__`."""
        frame = self._paused_frame()
        if frame is None:
            return
        values = frame.f_locals
        texts = {
            parameter: describe(values[parameter], VALUE_CHARS)
            for parameter in _parameters(frame.f_code)
            if parameter in values
        }
        arguments = [{"name": key, "value": it.text, "cut": it.cut} for key, it in texts.items()]
        self._session.report.send("entered", function=name, arguments=arguments)


def _trust_breakpoint_lines() -> None:
    """Stops debugpy from compiling the file on disk for each breakpoint, to move it to code.

    The text that runs may be an unsaved buffer, and a large file would take minutes.
    """
    api = sys.modules.get("_pydevd_bundle.pydevd_api")
    if api is not None:
        vars(api)["_get_code_lines"] = lambda path: ()


def _join_own_threads() -> None:
    """For a script's end. `threading` would mark the main thread as ended, and debugpy leave it."""
    threading = borrow("threading")
    for finish in reversed(threading._threading_atexits):
        finish()
    while waited := [
        thread
        for thread in threading.enumerate()
        if not (thread.daemon or getattr(thread, "is_pydev_daemon_thread", False))
        and thread is not threading.main_thread()
    ]:
        waited[0].join()


debuggee: Debuggee


def run(session: Session) -> None:
    global debuggee
    options = session.request.options
    sys.stdout.reconfigure(line_buffering=True)  # type: ignore[union-attr]
    os.environ["PYDEVD_DISABLE_FILE_VALIDATION"] = "1"
    # Last, so that the interpreter's own debugpy is preferred, as it was for the adapter.
    sys.path += [options["folder"]] if options.get("folder") else []
    debugpy = __import__("debugpy")
    debugpy.configure(subProcess=False)
    debugpy.connect((options["address"]["host"], options["address"]["port"]))
    _trust_breakpoint_lines()
    borrow("threading")._shutdown = _join_own_threads
    debugpy.wait_for_client()
    debuggee = Debuggee(session, debugpy)
    session.open()
    debuggee.watch_imports()
    session.measure(debuggee)
