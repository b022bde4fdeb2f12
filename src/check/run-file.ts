import { Run } from '../core/run';
import { RUN_FORMAT } from '../core/vocabulary';
import { lineOf, placeOfStep, sourceOf } from '../core/step';
import { readStored, type StoredKind } from '../results/stored';

export const SAVED_RUN: StoredKind<Run> = {
  what: 'saved run',
  format: RUN_FORMAT,
  schema: Run,
  fault: danglingReference,
};

export const readRun = (file: string): Run => readStored(file, SAVED_RUN);

/** Everything that shows a run follows its indexes without looking, so they are checked here. */
export function danglingReference({
  sources,
  actual,
  question,
  predictions,
  recording,
}: Run): string | undefined {
  const lineCounts = sources.map(({ text }) => text.split('\n').length);
  const exists = (place: number): boolean =>
    lineOf(place) >= 1 && lineOf(place) <= (lineCounts[sourceOf(place)] ?? 0);
  const under = (limit: number) => (index: number | null) =>
    index === null || (Number.isInteger(index) && index >= 0 && index < limit);

  for (const [at, { outline }] of sources.entries()) {
    const { statements, functions, clauses } = outline;
    const inFile = ({ line, endLine }: { line: number; endLine: number }): boolean =>
      line >= 1 && line <= endLine && endLine <= lineCounts[at]!;
    const sound =
      [...statements, ...functions, ...clauses].every(inFile) &&
      statements.every(
        ({ parent, owner }) => under(statements.length)(parent) && under(functions.length)(owner),
      ) &&
      functions.every(({ parent }, index) => under(index)(parent));
    if (!sound) return `the outline of ${sources[at]!.file} does not fit its text`;
  }

  const { trace } = actual;
  for (const { places, depths, entries } of trace ? [trace.path, ...trace.threadPaths] : []) {
    if (!places.every(exists)) return 'a step is outside its sources';
    if (!entries.every(under(places.length)) || !depths.every(under(10_000_000)))
      return 'a call is outside its trace';
  }
  if (trace && !trace.hits.every(({ place }) => exists(place)))
    return 'a count is outside its sources';

  if (question?.checkpoints?.some(({ line }) => !exists(placeOfStep(line, sources) ?? 0)))
    return 'a checkpoint is outside its sources';

  const asked = question?.steps.length ?? 0;
  if (question) {
    const indexes = question.pathIndexes;
    const ascending = indexes.every((index, at) => at === 0 || index > indexes[at - 1]!);
    if (
      indexes.length !== asked ||
      !ascending ||
      !indexes.every(under(trace?.path.places.length ?? 0))
    ) {
      return 'its question does not fit its trace';
    }
  }
  for (const { judgement, predicted } of predictions) {
    const verdict = judgement?.trace;
    const listed = predicted?.trace?.length ?? 0;
    const fits = verdict?.alignment.every(
      (row) => under(asked)(row.actual) && under(listed)(row.predicted),
    );
    if (fits === false || !under(asked + 1)(verdict?.divergence?.index ?? null)) {
      return 'a prediction does not fit its question';
    }
  }

  if (recording === undefined) return undefined;
  const { frames, names, values, changes, windows = [] } = recording;
  const stretches = [{ ...recording, step: 0 }, ...windows];
  const last = stretches.at(-1)!;
  const limits = [
    last.step + last.places.length + 1,
    frames.length,
    names.length,
    values.length + 1,
  ];
  const sound =
    stretches.every(
      ({ places, stepFrames }) =>
        places.every(exists) &&
        stepFrames.length === places.length &&
        stepFrames.every(under(frames.length)),
    ) &&
    frames.every(
      ({ caller, globals = null }, index) => under(index)(caller) && under(frames.length)(globals),
    ) &&
    changes.length % 4 === 0 &&
    changes.every((index, at) => index < limits[at % 4]!) &&
    values.every(
      ({ children }) => children?.every(([, index]) => under(values.length)(index)) ?? true,
    );
  return sound ? undefined : 'its recorded variables do not fit its steps';
}
