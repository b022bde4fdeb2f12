"""Gives the probe a module before the program has it, without importing it for nothing."""

from __future__ import annotations

import sys
from _frozen_importlib import _find_spec  # type: ignore[attr-defined]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_waiting: dict[str, list[Callable[[Any], object]]] = {}


def _act(name: str, module: Any) -> None:
    try:
        for action in _waiting.get(name, ()):
            action(module)
    except AttributeError:
        return  # It is the project's own module of that name.
    _waiting.pop(name, None)


class _Loader:
    """Stands in for a module's loader until it runs. That one may serve other modules too."""

    def __init__(self, spec: Any) -> None:
        self._spec, self._plain = spec, spec.loader

    def __getattr__(self, name: str) -> Any:
        return getattr(self._plain, name)

    def exec_module(self, module: Any) -> None:
        self._spec.loader = module.__loader__ = self._plain
        self._plain.exec_module(module)
        _act(self._spec.name, sys.modules.get(self._spec.name, module))


class _Finder:
    def __init__(self) -> None:
        self._asking: set[str] = set()

    def find_spec(self, name: str, path: object = None, target: object = None) -> Any:
        if name not in _waiting or name in self._asking:
            return None
        self._asking.add(name)
        try:
            spec = _find_spec(name, path, target)
        finally:
            self._asking.discard(name)
        if spec is not None and hasattr(spec.loader, "exec_module"):
            spec.loader = _Loader(spec)
        return spec


_FINDER = _Finder()


def once_imported(name: str, action: Callable[[Any], object]) -> None:
    _waiting.setdefault(name, []).append(action)
    if name in sys.modules:
        _act(name, sys.modules[name])
    elif _FINDER not in sys.meta_path:
        sys.meta_path.insert(0, _FINDER)
