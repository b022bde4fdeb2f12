"""How a call ended, as `Outcome` in core/actual.ts."""

from __future__ import annotations

import sys
from _thread import allocate_lock, start_new_thread
from time import perf_counter

from .values.classes import class_attribute, name_of
from .values.text import Text, data_text, describe

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

VALUE_CHARS = 10_000
_GUARD_SECONDS = 1.0


def _guarded(show: Callable[[object], str], value: object) -> str | None:
    """Runs the program's own `repr` or `str`. None if it raises or does not end."""
    shown: list[str] = []
    deadline = perf_counter() + _GUARD_SECONDS
    finished = allocate_lock()

    def watch(frame: object, event: str, argument: object) -> Any:
        if perf_counter() > deadline:
            raise SystemExit
        return watch

    def attempt() -> None:
        try:
            sys.settrace(watch)
            shown.append(str.__str__(show(value)))
        except BaseException:
            pass
        finally:
            sys.settrace(None)
            finished.release()

    finished.acquire()
    start_new_thread(attempt, ())
    finished.acquire(timeout=_GUARD_SECONDS * 1.2)
    return shown[0] if shown else None


def message_of(error: BaseException) -> str:
    message = _guarded(str, error)
    return "" if message is None else message[:VALUE_CHARS]


def result_text(value: object) -> Text:
    """Runs none of the program's code."""
    text = describe(value, VALUE_CHARS, deepest=200)
    if not text.literal:
        text.data = data_text(value, VALUE_CHARS, deepest=100)
    return text


def _shown(value: object) -> Text:
    text = result_text(value)
    if text.literal or text.cut or class_attribute(type(value), "__repr__") is object.__repr__:
        return text
    own = _guarded(repr, value)
    # An address differs in every pass, and tells less than the fields do.
    if own is None or " at 0x" in own:
        return text
    text.text, text.cut = own[:VALUE_CHARS], len(own) > VALUE_CHARS
    return text


class Ending:
    """The call's value, or the exception that ended it."""

    def __init__(self, value: object = None, error: BaseException | None = None) -> None:
        self.value = value
        self.error = error
        #: The value as it was on return, where the program ran on afterwards.
        self.text: Text | None = None
        #: `passed`, `failed` or `error`.
        self.test: str | None = None

    def outcome(self) -> dict[str, object]:
        fields: dict[str, object]
        if self.error is not None:
            exception = name_of(type(self.error))
            fields = {"kind": "raised", "exception": exception, "message": message_of(self.error)}
        else:
            text = self.text or _shown(self.value)
            fields = {"kind": "returned", "value": text.text}
            fields.update(literal=text.literal or text.data is not None, cut=text.cut)
            if text.data not in (None, text.text):
                fields["data"] = text.data
        return fields if self.test is None else {**fields, "test": self.test}
