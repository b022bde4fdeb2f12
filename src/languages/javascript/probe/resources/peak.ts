import type { OptionsOf } from '../../../protocol';
import { now } from '../clock';
import { Curve } from './curve';
import { bytesInUse, collectors } from './heap';
import type { Pace } from './pace';

// Taken now, because a program may replace them.
const { max, min } = Math;

/** How far memory in use must pass the peak before a collection shows whether it is live. */
const GAP = { least: 64_000, most: 4_000_000 };
const NARROW = { young: GAP.least, full: GAP.least };
/** The same as a share of the peak. A site's first run may end a phase, so it is looked at closely. */
const SHARE = { usual: 0.1, first: 0.02 };
/** No figure is closer than this, sampled or not. */
const FLOOR_BYTES = 250_000;
/** The share of the time that collections of young objects should take. */
const YOUNG_LOAD = { least: 0.05, most: 0.2 };
/**
 * Shares of the time to spare, for full collections: at once, and as the call goes on. More is kept
 * for memory that is far past the peak, for a site's first run, and for both, when the figure itself is at stake.
 */
const ALLOWANCE = { atOnce: 0.1, overCall: 0.25, far: 0.4, first: 0.6, both: 1.5, curve: 0.1 };
/** A further share, for looking at first runs with the narrowest gaps. */
const CLOSE_SHARE = 0.1;
/** Even a large budget gives the curve no more time than this, or than the call's own. */
const CURVE = { looks: 50, mostMs: 2000 };

/**
 * Finds the most live memory. Memory in use bounds it from above and costs little to read. Past the
 * peak so far, a quick collection of young objects lowers that bound, and a full one settles it.
 */
export class Peak {
  /** Above what was live when the call began, like all bytes here. */
  bytes = 0;
  /** The site that was running then. */
  site = 0;
  readonly curve = new Curve();
  /** The call's own milliseconds, without the probe's. */
  time = 0;
  /** A full collection was called for, and the budget did not allow it. */
  deferred = false;

  private readonly collect = collectors();
  private baseline = 0;
  /** The most that may have been live where it was not settled. */
  private bound = 0;
  /** What was in use after the latest collection, and whether a full one is owed for it. */
  private settled = 0;
  private owing = false;
  private mostRise = 0;
  /** The most that was in use when a full collection was made for the peak. */
  private mostExamined = 0;
  private readonly gap = { ...NARROW };
  /** On the clock: when the latest look and the latest young collection ended. */
  private readonly ended = { look: 0, young: 0 };
  /** In the call's own time: the look before this one, and the latest full collection. */
  private readonly before = { look: 0, full: 0 };
  /** The least time between two looks, which is the probe's. */
  private least = Infinity;
  /** The latest reading, the least that a look allocates, and the sum of that since a collection. */
  private readonly own = { last: 0, each: 1000, garbage: 0 };
  private readonly spent = { peak: 0, close: 0, curve: 0, latest: 0 };
  private readonly callMs: number;
  private readonly spareMs: number;

  constructor({ seconds, budgetSeconds }: OptionsOf<'memory'>) {
    this.callMs = 1000 * (seconds ?? 0);
    this.spareMs = max(1000 * budgetSeconds - 1.5 * this.callMs, 200 * budgetSeconds);
  }

  /** How far from the truth `bytes` may be, as a share of it. */
  get error(): number {
    return max(SHARE.usual, max(FLOOR_BYTES, this.bound - this.bytes) / max(1, this.bytes));
  }

  /** Takes what is live now as nothing. */
  reset(): void {
    const began = now();
    this.collect.full();
    this.ended.look = this.ended.young = now();
    this.spent.latest = this.ended.look - began;
    this.baseline = bytesInUse();
  }

  look(pace: Pace, site: number): void {
    const { spent, own } = this;
    this.keepTime();
    pace.advance(site);
    const inUse = this.inUse();
    const rise = inUse - own.last;
    // Garbage widens the gaps, which must not hide a spike.
    const isSpike = rise > FLOOR_BYTES && (pace.first || rise > 2 * this.mostRise);
    this.mostRise = max(this.mostRise, rise);
    this.raiseBound(pace, inUse);
    const share = SHARE[pace.first ? 'first' : 'usual'];
    // Nor must they hide the end of a phase.
    const isClose = pace.first && spent.close < this.spareMs * CLOSE_SHARE;
    const gap = isSpike || isClose ? NARROW : this.gap;
    const limit = this.bytes + max(gap.full, this.bytes * share);
    const isNew = isSpike || inUse > this.settled + gap.young;
    if (inUse > limit && (isNew || (this.owing && this.affords(pace.first, inUse)))) {
      const began = now();
      const fullMs = this.examine(pace, limit);
      if (isClose) spent.close += now() - began;
      else spent.peak += fullMs;
      // The step that made this much may well make more.
      if (pace.ticks > 1) pace.favour(site);
    } else if (this.curveWants(inUse, pace.first)) spent.curve += this.findLive(pace.from);
    // What a gap let pass may have been live.
    this.bound = max(this.bound, own.last - own.garbage);
    this.ended.look = now();
  }

  end(pace: Pace): void {
    this.keepTime();
    pace.end();
    this.raiseBound(pace, this.inUse());
    this.findLive(pace.from);
  }

  private inUse(): number {
    return bytesInUse() - this.baseline;
  }

  /** Steps that had no look held no more than was in use after them, less the probe's garbage. */
  private raiseBound({ steps, ticks }: Pace, inUse: number): void {
    const { own } = this;
    const rise = inUse - own.last;
    if (rise > 0) own.each = min(own.each, rise);
    own.garbage = rise > 0 && own.last > this.settled ? own.garbage + own.each : 0;
    // After a second tick, the rise is that of the one long statement, which is being looked at.
    if (steps > 1) this.bound = max(this.bound, (ticks > 1 ? own.last : inUse) - own.garbage);
    own.last = inUse;
  }

  private keepTime(): void {
    const passed = now() - this.ended.look;
    this.least = min(this.least, passed, 0.001);
    this.before.look = this.time;
    this.time += max(passed - 2 * this.least, this.least / 50);
  }

  /** Returns the milliseconds that a full collection took, if one was made. */
  private examine(pace: Pace, limit: number): number {
    const { gap, ended } = this;
    const began = now();
    this.collect.young();
    this.settled = this.own.last = this.inUse();
    const time = now();
    const load = (time - began) / (time - ended.young);
    ended.young = time;
    if (load > YOUNG_LOAD.most) gap.young = min(GAP.most, gap.young * 2);
    else if (load < YOUNG_LOAD.least) gap.young = max(GAP.least, gap.young / 2);

    this.owing = this.settled > limit;
    if (!this.owing) return 0;
    if (!this.affords(pace.first, this.settled)) {
      this.deferred = true;
      this.bound = max(this.bound, this.settled);
      return 0;
    }
    const known = this.bytes;
    this.mostExamined = max(this.mostExamined, this.settled);
    const fullMs = this.findLive(pace.from);
    gap.full = this.bytes - known > gap.full / 2 ? GAP.least : min(GAP.most, gap.full * 2);
    return fullMs;
  }

  private affords(first: boolean, inUse: number): boolean {
    const { spent, spareMs } = this;
    const isFar = inUse > 1.5 * this.bytes + GAP.most;
    // Memory can double only a few times.
    if (inUse > 2 * this.mostExamined + GAP.most) return spent.peak < spareMs * ALLOWANCE.both;
    if (first) return spent.peak < spareMs * (isFar ? ALLOWANCE.both : ALLOWANCE.first);
    if (isFar && spent.peak + spent.latest < spareMs * ALLOWANCE.far) return true;
    const progress = min(1, this.time / this.callMs || 1);
    return spent.peak + spent.latest < spareMs * (ALLOWANCE.atOnce + ALLOWANCE.overCall * progress);
  }

  /** Only a collection shows that memory has fallen, or has risen again below the peak. */
  private curveWants(inUse: number, first: boolean): boolean {
    if (this.bytes < FLOOR_BYTES || inUse < FLOOR_BYTES) return false;
    const { spent, time } = this;
    const callMs = max(this.callMs, time);
    const jumped = inUse > 2 * this.settled + FLOOR_BYTES;
    if (!first && !jumped && time - this.before.full < callMs / CURVE.looks) return false;
    const whole = min(this.spareMs * ALLOWANCE.curve, max(callMs, CURVE.mostMs));
    return spent.curve + spent.latest < whole * (0.25 + (0.75 * time) / callMs);
  }

  /** Returns the milliseconds that it took. */
  private findLive(site: number): number {
    const began = now();
    this.collect.full();
    const live = (this.settled = this.own.last = max(0, this.inUse()));
    this.owing = false;
    // What V8 compiles as the call goes on must not move the peak's place.
    if (site > 0 && live > this.bytes * (1 + SHARE.first)) this.site = site;
    this.bytes = max(this.bytes, live);
    this.curve.add(this.before.look, this.time, live);
    this.before.full = this.time;
    return (this.spent.latest = now() - began);
  }
}
