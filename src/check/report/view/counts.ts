/** A line's predicted count over the whole call, beside the real one. */
import { formatFactor } from '../../../core/format';
import type { CountedLine } from '../../../core/judgement';
import type { Prediction } from '../../../core/prediction';
import type { Run } from '../../../core/run';
import { isMiscounted } from '../../../core/score/counts';
import { formatShare, type LineState } from '../../../document/words';

/** Empty where the steps asked say more: if they are all of the call, or it has not ended. */
export const countedLines = (
  { question, actual }: Run,
  prediction?: Prediction | null,
): CountedLine[] =>
  (question?.cut && !actual.trace?.running && prediction?.judgement?.counts.lines) || [];

export function countState({ verdict, predicted, actual }: CountedLine): LineState {
  if (verdict === 'right') return 'agrees';
  if (verdict === 'unanswered') return 'outside';
  if (verdict !== 'wrong') return verdict;
  return actual === 0 ? 'never-ran' : predicted === 0 ? 'not-predicted' : 'miscounted';
}

/** `3% too high`, `12× too low`. Empty unless it is wrong, and neither side is 0. */
export function countError(line: CountedLine): string {
  const { predicted, actual } = line;
  if (!isMiscounted(line) || !predicted || !actual) return '';
  const factor = Math.max(predicted / actual, actual / predicted);
  const size =
    factor < 2 ? formatShare(Math.abs(predicted - actual) / actual) : formatFactor(factor);
  return `${size} too ${predicted > actual ? 'high' : 'low'}`;
}
