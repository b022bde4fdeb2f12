import { because } from '../../core/format';
import { groupBy } from '../../core/lists';
import type { Prediction } from '../../core/prediction';
import type { Run } from '../../core/run';
import { figuresOf } from '../../check/report/view/figures';
import { whyNotAsked } from '../../check/report/view/unjudged';
import { DIVERGENCE_KINDS, markText } from '../../document/words';
import type { Cell } from './types';

export const VERDICT_HEADER = ['Trace', 'First divergence', 'Result'];

/** Follows a finding: what it leaves out, with each reason once. `where` names some of the runs. */
export function leftOutText(
  predictions: readonly (Prediction | undefined)[],
  where: (runs: number[]) => string,
): string {
  const reasons = predictions.flatMap((prediction, at) =>
    [...new Set([prediction?.unjudged?.trace, prediction?.unjudged?.outcome])].flatMap((reason) =>
      reason === undefined ? [] : { reason, at },
    ),
  );
  return [...groupBy(reasons, ({ reason }) => reason)]
    .map(([reason, own]) => ` ${because(`not judged ${where(own.map(({ at }) => at))}`, reason)}`)
    .join('');
}

/** How one prediction did, in the words of its own report. */
export function verdictCells(run: Run, prediction: Prediction | undefined): Cell[] {
  if (!prediction?.judgement) {
    const text = prediction?.errorKind === 'unreadable' ? 'unreadable reply' : 'no reply';
    return [{ text, tone: 'neutral' }, { text: '' }, { text: '' }];
  }
  if (whyNotAsked(prediction))
    return [{ text: 'not asked', tone: 'neutral' }, { text: '' }, { text: '' }];
  const figures = figuresOf(run, prediction);
  const verdict = (wanted: string): Cell => {
    const mark = figures.find(({ id }) => id === wanted)?.verdict;
    return mark ? { text: markText(mark), tone: mark.tone } : { text: '' };
  };
  const divergence = prediction.judgement.trace?.divergence;
  const parting = divergence
    ? `step ${divergence.index + 1}, ${DIVERGENCE_KINDS[divergence.kind]}`
    : '';
  return [verdict('trace'), { text: parting }, verdict('result')];
}
