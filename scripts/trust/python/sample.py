"""What a project's own pytest says of its tests: `sample.py list OUT` or `run OUT ID…`."""

import ast
import json
import os
import sys
from collections.abc import Iterator
from importlib.machinery import SourceFileLoader
from types import ModuleType
from typing import Any

import coverage
import pytest

NO_STEPS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Global, ast.Nonlocal)


def write(**fields: object) -> None:
    with open(sys.argv[2], "a") as file:
        file.write(json.dumps(fields) + "\n")


def statement_lines(file: str) -> set[int]:
    """The first lines of the statements inside functions."""
    with open(file, "rb") as stream:
        tree = ast.parse(stream.read())
    functions = [node for node in ast.walk(tree) if isinstance(node, NO_STEPS[:2])]
    nodes = (node for function in functions for node in ast.walk(function))
    return {n.lineno for n in nodes if isinstance(n, ast.stmt) and not isinstance(n, NO_STEPS)}


class Lister:
    def pytest_collection_finish(self, session: Any) -> None:
        for item in session.items:
            write(id=item.nodeid)


class Runner:
    """Runs each test in a process of its own: plainly for its ending, then under coverage.py."""

    def __init__(self) -> None:
        self.measurer: coverage.Coverage | None = None
        self.ending = "passed"

    def pytest_runtestloop(self, session: Any) -> bool:
        for item in session.items:
            for is_covered in (False, True):
                child = os.fork()
                if child == 0:
                    self.run(item, is_covered)
                    os._exit(0)
                os.waitpid(child, 0)
        return True

    def run(self, item: Any, is_covered: bool) -> None:
        if is_covered:
            self.measurer = coverage.Coverage(data_file=None, config_file=False, include=["./*"])
            self.measurer.set_option("run:disable_warnings", ["no-data-collected"])
        item.ihook.pytest_runtest_protocol(item=item, nextitem=None)
        if self.measurer is None:
            return write(id=item.nodeid, ending=self.ending)
        data, lines = self.measurer.get_data(), []
        data.set_query_context("call")
        for file in data.measured_files():
            if file.endswith(".py") and os.path.exists(file) and data.lines(file):
                ran = statement_lines(file).intersection(data.lines(file) or [])
                lines += [[os.path.relpath(file), line] for line in sorted(ran)]
        write(id=item.nodeid, lines=lines)

    @pytest.hookimpl(wrapper=True, trylast=True)
    def pytest_runtest_call(self) -> Iterator[None]:
        measurer, plain, importing = self.measurer, SourceFileLoader.exec_module, []
        if measurer is None:
            return (yield)

        # What runs during an import takes no steps.
        def exec_module(loader: SourceFileLoader, module: ModuleType) -> None:
            importing.append(module)
            measurer.switch_context("import")
            try:
                plain(loader, module)
            finally:
                importing.pop()
                measurer.switch_context("import" if importing else "call")

        with measurer.collect():
            measurer.switch_context("call")
            SourceFileLoader.exec_module = exec_module
            try:
                return (yield)
            finally:
                SourceFileLoader.exec_module = plain

    def pytest_runtest_logreport(self, report: Any) -> None:
        # Foretrace gives an expected failure as a failure, with a note.
        if report.failed or (report.skipped and hasattr(report, "wasxfail")):
            self.ending = "failed"
        elif report.skipped and self.ending == "passed":
            self.ending = "skipped"


if __name__ == "__main__":
    options = ["-q", "--tb=no", "-p", "no:cacheprovider"]
    if sys.argv[1] == "list":
        pytest.main([*options, "--collect-only", *sys.argv[3:]], plugins=[Lister()])
    else:
        pytest.main([*options, *sys.argv[3:]], plugins=[Runner()])
