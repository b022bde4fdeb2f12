/** Makes a call large enough for its time and memory to be judged. */
import { InputError, isAboutTheCall } from '../../core/errors';
import { FIGURE } from '../../core/figures';
import { amountIn } from '../../core/peak';
import { resolveProject, type TargetSpec } from '../../languages/target';
import type { RunOptions } from '../../observe/pass-runner';
import { check } from '../check';
import type { CallText } from '../size/ways';
import { Climber, firstTaking, SECONDS, waysToEnlarge, type Rung } from './climb';
import type { LargerCall } from './found';
import { GuardedCalls } from './guarded';

/** A figure must pass its floor by this much, so that it does so in the next run too. */
const MARGIN = 1.5;
const MOST_WAYS_MEASURED = 2;

class Enlarger {
  constructor(
    private readonly spec: TargetSpec,
    private readonly options: RunOptions,
  ) {}

  /** Of the rungs that pass most floors, about the smallest. */
  async choose(rungs: Rung[]): Promise<LargerCall | undefined> {
    const top = rungs.at(-1)!;
    const start = firstTaking(SECONDS.likely, rungs);
    const first = await this.measure(start);
    if (start === top || first?.judgeable.length === 2) return first;
    const largest = await this.measure(top);
    return isBetter(largest, first) ? largest : first;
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
  const ways = waysToEnlarge(given, project, inputs);
  if (ways.length === 0) throw refusal('The call has no number, list or text to make larger.');

  const calls = new GuardedCalls(project, options);
  const climber = new Climber(
    calls,
    ({ lines }) => lines[calls.file]?.length ?? 0,
    options.onProgress,
  );
  const enlarger = new Enlarger(spec, options);
  let best: LargerCall | undefined;
  let measured = 0;
  for (const way of ways) {
    const rungs = await climber.climb(way);
    if ((rungs.at(-1)?.seconds ?? 0) < SECONDS.least) continue;
    const larger = await enlarger.choose(rungs);
    if (isBetter(larger, best)) best = larger;
    if (best?.judgeable.length === 2 || (best && ++measured === MOST_WAYS_MEASURED)) break;
  }
  if (best) return best;
  throw refusal(
    climber.blocked
      ? `The call acts outside its process (${climber.blocked}), which a made-up call may not do.`
      : 'No larger input that was tried gave the call enough work.',
  );
}
