import type { Trace } from '../core/actual';
import { countsOf, groupBy } from '../core/lists';
import type { RecordedWindow, Recording } from '../core/recording';
import type { Run } from '../core/run';
import { lineOf, placeOf, placeOfStep, sourceOf, type Place } from '../core/step';
import type { MessagesOf, OptionsOf } from '../languages/protocol';
import type { Observation } from './observation';
import { handedTasks } from './trace';

/** Variables are recorded for this many of a call's first steps. */
const RECORDED_STEPS = 100_000;
/** And for so many steps from each checkpoint's visit, and from a few visits before it. */
const WINDOW = { steps: 500, visitsBefore: 2 };

/** Reaching a window means following the whole call, which only an answer makes worth the wait. */
export const wantsWindows = ({ predictions }: Run): boolean =>
  predictions.some(({ judgement }) => judgement?.checkpoints.items.length);

/** Where chance has a part, another run's variables would not be this one's. */
function windowsOf({ question, actual, sources }: Run): OptionsOf<'values'>['windows'] {
  return [...groupBy(question?.checkpoints ?? [], ({ line }) => line)].map(([step, own]) => {
    const place = placeOfStep(step, sources)!;
    const visits = own.flatMap(({ id }) => {
      const { visit, chance } = actual.checkpoints?.find((real) => real.id === id) ?? {};
      if (!visit || chance) return [];
      return Array.from({ length: WINDOW.visitsBefore + 1 }, (_, before) => visit - before);
    });
    const { file } = sources[sourceOf(place)]!;
    return { file, line: lineOf(place), visits: visits.filter((visit) => visit > 0) };
  });
}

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
    ...(wantsWindows(run) && { windows: windowsOf(run), windowSteps: WINDOW.steps }),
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
  const narrowed = trace.partial || trace.projectSteps > places.length;
  const parting = recording.places.findIndex((place, at) => renumbered(place) !== places[at]);
  if (parting >= 0) {
    // Past its limit, a trace keeps only a narrower scope's steps. The two agree until that gap.
    const skipped = !places.includes(renumbered(recording.places[parting]!) ?? 0, parting);
    if (!narrowed || !skipped || parting < (run.question?.ask ?? 1)) return null;
  }
  const length = parting < 0 ? recording.places.length : parting;
  const later = [
    ...(parting >= 0 && wantsWindows(run) ? [restOf(recording, parting)] : []),
    ...(recording.windows ?? []),
  ];
  const windows = later.map((window): RecordedWindow => ({
    ...window,
    places: window.places.map((place) => renumbered(place) ?? 0),
    visits: window.visits.map(([place, count]) => [renumbered(place) ?? 0, count]),
  }));
  const ran = new Set(trace.hits.map(({ place }) => place));
  const agrees = ({ step, places: own }: RecordedWindow): boolean =>
    own.every((place, at) => (narrowed ? ran.has(place) : place === places[step + at]));
  if (!narrowed && !windows.every(agrees)) return null;
  const kept = windows.filter(agrees);
  const end = kept.length > 0 ? kept.at(-1)!.step + kept.at(-1)!.places.length : length;
  const changes = recording.changes.findIndex((step, at) => at % 4 === 0 && step >= end);
  return {
    ...recording,
    places: places.slice(0, length),
    stepFrames: recording.stepFrames.slice(0, length),
    windows: wantsWindows(run) ? kept : undefined,
    frames: recording.frames.map((frame) => ({
      ...frame,
      calledFrom: frame.calledFrom === null ? null : renumbered(frame.calledFrom),
    })),
    changes: changes < 0 ? recording.changes : recording.changes.slice(0, changes),
    output: recording.output.filter(({ step }) => step <= length),
  };
}

/** The first steps from `step` on, as a window. */
function restOf({ places, stepFrames, windows }: Recording, step: number): RecordedWindow {
  const counts = countsOf(places.slice(0, step));
  return {
    step,
    visits: (windows?.[0]?.visits ?? []).map(([place]) => [place, counts.get(place) ?? 0]),
    places: places.slice(step),
    stepFrames: stepFrames.slice(step),
  };
}
