"""What a cell finds around it in Jupyter, as far as that can be had with no kernel."""

from __future__ import annotations

import builtins
import os
import sys

from ..after_import import once_imported
from ..report import Report

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def display(*values: object, **options: object) -> None:
    """Prints what a notebook keeps as each value's plain text."""
    for value in values:
        print(repr(value))


def _nothing(*arguments: object, **options: object) -> None:
    pass


def _close_figures(*arguments: object, **options: object) -> None:
    """A notebook is done with a figure once it has shown it."""
    getattr(sys.modules.get("matplotlib.pyplot"), "close", _nothing)("all")


def _print_displays(module: Any) -> None:
    module.display, module.clear_output = display, _nothing


def _show_nothing(pyplot: Any) -> None:
    pyplot.show = _close_figures


class Shell:
    """`get_ipython()` gives this, so that a magic which is written as a call is skipped too."""

    def __init__(self, report: Report) -> None:
        self._report = report
        self._has_skipped = False
        os.environ["MPLBACKEND"] = "agg"
        vars(builtins)["display"] = display
        once_imported("IPython.display", _print_displays)
        once_imported("matplotlib.pyplot", _show_nothing)
        # In a terminal it fits a table to the width, and in a notebook it shows this many columns.
        once_imported("pandas", lambda pandas: pandas.set_option("display.max_columns", 20))

    def begin(self) -> dict[str, object]:
        """The names that a new scope starts with."""
        _close_figures()
        # Among the built-in names, they give way to the notebook's own `_`.
        vars(builtins).update(_="", __="", ___="")
        return {"get_ipython": lambda: self}

    def cell_ends(self, value: object) -> None:
        _close_figures()
        if value is not None:
            names = vars(builtins)
            names.update(_=value, __=names.get("_"), ___=names.get("__"))

    def _skip(self, *arguments: object, **options: object) -> None:
        if not self._has_skipped:
            self._has_skipped = True
            text = "A magic or shell line that was called through get_ipython() was skipped."
            self._report.note("ipython-skipped", text)

    run_line_magic = run_cell_magic = magic = system = getoutput = _skip
