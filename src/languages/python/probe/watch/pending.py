"""Waits briefly for the work that the program has left: threads, workers and asyncio's tasks."""

from __future__ import annotations

import sys
from time import perf_counter, sleep

from .. import calls
from ..report import Report

_WAIT_SECONDS = 0.1
_POLL_SECONDS = 0.002


def has_threads() -> bool:
    threading = sys.modules.get("threading")
    # The main thread is a `_MainThread`, and the probe's are at most a `_DummyThread`.
    kinds = {type(one).__name__ for one in getattr(threading, "enumerate", list)()}
    return bool(kinds - {"_MainThread", "_DummyThread"})


def _has_workers() -> bool:
    processes = sys.modules.get("multiprocessing.process")
    return has_threads() or bool(processes and processes.active_children())


def wait_for_pending(report: Report) -> None:
    if not (_has_workers() or calls.loop_has_work()):
        return
    report.send("waiting")
    report.only = ("settled", "done")
    deadline = perf_counter() + _WAIT_SECONDS
    while perf_counter() < deadline:
        if calls.loop_has_work():
            calls.turn_loop()
        elif not _has_workers():
            report.send("settled")
            return
        sleep(_POLL_SECONDS)
