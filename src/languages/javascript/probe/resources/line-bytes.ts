import { sum } from '../../../../core/numbers';
import type { Unit } from '../runtime';
import type { Pace } from './pace';

// Taken now, because a program may replace them.
const { abs, max, min, sqrt } = Math;

/** This much more than usual between two looks is taken to be one statement's. */
const LARGE_BYTES = 128_000;
/** A statement that allocates this much costs about as much as a look. */
const HEAVY_BYTES = 16_000;
/** The large allocations that a tick found stand for at most this many times their bytes. */
const MOST_SCALE = 4;
/** So many of a site's draws may find bytes that are V8's own, such as the unused end of a page. */
const STRAY = { finds: 2, share: 0.01 };

interface SiteBytes {
  known: number;
  /** The estimate for the runs that were not followed, from `draws`, of which `finds` allocated. */
  drawn: number;
  variance: number;
  draws: number;
  finds: number;
  /** The two largest parts of `drawn`. */
  largest: number;
  second: number;
  ticked: number;
  /** The runs that were followed, how many of them allocated, and how much. Large ones are left out. */
  followed: { runs: number; finds: number; bytes: number };
}

const none = (): SiteBytes => ({
  known: 0,
  drawn: 0,
  variance: 0,
  draws: 0,
  finds: 0,
  largest: 0,
  second: 0,
  ticked: 0,
  followed: { runs: 0, finds: 0, bytes: 0 },
});

const findsIn = (bytes: number): number => (bytes > HEAVY_BYTES ? Infinity : bytes > 0 ? 1 : 0);
const areStray = (finds: number, runs: number): boolean =>
  finds <= STRAY.finds + STRAY.share * runs;

/** Adds a run, and gives the bytes to expect of the next. */
function meanWith(followed: SiteBytes['followed'], bytes: number): number {
  followed.runs++;
  followed.bytes += bytes;
  followed.finds += findsIn(bytes);
  return areStray(followed.finds, followed.runs) ? 0 : followed.bytes / followed.runs;
}

/** One draw may meet a lump of V8's own, such as compiled code, so the largest counts only as the second does. */
function withoutStrays(site: SiteBytes): SiteBytes {
  const { drawn, variance, largest, second } = site;
  return areStray(site.finds, site.draws)
    ? { ...site, drawn: 0, variance: 0 }
    : { ...site, drawn: drawn - largest + second, variance: variance - largest ** 2 + second ** 2 };
}

/**
 * Shares out the bytes allocated between looks. Their sum is always known. Those of a run that was
 * followed go to its site; the rest go by the runs that were drawn, or by the ticks if they are large.
 */
export class LineBytes {
  private readonly sites: SiteBytes[] = [none()];
  private readonly unknown = { small: 0, large: 0 };
  /** The bytes of a step of late. */
  private usual = 0;

  add({ first, sites }: Unit): void {
    for (let at = 0; at < sites.length; at++) this.sites[first + at] = none();
  }

  /** `weight` is that of the run which began at the look before. */
  charge(bytes: number, weight: number, pace: Pace): void {
    const { from, steps, ticks } = pace;
    const site = this.sites[from]!;
    if (steps === 1 && (weight > 0 || bytes > LARGE_BYTES)) {
      site.known += bytes;
      if (bytes > HEAVY_BYTES) pace.favour(from);
      if (bytes > LARGE_BYTES) return;
      pace.expect(from, meanWith(site.followed, bytes));
      if (weight <= 1) return;
      site.draws++;
      site.finds += findsIn(bytes);
      const part = bytes * (weight - 1);
      site.drawn += part;
      site.second = max(site.second, min(site.largest, part));
      site.largest = max(site.largest, part);
      site.variance += bytes * bytes * weight * (weight - 1);
      return;
    }
    const expected = this.usual * steps;
    const large = bytes > LARGE_BYTES + 2 * expected ? bytes - expected : 0;
    this.usual +=
      ((min(bytes, LARGE_BYTES + 2 * expected) - expected) / steps) * min(0.1, steps / 1000);
    this.unknown.small += bytes - large;
    if (large === 0) return;
    // A second tick shows that the statement ran for all of the time between two.
    if (ticks > 1) site.known += large;
    else this.unknown.large += large;
    if (ticks === 1) site.ticked += large;
    if (ticks > 0) pace.favour(from);
  }

  /** Each site's bytes, and how many bytes may be on a wrong site or on none. */
  result(): { bytes: number[]; doubt: number } {
    const { unknown } = this;
    const sites = Array.from(this.sites, (site = none()) => withoutStrays(site));
    const total = (field: 'drawn' | 'ticked' | 'variance'): number =>
      sum(sites.map((site) => site[field]));
    const [drawn, ticked] = [total('drawn'), total('ticked')];
    const small = max(0, unknown.small);
    const drawnScale = drawn > 0 ? min(1, small / drawn) : 0;
    const tickedScale = ticked > 0 ? min(MOST_SCALE, unknown.large / ticked) : 0;
    return {
      bytes: sites.map((site) => site.known + site.drawn * drawnScale + site.ticked * tickedScale),
      doubt: min(small, abs(small - drawn) + 3 * sqrt(total('variance'))) + unknown.large,
    };
  }
}
