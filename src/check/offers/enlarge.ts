/** Makes a call large enough for its time and memory to be judged. */
import { InputError, isAboutTheCall } from '../../core/errors';
import { FIGURE } from '../../core/figures';
import { amountIn } from '../../core/peak';
import { freeName } from '../../languages/signature';
import { resolveProject, type TargetSpec } from '../../languages/target';
import type { RunOptions } from '../../observe/pass-runner';
import { check } from '../check';
import { awkward } from '../size/grow';
import { waysToGrow, type CallText, type Way } from '../size/ways';
import type { LargerCall } from './found';
import { GuardedCalls } from './guarded';

/** A size that returned under the guard. Counting its lines made it slower than it is. */
interface Rung extends CallText {
  size: number;
  seconds: number;
}

/** Under the guard: the least that may pass the floor, what surely does, and the most to wait for. */
const SECONDS = { least: 0.001, likely: 0.01, most: 0.15 };
/** A figure must pass its floor by this much, so that it does so in the next run too. */
const MARGIN = 1.5;
const MOST_WAYS_MEASURED = 2;
const STEPS_BETWEEN = 10;
/** A larger call that runs less than this share of the given one's lines does other work. */
const LINES_KEPT = 0.75;

/** From the way's own size, each about three times the one before. */
function ladderOf(way: Way): number[] {
  const sizes: number[] = [];
  for (let size = awkward(way.size * 2 + 1); way.at(size); size = awkward(size * 3))
    sizes.push(size);
  return sizes;
}

class Enlarger {
  /** What the guard stopped, if it did. */
  blocked: string | undefined;
  private linesGiven: number | undefined;

  constructor(
    private readonly spec: TargetSpec,
    private readonly calls: GuardedCalls,
    private readonly options: RunOptions,
  ) {}

  /** The sizes that return, until one is slow. A call that leaps past that gets those in between. */
  async climb(way: Way): Promise<Rung[]> {
    const rungs: Rung[] = [];
    const sizes = [...(this.linesGiven === undefined ? [way.size] : []), ...ladderOf(way)];
    const tooLarge = await this.tryInTurn(way, sizes, rungs);
    const { size: low = way.size, seconds = 0 } = rungs.at(-1) ?? {};
    if (tooLarge === undefined || seconds >= SECONDS.likely) return rungs;
    const between = Array.from({ length: STEPS_BETWEEN }, (_, at) =>
      Math.round(low + ((tooLarge - low) * at) / STEPS_BETWEEN),
    );
    await this.tryInTurn(way, [...new Set(between)].slice(1), rungs);
    return rungs;
  }

  /** Of the rungs that pass most floors, about the smallest. */
  async choose(rungs: Rung[]): Promise<LargerCall | undefined> {
    const top = rungs.at(-1)!;
    // A busy machine makes a small size look slow now and then, but never a large one quick.
    const start = rungs[rungs.findLastIndex(({ seconds }) => seconds < SECONDS.likely) + 1] ?? top;
    const first = await this.measure(start);
    if (start === top || first?.judgeable.length === 2) return first;
    const largest = await this.measure(top);
    return isBetter(largest, first) ? largest : first;
  }

  /** Gives the size that was too large, if one was. */
  private async tryInTurn(way: Way, sizes: number[], rungs: Rung[]): Promise<number | undefined> {
    const left = sizes.map((size) => ({ size, ...way.at(size)! }));
    let doubted: number | undefined;
    while (left.length > 0) {
      this.options.onProgress?.(`Looking for a larger call, of size ${left[0]!.size}`);
      for (const { ending, seconds, message, lines } of await this.calls.run(left, SECONDS.most)) {
        const [rung, isSlow] = [{ ...left[0]!, seconds }, seconds > SECONDS.most / 2];
        // A sudden leap may be the machine's doing, so that size is tried once more.
        const leaps =
          ending === 'returned' && isSlow && seconds > (rungs.at(-1)?.seconds ?? 0) * 20;
        if (leaps && doubted !== rung.size) {
          doubted = rung.size;
          break;
        }
        left.shift();
        if (ending === 'blocked') return void (this.blocked = message);
        if (ending === 'timeout' || ending === 'crashed' || seconds > SECONDS.most * 3)
          return rung.size;
        const ran = lines[this.calls.file]?.length ?? 0;
        this.linesGiven ??= ran;
        if (ending === 'returned' && ran >= this.linesGiven * LINES_KEPT) rungs.push(rung);
        if (isSlow) return undefined;
      }
    }
    return undefined;
  }

  private async measure({ setup, call }: CallText): Promise<LargerCall | undefined> {
    const { signal, timeoutSeconds, maxMemoryBytes, onProgress } = this.options;
    onProgress?.('Measuring a larger call');
    const run = await check({ ...this.spec, setup, call, realDatabase: false }, [], {
      ...{ signal, timeoutSeconds, maxMemoryBytes, only: ['time', 'memory'], checkpoints: false },
      confirmRepeat: () => Promise.resolve(false),
    }).catch((error: unknown) => {
      if (!isAboutTheCall(error)) throw error;
    });
    if (run?.actual.outcome?.kind !== 'returned') return undefined;
    const amount = (id: 'time' | 'memory'): number | null => amountIn(run.actual, FIGURE[id]);
    const judgeable = (['time', 'memory'] as const).filter(
      (id) => (amount(id) ?? 0) >= FIGURE[id].quantity.judgeable(run.runtime) * MARGIN,
    );
    return { call, setup, seconds: amount('time'), peakBytes: amount('memory'), judgeable };
  }
}

const isBetter = (one: LargerCall | undefined, other: LargerCall | undefined): boolean =>
  (one?.judgeable.length ?? 0) > (other?.judgeable.length ?? 0);

/** Rejects with `InputError` if no larger call passes either floor. */
export async function enlarge(spec: TargetSpec, options: RunOptions): Promise<LargerCall> {
  const refusal = (problem: string): InputError =>
    new InputError(
      'nothing-to-run',
      problem,
      'Write a larger call, and build its input in the set-up.',
    );
  if (!spec.call?.trim()) throw refusal('Only a call can be made larger.');
  const given = { setup: spec.setup ?? '', call: spec.call };
  const project = await resolveProject(spec);
  const { inputs } = await project.language.syntax();
  const texts = [...Object.values(project.overrides), given.setup, given.call];
  const taken = new Set(texts.flatMap((text) => text.match(/\w+/g) ?? []));
  const ways = waysToGrow(given, inputs, (wanted, value, others) => {
    const name = freeName(wanted, new Set([...taken, ...others]));
    return { name, statement: project.language.declare(name, value) };
  });
  if (ways.length === 0) throw refusal('The call has no number, list or text to make larger.');

  const enlarger = new Enlarger(spec, new GuardedCalls(project, options), options);
  let best: LargerCall | undefined;
  let measured = 0;
  for (const way of ways) {
    const rungs = await enlarger.climb(way);
    if ((rungs.at(-1)?.seconds ?? 0) < SECONDS.least) continue;
    const larger = await enlarger.choose(rungs);
    if (isBetter(larger, best)) best = larger;
    if (best?.judgeable.length === 2 || (best && ++measured === MOST_WAYS_MEASURED)) break;
  }
  if (best) return best;
  throw refusal(
    enlarger.blocked
      ? `The call acts outside its process (${enlarger.blocked}), which a made-up call may not do.`
      : 'No larger input that was tried gave the call enough work.',
  );
}
