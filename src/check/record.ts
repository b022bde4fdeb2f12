import { InputError } from '../core/errors';
import type { Run } from '../core/run';
import { entryOf, resolveProject, type Project, type TargetSpec } from '../languages/target';
import { LoadedFiles } from '../observe/loaded-files';
import { Observation } from '../observe/observation';
import { whyUnsupported } from '../observe/pass';
import { PassRunner, type RunOptions } from '../observe/pass-runner';
import { recordValues, wantsWindows } from '../observe/values';
import type { Asker } from '../predict/asker';
import { check, type CheckOptions } from './check';
import { askingAhead, mayRepeat } from '../observe/repeats';
import { withoutSecretGlobals } from './secret-globals';
import { specOf } from './spec';

/** The note that says why a run has no variables. */
export const NO_VALUES = 'values-not-recorded';

/** Whether `withRecording` has anything to add: a prediction may have come since the last time. */
export const lacksValues = (run: Run): boolean =>
  !run.recording || (wantsWindows(run) && !run.recording.windows);

/** `check`, then `withRecording`, with one question about side effects for both. */
export async function checkAndRecord(
  spec: TargetSpec,
  askers: readonly Asker[],
  options: CheckOptions,
): Promise<Run> {
  let later = 1;
  const asking = { ...options, confirmRepeat: askingAhead(options.confirmRepeat, () => later) };
  const run = await check(spec, askers, asking);
  later = 0;
  return withRecording(run, spec, asking);
}

/** A file that would not load as it did. Other constants may give other values by the same steps. */
async function otherwiseLoaded(
  { loaded = {} }: Run,
  project: Project,
): Promise<string | undefined> {
  const files = new LoadedFiles(project);
  for (const name of Object.keys(loaded)) files.add(name);
  const now = await files.all();
  return Object.keys(loaded).find((name) => now[name] !== loaded[name]);
}

/**
 * The run with the variables at each step, or else with a note that says why not. It runs `spec`,
 * the call that made the run, once more, on the run's own copies of the sources.
 */
export async function withRecording(
  run: Run,
  spec: TargetSpec,
  options: RunOptions = {},
): Promise<Run> {
  const { trace, effects } = run.actual;
  if (!lacksValues(run) || trace === null || trace.path.places.length === 0) return run;
  if (trace.recorder === 'debugger') return run;
  const notes = run.notes.filter(({ code }) => code !== NO_VALUES);
  const without = (reason: string): Run => {
    const text = `Variables were not recorded, because ${reason}.`;
    return { ...run, notes: [...notes, { code: NO_VALUES, text }] };
  };
  if (!(await mayRepeat(run, 1, options.confirmRepeat)))
    return without('the call has side effects, and repeating it was declined');
  if (effects?.length && !options.confirmRepeat)
    notes.push({ code: 'run-for-values', text: 'Recording variables ran the call once more.' });
  options.onProgress?.('Recording variables');
  try {
    const overrides = { ...spec.overrides, ...specOf(run).overrides };
    const project = await resolveProject({ ...spec, overrides });
    const changed = await otherwiseLoaded(run, project);
    if (changed !== undefined) return without(`${changed} is not saved as it was in this run`);
    const observation = new Observation(project, entryOf(spec), new PassRunner(options));
    const recording =
      whyUnsupported(project.language, 'values') ?? (await recordValues(observation, run, trace));
    if (typeof recording === 'string') return without(recording);
    return { ...run, notes, recording: withoutSecretGlobals(recording, run.sources) };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return without(`the call could not be run again: ${error.problem.replace(/\.$/, '')}`);
  }
}
