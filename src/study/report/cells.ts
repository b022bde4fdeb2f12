import type { FigureId } from '../../core/figures';
import { because } from '../../core/format';
import { groupBy } from '../../core/lists';
import type { Prediction } from '../../core/prediction';
import type { Run } from '../../core/run';
import { figuresOf } from '../../check/report/view/figures';
import { whyNotAsked } from '../../check/report/view/unjudged';
import { dim, styled, type Inline } from '../../document/blocks';
import { DIVERGENCE_KINDS } from '../../document/words';
import type { Choice } from './types';

export const VERDICT_HEADER = ['Trace', 'Result'];

/** On the page, a button that shows this prediction. */
export const chooser = (text: string, choice: Choice): Inline => ({
  text,
  widget: { name: 'choose', data: { text, ...choice } },
});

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
export function verdictCells(run: Run, prediction: Prediction | undefined): Inline[] {
  if (!prediction?.judgement) {
    const text = prediction?.errorKind === 'unreadable' ? 'unreadable reply' : 'no reply';
    return [styled(text, 'neutral'), ''];
  }
  if (whyNotAsked(prediction)) return [styled('not asked', 'neutral'), ''];
  const figures = figuresOf(run, prediction);
  const verdict = (wanted: FigureId): Inline => figures.find(({ id }) => id === wanted)?.verdict;
  const divergence = prediction.judgement.trace?.divergence;
  const parting = divergence && dim(` (${DIVERGENCE_KINDS[divergence.kind]})`);
  return [[verdict('trace'), parting], verdict('outcome')];
}
