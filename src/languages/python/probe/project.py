"""Which files are the project's, what they hold, and the name that the target is imported by."""

from __future__ import annotations

import os
import sys
from os.path import basename, dirname, isdir, isfile, join, normcase, realpath

from .request import Request

_LIBRARY_FOLDERS = {"site-packages", "dist-packages", "node_modules", "__pypackages__"}
_STDLIB = normcase(realpath(dirname(os.__file__)))
PROBE_FOLDER = dirname(__file__)
#: The name under which a notebook's cell leaves its value.
CELL_VALUE = "__cell_value__"
_TOP_LEVEL_AWAIT, _FUTURE_ANNOTATIONS = 0x2000, 0x1000000


def _within(path: str, folder: str) -> bool:
    return (normcase(path) + os.sep).startswith(normcase(folder).rstrip(os.sep) + os.sep)


def is_installed(path: str) -> bool:
    """Whether a file is the standard library's or a package's, by its name alone."""
    parts = path.split(os.sep)
    return path.startswith((dirname(os.__file__) + os.sep, "<frozen ", PROBE_FOLDER)) or (
        not _LIBRARY_FOLDERS.isdisjoint(parts)
    )


def import_root(file: str) -> str:
    folder = dirname(file)
    while isfile(join(folder, "__init__.py")) and basename(folder).isidentifier():
        folder = dirname(folder)
    return folder


def _cell_flags(request: Request) -> dict[str, int]:
    """A cell may `await` at its top level, and an earlier cell's `__future__` import holds on."""
    found, flags = {}, _TOP_LEVEL_AWAIT
    for cell in request.cells:
        found[cell["file"]] = flags
        lines = request.overrides[cell["file"]].split("\n")
        if any(line.startswith("from __future__ ") and "annotations" in line for line in lines):
            flags |= _FUTURE_ANNOTATIONS
    return found


class Project:
    def __init__(self, request: Request) -> None:
        self.root = request.root
        self.target = request.file
        self.cache_dir = request.cache_dir
        #: The file whose top level is measured. Its code runs in whatever scope it is given.
        self.top_level = self.target if request.top_level else None
        #: A notebook's cells, each with its flags for `compile`.
        self.cells = _cell_flags(request)
        self._overrides = {normcase(path): text for path, text in request.overrides.items()}
        self._overridden = request.overrides
        self._known: dict[str, str | None] = {}
        self._library_folders: dict[str, bool] = {}
        self.import_root = self._namespace_root() or import_root(self.target)
        parts = os.path.splitext(os.path.relpath(self.target, self.import_root))[0].split(os.sep)
        if parts[-1] == "__init__" and len(parts) > 1:
            parts.pop()
        self.module_name = ".".join(part.replace(".", "_") for part in parts)
        # A target among installed libraries makes a project of its own package, not of them all.
        self._installed = self._is_library(dirname(self.target)) or (
            basename(self.import_root) in _LIBRARY_FOLDERS
        )
        self._package = join(self.import_root, parts[0])

    def _namespace_root(self) -> str | None:
        """Where imports start, if the target's text shows a package that has no `__init__.py`."""
        plain, source = import_root(self.target), join(self.root, "src")
        base = source if _within(plain, source) else self.root
        parts = os.path.relpath(plain, base).split(os.sep)
        if not all(part.isidentifier() for part in parts):
            return None
        top, levels = parts[0], os.path.relpath(self.target, plain).count(os.sep) + 1
        signs: tuple[str, ...] = ("from " + "." * levels,)
        if not isdir(join(plain, top)) and not isfile(join(plain, top + ".py")):
            signs += (f"from {top}.", f"from {top} ", f"import {top}.")
        lines = self.text_of(self.target).split("\n")
        return base if any(line.lstrip().startswith(signs) for line in lines) else None

    def search_path(self) -> list[str]:
        """The folders to put before the interpreter's own."""
        if self._installed:
            on_path = any(
                normcase(realpath(entry)) == normcase(self.import_root) for entry in sys.path
            )
            return [] if on_path else [self.import_root]
        folders = [self.import_root, self.root, join(self.root, "src")]
        return [folder for folder in dict.fromkeys(folders) if isdir(folder)]

    def _is_library(self, folder: str) -> bool:
        if folder not in self._library_folders:
            self._library_folders[folder] = _within(folder, _STDLIB) or (
                normcase(folder) != normcase(self.root)
                and _within(folder, self.root)
                and (
                    basename(folder) in _LIBRARY_FOLDERS
                    or isfile(join(folder, "pyvenv.cfg"))
                    or isdir(join(folder, "conda-meta"))
                    or self._is_library(dirname(folder))
                )
            )
        return self._library_folders[folder]

    def own_file(self, path: str) -> str | None:
        """The real path of a source file of the project's, or None for any other file."""
        if path not in self._known:
            real = realpath(path)
            if normcase(real) == normcase(self.target):
                real, own = self.target, True
            elif real in self.cells:
                own = True
            elif not real.endswith((".py", ".pyw")) or _within(path, PROBE_FOLDER):
                own = False
            elif self._installed:
                own = _within(real, self._package)
            else:
                own = _within(real, self.root) and not self._is_library(dirname(real))
            self._known[path] = real if own else None
        return self._known[path]

    def unsaved(self) -> list[str]:
        """The files whose given text is not what the disk has."""

        def is_saved(file: str) -> bool:
            try:
                with open(file, "rb") as stream:
                    return _decode(stream.read(), file) == self.text_of(file)
            except (OSError, ValueError, SyntaxError):
                return False

        return [file for file in self._overridden if not is_saved(file)]

    def is_overridden(self, path: str) -> bool:
        return normcase(path) in self._overrides

    def text_of(self, file: str) -> str:
        text = self._overrides.get(normcase(file))
        if text is None:
            with open(file, "rb") as stream:
                text = _decode(stream.read(), file)
        return text

    def relative(self, file: str) -> str:
        return os.path.relpath(file, self.root).replace(os.sep, "/")


def _decode(data: bytes, file: str) -> str:
    data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    top, encoding = data.split(b"\n", 2)[:2], "utf-8"
    if any(b"coding" in line and b"utf-8" not in line.lower() for line in top):
        from tokenize import detect_encoding

        lines = (line.decode("ascii", "ignore").encode() for line in top)
        encoding = detect_encoding(lines.__next__)[0]
    try:
        return data.decode(encoding).removeprefix("\ufeff")
    except UnicodeDecodeError:
        pass
    # Python itself refuses these bytes here, unless it is a version that skips them in a comment.
    compile(data, file, "exec", dont_inherit=True)
    return data.decode(encoding, "replace").removeprefix("\ufeff")
