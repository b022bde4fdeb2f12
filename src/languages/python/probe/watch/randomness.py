"""Notices draws from a generator that the program has not seeded."""

from __future__ import annotations

import os

from ..after_import import once_imported
from ..stdlib import borrow
from .callers import Callers
from .chance import ChanceWatch
from .stand_ins import replace

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

#: Every method of `Random` draws through one of these.
_DRAWS = ("random", "getrandbits")
_NO_DRAWS = ("seed", "get_state", "set_state")


def _hands_back(callers: Callers) -> bool:
    # `tempfile` tries a name to see that the folder can be written.
    return "_get_default_tempdir" not in callers.functions


class RandomWatch:
    def __init__(self, chance: ChanceWatch) -> None:
        self._chance = chance
        self._numpy_drew: Callable[[], bool] = bool
        chance.watch("random", os, "urandom getrandom")
        once_imported("_uuid", lambda module: chance.watch("random", module, "generate_time_safe"))
        once_imported("random", self._watch_random)
        once_imported("numpy.random", self._watch_numpy)

    def _watch_random(self, random: Any) -> None:
        """An unseeded generator has attributes that hide its two methods, until it is seeded."""
        chance, shared, kind = self._chance, random._inst, random.Random
        plain_seed, plain_setstate = kind.seed, kind.setstate
        if random._urandom is not os.urandom:
            chance.watch("random", random, "_urandom")

        def mark(generator: Any, unseeded: bool) -> None:
            for name in _DRAWS:
                if getattr(vars(generator).get(name), "__code__", None) is watched_code:
                    del vars(generator)[name]
                if unseeded and "random" in chance.awaited and name not in vars(generator):
                    vars(generator)[name] = watched(generator, name)
            if generator is shared and not unseeded:
                for stand_in in direct:
                    stand_in.step_aside()

        def watched(generator: Any, name: str) -> Callable[..., Any]:
            def draw(*arguments: Any, **named: Any) -> Any:
                chance.draws("random", _hands_back)
                if "random" not in chance.awaited:
                    vars(generator).pop(name, None)
                return getattr(type(generator), name)(generator, *arguments, **named)

            return draw

        def seed(self: Any, a: Any = None, *arguments: Any, **named: Any) -> None:
            plain_seed(self, a, *arguments, **named)
            mark(self, a is None)

        def setstate(self: Any, state: Any) -> None:
            plain_setstate(self, state)
            mark(self, False)

        watched_code = watched(shared, "").__code__
        direct = chance.watch("random", random, " ".join(_DRAWS))
        for ours, plain in ((seed, plain_seed), (setstate, plain_setstate)):
            setattr(kind, plain.__name__, borrow("functools").update_wrapper(ours, plain))
        replace(random, "seed", lambda _, /, *given, **named: seed(shared, *given, **named))
        replace(random, "setstate", lambda _, /, *given, **named: setstate(shared, *given, **named))
        mark(shared, True)

    def _watch_numpy(self, random: Any) -> None:
        """A new generator seeds itself from `os.urandom`. The shared one did so on import."""
        shared = random.mtrand._rand

        def unseeded(_: object = None) -> bool:
            # Seeding with a number drops the sequence that the system's entropy went into.
            return shared._bit_generator._seed_seq is not None

        def state() -> tuple[bytes, int]:
            key, position = shared.get_state()[1:3]
            return key.tobytes(), position

        first = state()
        names = [name for name in random.mtrand.__all__ if name.islower() and name not in _NO_DRAWS]
        self._chance.watch("random", random, " ".join(names), unseeded)
        self._numpy_drew = lambda: unseeded() and state() != first

    def look(self) -> None:
        """Libraries reach numpy's shared generator past its functions, which its state shows."""
        if self._numpy_drew():
            self._chance.tell("random", None)
