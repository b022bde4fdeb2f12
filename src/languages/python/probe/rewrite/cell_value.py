"""A cell's last expression is its value, unless a semicolon follows."""

from __future__ import annotations

from ..project import CELL_VALUE
from .nodes import At, ast, is_string

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def keep_last_value(tree: Any, text: str) -> list[ast.stmt]:
    """Makes the cell leave it in `CELL_VALUE`. Returns what to add once the tree has its hooks."""
    last: Any = tree.body[-1] if tree.body else None
    if not isinstance(last, ast.Expr):
        return []
    line = text.split("\n")[(last.end_lineno or 1) - 1].encode()
    if line[last.end_col_offset :].lstrip().startswith(b";"):
        return []
    at = At(last.lineno)
    kept = at.node("NamedExpr", at.node("Name", CELL_VALUE, ast.Store()), last.value)
    # A bare string is no step, and must not become one.
    if is_string(last):
        return [at.node("Expr", kept)]
    last.value = kept
    return []
