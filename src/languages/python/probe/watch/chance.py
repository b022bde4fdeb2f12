"""Tells where the program first draws on each source of chance."""

from __future__ import annotations

from os import getpid

from ..project import Project
from .callers import Callers, caller, package_of
from .stand_ins import StandIn, replace
from .teller import Teller

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

#: What these draw is for deadlines, logs and names of their own.
_OWN_PURPOSES = frozenset(
    "asyncio anyio trio selectors threading queue concurrent multiprocessing joblib subprocess "
    "socket socketserver ssl http urllib3 logging loguru structlog tqdm _pytest pytest pluggy "
    "freezegun".split()
)


class ChanceWatch:
    def __init__(self, project: Project, teller: Teller) -> None:
        self._project, self._teller = project, teller
        self._pid = getpid()
        self.in_call = False
        #: The sources that have not been drawn on, each with the stand-ins that wait for it.
        self.awaited: dict[str, list[StandIn]] = {"random": [], "clock": [], "hash-order": []}

    def tell(self, source: str, at: tuple[str, int] | None) -> None:
        stand_ins = self.awaited.pop(source, None)
        if stand_ins is not None:
            for stand_in in stand_ins:
                stand_in.step_aside()
            # A child's lines are in no trace.
            known = self.in_call and getpid() == self._pid
            self._teller.tell("chance", source, source=source, at=at if known else None)

    def stop(self) -> None:
        self.awaited.clear()

    def draws(self, source: str, hands_back: Callable[[Callers], bool] | None = None) -> None:
        """`hands_back` says whether a library that draws gives the program what it drew."""
        try:
            if source in self.awaited and self._may_be_for_program():
                callers = Callers(self._project)
                if not callers.by_program or callers.by_probe or callers.importing:
                    return
                # What the program asks for by name is not the library's own: `loop.time()`.
                if callers.functions != ["time"] and callers.through(_OWN_PURPOSES):
                    return
                if not callers.libraries or hands_back is None or hands_back(callers):
                    self.tell(source, callers.at)
        except Exception:
            pass  # The stack is at its limit, or a test has replaced what this needs.

    def _may_be_for_program(self) -> bool:
        """Spares an event loop, which reads the clock at every turn, a walk up the stack."""
        frame = caller()
        if frame is None or frame.f_back is None or package_of(frame) not in _OWN_PURPOSES:
            return frame is not None
        own = self._project.own_file
        return bool(own(frame.f_back.f_code.co_filename) or own(frame.f_code.co_filename))

    def watch(
        self,
        source: str,
        holder: Any,
        names: str,
        applies: Callable[[tuple[Any, ...]], bool] | None = None,
        hands_back: Callable[[Callers], bool] | None = None,
    ) -> list[StandIn]:
        """Takes a call of these functions as a draw, if `applies` says so of its arguments."""

        def around(original: Callable[..., Any], /, *arguments: Any, **named: Any) -> Any:
            if applies is None or applies(arguments):
                self.draws(source, hands_back)
            return original(*arguments, **named)

        made = replace(holder, names, around) if source in self.awaited else []
        self.awaited.get(source, []).extend(made)
        return made
