"""Makes the import system load the project's files from their given text, instrumented."""

from __future__ import annotations

import _frozen_importlib as bootstrap
import _frozen_importlib_external as machinery
import builtins
import os
import sys
from _thread import RLock

from .code_cache import CodeCache
from .codes import PlainCode
from .given_texts import serve_given_texts
from .instrument import Instrument, SourceFile, bind
from .loaded import file_of, rewrite_early_functions
from .project import PROBE_FOLDER, Project
from .recompiling import Recompiler

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from importlib.machinery import ModuleSpec
    from types import CodeType, ModuleType
    from typing import Any

    from .window import Window

    Compiled = tuple[CodeType, Any, Any]

_Loader = machinery.SourceFileLoader
_PLAIN_COMPILER = _Loader.source_to_code


def _is_hooked(loader: Any) -> bool:
    """Whether it reads or compiles in a way of its own."""
    reads, compiles = (getattr(m, "__func__", m) for m in (loader.get_data, loader.source_to_code))
    return reads is not _Loader.get_data or compiles is not _PLAIN_COMPILER


def _no_stats(path: str) -> None:
    raise OSError


class Importer:
    def __init__(
        self, project: Project, instrument: Instrument | None = None, window: Window | None = None
    ) -> None:
        self._project = project
        self._instrument = instrument
        self._window = window
        self.cache = CodeCache(project.cache_dir)
        self._codes: dict[str, CodeType] = {}
        self._lock = RLock()
        #: The files loaded so far, by real path.
        self.sources: dict[str, SourceFile] = {}
        #: Told the name of each file, before it is read.
        self.on_load: Callable[[str], object] = str
        #: The modules that have run since `forget`, by name.
        self._modules: set[str] = set()
        self._seen = set(sys.modules)
        self._plain: dict[str, Compiled] = {}
        self._constants: dict[str, list[tuple[Any, dict[str, object]]]] = {}
        self._serves_numba = False
        self.plain = PlainCode()
        #: Functions that were loaded before this, and could not be instrumented.
        self.early_code: list[CodeType] = []

    def install(self) -> None:
        """Changes the loader itself, so that every finder's modules go through it."""
        plain_code = _Loader.get_code

        def get_code(loader: _Loader, fullname: str) -> CodeType | None:
            file, hooked = self._project.own_file(loader.path), _is_hooked(loader)
            if file is not None:
                self._modules.add(fullname)
                if not hooked:
                    return self.code_of(file)
                try:
                    self.code_of(file)
                except (SyntaxError, ValueError):
                    pass  # Only the hook can read it, or it will raise the same.
                # With no date for the source, the hook's cached bytecode is passed over.
                vars(loader)["path_stats"] = _no_stats
                try:
                    return plain_code(loader, fullname)
                finally:
                    del vars(loader)["path_stats"]
            if hooked or os.path.exists(machinery.cache_from_source(loader.path)):
                return plain_code(loader, fullname)
            # A library that was installed without bytecode, which no pass may write.
            path, data = loader.path, loader.get_data(loader.path)
            code: CodeType = self.cache.get(
                path, data, lambda: compile(data, path, "exec", dont_inherit=True)
            )
            return code

        sys.dont_write_bytecode = True
        _Loader.get_code = get_code  # type: ignore[method-assign, assignment]
        sys.meta_path.append(self)
        serve_given_texts(self._project)
        if self._instrument is not None or self._window is not None:
            Recompiler(self, self._project, self._instrument, self._window).install()
            self.plain.install()
            self._watch_imports(self._instrument or Instrument())
            self.early_code = rewrite_early_functions(self, self._project)

    def _watch_imports(self, instrument: Instrument) -> None:
        def watched(load: Callable[..., Any]) -> Callable[..., Any]:
            def run(*arguments: Any, **named: Any) -> Any:
                instrument.import_begins()
                try:
                    return load(*arguments, **named)
                finally:
                    instrument.import_ends()
                    if not self._serves_numba and "numba" in sys.modules:
                        self._serves_numba = self.plain.serve_numba()

            # By this name, warnings and libraries that look for the importing line pass over it.
            name = os.path.join(PROBE_FOLDER, "<importlib._bootstrap>")
            run.__code__ = run.__code__.replace(co_filename=name)
            return run

        _Loader.exec_module = watched(_Loader.exec_module)  # type: ignore[method-assign]
        bootstrap._load_unlocked = watched(bootstrap._load_unlocked)  # type: ignore[attr-defined]

    def stop_instrumenting(self) -> None:
        """Files that are loaded from here on stay as they are."""
        self._instrument = None
        if self._window is None:
            builtins.compile = compile

    def _note_modules(self) -> None:
        """Finds those that a loader of the program's own has run."""
        fresh = sys.modules.keys() - self._seen
        own = {name for name in fresh if file_of(name, self._project)}
        self._modules |= own
        self._seen |= fresh - own

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: object = None
    ) -> ModuleSpec | None:
        """Finds a module that has text but no file, after every other finder has failed."""
        for folder in sys.path if path is None else path:
            stem = os.path.join(folder, name.rpartition(".")[2])
            for file in (os.path.join(stem, "__init__.py"), stem + ".py"):
                if self._project.is_overridden(file):
                    return machinery.spec_from_file_location(name, file)
        return None

    def code_of(self, file: str) -> CodeType:
        with self._lock:
            if file not in self._codes:
                self._codes[file] = self._load(file)
            return self._codes[file]

    def source_of(self, file: str) -> SourceFile:
        self.code_of(file)
        return self.sources[file]

    def plain_code_of(self, file: str) -> CodeType:
        return self._untouched(file)[0]

    def outline_of(self, file: str) -> Any:
        return self._untouched(file)[1]

    def _untouched(self, file: str) -> Compiled:
        from .rewrite.compiling import compile_rewritten

        if file not in self._plain:
            text = self._project.text_of(file)
            self._plain[file] = compile_rewritten(text, file, self._project.cells.get(file))
        return self._plain[file]

    def constants_for(self, source: SourceFile, facts: Any) -> dict[str, object]:
        """A file that is compiled again to the same effect gets the same hooks."""
        with self._lock:
            known = self._constants.setdefault(source.path, [])
            constants = next((found for other, found in known if other == facts), None)
            if constants is None:
                again = self._source(source.path, source.text, source.outline, facts)
                constants = {} if self._instrument is None else self._instrument.constants(again)
                known.append((facts, constants))
            return constants

    def _source(self, file: str, text: str, outline: Any, facts: Any) -> SourceFile:
        name, top_level = self._project.relative(file), file == self._project.top_level
        return SourceFile(file, name, text, outline, facts, top_level)

    def _load(self, file: str) -> CodeType:
        self.on_load(self._project.relative(file))
        text = self._project.text_of(file)
        code, outline, facts = self._compile(file, text, None)
        source = self.sources[file] = self._source(file, text, outline, facts)
        constants = self.constants_for(source, facts)
        if constants:
            code = bind(code, constants)
            self.plain.add(code, lambda: self.plain_code_of(file))
        if self._window is None or file != self._project.target:
            return code
        windowed = self._compile(file, text, self._window.function)[0]
        windowed = bind(windowed, {**constants, "window": self._window})
        self.plain.add(windowed, lambda: self.plain_code_of(file))
        self._window.codes = windowed, code
        return windowed

    def _compile(self, file: str, text: str, function: str | None) -> Compiled:
        instrument = None if self._instrument is None else self._instrument.for_file(file)
        is_target, top_level = file == self._project.target, file == self._project.top_level
        flags = self._project.cells.get(file)

        def build() -> Compiled:
            if instrument is None and function is None and flags is None:
                return compile(text, file, "exec", dont_inherit=True), None, None
            from .rewrite.compiling import compile_rewritten

            return compile_rewritten(text, file, flags, instrument, is_target, function, top_level)

        key = repr((file, instrument and (instrument.name, is_target, top_level), function, flags))
        compiled: Compiled = self.cache.get(key, text.encode("utf-8", "replace"), build)
        return compiled

    def import_target(self) -> ModuleType:
        """Imports the target file under its real name, or another if that one is taken."""
        name, file = self._project.module_name, self._project.target
        package, _, last = name.rpartition(".")
        holder = sys.modules.get(name.partition(".")[0])
        held_by = getattr(holder, "__file__", None)
        if holder is not None and name.partition(".")[0] not in self._modules:
            if package or (held_by and self._project.own_file(held_by)):
                self._drop(
                    [key for key in sys.modules if (key + ".").startswith(holder.__name__ + ".")]
                )
            else:
                name += "_"
        elif not package and name in sys.builtin_module_names:
            name += "_"
        if package:
            __import__(package)
            self._note_modules()
        if name in self._modules and name in sys.modules:
            return sys.modules[name]
        spec = self._hooked_spec(name) or machinery.spec_from_file_location(
            name, file, loader=_Loader(name, file)
        )
        assert spec is not None and spec.loader is not None
        module = sys.modules[name] = bootstrap.module_from_spec(spec)
        spec.loader.exec_module(module)
        if package:
            setattr(sys.modules[package], last, module)
        return module

    def _hooked_spec(self, name: str) -> ModuleSpec | None:
        """What the import system, with the program's hooks, finds, if that is the target file."""
        path = getattr(sys.modules.get(name.rpartition(".")[0]), "__path__", None)
        spec = bootstrap._find_spec(name, path)  # type: ignore[attr-defined]
        if spec is None or not spec.origin or not hasattr(spec.loader, "exec_module"):
            return None
        return spec if self._project.own_file(spec.origin) == self._project.target else None

    def forget(self) -> None:
        """Makes the next import of each of the project's modules run it anew."""
        self._note_modules()
        self._drop(list(self._modules))
        self._modules.clear()

    def _drop(self, names: list[str]) -> None:
        for name in names:
            module = sys.modules.pop(name, None)
            package, _, last = name.rpartition(".")
            # A namespace package outlives its modules, and would hand out the old ones.
            attributes = getattr(sys.modules.get(package), "__dict__", {})
            if package not in names and attributes.get(last, self) is module:
                del attributes[last]
