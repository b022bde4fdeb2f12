"""Puts a call of a hook at each step of the trace convention, and at each frame's two ends.

Rule 5 is settled here. A statement shares a line only with the statement or header just before
it, which is then always the frame's last step, so it simply gets no hook.

A function's body is there twice. A frame that finds the gate open (see steps/counters.py) runs the
second, which only counts. So is a loop's, for the frames that are running when the gate opens.
A frame that can be suspended asks the gate at each step instead.
"""

from __future__ import annotations

from .counting import body_to_count, count, gate_is_open
from .nodes import (
    FUNCTIONS,
    LOOPS,
    At,
    ast,
    awaits,
    blocks,
    functions_of,
    is_generator,
    is_measured,
    is_step,
    kind_of,
    split_docstring,
)
from .order import watch_order
from .outline import case_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from ..steps.sites import SiteFacts
    from .nodes import Function, Scope

    Hooked = Callable[[list[Any]], list[Any]]

_COMPILERS = {"jit", "njit", "cfunc", "vectorize", "guvectorize", "stencil"}


def is_compiled(scope: Scope, text: str) -> bool:
    """Numba compiles such a function from its bytecode, so it takes no steps and bears no hook."""
    called = (getattr(node, "func", node) for node in getattr(scope, "decorator_list", ()))
    names = {getattr(node, "attr", None) or getattr(node, "id", None) for node in called}
    return bool(names & _COMPILERS) and "numba" in text


def _continues(body: list[Any], guarded: bool = False) -> list[bool]:
    """For each `continue` of a loop's: whether a `finally` or a `with` runs on its way out."""
    found = []
    for statement in body:
        if isinstance(statement, ast.Continue):
            found.append(guarded)
        elif isinstance(statement, LOOPS):
            found += _continues(statement.orelse, guarded)
        elif not isinstance(statement, FUNCTIONS):
            guards = bool(
                getattr(statement, "finalbody", None) or getattr(statement, "items", None)
            )
            for block in blocks(statement):
                found += _continues(block, guarded or guards)
    return found


def parameters(function: Function) -> list[str]:
    given = function.args
    found = [*given.posonlyargs, *given.args, given.vararg, *given.kwonlyargs, given.kwarg]
    return [parameter.arg for parameter in found if parameter is not None]


class StepRewriter:
    watch_order = staticmethod(watch_order)

    def __init__(self, text: str, reports_entry: bool = False, counts: bool = False) -> None:
        self._text = text
        self._lines = text.split("\n")
        self._reports_entry = reports_entry
        self._counts = counts
        self._sites: list[SiteFacts] = []
        self._function: int | None = None
        self._suspends = self._copies = self._only_counts = False
        self._last_line = 0

    def rewrite(self, tree: ast.Module) -> list[SiteFacts]:
        """Returns each site, in the order of the placeholders' numbers."""
        self.watch_order(tree)
        if is_measured(tree):
            self._suspends = awaits(tree)
            self._copies = self._counts and not self._suspends
            # It begins only once, while its gate is still closed, so only its loops get copies.
            tree.body = self._framed(tree.body[0].lineno, tree.body)
        for index, (_, function) in enumerate(list(functions_of(tree))):
            if not is_compiled(function, self._text):
                self._function = getattr(function, "index", index)
                self.watch_order(function)
                self._rewrite_function(function)
        return self._sites

    def _site(self, line: int, kind: str) -> int:
        self._sites.append((line, kind, self._function))
        return len(self._sites) - 1

    def _hook(self, site: int, at: At | None = None) -> Any:
        at = at or At(self._sites[site][0])
        if self._only_counts:
            return count(at, site)
        if not self._suspends:
            append = at.node("Attribute", at.attribute("hooks", "events"), "append", ast.Load())
            return at.node("Call", append, [at.placeholder(site)], [])
        # Only the thread's own hooks notice a new thread, which can begin a frame or resume one.
        hook = at.call("thread", "step", at.placeholder(site))
        if not self._counts:
            return hook
        return at.node("IfExp", gate_is_open(at, self._function), count(at, site), hook)

    def _run(self, site: int) -> Any:
        return At(self._sites[site][0]).node("Expr", self._hook(site))

    def _step(self, line: int) -> int:
        self._last_line = line
        return self._site(line, "step")

    def _rewrite_function(self, function: Function) -> None:
        text = "".join(self._lines[function.lineno - 1 : function.end_lineno])
        may_yield = "yield" in text or hasattr(function, "index")
        self._suspends = isinstance(function, ast.AsyncFunctionDef) or (
            may_yield and is_generator(function)
        )
        # One that the program compiles has its statements moved back afterwards: see copies.py.
        self._copies = self._counts and not self._suspends and not hasattr(function, "index")
        self._last_line = 0
        docstring, body = split_docstring(function.body)
        at = At(body[0].lineno if body else function.lineno)

        def hooked(body: list[Any]) -> list[Any]:
            report = [self._entry_report(function, at)] if self._reports_entry else []
            return report + self._framed(function.lineno, body)

        function.body = docstring + self._gated(
            function, body, hooked, lambda copy: self._block(copy, None)
        )

    def _framed(self, header: int, body: list[Any]) -> list[Any]:
        """A scope's body, with hooks at its steps and at its frame's two ends."""
        line = next((statement.lineno for statement in body), header)
        at, first = At(line), len(self._sites)
        plain_start = (
            bool(body) and is_step(body[0]) and not isinstance(body[0], (ast.While, ast.For))
        )
        body = self._block(body, None)
        if self._suspends:
            sites = [self._site(header, kind) for kind in ("enter", "resume", "leave")]
            body.insert(0, at.run("suspensions", "begin", *map(at.placeholder, sites)))
        else:
            if plain_start:
                self._sites[first] = (line, "enter-step", self._function)
                del body[0]
            enter = first if plain_start else self._site(header, "enter")
            leave = at.node("Expr", self._hook(self._site(header, "leave"), at))
            body = [at.run("thread", "step", at.placeholder(enter)), at.finally_(body, leave)]
        return body

    def _loop_body(self, loop: Any, site: int | None) -> list[Any]:
        """`site` is the one to record at the end of each round, if there is one."""

        def hooked(body: list[Any]) -> list[Any]:
            return [*self._block(body, site), *([] if site is None else [self._run(site)])]

        return self._gated(loop, loop.body, hooked, hooked)

    def _gated(self, holder: Any, body: list[Any], hooked: Hooked, counting: Hooked) -> list[Any]:
        """The body with its hooks, and behind the gate a copy that counts the same sites."""
        copy = body_to_count(holder, body) if self._copies and not self._only_counts else []
        if not copy:
            return hooked(body)
        first, last_line, self._only_counts = len(self._sites), self._last_line, True
        copy = counting(copy)
        del self._sites[first:]
        self._last_line, self._only_counts = last_line, False
        at = At(body[0].lineno)
        closed = at.node("UnaryOp", ast.Not(), gate_is_open(at, self._function))
        return [at.node("If", closed, hooked(body), copy)]

    def _entry_report(self, function: Function, at: At) -> Any:
        names, index = parameters(function), at.value(self._function)
        values = at.tuple([at.node("Name", name, ast.Load()) for name in names])
        wanted = at.node("Subscript", at.attribute("entry", "wanted"), index, ast.Load())
        report = at.run("entry", "report", index, at.value(tuple(names)), values)
        return at.node("If", wanted, [report], [])

    def _block(self, body: list[Any], loop: int | None) -> list[Any]:
        """`loop` is the site that a `continue` must record, if it must."""
        rewritten = []
        for statement in body:
            if hasattr(statement, "added"):
                self._rewrite_added(statement, loop)
            elif isinstance(statement, ast.While):
                self._rewrite_while(statement, loop)
            elif is_step(statement):
                if statement.lineno != self._last_line:
                    rewritten.append(self._run(self._step(statement.lineno)))
                if isinstance(statement, ast.Continue) and loop is not None:
                    rewritten.append(self._run(loop))
                self._rewrite_inside(statement, loop)
            rewritten.append(statement)
        return rewritten

    def _rewrite_added(self, statement: Any, loop: int | None) -> None:
        """It is no step, but it may hold some."""
        if not isinstance(statement, FUNCTIONS):
            for block in blocks(statement):
                repeats = isinstance(statement, LOOPS) and block is statement.body
                block[:] = self._block(block, None if repeats else loop)

    def watch(self, header: Any) -> None:
        """A subclass may change a statement's header here, once its blocks have their hooks."""

    def _rewrite_while(self, statement: ast.While, loop: int | None) -> None:
        site = self._step(statement.lineno)
        statement.body = self._loop_body(statement, None)
        statement.orelse = self._block(statement.orelse, loop)
        self.watch(statement)
        statement.test = At(statement.lineno).after(self._hook(site), statement.test)

    def _rewrite_for(self, statement: ast.For | ast.AsyncFor, loop: int | None) -> None:
        site, at = len(self._sites) - 1, At(statement.lineno)
        if any(_continues(statement.body)):
            # The next test comes after code that no statement follows, so the iterator marks it.
            name = "tested" if isinstance(statement, ast.For) else "tested_async"
            statement.iter = at.call(
                "loops", name, at.tuple([at.placeholder(site), statement.iter])
            )
            statement.body = self._loop_body(statement, None)
        else:
            statement.body = self._loop_body(statement, site)
        statement.orelse = self._block(statement.orelse, loop)

    def _rewrite_handler(self, handler: ast.ExceptHandler, loop: int | None) -> None:
        if hasattr(handler, "added"):
            self._rewrite_added(handler, loop)
            return
        site = self._step(handler.lineno)
        handler.body = self._block(handler.body, loop)
        if handler.type is None:
            handler.body.insert(0, self._run(site))
        else:
            handler.type = At(handler.lineno).after(self._hook(site), handler.type)

    def _rewrite_match(self, statement: Any, loop: int | None) -> None:
        cases = []
        for case in statement.cases:
            at = At(case_line(case, self._lines))
            tried = at.never(self._hook(self._step(case_line(case, self._lines))))
            cases += [type(case)(at.node("MatchAs", None, None), tried, [at.node("Pass")]), case]
            case.body = self._block(case.body, loop)
        statement.cases = cases

    def _rewrite_inside(self, statement: Any, loop: int | None) -> None:
        if isinstance(statement, (ast.For, ast.AsyncFor)):
            self._rewrite_for(statement, loop)
        elif kind_of(statement) == "Match":
            self._rewrite_match(statement, loop)
        elif isinstance(statement, ast.ClassDef):
            docstring, body = split_docstring(statement.body)
            statement.body = docstring + self._block(body, None)
        elif hasattr(statement, "body") and not isinstance(statement, FUNCTIONS):
            statement.body = self._block(statement.body, loop)
            for handler in getattr(statement, "handlers", ()):
                self._rewrite_handler(handler, loop)
            for field in ("orelse", "finalbody"):
                if hasattr(statement, field):
                    setattr(statement, field, self._block(getattr(statement, field), loop))
        self.watch(statement)
