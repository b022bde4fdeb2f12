"""Overwrites each sampling point's call with one instruction that lets a sampler in, and a jump.

A call after every statement would double the time of a tight loop, but not that of a library or
a sleep. The new instructions take the same room, so no jump, line or handler moves. A point
whose instructions are not the ones known here stays a call, which works as well.
"""

from __future__ import annotations

import sys

from ..codes import CODE
from ..instrument import PLACEHOLDER
from ..sampling.points import POINT
from ..stdlib import borrow

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType

_NEWEST_KNOWN = (3, 15)
_opcode = borrow("opcode")
_OP: dict[str, int] = _opcode.opmap
_CALL = {"LOAD_METHOD", "LOAD_ATTR", "PRECALL", "CALL", "CALL_METHOD"}
#: Before a `yield`, a point is the second of a pair whose first is then taken out again.
_ENDINGS = [["POP_TOP"]] + [
    ["BUILD_TUPLE", zero, item]
    for zero in ("LOAD_CONST", "LOAD_SMALL_INT")
    for item in ("BINARY_SUBSCR", "BINARY_OP")
]
#: To a program's own tracer, the instruction would look like the start of a frame.
_TRACING = {"settrace", "setprofile", "monitoring", "cProfile"}


def _argument(data: bytes, at: int) -> tuple[int, int]:
    """An instruction's argument, and where the instruction begins with its prefixes."""
    argument, shift = data[at + 1], 8
    while at > 0 and data[at - 2] == _OP["EXTENDED_ARG"]:
        at -= 2
        argument, shift = argument | data[at + 1] << shift, shift + 8
    return argument, at


def _end_of_point(data: bytes, start: int) -> int | None:
    after: list[str] = []
    for at in range(start + 2, len(data), 2):
        name = _opcode.opname[data[at]]
        if name in ("CACHE", "EXTENDED_ARG") or (name in _CALL and not after):
            continue
        if after in _ENDINGS:
            return _argument(data, at)[1]
        if len(after) == len(_ENDINGS[-1]):
            break
        after.append(name)
    return None


def _instructions(start: int, end: int) -> bytes:
    if "RESUME" in _OP:
        # 1 means "after a yield", where the stack need not be empty. Its cache may follow.
        caches = getattr(_opcode, "_inline_cache_entries", {})
        cache = bytes(2 * caches.get("RESUME", 0) if sys.version_info >= (3, 13) else 0)
        new = bytes([_OP["RESUME"], 1]) + cache
        new += bytes([_OP["JUMP_FORWARD"], (end - start - len(new)) // 2 - 1])
    else:
        target = end if sys.version_info < (3, 10) else end // 2
        *high, low = target.to_bytes(max(1, (target.bit_length() + 7) // 8), "big")
        new = b"".join(bytes([_OP["EXTENDED_ARG"], part]) for part in high)
        new += bytes([_OP["JUMP_ABSOLUTE"], low])
    return new + bytes([_OP["NOP"], 0]) * ((end - start - len(new)) // 2)


def _overwritten(code: CodeType) -> CodeType:
    constants = tuple(_overwritten(c) if type(c) is CODE else c for c in code.co_consts)
    marks = [at for at, c in enumerate(constants) if type(c) is str and c == PLACEHOLDER + POINT]
    data = code.co_code
    new, load = bytearray(data), _OP["LOAD_CONST"]
    for at in range(0, len(data) if marks else 0, 2):
        if data[at] == load:
            argument, start = _argument(data, at)
            end = _end_of_point(data, at) if argument in marks else None
            if end is not None:
                new[start:end] = _instructions(start, end)
    return code.replace(co_code=bytes(new), co_consts=constants)


def _traces(code: CodeType) -> bool:
    inner = (c for c in code.co_consts if type(c) is CODE)
    return not _TRACING.isdisjoint(code.co_names) or any(map(_traces, inner))


def with_cheap_points(code: CodeType) -> CodeType:
    is_known = sys.implementation.name == "cpython" and sys.version_info[:2] <= _NEWEST_KNOWN
    return _overwritten(code) if is_known and not _traces(code) else code
