import type { OptionsOf } from '../../../protocol';
import { now } from '../clock';
import type { Unit } from '../runtime';
import type { Watchdog } from '../watchdog';
import { ALARM, AT, LEFT, TICKING } from './alarm';
import { passedOver, SiteDraws } from './site-draws';

// Taken now, because a program may replace them.
const { floor, max, min } = Math;

/** Every site gets a look this many times, so that code which seldom runs is never sampled. */
const FIRST_RUNS = 32;
/** While sampling, about this many steps are drawn in a millisecond. */
const DRAWS_PER_MS = 40;
/** If what each site allocates is known, this share of them is drawn by that. */
const BY_BYTES = 0.75;
/** The pace is set anew after this many looks. A longer time than `mostMs` for them is the program's own. */
const ROUND = { looks: 64, mostMs: 1 };
/** A buffer or an array this long is worth a look. */
const LONG = 16_000;

/** V8 does not inline through a proxy, so `work` is not compiled into its callers. */
export const apart = <Work extends object>(work: Work): Work =>
  new Proxy(work, Object.create(null) as object);

/**
 * Picks the steps at which a pass looks at the heap: every one while the budget allows. After that,
 * it picks each site's first runs, the end of any step that takes long, and others drawn at random.
 */
export class Pace {
  readonly cells = new Int32Array(new SharedArrayBuffer(16));
  /** These two are the hot path. `step` marks the running statement, and `pause` leaves the mark. */
  readonly step: (site: number) => void;
  readonly pause: (site: number) => void;
  running = false;
  /** Some step had no look. */
  skipped = false;
  /** As of the latest look: the steps since the one before, and the ticks that the last of them saw. */
  steps = 0;
  ticks = 0;
  /** How many runs the one that now begins stands for, and whether it is its site's first. */
  weight = 0;
  first = false;

  private readonly sites = new SiteDraws();
  private byBytes = 0;
  /** One step in `period` is drawn, and the next after `untilDraw` more. */
  private period = 1;
  private untilDraw = 0;
  private granted = 0;
  private readonly round = { began: 0, looks: 0, steps: 0 };
  /** What looking at every step may still cost, and when it must stop in any case. */
  private exactMs: number;
  private exactUntil = 0;
  private endsAt = 0;

  constructor(
    private readonly budget: OptionsOf<'memory'>,
    private readonly watchdog: Watchdog,
    look: (site: number) => void,
  ) {
    // A long call cannot be followed to its end in any case, so little is spent on trying.
    this.exactMs = max(20, 1000 * (budget.budgetSeconds / 2 - 2 * (budget.seconds ?? 0)));
    const [{ cells }, { due }, lookApart] = [this, this.sites, apart(look)];
    [this.step, this.pause] = hooks(cells, due, (site) => {
      if ((cells[LEFT]! | cells[ALARM]!) < 0 || due[site] === -1) lookApart(site);
      else due[site]!++;
    });
  }

  /** The site of the statement that was running until this look, or 0. */
  get from(): number {
    return this.cells[AT]!;
  }

  /** The call is past its budget. */
  get late(): boolean {
    return this.round.began > this.endsAt;
  }

  /** Passes on a new buffer's length. A large one is made in no time, so no tick would find it. */
  readonly sized = <T>(length: T): T => {
    if (typeof length === 'number' && length > LONG) this.cells[ALARM] = -2;
    return length;
  };

  add({ first, sites }: Unit): void {
    for (let at = 0; at < sites.length; at++) this.sites.owe(first + at, FIRST_RUNS);
  }

  /** Asks for a look at each of a site's next few runs. */
  favour(site: number): void {
    if (!this.late) this.sites.owe(site, 8);
  }

  /** Tells what one run of a site allocates, so that the draws go where the bytes are. */
  expect(site: number, bytes: number): void {
    this.byBytes = BY_BYTES;
    this.sites.expect(site, bytes);
  }

  begin(): void {
    const { budgetSeconds } = this.budget;
    this.round.began = now();
    this.exactUntil = this.round.began + 700 * budgetSeconds;
    this.endsAt = this.round.began + 1000 * budgetSeconds;
    this.sites.owe(0, FIRST_RUNS);
    this.cells[AT] = this.cells[LEFT] = this.cells[ALARM] = 0;
    this.running = true;
  }

  /** Like `advance`, for the look at the call's end. */
  end(): void {
    this.cells[LEFT]!--;
    this.advance(0);
    this.cells[TICKING] = 0;
    this.running = false;
  }

  /** For when the probe's own work begins or ends. */
  lookNow(): void {
    this.cells[ALARM] ||= -1;
    this.step(this.from);
  }

  /** A look outside the call does nothing else. */
  idle(): void {
    this.cells[LEFT] = 1000;
  }

  /** Each look in the call must do this once. With `follow`, a run that has weight gets a look at its end. */
  advance(site: number, follow = false): void {
    const { cells, sites, round } = this;
    this.steps = this.granted - cells[LEFT]!;
    this.skipped ||= this.steps > 1;
    this.ticks = -cells[ALARM]!;
    if (this.ticks > 0) cells[ALARM] = 0;
    this.untilDraw -= this.steps;
    const drawn = this.untilDraw < 0;
    this.first = sites.owed[site] === FIRST_RUNS;
    const chance = 1 - (1 - 1 / this.period) * (1 - sites.chanceOf(site));
    this.weight = sites.take(site) || drawn ? 1 / chance : 0;
    round.steps += this.steps;
    const isOver = ++round.looks === ROUND.looks;
    if (isOver) this.setPeriod();
    if (drawn || isOver) this.untilDraw = passedOver(1 / this.period);
    cells[LEFT] = this.granted = follow && this.weight > 0 ? 0 : this.untilDraw;
  }

  private setPeriod(): void {
    const { round, cells } = this;
    const time = now();
    this.exactMs -= min(time - round.began, ROUND.mostMs);
    if (this.exactMs < 0 || time > this.exactUntil) {
      const wanted = (time - round.began) * DRAWS_PER_MS;
      this.period = max(1, min(1e6, floor(round.steps / (wanted * (1 - this.byBytes)))));
      this.sites.aimAt(wanted * this.byBytes);
    }
    round.began = time;
    round.looks = round.steps = 0;
    if (this.period === 1 || cells[TICKING]) return;
    cells[TICKING] = 1;
    this.watchdog.give({ alarm: cells });
  }
}

/** With parameters and plain numbers only, so that the code which V8 inlines is as short as can be. */
function hooks(
  cells: Int32Array,
  due: Int32Array,
  lookIfDue: (site: number) => void,
): [Pace['step'], Pace['pause']] {
  return [
    (site) => {
      if ((--cells[LEFT]! | cells[ALARM]! | due[site]!) < 0) lookIfDue(site);
      cells[AT] = site;
    },
    (site) => {
      if ((--cells[LEFT]! | cells[ALARM]! | due[site]!) < 0) lookIfDue(site);
    },
  ];
}
