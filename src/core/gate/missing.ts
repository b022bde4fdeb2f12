/** Figures for which there is nothing to compare the prediction with. */
import { AMOUNTS, FIGURE, figuresFor, idsOf, RANKINGS } from '../figures';
import type { Unjudged } from '../judgement';
import { recordOf } from '../lists';
import type { Prediction } from '../prediction';
import type { Run } from '../run';
import { whyUnreached } from '../unreached';
import { isNotAsked } from '../vocabulary';

export function unreached(run: Run): Unjudged {
  const reason = whyUnreached(run);
  return reason === undefined ? {} : recordOf(idsOf(figuresFor(run.target)), reason);
}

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
  for (const { id, pass } of [
    FIGURE.counts,
    FIGURE.checkpoints,
    FIGURE.stdout,
    ...AMOUNTS,
    ...RANKINGS,
  ])
    if (judgement[id].verdict === 'not-measured') found[id] = notMeasured[pass];
  return Object.fromEntries(
    Object.entries(found).filter(([, reason]) => reason !== undefined && !isNotAsked(reason)),
  );
}
