"""The module that a script runs in, and what it finds in `sys`."""

from __future__ import annotations

import _frozen_importlib_external as machinery
import builtins
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import ModuleType

    from ..project import Project

#: The interpreter gave the probe's own main module the names that it would give the script's.
_GIVEN = set(vars(sys.modules["__main__"]))


def is_run_as_module(project: Project) -> bool:
    """A file with relative imports runs only as `python -m` runs it."""
    lines = project.text_of(project.target).split("\n")
    return "." in project.module_name and any(line.lstrip().startswith("from .") for line in lines)


def set_search_path(project: Project) -> None:
    """The project's other folders come last, so they only serve an import that would fail."""
    folders = project.search_path()
    first = folders if is_run_as_module(project) else [os.path.dirname(project.target)]
    sys.path[:] = [*first, *sys.path, *(folder for folder in folders if folder not in first)]


def program_name(project: Project) -> str:
    try:
        return os.path.relpath(project.target)
    except ValueError:
        return project.target  # It is on another drive.


def new_main_module(project: Project, name: str) -> ModuleType:
    module = type(sys)(name)
    scope = vars(module)
    scope["__loader__"] = machinery.SourceFileLoader(name, project.target)
    if "__annotations__" in _GIVEN:
        scope["__annotations__"] = {}
    scope.update(__builtins__=builtins, __file__=project.target)
    if "__cached__" in _GIVEN:
        scope["__cached__"] = None
    if is_run_as_module(project):
        spec = machinery.spec_from_file_location(project.module_name, project.target)
        scope.update(__spec__=spec, __package__=spec and spec.parent)
    return module
