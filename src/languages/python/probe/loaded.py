"""The project's modules that were loaded past the probe's own loader."""

from __future__ import annotations

import gc
import sys

from .codes import twin
from .project import Project, is_installed
from .values.classes import FUNCTION

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType

    from .importing import Importer


def file_of(name: str, project: Project) -> str | None:
    """A loaded module's file, if it is the project's. It wakes no module that loads lazily."""
    module = sys.modules.get(name)
    if not issubclass(type(module), type(sys)):
        return None
    path = object.__getattribute__(module, "__dict__").get("__file__")
    return project.own_file(path) if type(path) is str and not is_installed(path) else None


def rewrite_early_functions(importer: Importer, project: Project) -> list[CodeType]:
    """For what `sitecustomize` or a `.pth` file imported. Returns the code that must stay."""
    files = {file for name in list(sys.modules) if (file := file_of(name, project))}
    kept = []
    for function in gc.get_objects() if files else ():
        if type(function) is FUNCTION:
            code = function.__code__
            file = project.own_file(code.co_filename)
            if file is None or file not in files:
                continue
            unchanged = twin(code, importer.plain_code_of(file)) == code
            rewritten = twin(code, importer.code_of(file)) if unchanged else None
            if rewritten is None:
                kept.append(code)
            else:
                function.__code__ = rewritten
    return kept
