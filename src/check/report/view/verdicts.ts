import { isRight } from '../../../core/confidence';
import type { Figure } from '../../../core/figures';
import { formatCount, formatFactor, plural } from '../../../core/format';
import type { Prediction } from '../../../core/prediction';
import { isMiscounted } from '../../../core/score/counts';
import { NOT_JUDGED, PENDING, right, unjudged, wrong, type Mark } from '../../../document/words';
import { sureText } from './confidence';
import type { Figure as Shown, Reading, Verdict } from './types';

/** A factor past this is only a row of zeros. */
const FAR = 1e12;

/** The verdict of any figure, as one word. */
export function verdictOf({ predicted, judgement }: Prediction, { id }: Figure): Verdict {
  const judged = judgement?.[id];
  if (judged) return typeof judged === 'string' ? judged : judged.verdict;
  return predicted?.trace ? 'not-measured' : 'not-predicted';
}

export const isWrong = ({ state }: Shown): boolean => isRight(state ?? undefined) === false;

const MARKS: Record<Verdict, Mark> = {
  right: right('right'),
  wrong: wrong('wrong'),
  'too-low': wrong('wrong'),
  'too-high': wrong('wrong'),
  cut: unjudged('cut off'),
  'too-small': unjudged('too small to judge'),
  'not-judged': NOT_JUDGED,
  'not-scored': unjudged('not scored'),
  'not-predicted': unjudged('not predicted'),
  'not-measured': unjudged('not measured'),
};

/** The words that follow a figure's verdict, if any do: `at step 4`, `38× too low`. */
export function howOf(prediction: Prediction, figure: Figure): string | null {
  const verdict = verdictOf(prediction, figure);
  const { judgement } = prediction;
  if (!judgement || (isRight(verdict) === null && verdict !== 'cut')) return null;
  const tally = (held: number, judged: number, noun: string): string =>
    verdict === 'wrong'
      ? `on ${formatCount(judged - held)} of ${plural(judged, noun)}`
      : `on ${plural(held, noun)}`;
  switch (figure.kind) {
    case 'trace': {
      const { matched, divergence } = judgement.trace!;
      if (verdict !== 'wrong') return verdict === 'cut' ? `for ${plural(matched, 'step')}` : null;
      return divergence ? `at step ${formatCount(divergence.index + 1)}` : 'in another thread';
    }
    case 'counts': {
      const { lines } = judgement.counts;
      const exact = lines.filter((line) => line.verdict === 'right').length;
      return tally(exact, exact + lines.filter(isMiscounted).length, 'line');
    }
    case 'checkpoints':
      return tally(judgement.checkpoints.right, judgement.checkpoints.judged, 'value');
    case 'printed': {
      const { line } = judgement.stdout;
      return line === null ? null : `${verdict === 'cut' ? 'before' : 'in'} its line ${line}`;
    }
    case 'amount':
      if (verdict === 'right') return 'within 2×';
      return `${factorText(judgement[figure.id].factor)} too ${verdict === 'too-low' ? 'low' : 'high'}`;
    default:
      return null;
  }
}

/** Right, wrong or why neither, and then how: `wrong at step 4`, `cut off, right for 2 steps`. */
export function markOf(prediction: Prediction, figure: Figure, actual: Reading): Mark {
  const { judgement, origin } = prediction;
  const verdict = verdictOf(prediction, figure);
  if (verdict === 'not-measured' && actual.state === 'pending') return PENDING;
  const mark = { ...MARKS[verdict] };
  const how = howOf(prediction, figure);
  if (verdict === 'cut' && origin === 'person') mark.text = 'unfinished';
  if (how)
    mark.text += `${verdict === 'cut' ? ', right' : figure.kind === 'amount' ? ',' : ''} ${how}`;
  if (figure.kind === 'trace' && verdict === 'not-judged' && judgement?.trace?.matched)
    mark.note = `${plural(judgement.trace.matched, 'step')} agreed`;
  const excused =
    figure.kind === 'counts' &&
    how &&
    judgement!.counts.lines.filter((line) => line.verdict === 'not-judged').length;
  if (excused) mark.text += `, ${formatCount(excused)} not judged`;
  const isTallied = mark.tone !== 'neutral' || verdict === 'cut';
  // A ✓ says less when the answer could be copied.
  const where = verdict === 'right' && judgement?.given?.[figure.id];
  const confidence = isTallied ? prediction.predicted?.confidence?.[figure.id] : undefined;
  const note = [
    confidence !== undefined && sureText(confidence),
    where && `the prompt holds the answer: ${where}`,
  ].filter(Boolean);
  return note.length > 0 ? { ...mark, note: note.join('; ') } : mark;
}

function factorText(factor: number | null): string {
  const rounded = factor !== null && factor < FAR ? formatFactor(factor) : 'far';
  // A bare 2× would read as the margin that is allowed.
  return rounded === formatFactor(2) ? `over ${rounded}` : rounded;
}
