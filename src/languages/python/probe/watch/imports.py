"""Gives a watcher a module before the program has it, without importing it for nothing."""

from __future__ import annotations

import _frozen_importlib
import sys

from .audit import listen

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_bootstrap: Any = _frozen_importlib
_plain_load = _bootstrap._load_unlocked
_waiting: dict[str, list[Callable[[Any], object]]] = {}
_loading: set[str] = set()


def _act(name: str, module: Any) -> None:
    try:
        for action in _waiting[name]:
            action(module)
    except AttributeError:
        return  # It is the project's own module of that name.
    del _waiting[name]


def _load(spec: Any) -> Any:
    try:
        module = _plain_load(spec)
    finally:
        _loading.discard(spec.name)
        if not _loading:
            _bootstrap._load_unlocked = _plain_load
    if spec.name in _waiting:
        _act(spec.name, module)
    return module


def _imports(event: str, arguments: tuple[Any, ...]) -> None:
    # Only for the while, as a frame more would move the warnings of other imports.
    if arguments[0] in _waiting:
        _loading.add(arguments[0])
        _bootstrap._load_unlocked = _load


def once_imported(name: str, action: Callable[[Any], object]) -> None:
    _waiting.setdefault(name, []).append(action)
    if name in sys.modules:
        _act(name, sys.modules[name])


listen(["import"], _imports)
