/** Makes each candidate call for real, to learn its length and whether it is the same every time. */
import type { Run } from '../../core/run';
import { check } from '../../check/check';
import { mayRepeat } from '../../observe/repeats';
import { digestOf } from '../digest';
import { BENCH_DEFAULTS } from '../options';
import { eachAtMost } from '../runner/each';
import { orProblem } from '../runner/measure';
import { judgeTruth } from '../true-answer';
import type { Candidate, GatherOptions } from './gather';

/** A call must do the same this many more times. */
const REPEATS = 2;

export interface Tried {
  candidate: Candidate;
  steps: number;
  conduct: string;
}

export class CaseChecker {
  readonly dropped = { notDeterministic: 0, notRepeatable: 0 };
  /** Why the first candidate that could not be run could not. */
  problem: string | undefined;

  constructor(private readonly options: GatherOptions) {}

  async trace(candidates: Candidate[], doing: string): Promise<Tried[]> {
    const { jobs, signal, onProgress } = this.options;
    const tried: (Tried | null)[] = [];
    let done = 0;
    await eachAtMost(candidates.entries(), jobs, signal, async ([at, candidate], signal) => {
      tried[at] = await this.once(candidate, signal);
      if (tried[at] === null) this.dropped.notRepeatable++;
      onProgress?.({ doing, done: ++done, total: candidates.length });
    });
    return tried.filter((each) => each !== null);
  }

  /** The first `wanted` that do the same every time. */
  async keepSteady(tried: Tried[], wanted: number, doing: string): Promise<Tried[]> {
    const { jobs, signal, onProgress } = this.options;
    const steady = new Set<Tried>();
    for (let next = 0; steady.size < wanted && next < tried.length;) {
      const batch = tried.slice(next, (next += wanted - steady.size));
      await eachAtMost(batch, jobs, signal, async (each, signal) => {
        for (let repeat = 0; repeat < REPEATS; repeat++) {
          const again = await this.once(each.candidate, signal, repeat === 0);
          if (again?.conduct !== each.conduct) return void this.dropped.notDeterministic++;
        }
        steady.add(each);
        onProgress?.({ doing, done: steady.size, total: Math.min(wanted, tried.length) });
      });
    }
    return tried.filter((each) => steady.has(each));
  }

  private async once(
    candidate: Candidate,
    signal: AbortSignal,
    crossCheck = false,
  ): Promise<Tried | null> {
    const { runtimes, confirmRepeat } = this.options;
    const wanted = { only: ['trace'] as const, maxSteps: BENCH_DEFAULTS.maxSteps, crossCheck };
    const options = {
      ...this.options,
      ...wanted,
      checkpoints: false,
      signal,
      onProgress: undefined,
    };
    const run = await orProblem(check({ ...candidate, runtimes }, [], options));
    if (typeof run === 'string') {
      this.problem ??= run;
      return null;
    }
    if (!(await mayRepeat(run, REPEATS, confirmRepeat))) return null;
    const steps = run.question?.steps.length ?? 0;
    const ended = ['returned', 'raised'].includes(run.actual.outcome?.kind ?? '');
    const { trace, outcome } = judgeTruth(run).judgement!;
    const isJudged = trace?.verdict !== 'not-judged' && outcome !== 'not-judged';
    return ended && isJudged && steps > 0 ? { candidate, steps, conduct: conductOf(run) } : null;
  }
}

/** Messages and displayed objects may hold an address, so they are left out. */
function conductOf({ actual: { trace, outcome } }: Run): string {
  const value = outcome?.kind === 'returned' && outcome.literal && outcome.value;
  const exception = outcome?.kind === 'raised' && outcome.exception;
  const threads = trace?.threadPaths.map(({ places }) => places.join()).sort();
  return digestOf([
    trace?.path.places,
    trace?.projectSteps,
    threads,
    value,
    exception,
    outcome?.test,
  ]);
}
