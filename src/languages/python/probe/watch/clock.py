"""Notices readings of the clock, and moves the date for a run that looks for their effect."""

from __future__ import annotations

import time
from time import localtime
from time import time as real_time

from ..after_import import once_imported
from .callers import Callers
from .chance import ChanceWatch
from .stand_ins import replace

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_TIMERS = "time monotonic perf_counter process_time thread_time clock_gettime"
#: Each reads the clock when it is given no more arguments than this.
_CALENDARS = {"localtime": 0, "gmtime": 0, "ctime": 0, "asctime": 0, "strftime": 1}
_TIME_WORDS = {
    "now", "utcnow", "today", "time", "timer", "timeit", "timestamp", "clock", "date", "datetime",
    "formatdate", "elapsed", "monotonic", "perf", "uuid1",
}  # fmt: skip
_DAY = 86_400
#: For each variation: a year, a month and two weekdays on, and round the clock by 7:13:17.
_DAYS, _SECONDS = 401, 25_997


def _has_time_word(names: Any) -> bool:
    return any(_TIME_WORDS.intersection(name.lower().split("_")) for name in names)


def _hands_back(callers: Callers) -> bool:
    """Libraries time much for themselves. One that does not name the timer was handed it."""
    reader = callers.libraries[0].f_code
    return _has_time_word(callers.functions) or not _has_time_word(
        reader.co_names + reader.co_freevars
    )


def _lacks_moment(most: int) -> Callable[[tuple[Any, ...]], bool]:
    return lambda arguments: len(arguments) <= most or arguments[most] is None


def watch_clock(chance: ChanceWatch) -> None:
    timers = " ".join(f"{name} {name}_ns" for name in _TIMERS.split())
    chance.watch("clock", time, timers, hands_back=_hands_back)
    for name, most in _CALENDARS.items():
        chance.watch("clock", time, name, _lacks_moment(most))

    def watch_dates(module: Any) -> None:
        chance.watch("clock", module.datetime, "now utcnow")
        chance.watch("clock", module.date, "today")

    once_imported("_datetime", watch_dates)


def _shift(variation: int) -> int:
    """The time of day wraps round, so that it never carries into the weekday."""
    now = localtime()
    second = now.tm_hour * 3600 + now.tm_min * 60 + now.tm_sec
    return variation * _DAYS * _DAY + (second + variation * _SECONDS) % _DAY - second


def move_clock(variation: int) -> None:
    shift, wall = _shift(variation), getattr(time, "CLOCK_REALTIME", None)

    def moved() -> float:
        return real_time() + shift

    def calendar(original: Any, /, *given: Any) -> Any:
        most = _CALENDARS[original.__name__]
        if len(given) < most or not _lacks_moment(most)(given):
            return original(*given)
        takes_fields = original.__name__ in ("asctime", "strftime")
        return original(*given[:most], localtime(moved()) if takes_fields else moved())

    def timer(original: Any, /, *given: Any) -> Any:
        unit = 10**9 if original.__name__.endswith("_ns") else 1
        return original(*given) + (shift * unit if given in ((), (wall,)) else 0)

    def date(original: Any, /, *given: Any, **named: Any) -> Any:
        # The original checks the arguments, and gives any warning.
        real = original(*given, **named)
        if original.__name__ == "utcnow":
            return real + real.resolution * (shift * 10**6)
        zone = [real.tzinfo] if original.__name__ == "now" else []
        return original.__self__.fromtimestamp(moved(), *zone)

    def move_dates(module: Any) -> None:
        replace(module.datetime, "now utcnow", date)
        replace(module.date, "today", date)

    replace(time, "time time_ns clock_gettime clock_gettime_ns", timer)
    replace(time, " ".join(_CALENDARS), calendar)
    once_imported("_datetime", move_dates)
