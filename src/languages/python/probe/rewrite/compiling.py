"""From a file's text to its instrumented code."""

from __future__ import annotations

import gc

from ..recursion import limit_raised
from ..report import Failure
from .cell_value import keep_last_value
from .nodes import At, ast, split_docstring
from .outline import outline_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType
    from typing import Any

    from ..instrument import Instrument
    from .nodes import Function

#: A long `elif` chain or sum is a deep tree.
_DEPTH_FOR_TREES = 10_000


def parse(text: str, file: str, mode: str = "exec") -> Any:
    return compile(text, file, mode, ast.PyCF_ONLY_AST, dont_inherit=True)


def compile_rewritten(
    text: str,
    file: str,
    cell_flags: int | None,
    instrument: Instrument | None = None,
    is_target: bool = False,
    window: str | None = None,
    top_level: bool = False,
) -> tuple[CodeType, Any, Any]:
    """The code, the outline and the instrument's facts. `window` names a function to measure.

    With `top_level`, the instrument rewrites the file's own statements as it does a function's.
    `cell_flags` are for `compile`, and None unless the file is a notebook's cell.
    """
    collecting = gc.isenabled()
    # A tree has no cycles, and looking for them among its many nodes is slow.
    gc.disable()
    try:
        with limit_raised(_DEPTH_FOR_TREES):
            tree = parse(text, file)
            outline = outline_of(tree, text)
            closing = [] if cell_flags is None else keep_last_value(tree, text)
            preamble = _open_top_level(tree) if top_level else []
            facts = None if instrument is None else instrument.rewrite(tree, text, is_target)
            tree.body = [*preamble, *tree.body, *closing]
            if window is not None:
                from .window import open_window

                open_window(tree, window, [function["name"] for function in outline["functions"]])
            code = _compile(tree, text, file, cell_flags or 0)
            return code if instrument is None else instrument.compiled(code), outline, facts
    finally:
        if collecting:
            gc.enable()


def _open_top_level(tree: Any) -> list[ast.stmt]:
    """Makes it one of the `scopes_of` the tree. Takes out and returns what no hook may precede."""
    preamble, body = split_docstring(tree.body) if tree.body else ([], [])
    for index, statement in enumerate(body):
        if not isinstance(statement, ast.ImportFrom) or statement.module != "__future__":
            break
        preamble.append(statement)
        body[index] = At(statement.lineno).node("Pass")
    tree.body, tree.measured = body, bool(body)
    return preamble


def rewrite_copies(
    tree: ast.Module,
    originals: list[tuple[str, Function]],
    in_place: bool,
    text: str,
    instrument: Instrument | None,
    is_target: bool,
    window: str | None,
) -> tuple[ast.Module, Any] | None:
    """A tree with the `originals` in it rewritten, and the instrument's facts. None if none is."""
    from .copies import Copies, copied
    from .window import open_window

    with limit_raised(_DEPTH_FOR_TREES):
        tree = copied(tree)
        copies = Copies(tree, originals, in_place)
        if not copies.found:
            return None
        with copies:
            facts = None if instrument is None else instrument.rewrite(tree, text, is_target)
            if window is not None:
                open_window(tree, window, [name for name, _ in originals])
    return tree, facts


def _compile(tree: ast.Module, text: str, file: str, flags: int) -> CodeType:
    try:
        code: CodeType = compile(tree, file, "exec", flags, dont_inherit=True)
    except SyntaxError as error:
        # If the file itself is at fault, this raises its own error.
        compile(text, file, "exec", flags, dont_inherit=True)
        raise Failure(
            "unsupported",
            f"Line {error.lineno} of {file} is nested too deeply to instrument ({error.msg}).",
            "Move its innermost blocks into a function of their own.",
        ) from None
    return code
