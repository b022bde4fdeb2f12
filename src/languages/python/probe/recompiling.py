"""Instruments the project's code when the program compiles it: in an import hook, a decorator,
`runpy` or a loader of its own. All of those end in the built-in `compile`.
"""

from __future__ import annotations

import builtins
import sys
from _operator import index
from os import fsdecode
from sys import _getframe

from .codes import CODE
from .instrument import bind
from .project import is_installed
from .report import Failure

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType
    from typing import Any

    from .importing import Importer
    from .instrument import Instrument
    from .project import Project
    from .rewrite.nodes import Function
    from .window import Window

_FUTURE_FLAGS = 0x1FE0000
_ONLY_AST = 0x400


class Recompiler:
    def __init__(
        self,
        importer: Importer,
        project: Project,
        instrument: Instrument | None,
        window: Window | None,
    ) -> None:
        self._importer, self._project = importer, project
        self._instrument, self._window = instrument, window
        self._originals: dict[str, list[tuple[str, Function]]] = {}

    def install(self) -> None:
        builtins.compile = self.compile

    def compile(
        self,
        source: Any,
        filename: Any,
        mode: str,
        flags: int = 0,
        dont_inherit: bool = False,
        optimize: int = -1,
        **more: Any,
    ) -> Any:
        if not dont_inherit:
            flags = index(flags) | _getframe(1).f_code.co_flags & _FUTURE_FLAGS

        def build(what: Any, added_flags: int = 0) -> Any:
            return compile(what, filename, mode, flags | added_flags, True, optimize, **more)

        plain = build(source)
        if mode != "exec" or CODE not in map(type, getattr(plain, "co_consts", ())):
            return plain
        own = self._project.own_file(fsdecode(filename))
        for file in [own] if own else self._inspected(plain.co_filename):
            try:
                code = self._rewritten(build(source, _ONLY_AST), file, file == own, build)
            except (SyntaxError, ValueError, OSError, RecursionError, Failure):
                continue  # It runs as it is, and is reported as unseen if it is the project's.
            if code is not None:
                self._importer.plain.add(code, lambda: plain)
                return code
        return plain

    def _inspected(self, filename: str) -> list[str]:
        """The files that code under another name may stem from: those that `inspect` has read."""
        read = getattr(sys.modules.get("linecache"), "cache", ())
        files = [file for file in list(self._importer.sources) if file in read]
        return files if files and not is_installed(filename) else []

    def _rewritten(self, tree: Any, file: str, in_place: bool, build: Any) -> CodeType | None:
        from .rewrite.compiling import parse, rewrite_copies
        from .rewrite.nodes import functions_of

        is_target = file == self._project.target
        window = self._window if is_target else None
        instrument = None if self._instrument is None else self._instrument.for_file(file)
        if instrument is None and window is None:
            return None
        source = self._importer.source_of(file)
        if file not in self._originals:
            self._originals[file] = list(functions_of(parse(source.text, file)))
        found = rewrite_copies(
            tree,
            self._originals[file],
            in_place,
            source.text,
            instrument,
            is_target,
            None if window is None else window.function,
        )
        if found is None:
            return None
        constants = self._importer.constants_for(source, found[1])
        code = build(found[0])
        if self._instrument is not None:
            code = self._instrument.compiled(code)
        return bind(code, {**constants, "window": window})
