"""Bytes allocated by each statement: how far memory rose while it ran, temporaries included.

Every block is traced while the budget lasts. After that, large blocks still are, and small ones
only in the stretches that heap/gates.py picks. Up to a few times its usual size, a stretch's bytes
are estimated from those samples. What goes beyond is counted whenever it happens. A stretch that
outlasts two ticks is too long to trace, and is charged how far the allocator's own count rose.
"""

from __future__ import annotations

from _tracemalloc import is_tracing, reset_peak
from time import perf_counter_ns, process_time

from ..heap.allowance import ALL, LARGE, NONE, Allowance
from ..heap.census import census_for
from ..heap.checks import Checked
from ..heap.estimate import LONG_SECONDS
from ..heap.gates import LONGEST_GAP, Gate
from ..heap.ticker import Ticker
from ..heap.tracing import WHOLE, Flag, Tracing
from ..recursion import HOOK_FRAMES
from ..session import Session

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..heap.census import Count
    from ..heap.checks import Place
    from ..instrument import SourceFile

_TICK_SECONDS = 0.005
#: A sample stands for about one part in this many of all the bytes so far.
_PARTS = 3000
#: A stretch's bytes are unusual beyond this many, and beyond this many times its mean.
_UNUSUAL_BYTES, _UNUSUAL_TIMES = 2048, 8
#: Samples get rarer while they take more than one part in this many of the time.
_TIME_PARTS = 5
_STEER_NANOSECONDS = 20_000_000
#: The error is this many standard deviations, and a share that docs/accuracy.md explains.
_DEVIATIONS, _UNSEEN, _UNSEEN_WITHOUT_LARGE = 3, 0.12, 0.2
#: One part in this many of what the allocator's count tells may be off, by its rounding.
_ROUNDED = 4


class Allocations(Checked):
    name = "allocation"
    headroom = HOOK_FRAMES
    gates = True

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.bytes: dict[Place | None, int] = {}
        self.measured = False
        self.tracing = Tracing()
        self.allowance = Allowance(session.request)
        self._census = census_for(self.tracing, session.request.dir)
        self._ticker = Ticker(self._tick, _TICK_SECONDS)
        self._flag = Flag(self.tracing.both_bytes or b"\0")
        if self.tracing.both_bytes is None:
            self._flag.lowered = memoryview(self._flag.raised)  # Then every check is made.
        self._now, self._peak = self.tracing.now, self.tracing.peak
        self._level = memoryview(bytearray(8)).cast("q")
        self._gates: list[Gate] = []
        self._idle = 1
        self._total = self._ticks = self._opened_at = self._spent = self._steered_at = 0
        self._thrift = 1
        self._worked = 0.0
        #: How many runs the running stretch stands for, and the gate that picked it.
        self._weight = 1
        self._picked: Gate | None = None
        #: Whether small blocks are being traced.
        self._open = True
        self._checking = False
        #: The allocator's last count, and how far that has risen in this stretch: now, and at most.
        self._count: Count | None = None
        self._growth = self._rise = 0
        self._variances: dict[Place | None, int] = {}
        self._doubts: dict[Place | None, int] = {}
        check, seen, live = self._check, self._flag.seen, self._flag.live

        class AllocationCheck(Gate):
            hit = property(check)

            def __getitem__(self, value: object) -> object:
                if next(self.countdown, True) or seen != live:
                    check(self)
                return value

        self._kind = AllocationCheck

    def constants(self, source: SourceFile) -> dict[str, object]:
        self.add_file(source)
        found: dict[str, object] = {"seen": self._flag.seen, "live": self._flag.live}
        found["next"] = next
        for number, (line, whose) in enumerate(source.facts):
            gate = found[str(number)] = self._kind((source.path, line), whose)
            found[f"gate {number}"] = gate.countdown
            self._gates.append(gate)
            if self.allowance.stage != ALL:
                gate.wind(1)
        return found

    def _check(self, gate: Gate) -> None:
        if self._idle:
            gate.wind(1 if self.allowance.stage else LONGEST_GAP)
            flag = self._flag
            flag.copy[WHOLE] = flag.raised if self._ticker.running else flag.lowered
            return
        self._checking = True
        try:
            if self.allowance.stage:
                self._sample(gate, self._peak[0] - self._level[0])
            else:
                self._add_up(gate, self._peak[0] - self._level[0])
        except RecursionError:
            pass
        self._ticks, self._checking = 0, False
        # Last, and with nothing of this hook's still held, so that none of it is counted.
        self._level[0] = self._now[0]
        reset_peak()
        self._flag.copy[WHOLE] = self._flag.raised if self._picked else self._flag.lowered

    def _add_up(self, gate: Gate, grown: int) -> None:
        gate.countdown.__setstate__(0)
        if grown > 0:
            place = gate.place if gate.whose == "own" else self.place_of(gate)
            self.bytes[place] = self.bytes.get(place, 0) + grown
        if self._ticks and self.allowance.may_be_deep():
            self.allowance.look_at_stack()

    def _sample(self, gate: Gate, grown: int) -> None:
        ticks = self._ticks
        without_large = self.allowance.stage == NONE
        if self._open or self._weight:
            self._open = False
            self.tracing.leave_out_small(without_large)
        if self._weight or ticks > 1 or grown > _UNUSUAL_BYTES:
            self._charge(gate, max(0, grown), ticks)
        if ticks:
            self._growth = self._rise = 0
            if self.allowance.may_be_deep():
                self.allowance.look_at_stack()
        if gate.is_due():
            self._weight = gate.gap
            self._picked = gate
            gate.wind_for(self._total // _PARTS, self._thrift)
            if self.allowance.budget == 0 and gate.runs == 1 and self._may_be_one_long_call():
                self._weight, self._picked = 0, None
                return
            self._opened_at = perf_counter_ns()
            self._open = True
            self.tracing.trace_all(without_large)

    def _may_be_one_long_call(self) -> bool:
        """Nothing can interrupt a call of a C function, so a first run is then left untraced."""
        return (self.allowance.seconds or 0) > 1

    def _charge(self, gate: Gate, grown: int, ticks: int) -> None:
        weight, picked = self._weight, self._picked
        self._weight = 0
        self._picked = None
        usual = min(grown, max(_UNUSUAL_BYTES, gate.usual * _UNUSUAL_TIMES))
        rise = self._long_rise() if ticks > 1 else 0
        size = usual * weight + grown - usual + rise
        place = self.place_of(gate) if size else None
        if size:
            self.bytes[place] = self.bytes.get(place, 0) + size
            self._total += size
        if ticks > 1:
            # What it allocated after its last tick may have been freed before the last count.
            doubt = rise // _ROUNDED + (rise + (grown if weight else 0)) // ticks
            self._doubts[place] = self._doubts.get(place, 0) + doubt
        if weight > 1 and picked is not None:
            # The runs that it stands for may have been like the gate's earlier samples.
            alike = place is None or place == picked.charged
            off = abs(usual - picked.mean) + usual // 8 if alike else usual
            line = place or picked.charged
            self._variances[line] = self._variances.get(line, 0) + weight * weight * off * off
        if weight:
            gate.usual += (usual - gate.usual + 7) // 8
        if weight and picked is not None:
            picked.learn(grown, usual)
            picked.charged = place or picked.charged
            self._spent += perf_counter_ns() - self._opened_at

    def _long_rise(self) -> int:
        if self._ticker.lock.acquire(False):
            try:
                self._take_census(True)
            finally:
                self._ticker.lock.release()
        return self._rise

    def _take_census(self, untraced: bool) -> None:
        assert self._census is not None
        last, count = self._count, self._census.count()
        self._count = count
        if last is not None and untraced:
            surge = self._growth + count.surge(last)
            self._growth += count.bytes - last.bytes
            self._rise = max(self._rise, self._growth, surge)

    def _tick(self) -> None:
        peak, level = self._peak[0], self._now[0]
        # On a busy machine a stretch can last long without having done anything.
        worked = process_time()
        if self.allowance.stage and worked - self._worked < _TICK_SECONDS / 2:
            self.tracing.restore_peak(peak)
            return
        advanced = self._census is not None and self.allowance.advance()
        if self.allowance.stage:
            self._steer(advanced, worked)
            # What this thread has kept is no part of the stretch. More than that is the program's.
            kept = self._now[0] - level
            if abs(kept) < _UNUSUAL_BYTES:
                self._level[0] += kept
                peak += kept
        self._ticks += not self._checking
        self.tracing.restore_peak(peak)
        self._flag.copy[WHOLE] = self._flag.raised

    def _steer(self, advanced: bool, worked: float) -> None:
        now = perf_counter_ns()
        since_sample = (now - self._opened_at) / 1e9
        if advanced and self.allowance.stage == LARGE:
            self._total = sum(list(self.bytes.values()))
            for gate in list(self._gates):
                gate.wind(1)
        elif not self._checking and min(worked - self._worked, since_sample) > LONG_SECONDS:
            self._ticks += 1  # One call of a C function has held this tick up.
        # What grew before a stretch's first tick is not its own, or is left to the samples.
        untraced = bool(self._ticks) and not self._open
        if (advanced or self._ticks and self._open) and not self._checking:
            self._open = False
            self.tracing.leave_out_small(self.allowance.stage == NONE)
        if not (self._open or self._checking):
            self._take_census(untraced)
        self._worked = process_time()
        if now - self._steered_at > _STEER_NANOSECONDS:
            # A whole number of at least 1, which moves by a factor of two at most.
            change = self._spent * _TIME_PARTS / (now - self._steered_at)
            thrift = self._thrift * min(2, max(0.5, change))
            self._thrift = min(LONGEST_GAP, max(1, round(thrift)))
            self._spent, self._steered_at = 0, now

    def start(self) -> None:
        self.allowance.start()
        if self.allowance.budget == 0:
            self._tick()
        self.resume()

    def pause(self) -> None:
        self._idle += 1
        self._ticker.running = False

    def resume(self) -> None:
        self._idle -= 1
        self._ticks = self._growth = self._rise = 0
        self._level[0] = self._now[0]
        reset_peak()
        self._flag.copy[WHOLE] = self._flag.raised
        self._ticker.running = True

    def import_begins(self) -> None:
        """An import belongs to the statement that asked for it."""
        self._idle += 1

    def import_ends(self) -> None:
        self._idle -= 1

    def stop(self) -> None:
        grown = self._peak[0] - self._level[0]
        self.pause()
        raiser = self.raiser()
        if raiser is not None:
            self._charge(Gate(raiser, "own"), max(0, grown), self._ticks if self._count else 0)
        self.measured = is_tracing()
        for gate in self._gates if self.allowance.stage else ():
            # Its runs since its last sample.
            rest = gate.passed() * gate.mean
            if rest > 0:
                self.bytes[gate.charged] = self.bytes.get(gate.charged, 0) + rest
                self._variances[gate.charged] = self._variances.get(gate.charged, 0) + rest**2 // 9

    def error(self) -> float:
        """How far any one line may be off, as a share of all the bytes."""
        places = [place for place in self.bytes if place is not None]
        doubts = (
            _DEVIATIONS * self._variances.get(place, 0) ** 0.5 + self._doubts.get(place, 0)
            for place in places
        )
        unseen = _UNSEEN_WITHOUT_LARGE if self.allowance.stage == NONE else _UNSEEN
        total = sum(self.bytes[place] for place in places)
        return float(round(unseen + max(doubts, default=0) / max(total, 1), 3))


def run(session: Session) -> None:
    allocations = Allocations(session)
    session.open(allocations)
    allocations.tracing.start(session)

    def send() -> None:
        if not allocations.measured:
            return
        sizes = list(allocations.bytes.items())
        found = [(place, size) for place, size in sizes if place is not None]
        session.send_sources({path for (path, _), _ in found})
        lines = [
            {"file": session.sources[path].name, "line": line, "bytes": size}
            for (path, line), size in found
        ]
        sampled = {"sampled": {"error": allocations.error()}} if allocations.allowance.stage else {}
        session.report.send("allocation", lines=lines, **sampled)

    session.measure(allocations, then=send)
