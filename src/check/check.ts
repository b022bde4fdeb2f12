import { DEFAULTS } from '../core/limits';
import { Status } from '../core/progress';
import type { Run } from '../core/run';
import { MEASUREMENTS, type Measurement, type Scope } from '../core/vocabulary';
import { entryOf, resolveProject, type TargetSpec } from '../languages/target';
import { looksWrong } from '../observe/cross-check';
import type { FirstSteps } from '../observe/first-steps';
import { Observation } from '../observe/observation';
import { PassRunner, type RunOptions, type Schedule } from '../observe/pass-runner';
import type { Asker } from '../predict/asker';
import { Asking, withAnswers } from './asking';
import { maskCaptured } from './captured';
import { PassSequence } from './sequence';

export interface Watchers extends Pick<RunOptions, 'signal' | 'onProgress'> {
  /** Called with a new `Run` whenever more is known, from a long call's first steps on. */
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
   * Whether to spend a pass on the checkpoints' values, which only a prediction needs, now or
   * later. By default, whenever the code is being run more than once anyway.
   */
  checkpoints?: boolean;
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
  const status = new Status(options.onProgress);
  const ended = new AbortController();
  const signal = AbortSignal.any([ended.signal, ...(options.signal ? [options.signal] : [])]);
  /** The start of a long call, if that alone settled the question. */
  let early: Run | undefined;
  let crossCheckDone = false;
  // No verdict on the call's end is shown that the cross-check might take back.
  const publish = (): void => {
    const judgeable = crossCheckDone ? observation.run : early;
    options.onUpdate?.(judgeable ? withAnswers(judgeable, asking.soFar) : observation.run);
  };
  const onFirstSteps = ({ run, settled }: FirstSteps): void => {
    options.onUpdate?.(run);
    if (settled && askers.length > 0) asking.startEarly((early = run));
  };
  const asking = new Asking(askers, status, publish, signal);
  const onProgress = (text: string): void => status.set(observation, text);
  const passes = new PassRunner({ ...options, signal, onProgress }, options.schedule);
  const observation = new Observation(project, entry, passes, { onUpdate: publish, status });
  const crossCheck = options.crossCheck ?? only.some((figure) => figure !== 'trace');
  const explain = options.explain ?? (askers.length > 0 && only.length > 1);
  const { checkpoints = crossCheck || explain, recorder, adapterFolder } = options;
  const sequence = new PassSequence(observation, {
    ...{ only, maxSteps, ask, scope, crossCheck, explain, checkpoints, recorder, adapterFolder },
    onFirstSteps: options.onUpdate && onFirstSteps,
  });

  try {
    const runFirst = (): Promise<void> => sequence.runFirst();
    if (entry.kind === 'script' && entry.args.length > 0)
      await (await import('./input-files')).withInputFiles(observation, entry, runFirst);
    else await runFirst();
    status.clear(observation);
    await maskCaptured(observation);
    // With no verdict to show on the first steps, the whole trace says more than they do.
    if (!asking.soFar.some(Boolean)) early = undefined;
    const doubtful = looksWrong(observation);
    if (!doubtful) publish();
    const crossChecked = sequence.crossCheck().then(() => {
      crossCheckDone = true;
      publish();
    });
    const measured = crossChecked.then(() => sequence.measure()).then(publish);
    const whenReadyFor = async (asker: Asker): Promise<Run> => {
      // A model on this machine would slow the timed passes. And the question about a call that
      // ended badly may change once it has run untouched.
      if (asker.origin === 'model' && asker.sharesMachine) await measured;
      else if (doubtful || !crossCheck) await crossChecked;
      return observation.run;
    };
    await both([measured, asking.askAll(whenReadyFor)], ended);
    return withAnswers(observation.run, asking.answers);
  } finally {
    ended.abort();
  }
}

/** Asks more models about a finished run, or the same again. Nothing is measured again. */
export async function addPredictions(
  run: Run,
  askers: readonly Asker[],
  { signal, onProgress, onUpdate }: Watchers = {},
): Promise<Run> {
  const publish = (): void => onUpdate?.(withAnswers(run, asking.answers));
  const asking = new Asking(askers, new Status(onProgress), publish, signal);
  await asking.askAll(() => run);
  return withAnswers(run, asking.answers);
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
