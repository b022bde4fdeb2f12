"""Evaluates a call: awaits what can be awaited, and drains a generator into a list."""

from __future__ import annotations

from itertools import islice

from . import recursion
from .instrument import Meter
from .outcome import Ending
from .report import Failure
from .stdlib import borrow
from .values.classes import ASYNC_GENERATOR, FUNCTION, GENERATOR, class_attribute

TYPE_CHECKING = False
if TYPE_CHECKING:
    from asyncio import AbstractEventLoop
    from types import CodeType
    from typing import Any

_TOP_LEVEL_AWAIT = 0x2000
_IS_COROUTINE = 0x80
#: An endless generator must not fill the memory before its deadline.
_MOST_ITEMS = 5_000_000

_PLAIN = {id(kind) for kind in (type(None), bool, int, float, str, bytes, list, tuple, dict, set)}

_loop: AbstractEventLoop | None = None


def dedented(text: str) -> str:
    lines = text.split("\n")
    indent = min((len(line) - len(line.lstrip()) for line in lines if line.strip()), default=0)
    return "\n".join(line[indent:] for line in lines)


def _compile(text: str, what: str, mode: str, next_step: str) -> CodeType:
    try:
        code: CodeType = compile(text, f"<{what}>", mode, _TOP_LEVEL_AWAIT, dont_inherit=True)
    except (SyntaxError, ValueError) as error:
        reason = error.msg if isinstance(error, SyntaxError) else error
        raise Failure("bad-call", f"The {what} is not valid Python: {reason}.", next_step) from None
    return code


def compile_call(text: str) -> CodeType:
    next_step = "Give one expression, such as f(1, 2), and put statements in the set-up."
    return _compile(text.strip(), "call", "eval", next_step)


def compile_setup(text: str, what: str = "set-up") -> CodeType:
    return _compile(dedented(text), what, "exec", f"Mend the {what}.")


def event_loop() -> AbstractEventLoop:
    """The loop that set-up and call share. It is current, but runs only while they await."""
    global _loop
    asyncio = borrow("asyncio")
    if _loop is None or _loop.is_closed():
        _loop = asyncio.new_event_loop()
    asyncio.set_event_loop(_loop)
    return _loop


def abandon_loop() -> None:
    """Keeps the tasks that one call left behind from running during the next."""
    if _loop is not None and not _loop.is_closed():
        tasks = borrow("asyncio").all_tasks(_loop)
        for task in tasks:
            task.cancel()
        if tasks:
            _loop.run_until_complete(borrow("asyncio").wait(tasks, timeout=0.1))


def loop_tasks() -> set[Any]:
    if _loop is None or _loop.is_closed():
        return set()
    return set(borrow("asyncio").all_tasks(_loop))


def loop_has_work() -> bool:
    if _loop is None or _loop.is_closed():
        return False
    # No public function lists the callbacks that wait.
    handles = [*getattr(_loop, "_ready", ()), *getattr(_loop, "_scheduled", ())]
    return bool(loop_tasks()) or not all(one.cancelled() for one in handles)


def turn_loop() -> None:
    """Runs the callbacks that are due."""
    loop = event_loop()
    loop.call_soon(loop.stop)
    try:
        loop.run_forever()
    except BaseException:
        pass  # A task asked to exit, after the call had ended.


def run_setup(code: CodeType, namespace: dict[str, Any]) -> None:
    pending = eval(code, namespace)
    if code.co_flags & _IS_COROUTINE:
        event_loop().run_until_complete(pending)


def is_async(value: object) -> bool:
    return type(value) is ASYNC_GENERATOR or class_attribute(type(value), "__await__") is not None


async def _settle(value: Any, awaits: int, meter: Meter) -> Ending:
    """Runs inside the loop, so that stopping the loop is not measured."""
    try:
        for _ in range(awaits):
            if class_attribute(type(value), "__await__") is not None:
                value = await value
        if type(value) is ASYNC_GENERATOR:
            items: list[object] = []
            async for item in value:
                if len(items) < _MOST_ITEMS:
                    items.append(item)
            value = items
        elif type(value) is GENERATOR:
            value = _drain(value)
    except BaseException as error:
        meter.stop()
        return Ending(error=error)
    meter.stop()
    return Ending(value)


def _drain(generator: Any) -> list[object]:
    items = list(islice(generator, _MOST_ITEMS))
    for _ in generator:
        pass
    return items


def evaluate(code: CodeType, namespace: dict[str, Any], meter: Meter, headroom: int) -> Ending:
    """Runs compiled `code` between the meter's start and stop."""
    if code.co_flags & _IS_COROUTINE:
        event_loop()
    call = FUNCTION(code, namespace)
    recursion.discount_frames(headroom)
    start, stop, plain = meter.start, meter.stop, _PLAIN
    start()
    try:
        value = call()
        if id(type(value)) not in plain:
            if type(value) is GENERATOR:
                value = _drain(value)
            elif is_async(value):
                loop = event_loop()
                times = 2 if code.co_flags & _IS_COROUTINE else 1
                return loop.run_until_complete(_settle(value, times, meter))
    except BaseException as error:
        stop()
        return Ending(error=error)
    stop()
    return Ending(value)
