import type { Trace } from '../core/actual';
import type { Recording } from '../core/recording';
import type { Run } from '../core/run';
import { lineOf, placeOf, sourceOf, type Place } from '../core/step';
import type { MessagesOf } from '../languages/protocol';
import type { Observation } from './observation';
import { handedTasks } from './trace';

/** Variables are recorded for this many of a call's first steps. */
const RECORDED_STEPS = 100_000;

/**
 * Runs the call once more for its variables, which count only if it goes just as `run` did.
 * A string continues "Variables were not recorded, because …".
 */
export async function recordValues(
  observation: Observation,
  run: Run,
  trace: Trace,
): Promise<Recording | string> {
  // A call that was killed for time has no ending to be compared.
  const { outcome } = run.actual;
  if (outcome?.kind !== 'timeout') observation.measured({ outcome });
  const steps = Math.min(RECORDED_STEPS, trace.path.places.length);
  const result = await observation.pass('values', {
    steps,
    tasks: handedTasks(trace, run.sources),
  });
  const found = result.sent.values.at(-1);
  if (found === undefined || found.recording.places.length === 0) {
    const cause = { timeout: 'took too long', crashed: 'crashed', done: 'took no step' };
    return `the run that records them ${cause[result.ended]}`;
  }
  const recording = fitted(found, run, trace);
  if (recording === null) return 'the call took other steps when it was run again';
  const endedAlike = result.stopped || observation.whyDistorted(result) === undefined;
  return endedAlike ? recording : 'the call ended otherwise when it was run again';
}

/** The recording with the run's own numbers for sources. Null unless its steps are the trace's. */
function fitted(
  { files, recording }: MessagesOf<'values'>['values'],
  run: Run,
  trace: Trace,
): Recording | null {
  const numbers = files.map((file) => run.sources.findIndex((source) => source.file === file));
  const renumbered = (place: Place): Place | null => {
    const source = numbers[sourceOf(place)] ?? -1;
    return source < 0 ? null : placeOf(source, lineOf(place));
  };
  const { places } = trace.path;
  const parting = recording.places.findIndex((place, at) => renumbered(place) !== places[at]);
  if (parting >= 0) {
    // Past its limit, a trace keeps only a narrower scope's steps. The two agree until that gap.
    const narrowed = trace.partial || trace.projectSteps > places.length;
    const skipped = !places.includes(renumbered(recording.places[parting]!) ?? 0, parting);
    if (!narrowed || !skipped || parting < (run.question?.ask ?? 1)) return null;
  }
  const length = parting < 0 ? recording.places.length : parting;
  const changes = recording.changes.findIndex((step, at) => at % 4 === 0 && step >= length);
  return {
    ...recording,
    places: places.slice(0, length),
    stepFrames: recording.stepFrames.slice(0, length),
    frames: recording.frames.map((frame) => ({
      ...frame,
      calledFrom: frame.calledFrom === null ? null : renumbered(frame.calledFrom),
    })),
    changes: changes < 0 ? recording.changes : recording.changes.slice(0, changes),
    output: recording.output.filter(({ step }) => step <= length),
  };
}
