"""Runs the request's `prepare`, whose names then serve the project as built-in ones do."""

from __future__ import annotations

import builtins
import sys

from . import calls
from .failures import failure_of
from .loaded import file_of
from .project import Project
from .report import Failure
from .request import Request

_MODULE = "__prepare__"
_BUILT_IN = frozenset(vars(builtins))
#: How the templates of LeetCode and its like begin or end.
_PASTED = ("class Solution", "# Definition for ", "will be instantiated and called as such")


class Preparation:
    def __init__(self, request: Request, project: Project) -> None:
        self._request, self._project = request, project
        self._is_due = request.prepare is not None
        self._is_checked = False

    def run(self) -> None:
        """Once, unless it imported some of the project, which has since been forgotten."""
        if self._is_due:
            code = calls.compile_setup(self._request.prepare or "", "preparation")
            module = sys.modules[_MODULE] = type(sys)(_MODULE)
            before = set(sys.modules)
            try:
                calls.run_setup(code, vars(module))
            except BaseException as error:
                what, next_step = "The preparation failed", "Mend the code in `prepare`."
                raise failure_of(error, what, self._project, next_step) from None
            own = {name: value for name, value in vars(module).items() if name not in _BUILT_IN}
            del own["__builtins__"]
            vars(builtins).update(own)
            self._is_due = any(file_of(name, self._project) for name in sys.modules.keys() - before)
        if not self._is_checked:
            self._is_checked = True
            text = self._project.text_of(self._project.target)
            # Such a file may load, and miss a name only in the call.
            offer = any(sign in text for sign in _PASTED) and self.offer()
            if offer:
                raise offer

    def offer(self) -> Failure | None:
        """Of the imports that the target lacks, if they are well-known ones."""
        from .assumed import offer_for

        request, project = self._request, self._project
        # A notebook's cells share their names.
        files = [project.target, *project.cells]
        texts = [*map(project.text_of, files), *map(calls.dedented, request.written)]
        return offer_for(project.relative(project.target), texts, request.prepare)
