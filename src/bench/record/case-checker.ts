/** Makes candidate calls for real, to learn their length and whether they are the same every time. */
import { check } from '../../check/check';
import { DEFAULTS } from '../../core/limits';
import type { Run } from '../../core/run';
import { projectOptionsIn } from '../../languages/target';
import type { Schedule } from '../../observe/pass-runner';
import { mayRepeat } from '../../observe/repeats';
import { digestOf } from '../../host/digest';
import { BENCH_DEFAULTS } from '../options';
import { eachAtMost } from '../runner/each';
import { orProblem } from '../runner/measure';
import { judgeTruth } from '../true-answer';
import { functionOf, type Candidate, type GatherOptions } from './findings';

/** A call must do the same this many more times. */
const REPEATS = 2;

export interface Sized {
  candidate: Candidate;
  /** The steps that a model is asked for. Until there is a `conduct`, it is an estimate. */
  steps: number;
  conduct?: string;
}

interface Tried extends Required<Sized> {
  /** How many traces were seen to be the same. */
  alike: number;
}

export class CaseChecker {
  readonly dropped = { notDeterministic: 0, notRepeatable: 0 };
  /** Why the first candidate that could not be run could not. */
  problem: string | undefined;

  constructor(private readonly options: GatherOptions) {}

  /** Only those are traced whose lines were not counted as their test ran. */
  async size(candidates: Candidate[], doing: string): Promise<Sized[]> {
    const { jobs, signal, onProgress } = this.options;
    const sized = candidates.map(estimated);
    const unknown = [...candidates.entries()].filter(([at]) => sized[at] === null);
    let done = 0;
    await eachAtMost(unknown, jobs, signal, async ([at, candidate], signal) => {
      sized[at] = await this.first(candidate, signal);
      onProgress?.({ doing, done: ++done, total: unknown.length });
    });
    return sized.filter((each) => each !== null);
  }

  /** The first `wanted` that do the same every time. After Cancel, those that were found by then. */
  async keepSteady(
    sized: Sized[],
    { wanted, perFunction = Infinity }: { wanted: number; perFunction?: number },
    doing: string,
  ): Promise<Sized[]> {
    const { jobs, signal, onProgress } = this.options;
    const [steady, waiting] = [[] as Sized[], new Set(sized)];
    const nextBatch = (): Sized[] =>
      atMostEach([...steady, ...waiting], perFunction).slice(steady.length, wanted);
    for (let batch = nextBatch(); batch.length > 0 && !signal?.aborted; batch = nextBatch()) {
      const total = steady.length + batch.length;
      onProgress?.({ doing, done: steady.length, total });
      await eachAtMost(batch, jobs, signal, async (each, signal) => {
        waiting.delete(each);
        const first = each.conduct === undefined ? await this.first(each.candidate, signal) : each;
        if (first && (await this.repeats(first, signal))) steady.push(first);
        onProgress?.({ doing, done: steady.length, total });
      }).catch((error: unknown) => {
        if (!signal?.aborted) throw error;
      });
    }
    return steady;
  }

  private async first(candidate: Candidate, signal: AbortSignal): Promise<Tried | null> {
    const tried = await this.once(candidate, signal, false);
    if (tried === null) this.dropped.notRepeatable++;
    return tried;
  }

  private async repeats({ candidate, conduct }: Sized, signal: AbortSignal): Promise<boolean> {
    for (let repeats = 0; repeats < REPEATS;) {
      const again = await this.once(candidate, signal, repeats === 0);
      if (again === null || again.conduct !== conduct) {
        this.dropped.notDeterministic++;
        return false;
      }
      repeats += again.alike;
    }
    return true;
  }

  private async once(
    candidate: Candidate,
    signal: AbortSignal,
    crossCheck: boolean,
  ): Promise<Tried | null> {
    const { confirmRepeat } = this.options;
    let traces = 0;
    const schedule: Schedule = (pass, start) => {
      if (pass === 'trace') traces++;
      return start();
    };
    const wanted = { only: ['trace'] as const, maxSteps: BENCH_DEFAULTS.maxSteps, crossCheck };
    const options = {
      ...this.options,
      ...wanted,
      checkpoints: false,
      schedule,
      signal,
      onProgress: undefined,
    };
    const run = await orProblem(
      check({ ...candidate, ...projectOptionsIn(this.options) }, [], options),
    );
    if (typeof run === 'string') {
      this.problem ??= run;
      return null;
    }
    if (!(await mayRepeat(run, REPEATS, confirmRepeat))) return null;
    const steps = run.question?.steps.length ?? 0;
    const ended = ['returned', 'raised'].includes(run.actual.outcome?.kind ?? '');
    const { trace, outcome } = judgeTruth(run).judgement!;
    const isJudged = trace?.verdict !== 'not-judged' && outcome !== 'not-judged';
    if (!ended || !isJudged || steps === 0) return null;
    // The cross-check traces the call again to look for chance, and compares the steps asked.
    const alike = run.actual.chance === undefined && !run.question!.cut ? traces : 1;
    return { candidate, steps, conduct: conductOf(run), alike };
  }
}

/** As a question takes the widest scope that fits. */
function estimated(candidate: Candidate): Sized | null {
  if (!candidate.lines) return null;
  const { project, file, function: own } = candidate.lines;
  const steps = [project, file, own].find((count) => count <= DEFAULTS.ask) ?? DEFAULTS.ask;
  return { candidate, steps };
}

function atMostEach(sized: Sized[], most: number): Sized[] {
  const counts = new Map<string, number>();
  return sized.filter(({ candidate }) => {
    const key = functionOf(candidate);
    return counts.set(key, (counts.get(key) ?? 0) + 1).get(key)! <= most;
  });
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
