"""Which of a module's globals are recorded, and their values at a step."""

from __future__ import annotations

import sys

from .classes import BUILTIN, FUNCTION, MODULE
from .parts import PLAIN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType
    from typing import Any

    from .snapshots import Snapshots

#: Imports and definitions, which would bury the variables.
DEFINED = (type, MODULE, FUNCTION, BUILTIN)
_BUILT_IN_NAMES = set(vars(sys.modules["builtins"]))
_CONTAINERS = {id(kind) for kind in (list, tuple, dict, set, frozenset)}
_MOST_UNUSED = 50
#: Past this much work on globals, the containers that no function has named are let go.
_UNUSED_WORK = 2_000_000
#: Past this much, so is a value that takes more than a flat container's work many times in a row.
_ALL_WORK, _FLAT_WORK, _COSTLY_TIMES = 12_000_000, 400, 20


class ModuleGlobals:
    """Those that its functions name once they run, and the first of its numbers and containers."""

    def __init__(self, scope: dict[str, Any]) -> None:
        self.scope = scope
        #: Its frame in the recording, once it has a variable.
        self.number: int | None = None
        self.variables: dict[str, int] = {}
        self.seen_at = -1
        self._codes: set[CodeType] = set()
        #: All that its functions name, attributes too.
        self._named: set[str] = set()
        #: The globals to read, and whether a function names each; and the scope's size by then.
        self._used: dict[str, bool] = {}
        self._size = -1
        #: How many times in a row each was costly to read.
        self._costly: dict[str, int] = {}

    def follow(self, code: CodeType) -> None:
        if code not in self._codes:
            self._codes.add(code)
            self._named.update(code.co_names)
            self._size = -1

    def _choose(self) -> None:
        for name, value in list(dict.items(self.scope)):
            if type(name) is not str or name[:2] == "__":
                continue
            is_data = id(type(value)) in PLAIN or id(type(value)) in _CONTAINERS
            # A top level's variables are its own, until a function runs.
            has_room = self._codes and len(self._used) < _MOST_UNUSED
            if name in self._named:
                self._used[name] = True
            elif name[:1] != "_" and (name in _BUILT_IN_NAMES or (is_data and has_room)):
                self._used[name] = False

    def read(self, snapshots: Snapshots) -> dict[str, int]:
        found, scope = {}, self.scope
        if dict.__len__(scope) != self._size:
            self._size = dict.__len__(scope)
            self._choose()
        has_time = snapshots.work < _UNUSED_WORK
        for name, is_used in self._used.items():
            value = dict.get(scope, name, self)
            if value is self or self._costly.get(name, 0) > _COSTLY_TIMES:
                continue
            kind = type(value)
            if is_used:
                is_wanted = not issubclass(kind, DEFINED)
            else:
                is_wanted = id(kind) in PLAIN or (has_time and id(kind) in _CONTAINERS)
            # A watch must know that `len` or `max` is not the built-in one.
            if is_wanted or name in _BUILT_IN_NAMES:
                before = snapshots.work
                found[name] = snapshots.of_variable(value) + 1
                if before > _ALL_WORK:
                    is_costly = snapshots.work - before > _FLAT_WORK
                    self._costly[name] = self._costly.get(name, 0) + 1 if is_costly else 0
        return found
