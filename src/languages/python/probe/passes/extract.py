"""The calls that tests make of the project's functions, for a benchmark's suite."""

from __future__ import annotations

from ..extract.watch import CallWatch
from ..extract.whole_files import run_files
from ..session import Session


def run(session: Session) -> None:
    session.open()
    watch = CallWatch(session)
    try:
        pytest = __import__("pytest")
    except ModuleNotFoundError:
        pytest = None
    if pytest is None or not run_files(session, watch, pytest):
        watch.send_tested(session.measure(watch).test == "passed")
