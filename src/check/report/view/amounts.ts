import { AMOUNTS } from '../../../core/figures';
import { amountIn, peakOf } from '../../../core/peak';
import type { Run } from '../../../core/run';
import { modelLabel } from '../summary';
import { distinctSteadySeconds } from './measured';
import type { Amounts, Comparison } from './types';

function doubtOf({ actual }: Run, id: Amounts['id']): Amounts['doubt'] {
  const { busy } = actual;
  if (id === 'time') {
    const text = 'what an idle machine might give';
    return busy?.time ? { from: busy.time.least, to: busy.time.most, text } : null;
  }
  const range = peakOf(actual)?.range;
  if (!range || range.most === Infinity) return null;
  return {
    from: range.least,
    to: range.most,
    text: 'what the whole process may hold for the call',
  };
}

export function amountsOf(run: Run, comparisons: readonly Comparison[]): Amounts[] {
  return AMOUNTS.flatMap((amount) => {
    const { id, title, field, quantity } = amount;
    const floor = quantity.judgeable(run.runtime);
    const steady = id === 'time' ? distinctSteadySeconds(run.actual) : null;
    const actual = amountIn(run.actual, amount);
    const predicted = run.predictions.flatMap((prediction, index) => {
      const value = prediction.predicted?.[field];
      const { verdict: mark, how } =
        comparisons[index]?.figures.find((figure) => figure.id === id) ?? {};
      // A chart has room for the glyph and the factor alone.
      const verdict = mark && { ...mark, text: how ?? mark.text };
      const [label, short] = [modelLabel(prediction), modelLabel(prediction, { short: true })];
      return value == null || !verdict ? [] : [{ label, short, value, verdict }];
    });
    const gated = run.predictions.filter(
      ({ judgement }) => judgement?.[id].verdict === 'not-judged',
    );
    const judged = gated.length === 0 || gated.length < predicted.length;
    const doubt = gated.length > 0 ? doubtOf(run, id) : null;
    return actual === null ? [] : [{ id, title, actual, steady, floor, predicted, judged, doubt }];
  });
}
