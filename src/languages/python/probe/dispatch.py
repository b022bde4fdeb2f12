"""Runs the pass that a request names."""

from __future__ import annotations

import os
import sys

from . import process
from .importing import Importer
from .preparation import Preparation
from .project import Project
from .report import Failure, Report
from .request import Request
from .session import Session
from .stdlib import borrow
from .versions import note_if_untried


def main(request_file: str) -> None:
    request = Request(request_file)
    report = Report(request.dir, request.timeout_seconds)
    name = {"cpython": "CPython", "pypy": "PyPy"}.get(sys.implementation.name, "Python")
    report.send("runtime", version=f"{name} {sys.version.split()[0]}", executable=sys.executable)
    note_if_untried(report, name, sys.version.split()[0])
    process.watch_parent(request.dir, request.stdin)
    sys.argv[:] = [request.file]
    try:
        module = __import__(f"{__package__}.passes.{request.name}", fromlist=["run"])
        session = Session(request, report)
        module.run(session)
        session.finish()
    except Failure as failure:
        problem, next_step = failure.problem, failure.next_step
        offer = {} if failure.prepare is None else {"prepare": failure.prepare}
        report.send("failed", code=failure.code, problem=problem, nextStep=next_step, **offer)
    except BaseException as error:
        os.write(process.STDERR, borrow("traceback").format_exc().encode("utf-8", "replace"))
        # Without this, the end of the process would read as the call's own crash.
        report.send("spoiled", reason=f"Foretrace's probe failed with {type(error).__name__}")
        process.leave(70)
    process.finish()


def child(request_file: str) -> dict[str, object]:
    """Makes a spawned child import the same text as its parent, and say what it runs.

    Returns the names to add to its main module.
    """
    from .steps.elsewhere import SpawnedChild

    request = Request(request_file)
    project = Project(request)
    project.top_level = None
    if request.watch or request.variation:
        from .watch.start import start_watching

        start_watching(request, project)
    importer = Importer(project, SpawnedChild(request) if request.name == "trace" else None)
    importer.install()
    if request.prepare is not None:
        sys.path[:0] = project.search_path()
        Preparation(request, project).run()
    if not request.is_script:
        return {}
    from .script.spawning import load_in_child

    return {"__getattr__": load_in_child(project, importer).__getattribute__}
