"""Iterators that record a `for` header's later tests, where no statement can."""

from __future__ import annotations

from itertools import count

from .portable import Portable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from types import FrameType
    from typing import Any


def program_frame(frame: FrameType) -> FrameType:
    """The frame that took a step, given the one that called the hook."""
    while frame.f_globals is globals() and frame.f_back is not None:
        frame = frame.f_back
    return frame


def relay(passes: Callable[[Any], bool], sink: Callable[[Any], object]) -> Callable[[Any], object]:
    """A sink for the sites that pass. It is here so that `program_frame` looks past it."""
    return lambda site: passes(site) and sink(site)


class _TestedAsync:
    def __init__(self, iterator: Any, thread: Any, site: object) -> None:
        self._iterator, self._thread, self._site = iterator, thread, site
        self._begun = False

    def __aiter__(self) -> _TestedAsync:
        return self

    def __anext__(self) -> Any:
        if self._begun:
            self._thread.step(self._site)
        self._begun = True
        return type(self._iterator).__anext__(self._iterator)


class Loops(Portable):
    def __init__(self, thread: Any) -> None:
        self._thread = thread

    def tested(self, pair: tuple[object, Any]) -> Iterator[Any]:
        site, iterable = pair
        iterator, thread = iter(iterable), self._thread

        def before_item(index: int) -> Any:
            if index:
                thread.step(site)
            return iterator

        # No frame of the probe's is on the stack while the program's iterator runs.
        return map(next, map(before_item, count()))

    def tested_async(self, pair: tuple[object, Any]) -> Any:
        site, iterable = pair
        begin = getattr(type(iterable), "__aiter__", None)
        return iterable if begin is None else _TestedAsync(begin(iterable), self._thread, site)
