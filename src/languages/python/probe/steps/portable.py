"""Lets an instrumented function be pickled by value, as cloudpickle, joblib and dask do."""

from __future__ import annotations

from _operator import itemgetter
from os import getpid

from ..stdlib import borrow


class _Pickled:
    def __init__(self, *recipe: object) -> None:
        self._recipe = recipe

    def __reduce__(self) -> tuple[object, ...]:
        return self._recipe


def here_or(value: object, elsewhere: object) -> tuple[object, ...]:
    """A recipe for pickle that gives `value` itself in this process."""
    name = f"pickled_{getpid()}_{id(value)}"
    globals()[name] = value
    module = _Pickled(eval, (f"__import__('sys').modules.get({__name__!r})", {}))
    return getattr, (module, name, elsewhere)


class Portable:
    """A holder of hooks. In another process it is a plain object whose hooks do nothing."""

    __slots__ = ()

    def __reduce__(self) -> tuple[object, ...]:
        passes_on = dict.fromkeys(("operand", "decided", "tested", "tested_async"), itemgetter(1))
        same = borrow("functools").partial(borrow("typing").cast, None)
        window = dict.fromkeys(("begins", "returns", "yields", "resumes", "delegate"), same)
        wanted = borrow("collections").defaultdict(bool)
        inert = {"step": callable, "begin": slice, "wanted": wanted, "raises": int, "ends": int}
        plain = borrow("argparse").Namespace
        holders = {"events": plain(append=callable), "owner": plain(_is_owned=bool)}
        state = {**inert, **holders, **passes_on, **window}
        return here_or(self, _Pickled(plain, (), state))
