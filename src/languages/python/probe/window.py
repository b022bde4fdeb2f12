"""With a test and a function, only that function's first call in the test is measured."""

from __future__ import annotations

import gc
from sys import _getframe, exc_info

from .codes import twin
from .instrument import Meter
from .outcome import VALUE_CHARS, Ending, result_text
from .steps.portable import Portable
from .values.classes import FUNCTION

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Generator
    from types import CodeType, FrameType
    from typing import Any


class Window(Portable):
    """Rewritten code calls its methods: see rewrite/window.py."""

    def __init__(self, function: str) -> None:
        self.function = function
        #: The target file's code with these hooks, and without.
        self.codes: tuple[CodeType, CodeType] | None = None
        #: How the call ended, once it has.
        self.ending: Ending | None = None
        self._meter = Meter()
        self._on_open: Callable[[], None] | None = None
        self._on_close: Callable[[], None] = lambda: None
        self._frame: FrameType | None = None
        self._result = Ending()
        self._yielded: list[object] | None = None
        self._paused = False

    def arm(self, meter: Meter, on_open: Callable[[], None], on_close: Callable[[], None]) -> None:
        """The next call is the one."""
        self._meter, self._on_open, self._on_close = meter, on_open, on_close
        self.ending = None

    @property
    def is_open(self) -> bool:
        return self._frame is not None and not self._paused

    def begins(self, generator: bool) -> None:
        on_open, self._on_open = self._on_open, None
        if on_open is not None:
            self._frame = _getframe(1)
            self._result, self._yielded = Ending(), [] if generator else None
            self._unhook(self._frame.f_code)
            on_open()
            self._meter.start()

    def _unhook(self, code: CodeType) -> None:
        """Spares the calls that it makes of itself the cost of these hooks."""
        if self.codes is None or twin(code, self.codes[0]) is not code:
            return  # The program compiled this one for itself.
        plain = twin(code, self.codes[1])
        if plain is not None:
            for holder in gc.get_referrers(code):
                if type(holder) is FUNCTION:
                    holder.__code__ = plain

    def returns(self, value: object) -> object:
        if _getframe(1) is self._frame:
            self._result.value = value
        return value

    def raises(self) -> None:
        error = exc_info()[1]
        if _getframe(1) is self._frame and not isinstance(error, GeneratorExit):
            self._result.error = error

    def yields(self, value: object, frame: FrameType | None = None) -> object:
        if (frame or _getframe(1)) is self._frame and self._yielded is not None:
            self._pause(True)
            # Enough for its text, so that the probe does not hold what the test lets go.
            if len(self._yielded) < VALUE_CHARS // 3 + 2:
                self._yielded.append(value)
        return value

    def resumes(self, sent: object, frame: FrameType | None = None) -> object:
        if (frame or _getframe(1)) is self._frame:
            self._pause(False)
        return sent

    def _pause(self, paused: bool) -> None:
        if paused != self._paused:
            self._paused = paused
            (self._meter.pause if paused else self._meter.resume)()

    def delegate(self, iterable: Any) -> Any:
        frame = _getframe(1)
        return self._relay(iter(iterable), frame) if frame is self._frame else iterable

    def _relay(self, inner: Any, frame: FrameType) -> Generator[object, object, object]:
        advance: Callable[[Any], object] = next
        argument = inner
        while True:
            try:
                item = advance(argument)
            except StopIteration as stop:
                return stop.value
            try:
                sent = yield self.yields(item, frame)
                advance, argument = (next, inner) if sent is None else (inner.send, sent)
            except BaseException as error:
                if isinstance(error, GeneratorExit) or not hasattr(inner, "throw"):
                    getattr(inner, "close", bool)()
                    raise
                advance, argument = inner.throw, error
            self.resumes(None, frame)

    def ends(self) -> None:
        if _getframe(1) is self._frame:
            self.close()

    def close(self) -> None:
        """Also for the end of the test, which may leave a generator unfinished."""
        self._on_open = None
        if self._frame is None:
            return
        unfinished = self._paused
        self._pause(False)
        self._meter.stop()
        self._frame, self.ending = None, self._result
        # The test goes on, and may change the value: so its text is taken now, with no `repr`.
        value = self._result.value if self._yielded is None else self._yielded
        self.ending.text = result_text(value)
        self.ending.text.cut = self.ending.text.cut or unfinished
        self.ending.value = self._yielded = None
        self._on_close()
