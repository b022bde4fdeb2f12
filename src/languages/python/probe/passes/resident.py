"""The resident memory of the process through the call, and the statement that was running."""

from __future__ import annotations

import gc
from _thread import RLock, get_ident
from os import getpid
from sys import getallocatedblocks
from time import time

from ..instrument import Instrument, Meter, SourceFile
from ..resident import ResidentPeak
from ..sampling.clocks import ThreadClock
from ..session import Session

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ast import Module
    from types import FrameType

    from ..sampling.clocks import Tops

    #: A file's real path, and a line.
    Place = tuple[str, int]

_PERIOD_SECONDS = 0.002
_WAITING = ("threading.py", "selectors.py", "windows_events.py")
#: Python's objects are counted again when the process has moved by this much.
_STEP_BYTES = 2_000_000
#: A few small objects keep the room of many freed ones resident, at about this much for each.
_BLOCK_BYTES = 64


class Outlines(Instrument):
    """Changes nothing, but each file then has its outline."""

    name = "outlines"

    def rewrite(self, tree: Module, text: str, is_target: bool) -> None:
        pass

    def constants(self, source: SourceFile) -> dict[str, object]:
        return {}


class ResidentMeter(Meter):
    def __init__(self, session: Session) -> None:
        self.resident = ResidentPeak()
        #: The time, the most bytes since the sample before, and the statement.
        self.samples: list[tuple[float, int, Place | None]] = []
        #: At the peak, how much may be only room that was freed, and is kept.
        self.slack = 0
        self.child = 0
        self._sources = session.sources
        self._clock = ThreadClock(_PERIOD_SECONDS, self._look)
        self._lock, self._pid = RLock(), getpid()
        self._place: Place | None = None
        self._caller = self._now = self._outside = self._peak = 0
        self._counted_at = self._most_blocks = 0
        self._running = False

    def _look(self, tops: Tops, seconds: float, late: bool) -> None:
        # A calling thread that waits for another is not where memory is taken.
        caller = tops.get(self._caller)
        waits = caller is None or caller[0].f_code.co_filename.endswith(_WAITING)
        others = [top for thread, top in tops.items() if waits and thread != self._caller]
        for frame, line in [*others, *filter(None, [caller])]:
            place = self._place_of(frame, line)
            if place is not None:
                self._place = place
                break
        self._sample()

    def _place_of(self, frame: FrameType | None, line: int | None) -> Place | None:
        """The project's innermost line. An import belongs to the line that asked."""
        while frame is not None:
            code = frame.f_code
            source = self._sources.get(code.co_filename)
            if source is not None and (source.top_level or code.co_name != "<module>"):
                return code.co_filename, line or frame.f_lineno or code.co_firstlineno
            frame, line = frame.f_back, None
        return None

    def _sample(self) -> None:
        with self._lock:
            reading = self.resident.read() if self._running else None
            if reading is None:
                return
            self._now, most = reading[0], reading[1] - self._outside
            self.samples.append((time(), most, self._place))
            if abs(most - self._counted_at) > _STEP_BYTES:
                self._counted_at, blocks = most, getallocatedblocks()
                self._most_blocks = max(self._most_blocks, blocks)
                if most > self._peak:
                    pinned = (self._most_blocks - blocks) * _BLOCK_BYTES
                    self._peak, self.slack = most, pinned + self.resident.freed()

    def start(self) -> None:
        gc.collect()
        self.resident.reset(closely=True)
        self._caller = get_ident()
        self.samples.append((time(), 0, None))
        self._running = True
        self._clock.start()

    def pause(self) -> None:
        self._clock.stop()
        if getpid() != self._pid:
            return  # A forked child is leaving the call, and has no thread to let go of the lock.
        with self._lock:
            self._sample()
            self._running = False

    def resume(self) -> None:
        self._outside += (self.resident.read() or (self._now,))[0] - self._now
        self._running = True
        self._clock.start()

    def stop(self) -> None:
        self.pause()
        self.child = self.resident.largest_child()


def _statement(source: SourceFile, line: int) -> tuple[str, int]:
    """The file's name, and the first line of the statement that covers `line`."""
    statements = source.outline["statements"]
    covering = [one["line"] for one in statements if one["startLine"] <= line <= one["headerEnd"]]
    return source.name, max(covering, default=line)


def run(session: Session) -> None:
    session.open(Outlines())
    meter = ResidentMeter(session)

    def send() -> None:
        if meter.resident.base is None:
            return
        places = {place for _, _, place in meter.samples if place}
        named = {place: _statement(session.sources[place[0]], place[1]) for place in places}
        session.send_sources({path for path, _ in places})
        session.report.send(
            "resident",
            pid=getpid(),
            baseBytes=meter.resident.base,
            samples=[[at * 1000, most, spot and named[spot]] for at, most, spot in meter.samples],
            garbageBytes=0,
            # Only Python's own objects can have left that room, with their rounding.
            slackBytes=min(meter.slack, session.request.options["peakBytes"] * 1.4),
            childBytes=meter.child,
        )

    session.measure(meter, then=send)
