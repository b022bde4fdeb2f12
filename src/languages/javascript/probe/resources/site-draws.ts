import { MOST_SITES } from '../trace/tally';

// Taken now, because a program may replace them.
const { floor, imul, log, max, min } = Math;

const MOST_PASSED = 2 ** 29;
const LEAST_GRAIN = 16;

let random = 0x9e3779b9 | 0;

/** How many to pass over before a draw. Each has the same chance, so no loop can fall in time with the draws. */
export function passedOver(chance: number): number {
  if (chance >= 1) return 0;
  random = (random + 0x9e3779b9) | 0;
  let bits = imul(random ^ (random >>> 16), 0x85ebca6b);
  bits = imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  const uniform = (((bits ^ (bits >>> 16)) >>> 0) + 1) / 2 ** 32;
  return min(MOST_PASSED, floor(log(uniform) / log(1 - chance)));
}

/** Picks runs of each site: all those that it is owed, and then others in step with its bytes. */
export class SiteDraws {
  /** For the hot path. Each run of a site counts up to -1, where it is picked. At 0, none is. */
  readonly due = new Int32Array(new SharedArrayBuffer(4 * MOST_SITES));
  /** How many runs in a row each site is owed. */
  readonly owed = new Int8Array(new SharedArrayBuffer(MOST_SITES));
  private readonly bytes: number[] = [];
  /** The chance with which `due` was drawn, for the sites that have bytes. */
  private readonly chances: number[] = [];
  /** One run is drawn for about this many bytes. */
  private grain = 1000;
  private drawn = 0;

  owe(site: number, runs: number): void {
    this.owed[site] = max(this.owed[site]!, runs);
    this.plan(site);
  }

  /** `bytes` is what one run of the site allocates, on average. */
  expect(site: number, bytes: number): void {
    this.bytes[site] = bytes;
    this.plan(site);
  }

  /** The chance that the run which now begins had. */
  chanceOf(site: number): number {
    return this.owed[site]! > 0 ? 1 : (this.chances[site] ?? 0);
  }

  /** Whether that run was picked. */
  take(site: number): boolean {
    if (this.due[site]! < -1) this.due[site]!++;
    else if (this.due[site] === -1) return this.pick(site);
    return false;
  }

  /** Draws more or fewer from now on, given how many there should have been since the last time. */
  aimAt(wanted: number): void {
    const factor = max(0.8, min(2, (this.drawn + 1) / (wanted + 1)));
    this.grain = max(LEAST_GRAIN, this.grain * factor);
    this.drawn = 0;
  }

  private pick(site: number): true {
    if (this.owed[site]! > 0) this.owed[site]!--;
    else this.drawn++;
    this.plan(site);
    return true;
  }

  private plan(site: number): void {
    const bytes = this.bytes[site];
    if (bytes !== undefined) this.chances[site] = min(1, bytes / this.grain);
    const chance = this.chanceOf(site);
    this.due[site] = chance > 0 ? -1 - passedOver(chance) : 0;
  }
}
