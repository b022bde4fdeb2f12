/** Figures for which there is nothing to compare the prediction with. */
import type { Unjudged } from '../judgement';
import type { Prediction } from '../prediction';
import type { Run } from '../run';
import { whyUnreached } from '../unreached';
import { FIGURES, NOT_ASKED } from '../vocabulary';

export function unreached(run: Run): Unjudged {
  const reason = whyUnreached(run);
  return reason === undefined ? {} : Object.fromEntries(FIGURES.map((name) => [name, reason]));
}

const MEASURED_BY = {
  memory: 'memory',
  time: 'time',
  hotLines: 'profile',
  hotFunctions: 'profile',
  allocLines: 'allocation',
  allocFunctions: 'allocation',
} as const;

export function lost({ actual }: Run, { predicted, judgement }: Prediction): Unjudged {
  if (predicted === null || judgement === null) return {};
  const { notMeasured, outcome } = actual;
  const found: Unjudged = {};
  if (predicted.trace !== null && actual.trace === null) found.trace = notMeasured.trace;
  if (judgement.outcome === 'not-measured') found.outcome = notMeasured.outcome;
  if (judgement.outcome === 'not-scored') {
    found.outcome =
      outcome?.kind === 'timeout'
        ? 'the call was stopped before it ended'
        : outcome?.kind === 'returned' && (outcome.cut || !outcome.literal)
          ? `the value ${outcome.cut ? 'is too long to compare' : 'has no literal to compare with'}`
          : 'the answer cannot be compared as it is written';
  }
  for (const figure of Object.keys(MEASURED_BY) as (keyof typeof MEASURED_BY)[]) {
    if (judgement[figure].verdict === 'not-measured')
      found[figure] = notMeasured[MEASURED_BY[figure]];
  }
  return Object.fromEntries(
    Object.entries(found).filter(([, reason]) => reason !== undefined && reason !== NOT_ASKED),
  );
}
