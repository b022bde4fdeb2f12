"""Reads the values of numpy, pandas and torch, which it takes from the program's own imports."""

from __future__ import annotations

import sys

from .objects import Spelled

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .objects import Field

    Node = dict[str, Any]
    Reading = tuple[list[object], list[Field]]

#: How far floats of fewer than 64 bits may differ, relative to their size.
_ROUNDING = {"float32": 1e-5, "complex64": 1e-5, "float16": 1e-3, "bfloat16": 1.6e-2}
#: These differ from a plain index only in how they are stored.
_PLAIN_INDEXES = ("RangeIndex", "Int64Index", "UInt64Index", "Float64Index")


class Column:
    """A table's column, without the index that all its columns share."""

    def __init__(self, series: Any) -> None:
        self.series = series


def is_a(kind: type, library: str, name: str) -> bool:
    base: Any = sys.modules.get(library)
    for part in name.split("."):
        base = getattr(base, part, None)
    return isinstance(base, type) and issubclass(kind, base)


def read_array(value: Any, node: Node, most: int) -> Reading | None:
    """Its items, of which more than `most` are not needed, and its fields. None for any other."""
    kind = type(value)
    if is_a(kind, "numpy", "ndarray"):
        return _ndarray(value, node, most)
    if is_a(kind, "numpy", "generic"):
        item = value.item()
        _allow_rounding(node, value.dtype.name)
        # A long double has no Python type, and stays as it is.
        return [], [("item()", str(item) if type(item) is kind else item, "public")]
    if is_a(kind, "torch", "Tensor"):
        return _tensor(value, node, most)
    if is_a(kind, "pandas", "DataFrame"):
        node["shape"] = "map"
        columns = [part for label, series in value.items() for part in (label, Column(series))]
        return columns, [("index", value.index, "public"), ("columns", value.columns, "public")]
    if kind is Column:
        node["type"] = "Series"
        return _labelled(value.series, node, most, {})
    if is_a(kind, "pandas", "Series"):
        items, fields = _labelled(value, node, most, {"name": value.name})
        return items, [*fields, ("index", value.index, "public")]
    if is_a(kind, "pandas", "Index"):
        node.update(mutable=False, type="Index" if node["type"] in _PLAIN_INDEXES else node["type"])
        more = {"freqstr": value.freqstr} if hasattr(value, "freqstr") else {}
        return _labelled(value, node, most, {"names": Spelled(repr(list(value.names))), **more})
    if is_a(kind, "pandas", "api.extensions.ExtensionArray"):
        return _labelled(value, node, most, {})
    return None


def _allow_rounding(node: Node, dtype: str) -> None:
    if dtype.lower() in _ROUNDING:
        node["rounding"] = _ROUNDING[dtype.lower()]


def _settings(named: dict[str, object]) -> list[Field]:
    return [(name, setting, "setting") for name, setting in named.items()]


def _dtype(value: Any, node: Node) -> dict[str, object]:
    dtype = value.dtype
    _allow_rounding(node, dtype.name)
    # With no items to go by, a library picks any type.
    if value.size == 0:
        return {}
    found: dict[str, object] = {"dtype.name": dtype.name}
    if getattr(dtype, "names", None):
        found["dtype.names"] = Spelled(repr(dtype.names))
    if dtype.name == "category":
        found.update({"dtype.ordered": dtype.ordered, "dtype.categories": dtype.categories})
    return found


def _ndarray(value: Any, node: Node, most: int) -> Reading:
    node.update(shape="list", via=".ravel().tolist()")
    shape, writeable = Spelled(repr(value.shape)), value.flags.writeable
    settings = {**_dtype(value, node), "shape": shape, "flags.writeable": writeable}
    return value.ravel()[:most].tolist(), _settings(settings)


def _tensor(value: Any, node: Node, most: int) -> Reading:
    node.update(shape="list", mutable=True, via=".flatten().tolist()")
    _allow_rounding(node, str(value.dtype).rpartition(".")[2])
    settings = {
        **({"dtype": Spelled(str(value.dtype))} if value.numel() else {}),
        "shape": Spelled(repr(tuple(value.shape))),
        "layout": Spelled(str(value.layout)),
        "device.type": value.device.type,
        "requires_grad": value.requires_grad,
    }
    plain = value.detach().dequantize() if value.is_quantized else value.detach().to_dense()
    items = [] if value.is_meta else plain.flatten()[:most].tolist()
    grad: list[Field] = [("grad", value.grad, "property")] if value.is_leaf else []
    return items, _settings(settings) + grad


def _labelled(value: Any, node: Node, most: int, more: dict[str, object]) -> Reading:
    node.update(shape="list", via=".tolist()")
    items = getattr(value, "iloc", value)[:most].tolist()
    return items, _settings({**_dtype(value, node), **more})
