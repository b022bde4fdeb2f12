import { formatCount, formatFactor, plural } from '../../../core/format';
import type {
  AmountVerdict,
  Judgement,
  RankingVerdict,
  TraceVerdict,
} from '../../../core/judgement';
import type { Prediction } from '../../../core/prediction';
import type { Figure } from '../../../core/vocabulary';
import { NOT_JUDGED, PENDING, right, unjudged, wrong, type Mark } from '../../../document/words';
import type { Reading } from './types';

export const TOO_SMALL = 'too small to judge';
export const NOT_PREDICTED = 'not predicted';

/** A factor past this is only a row of zeros. */
const FAR = 1e12;

const unmeasured = (actual: Reading): Mark =>
  actual.state === 'pending' ? PENDING : unjudged('not measured');

/** A ✓ says less when the answer could be copied. */
export function withGiven(mark: Mark, { judgement }: Prediction, figure: Figure): Mark {
  const where = mark.tone === 'good' && judgement?.given?.[figure];
  return where ? { ...mark, note: `the prompt holds the answer: ${where}` } : mark;
}

/** `14/22`. When the fraction alone would read as a verdict that it is not, a few words follow. */
function traceFraction(
  { verdict, matched, asked, extra, divergence }: TraceVerdict,
  byPerson: boolean,
): string {
  const fraction = `${formatCount(matched)}/${formatCount(asked)}`;
  if (verdict === 'cut') return `${fraction}, ${byPerson ? 'stopped early' : 'reply cut off'}`;
  if (verdict === 'right' || matched < asked) return fraction;
  if (divergence === null) return `${fraction}, another thread wrong`;
  return `${fraction}, ${extra > 0 ? `${formatCount(extra)} extra` : 'wrong'}`;
}

export function traceMark({ judgement, predicted, origin }: Prediction, actual: Reading): Mark {
  const trace = judgement?.trace;
  if (!trace) return predicted?.trace ? unmeasured(actual) : unjudged(NOT_PREDICTED);
  if (trace.verdict === 'not-judged') {
    const note = trace.matched > 0 ? `${plural(trace.matched, 'step')} agreed` : undefined;
    return { ...NOT_JUDGED, note };
  }
  return { right, wrong, cut: unjudged }[trace.verdict](traceFraction(trace, origin === 'person'));
}

export function outcomeMark(verdict: Judgement['outcome'], actual: Reading): Mark {
  switch (verdict) {
    case 'right':
      return right('right');
    case 'wrong':
      return wrong('wrong');
    case 'not-judged':
      return NOT_JUDGED;
    case 'not-scored':
      return unjudged('not scored');
    case 'not-predicted':
      return unjudged(NOT_PREDICTED);
    case 'not-measured':
      return unmeasured(actual);
  }
}

export function amountMark({ verdict, factor }: AmountVerdict, actual: Reading): Mark {
  const rounded = factor !== null && factor < FAR ? formatFactor(factor) : 'far';
  // A bare 2× would read as the margin that is allowed.
  const by = rounded === '2×' ? 'over 2×' : rounded;
  switch (verdict) {
    case 'right':
      return right('within 2×');
    case 'too-low':
      return wrong(`${by} too low`);
    case 'too-high':
      return wrong(`${by} too high`);
    case 'not-judged':
      return NOT_JUDGED;
    case 'too-small':
      return unjudged(TOO_SMALL);
    case 'not-predicted':
      return unjudged(NOT_PREDICTED);
    case 'not-measured':
      return unmeasured(actual);
  }
}

export function rankingMark({ verdict }: RankingVerdict, actual: Reading): Mark {
  return verdict === 'too-small' ? unjudged(TOO_SMALL) : outcomeMark(verdict, actual);
}
