/** Counts and checkpoints, each in a few words. */
import type { Figure } from '../../../core/figures';
import { plural } from '../../../core/format';
import { whyCountsAreShort } from '../../../core/gate/whole-call';
import { sum } from '../../../core/numbers';
import type { Predicted, Prediction } from '../../../core/prediction';
import type { Run } from '../../../core/run';
import { countsByStatement, trueCounts } from '../../../core/score/counts';
import { visitName, wrongCheckpoints, type CheckpointView, type Value } from './checkpoints';
import { absent, isMeasuring, missing, reading } from './measured';
import type { Figure as Shown, Reading } from './types';

/** These two say nothing without an answer, so they have a row once any answer gives them. */
export function isShown(run: Run, figure: Figure, prediction?: Prediction): boolean {
  if (figure.kind !== 'counts' && figure.kind !== 'checkpoints') return true;
  if (figure.kind === 'checkpoints' && !run.question?.checkpoints?.length) return false;
  const { field } = figure;
  return (prediction ? [prediction, ...run.predictions] : []).some(
    ({ predicted, unread }) => predicted?.[field] ?? unread?.some((each) => each.field === field),
  );
}

const total = (counts: Map<number, number>): string => plural(sum([...counts.values()]), 'step');

export function measuredCounts(run: Run): Reading {
  if (run.actual.trace === null) return missing(run, 'trace');
  const counts = trueCounts(run);
  const lead = whyCountsAreShort(run) ? 'at least ' : '';
  return reading(`${lead}${total(counts)}`, `on ${plural(counts.size, 'line')}`);
}

export const predictedCounts = (run: Run, { counts, countsCut }: Predicted): Reading | null =>
  counts && reading(total(countsByStatement(run, counts)), countsCut ? 'not all were given' : null);

const values = (all: (string | null)[]): string =>
  plural(all.filter((value) => value !== null).length, 'value');

export function measuredCheckpoints(run: Run): Reading {
  const { checkpoints, notMeasured } = run.actual;
  if (checkpoints) return reading(values(checkpoints.map(({ value }) => value)));
  const isLeft = checkpoints === undefined && !notMeasured.checkpoints && !isMeasuring(run);
  return isLeft ? absent('not measured') : missing(run, 'checkpoints');
}

export const predictedCheckpoints = ({ checkpoints, checkpointsCut }: Predicted): Reading | null =>
  checkpoints &&
  reading(values(Object.values(checkpoints)), checkpointsCut ? 'not all were given' : null);

/** The checkpoints' row with the two values that first differ, which say more than how many there are. */
export function withFirstWrong(
  figures: readonly Shown[],
  checkpoints: readonly CheckpointView[],
): Shown[] {
  const [first] = wrongCheckpoints(checkpoints);
  return figures.map((figure) => {
    if (figure.id !== 'checkpoints' || !first) return figure;
    const side = ({ text, code }: Value, detail: string | null): Reading => ({
      ...reading(code ? `${first.name} = ${text}` : text, detail),
      code,
      qualified: detail !== null,
    });
    const actual = side(first.actual, `at ${visitName(first.visit)}`);
    return { ...figure, predicted: side(first.predicted, null), actual };
  });
}
