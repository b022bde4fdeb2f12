/** Finds larger calls by trying them, with no model. */
import { isAboutTheCall } from '../../core/errors';
import type { Run } from '../../core/run';
import type { TargetSpec } from '../../languages/target';
import type { RunOptions } from '../../observe/pass-runner';
import { check } from '../check';
import { MOST_CHARS, type Way } from './ways';

export interface Tried {
  size: number;
  /** 0 for a call that raises where the given one did not, and infinite for one that is too large. */
  steps: number;
  /** How many different moves from line to line it makes. */
  variety: number;
}

/** Each size should take this many times the steps of the one before. */
const GROWTH = { least: 2.5, most: 10 };
const MOST_TRIES = 10;
/** A call that is tried may be far larger than was meant, so it is stopped early. */
const LIMITS = { seconds: 3, bytes: 1e9, stepsKept: 5_000 };

export function triedOf(size: number, { actual: { trace } }: Run): Tried {
  const places = trace?.path.places.slice(0, LIMITS.stepsKept) ?? [];
  const moves = new Set(places.map((place, at) => `${places[at - 1]} ${place}`));
  return { size, steps: trace?.projectSteps ?? 0, variety: moves.size };
}

/** Round numbers are the easy cases of much code: they halve evenly, and have small factors. */
export function awkward(size: number): number {
  const hasFactor = (number: number): boolean =>
    [2, 3, 5, 7, 11].some((by) => number > by && number % by === 0);
  let next = Math.round(size);
  while (next > 8 && hasFactor(next)) next++;
  return next;
}

/** Halfway, by ratio. Undefined if nothing lies between. */
export function between(low: number, high: number): number | undefined {
  if (high - low < 2) return undefined;
  return Math.min(high - 1, Math.max(low + 1, Math.round(Math.sqrt(Math.max(1, low) * high))));
}

export class Grower {
  constructor(
    private readonly spec: TargetSpec,
    /** The run of the call as it was given. */
    private readonly given: Run,
    private readonly mostSteps: number,
    private readonly options: RunOptions,
  ) {}

  /** The way that adds the most steps. Undefined if none adds any. */
  async choose(ways: readonly Way[]): Promise<Way | undefined> {
    let best: { way?: Way; steps: number } = { steps: triedOf(0, this.given).steps };
    for (const way of ways) {
      let tried = await this.try(way, awkward(way.size * 2 + 3));
      if (tried.steps === Infinity) tried = await this.try(way, way.size + 1);
      if (tried.steps > best.steps && tried.steps < Infinity) best = { way, steps: tried.steps };
    }
    return best.way;
  }

  /** A size that takes a few times the steps of `last`, or failing that more. Undefined if none does. */
  async next(way: Way, last: Tried): Promise<number | undefined> {
    let [low, high, best] = [last.size, Infinity, last];
    let size: number | undefined = awkward(last.size * 2 + 1);
    for (let tries = 1; size !== undefined && tries <= MOST_TRIES; tries++) {
      const tried = await this.try(way, size);
      const fits = tried.steps <= last.steps * GROWTH.most || size === last.size + 1;
      if (tried.steps === Infinity || !fits) high = size;
      else {
        low = size;
        if (tried.steps > best.steps) best = tried;
        if (best.steps >= last.steps * GROWTH.least) break;
      }
      size = high === Infinity ? awkward(size * (tries + 1)) : between(low, high);
    }
    if (best === last) return undefined;
    // Its neighbour may take branches that it does not.
    const other = best.size + 1 < high ? await this.try(way, best.size + 1) : best;
    const isBetter = other.steps > last.steps && other.variety > best.variety;
    return (isBetter ? other : best).size;
  }

  async try(way: Way, size: number): Promise<Tried> {
    const [text, { options }] = [way.at(size), this];
    const tooLarge = { size, steps: Infinity, variety: 0 };
    if (!text || text.setup.length + text.call.length > MOST_CHARS) return tooLarge;
    options.onProgress?.(`Looking for a larger call, of size ${size}`);
    try {
      const run = await check({ ...this.spec, ...text }, [], {
        signal: options.signal,
        only: ['trace'],
        maxSteps: LIMITS.stepsKept,
        timeoutSeconds: Math.min(LIMITS.seconds, options.timeoutSeconds ?? Infinity),
        maxMemoryBytes: Math.min(LIMITS.bytes, options.maxMemoryBytes ?? Infinity),
      });
      const tried = triedOf(size, run);
      const ending = run.actual.outcome?.kind;
      if (ending === 'timeout' || ending === 'crashed' || tried.steps > this.mostSteps)
        return tooLarge;
      if (ending === 'returned' || ending === this.given.actual.outcome?.kind) return tried;
    } catch (error) {
      if (!isAboutTheCall(error)) throw error;
    }
    return { size, steps: 0, variety: 0 };
  }
}
