import { judge } from '../core/judge';
import { DEFAULTS } from '../core/limits';
import type { Answer } from '../core/prediction';
import type { Run } from '../core/run';
import { MEASUREMENTS, type Measurement, type Scope } from '../core/vocabulary';
import { entryOf, resolveProject, type TargetSpec } from '../languages/target';
import { looksWrong } from '../observe/cross-check';
import { Observation } from '../observe/observation';
import { PassRunner, type RunOptions, type Schedule } from '../observe/pass-runner';
import type { Asker } from '../predict/asker';
import { maskCaptured } from './captured';
import { PassSequence } from './sequence';

export interface Watchers extends Pick<RunOptions, 'signal' | 'onProgress'> {
  /** Called with a new `Run` whenever more is known. */
  onUpdate?: (run: Run) => void;
}

export interface CheckOptions extends RunOptions, Watchers {
  only?: readonly Measurement[];
  maxSteps?: number;
  ask?: number;
  scope?: Scope | 'auto';
  /**
   * Whether to spend a pass on the values that decided each test. By default, only when something
   * is predicted and the code is being run more than once anyway.
   */
  explain?: boolean;
  /**
   * Whether to run the call untouched as well, and again to find what chance decides. By default,
   * unless only the trace is asked for: that promises a single run.
   */
  crossCheck?: boolean;
  recorder?: 'probe' | 'dap';
  /** A folder that holds the debug adapter, for a runtime that has none installed. */
  adapterFolder?: string;
  schedule?: Schedule;
}

/**
 * Traces the call, which settles the question, and then takes the other measurements while the
 * models answer. A model that fails costs nothing but its own answer.
 */
export async function check(
  spec: TargetSpec,
  askers: readonly Asker[],
  options: CheckOptions = {},
): Promise<Run> {
  const { only = MEASUREMENTS, maxSteps = DEFAULTS.maxSteps, scope = 'auto' } = options;
  const ask = Math.min(options.ask ?? DEFAULTS.ask, maxSteps);
  const entry = entryOf(spec);
  const project = await resolveProject(spec);
  const answers: (Answer | undefined)[] = [];
  const status = new Status(options.onProgress);
  const failed = new AbortController();
  const signal = AbortSignal.any([failed.signal, ...(options.signal ? [options.signal] : [])]);
  // No verdict is shown that the cross-check might take back.
  let settled = false;
  const publish = (): void =>
    options.onUpdate?.(withAnswers(observation.run, settled ? answers : []));
  const onProgress = (text: string): void => status.set(observation, text);
  const passes = new PassRunner({ ...options, signal, onProgress }, options.schedule);
  const observation = new Observation(project, entry, passes, publish);
  const crossCheck = options.crossCheck ?? only.some((figure) => figure !== 'trace');
  const explain = options.explain ?? (askers.length > 0 && only.length > 1);
  const { recorder, adapterFolder } = options;
  const plan = { only, maxSteps, ask, scope, crossCheck, explain, recorder, adapterFolder };
  const sequence = new PassSequence(observation, plan);

  await sequence.runFirst();
  await maskCaptured(observation);
  const doubtful = looksWrong(observation);
  if (!doubtful) publish();
  const crossChecked = sequence.crossCheck().then(() => {
    settled = true;
    publish();
  });
  const measured = crossChecked.then(async () => {
    await sequence.measure();
    status.clear(observation);
    publish();
  });
  const whenReadyFor = async (asker: Asker): Promise<Run> => {
    // A model on this machine would slow the timed passes. And the question about a call that
    // ended badly may change once it has run untouched.
    if (asker.origin === 'model' && asker.sharesMachine) await measured;
    else if (doubtful || !crossCheck) await crossChecked;
    return observation.run;
  };
  await both(
    [measured, askAll(whenReadyFor, askers, answers, { signal, status, publish })],
    failed,
  );
  return withAnswers(observation.run, answers);
}

/** Asks more models about a finished run. Nothing is measured again. */
export async function addPredictions(
  run: Run,
  askers: readonly Asker[],
  { signal, onProgress, onUpdate }: Watchers = {},
): Promise<Run> {
  const answers: (Answer | undefined)[] = [];
  const publish = (): void => onUpdate?.(withAnswers(run, answers));
  await askAll(() => run, askers, answers, { signal, status: new Status(onProgress), publish });
  return withAnswers(run, answers);
}

function withAnswers(run: Run, answers: readonly (Answer | undefined)[]): Run {
  const judged = answers.flatMap((answer) => (answer ? [judge(run, answer)] : []));
  return { ...run, predictions: [...run.predictions, ...judged] };
}

async function askAll(
  runFor: (asker: Asker) => Run | Promise<Run>,
  askers: readonly Asker[],
  answers: (Answer | undefined)[],
  { signal, status, publish }: { signal?: AbortSignal; status: Status; publish: () => void },
): Promise<void> {
  await Promise.all(
    askers.map(async (asker, index) => {
      const [{ predict }, run] = await Promise.all([import('../predict/predict'), runFor(asker)]);
      const onProgress = (text: string): void => status.set(asker, text);
      answers[index] = await predict(asker, run, { signal, onProgress });
      status.clear(asker);
      publish();
    }),
  );
}

/** If one fails, stops the other and waits for it, so that no process outlives the error. */
async function both(tasks: Promise<void>[], failed: AbortController): Promise<void> {
  try {
    await Promise.all(tasks);
  } catch (error) {
    failed.abort();
    await Promise.allSettled(tasks);
    throw error;
  }
}

/** One line of progress for several things that go on at once. */
class Status {
  private readonly parts = new Map<object, string>();

  constructor(private readonly show?: (status: string) => void) {}

  set(task: object, text: string): void {
    this.parts.set(task, text);
    this.show?.([...this.parts.values()].join(' · '));
  }

  clear(task: object): void {
    this.parts.delete(task);
    if (this.parts.size > 0) this.show?.([...this.parts.values()].join(' · '));
  }
}
