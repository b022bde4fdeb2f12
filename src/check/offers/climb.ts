/** Runs a call at ever larger sizes, under the guard, until it is slow. */
import type { InputSyntax } from '../../languages/inputs';
import { freeName } from '../../languages/signature';
import type { Project } from '../../languages/target';
import type { Trial } from '../../languages/trial';
import { awkward } from '../size/grow';
import { waysToGrow, type CallText, type Way } from '../size/ways';
import type { GuardedCalls } from './guarded';

/** A size that returned under the guard. Counting its lines made it slower than it is. */
export interface Rung extends CallText {
  size: number;
  seconds: number;
}

/** Under the guard: the least that may be measured, what surely can be, and the most to wait for. */
export const SECONDS = { least: 0.001, likely: 0.01, most: 0.15 };
const STEPS_BETWEEN = 10;
/** Past this size a call does not leap from quick to endless. Its set-up was what took too long. */
const LEAPS_UNDER = 3000;
/** After so many sizes in a row that fail, a way gets no further process. */
const MOST_MISSES = 4;
/** A call that is still quick at this size, while its set-up is slow, will never be worth timing. */
const HOPELESS_FROM = 100_000;
/** A larger call that runs less than this share of the given one's lines does other work. */
const LINES_KEPT = 0.75;

/** The ways to make a call larger, with a long input built in the set-up. */
export function waysToEnlarge(given: CallText, project: Project, inputs: InputSyntax): Way[] {
  const texts = [...Object.values(project.overrides), given.setup, given.call];
  const taken = new Set(texts.flatMap((text) => text.match(/\w+/g) ?? []));
  return waysToGrow(given, inputs, (wanted, value, others) => {
    const name = freeName(wanted, new Set([...taken, ...others]));
    return { name, statement: project.language.declare(name, value) };
  });
}

/** From the way's own size, each about three times the one before. */
function ladderOf(way: Way): number[] {
  const sizes: number[] = [];
  for (let size = awkward(way.size * 2 + 1); way.at(size); size = awkward(size * 3))
    sizes.push(size);
  return sizes;
}

/** The smallest from which on all take that long, or else the largest. */
export const firstTaking = (least: number, rungs: readonly Rung[]): Rung =>
  // A busy machine makes a small size look slow now and then, but never a large one quick.
  rungs[rungs.findLastIndex(({ seconds }) => seconds < least) + 1] ?? rungs.at(-1)!;

/** For the ways of one call. */
export class Climber {
  /** What the guard stopped, if it did. */
  blocked: string | undefined;
  private linesGiven: number | undefined;

  /** `countLines` gives how many of the lines that matter a trial ran. */
  constructor(
    private readonly calls: GuardedCalls,
    private readonly countLines: (trial: Trial) => number,
    private readonly onProgress?: (status: string) => void,
    /** By `performance.now()`. */
    private readonly stopAt = Infinity,
  ) {}

  /** The sizes that return, until one is slow. A call that leaps past that gets those in between. */
  async climb(way: Way, mostSeconds = SECONDS.most): Promise<Rung[]> {
    const rungs: Rung[] = [];
    const sizes = [...(this.linesGiven === undefined ? [way.size] : []), ...ladderOf(way)];
    const tooLarge = await this.tryInTurn(way, sizes, rungs, mostSeconds);
    const { size: low = way.size, seconds = 0 } = rungs.at(-1) ?? {};
    if (tooLarge === undefined || tooLarge > LEAPS_UNDER || seconds >= SECONDS.likely) return rungs;
    const between = Array.from({ length: STEPS_BETWEEN }, (_, at) =>
      Math.round(low + ((tooLarge - low) * at) / STEPS_BETWEEN),
    );
    await this.tryInTurn(way, [...new Set(between)].slice(1), rungs, mostSeconds);
    return rungs;
  }

  /** Gives the size that was too large, if one was. */
  private async tryInTurn(
    way: Way,
    sizes: number[],
    rungs: Rung[],
    most: number,
  ): Promise<number | undefined> {
    const left = sizes.map((size) => ({ size, ...way.at(size)! }));
    let doubted: number | undefined;
    let misses = 0;
    while (left.length > 0 && misses < MOST_MISSES && performance.now() < this.stopAt) {
      this.onProgress?.(`Looking for a larger call, of size ${left[0]!.size}`);
      for (const trial of await this.calls.run(left, most)) {
        const { ending, seconds, message } = trial;
        const [rung, isSlow] = [{ ...left[0]!, seconds }, seconds > most / 2];
        // A sudden leap may be the machine's doing, so that size is tried once more.
        const leaps =
          ending === 'returned' && isSlow && seconds > (rungs.at(-1)?.seconds ?? 0) * 20;
        if (leaps && doubted !== rung.size) {
          doubted = rung.size;
          break;
        }
        left.shift();
        if (ending === 'blocked') return void (this.blocked = message);
        if (ending === 'timeout' || ending === 'crashed' || seconds > most * 3) return rung.size;
        const ran = this.countLines(trial);
        this.linesGiven ??= ran;
        const fits = ending === 'returned' && ran >= this.linesGiven * LINES_KEPT;
        if (fits) rungs.push(rung);
        misses = fits ? 0 : misses + 1;
        if (isSlow) return undefined;
      }
      // The batch ran out of time, though none of its calls was slow.
      const { size = 0, seconds = 0 } = rungs.at(-1) ?? {};
      if (size >= HOPELESS_FROM && seconds < SECONDS.least && doubted !== left[0]?.size) break;
    }
    return undefined;
  }
}
