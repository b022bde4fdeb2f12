"""Runs many inputs, and reports all that each one did: `behaviour` in passes.ts."""

from __future__ import annotations

import sys
from itertools import islice
from time import perf_counter

from .. import calls, process
from ..outcome import Ending, message_of
from ..processor import processor_use
from ..report import Failure
from ..review.classes import describe_classes
from ..review.coverage import Coverage
from ..review.deadline import Deadline, Overdue
from ..review.guard import Guard
from ..review.objects import ObjectReader
from ..review.output import FLOOD_BYTES, Output
from ..review.pending import Pending
from ..review.seeding import import_generators_for, seed_random
from ..review.snapshot import Snapshot
from ..review.written import MOST_FILES, Written
from ..session import Session
from ..stdlib import borrow
from ..values.classes import ASYNC_GENERATOR, GENERATOR
from ..values.text import describe

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_KEEP = "__foretrace_keep__"
_MOST_DRAWN = 1_000_000
_RESULT_CHARS = 200


def _is_iterator(value: object) -> bool:
    """`map`, `zip` and their like. An instance of a class is compared by what it holds."""
    kind = type(value)
    return hasattr(kind, "__next__") and kind.__module__ in ("builtins", "itertools", "collections")


class TrialRunner:
    def __init__(self, session: Session) -> None:
        request = session.request
        self._session = session
        self._coverage = Coverage(request.options["files"], session.project.relative)
        self._output = Output(request.dir)
        self._deadline = Deadline(self._output.is_flooded)
        self._guard = Guard(request.dir, request.cache_dir)
        self._written = Written(request)
        self._pending = Pending(session.project)
        self._seeking = bool(request.options.get("seeking"))
        self._seeds = not request.options.get("unseeded")
        self._began = 0.0
        self._namespace: dict[str, Any] = {}
        self._kept: dict[int, object] = {}
        self._last_result: object = None
        self._unsent = set(request.options["files"])
        #: An input was stopped halfway, so the project's state may be broken.
        self.is_spoilt = False
        session.open(self._coverage)

    def load(self) -> None:
        if self._seeds:
            seed_random()
        if self._seeking:
            self._namespace = self._guard.around_loading(self._session.load)
        else:
            self._namespace = self._session.load()
        self._namespace[_KEEP] = self._keep
        self.is_spoilt = False
        if "asyncio" in sys.modules:
            calls.event_loop()

    def send_sources(self) -> None:
        for source in list(self._session.sources.values()):
            if source.name in self._unsent:
                self._unsent.remove(source.name)
                self._session.send_source(source)

    def _keep(self, index: int, value: object) -> object:
        self._kept[index] = value
        return value

    def run(self, wanted: dict[str, Any]) -> dict[str, Any]:
        if self._seeds:
            import_generators_for(wanted["setup"])
            seed_random()
        self._kept = {}
        loading = self._coverage.take()
        self._deadline.reclaim()
        self._guard.begin(wanted["guarded"], bool(wanted.get("elsewhere")))
        self._written.begin()
        try:
            trial = self._try(wanted)
        finally:
            self._guard.end()
        if self._guard.tried is not None:
            trial = {"ending": "blocked", "message": self._guard.tried}
            trial["triedToWrite"] = self._guard.tried_to_write
        self.is_spoilt = trial["ending"] in ("timeout", "blocked")
        return {**trial, "lines": self._coverage.take(), "loadLines": loading}

    def _try(self, wanted: dict[str, Any]) -> dict[str, Any]:
        self._output.begin()
        self._began, ending, fault = perf_counter(), Ending(), None
        try:
            try:
                self._deadline.set(wanted["seconds"])
                ending = self._call(wanted)
            finally:
                self._deadline.clear()
        except Failure as failure:
            fault = failure.problem
        except Overdue:
            pass
        seconds = perf_counter() - self._began
        process.leave_if_forked()
        is_late = self._deadline.passed
        objects = ObjectReader(self._session.project, self._deadline)
        if not (is_late or fault or self._seeking) and self._pending.left:
            objects.attempt(self._pending.settle)
        flooded, output = self._output.is_flooded(), self._output.end()
        if is_late:
            said = f"prints over {FLOOD_BYTES // 10**6} MB without ending" if flooded else ""
            return {"ending": "timeout", "seconds": wanted["seconds"], "message": said}
        if fault is not None:
            return {"ending": "invalid", "message": fault}
        self._session.report.send("started")
        if self._seeking and ending.error is None:
            trial = {"ending": "returned", "result": describe(ending.value, _RESULT_CHARS).text}
        else:
            trial = self._values(ending, wanted, objects)
        return {**trial, **output, "seconds": seconds}

    def _call(self, wanted: dict[str, Any]) -> Ending:
        self._session.run_setup(wanted["setup"] or None)
        if self._seeking:
            self._coverage.take()
            self._began = perf_counter()
        ending = self._session.evaluate(wanted["call"], self._pending)
        if ending.error is None and _is_iterator(ending.value):
            try:
                return Ending(list(islice(ending.value, _MOST_DRAWN)))  # type: ignore[call-overload]
            except Exception as error:
                return Ending(error=error)
        return ending

    def _values(
        self, ending: Ending, wanted: dict[str, Any], objects: ObjectReader
    ) -> dict[str, Any]:
        scope, snapshot = self._namespace, Snapshot(objects)
        variables = {name: scope[name] for name in wanted["variables"] if name in scope}
        text, named = wanted["setup"] + wanted["call"], {**variables, "result": ending.value}
        files = self._written.end(text, named, bool(wanted.get("elsewhere")))
        given = self._kept.pop(0, None)
        trial: dict[str, Any] = {"ending": "returned", "files": files}
        trial["awaited"] = calls.is_async(given)
        if ending.error is None:
            trial["pending"] = self._pending.left
            result = trial["result"] = snapshot.add(ending.value, draws=True)
            trial["lazy"] = type(given) in (GENERATOR, ASYNC_GENERATOR) or _is_iterator(given)
            if _is_iterator(given) and type(given) is not GENERATOR:
                trial["drawn"] = len(ending.value) < _MOST_DRAWN  # type: ignore[arg-type]
            can_change = isinstance(result, int) and snapshot.nodes[result]["mutable"]
            trial["reused"] = can_change and ending.value is self._last_result
            self._last_result = ending.value
        else:
            exception = type(ending.error).__name__
            trial.update(ending="raised", exception=exception, message=message_of(ending.error))
            trial["deliberate"] = self._is_deliberate(ending.error)
        trial["variables"] = [(name, snapshot.add(value)) for name, value in variables.items()]
        trial["operands"] = [(index, snapshot.add(value)) for index, value in self._kept.items()]
        snapshot.relate()
        if wanted.get("describes"):
            values = [*named.values(), *self._kept.values()]
            trial["classes"] = describe_classes(values, objects)
        trial["observed"] = []
        for expression in self._session.request.options["observe"]:
            snapshot.forget()
            code, names = calls.compile_call(expression), {**scope, "result": ending.value}
            value = objects.attempt(lambda code=code, names=names: eval(code, names), 2)  # type: ignore[misc]
            trial["observed"].append((expression, snapshot.add(value, draws=True)))
        return {**trial, "nodes": snapshot.nodes, "cut": snapshot.cut or len(files) > MOST_FILES}

    def _is_deliberate(self, error: BaseException) -> bool:
        last = error.__traceback__
        while last is not None and last.tb_next is not None:
            last = last.tb_next
        if last is None or isinstance(error, (AssertionError, NotImplementedError)):
            return False
        code = last.tb_frame.f_code
        if code.co_filename[0] == "<" or self._session.project.own_file(code.co_filename) is None:
            return False
        return bool(code.co_code[last.tb_lasti] == borrow("opcode").opmap["RAISE_VARARGS"])


def run(session: Session) -> None:
    options = session.request.options
    trials = TrialRunner(session)
    trials.load()
    trials.send_sources()
    stop_at = perf_counter() + options["budgetSeconds"]
    for index, wanted in enumerate(options["inputs"]):
        if index > 0 and perf_counter() > stop_at:
            return
        session.report.send("started")
        if index > 0 and (wanted["fresh"] or trials.is_spoilt):
            try:
                trials.load()
            except Failure:
                return  # Its modules do not load twice, so the rest need a new process.
        began, before = perf_counter(), processor_use() if options.get("seeking") else None
        trial = trials.run(wanted)
        after = before and processor_use()
        if before and after and "seconds" in trial:
            waited = after[0] - before[0]
            trial["seconds"] *= max(0.0, 1 - waited / (perf_counter() - began))
            stop_at += waited
        trials.send_sources()
        session.report.send("trial", **trial)
