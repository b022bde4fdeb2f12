"""Tells an exception that the probe's own additions caused from one of the program's."""

from __future__ import annotations

from os.path import join

from .codes import CODE
from .failures import frames_of
from .instrument import PLACEHOLDER
from .project import PROBE_FOLDER
from .values.classes import FUNCTION

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType
    from typing import Any

    from .codes import PlainCode

#: What the program's hooks call. Other parts of the probe pass on the program's own exceptions.
_HOOKS = tuple(join(PROBE_FOLDER, part) for part in ("steps", "rewrite", "values", "passes"))
_PASSES_ON = join(PROBE_FOLDER, "steps", "loops.py")
#: These come wherever the program happens to be, or from its own text.
_ANYWHERE = (RecursionError, MemoryError, KeyboardInterrupt, SyntaxError)
_OWN_NAMES = (PLACEHOLDER, f"{__package__}.")
_READS_BYTECODE = {
    "co_code", "co_consts", "co_lnotab", "co_positions", "f_lasti", "get_instructions", "Bytecode",
    "findlinestarts", "executing",
}  # fmt: skip


def _chain(error: BaseException) -> list[BaseException]:
    """It, and those that it was raised from or gathers. One that was handled is not among them."""
    errors = [error]
    for one in errors:
        members = one.args[1] if type(one).__name__.endswith("ExceptionGroup") else ()
        for cause in (one.__cause__, *members):
            if isinstance(cause, BaseException) and not any(cause is seen for seen in errors):
                errors.append(cause)
    return errors


def _inspects(frame: FrameType, plain: PlainCode) -> bool:
    def code_of(value: Any) -> object:
        if type(value) is FUNCTION:
            return value.__code__
        return value.f_code if type(value) is type(frame) else value

    if _READS_BYTECODE.isdisjoint(frame.f_code.co_names) or plain.is_rewritten(frame.f_code):
        return False
    held = map(code_of, list(frame.f_locals.values()))
    return any(type(code) is CODE and plain.is_rewritten(code) for code in held)


def why_spoiled(error: BaseException, plain: PlainCode) -> str | None:
    for one in _chain(error):
        kind, frames = type(one).__name__, [frame for frame, _ in frames_of(one)]
        last = frames[-1].f_code.co_filename if frames else ""
        if last.startswith(_HOOKS) and last != _PASSES_ON and not isinstance(one, _ANYWHERE):
            return f"the tracer itself raised {kind}"
        if any(name in text for text in one.args if type(text) is str for name in _OWN_NAMES):
            return f"the {kind} is about code that the tracer added"
        for frame in frames:
            if _inspects(frame, plain):
                library = str(frame.f_globals.get("__name__")).partition(".")[0]
                return f"{library} raised {kind} as it read bytecode that the tracer had changed"
    return None
