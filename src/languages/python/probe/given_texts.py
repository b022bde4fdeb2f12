"""Gives unsaved text, or another version's, to whatever reads a file's source again."""

from __future__ import annotations

import _frozen_importlib_external as machinery

from .project import Project
from .stdlib import borrow

_Loader = machinery.SourceFileLoader


def serve_given_texts(project: Project) -> None:
    """An import hook reads through its loader, and `inspect` through `linecache`."""
    files, saved_data = project.unsaved(), _Loader.get_data
    if not files:
        return
    for file in files:
        lines = [line + "\n" for line in project.text_of(file).removesuffix("\n").split("\n")]
        borrow("linecache").cache[file] = (0, None, lines, file)

    def get_data(loader: _Loader, path: str) -> bytes:
        file = project.own_file(path) if path.endswith((".py", ".pyw")) else None
        return project.text_of(file).encode() if file in files else saved_data(loader, path)

    _Loader.get_data = get_data  # type: ignore[method-assign, assignment]
