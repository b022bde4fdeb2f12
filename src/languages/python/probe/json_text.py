"""JSON through its C module alone: importing `json` brings in `re`, and doubles start-up."""

from __future__ import annotations

from .stdlib import borrow

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    Codec = tuple[Callable[[str], Any], Callable[[object], str]]


class _Rules:
    strict = True
    object_hook = object_pairs_hook = array_hook = None
    parse_float = parse_constant = float
    parse_int = int


def _quick() -> Codec:
    inner = borrow("_json")
    scan = inner.make_scanner(_Rules)
    write = inner.make_encoder(None, None, inner.encode_basestring_ascii, None, ":", ",", 0, 0, 0)
    return lambda text: scan(text, 0)[0], lambda value: "".join(write(value, 0))


def _codec() -> Codec:
    """The C module is private, and any version may change it. Then `json` itself serves."""
    sample = '{"a":[1,2.5,"\\u00e9",null,true]}'
    try:
        read, write = _quick()
        if write(read(sample)) == sample:
            return read, write
    except Exception:
        pass
    json = borrow("json")
    return json.JSONDecoder().decode, json.JSONEncoder(separators=(",", ":")).encode


decode, encode = _codec()
