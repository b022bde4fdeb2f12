"""Runs the pass that a request names."""

from __future__ import annotations

import sys

from . import process
from .importing import Importer
from .preparation import Preparation
from .project import Project
from .report import Report
from .request import Request
from .session import Session
from .versions import note_if_untried


def main(request_file: str) -> None:
    request = Request(request_file)
    report = Report(request.dir, request.timeout_seconds)
    name = {"cpython": "CPython", "pypy": "PyPy"}.get(sys.implementation.name, "Python")
    report.send("runtime", version=f"{name} {sys.version.split()[0]}", executable=sys.executable)
    note_if_untried(report, name, sys.version.split()[0])
    process.watch_parent(request.dir, request.stdin)
    sys.argv[:] = [request.file]

    def run() -> None:
        module = __import__(f"{__package__}.passes.{request.name}", fromlist=["run"])
        session = Session(request, report)
        module.run(session)
        session.finish()

    report.attempt(run)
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
