import type { Figure } from '../../../core/figures';
import { formatCount, formatFactor, plural } from '../../../core/format';
import type { TraceVerdict } from '../../../core/judgement';
import type { Prediction } from '../../../core/prediction';
import { isMiscounted } from '../../../core/score/counts';
import { NOT_JUDGED, PENDING, right, unjudged, wrong, type Mark } from '../../../document/words';
import { sureText } from './confidence';
import type { Reading, Verdict } from './types';

/** A factor past this is only a row of zeros. */
const FAR = 1e12;

/** The verdict of any figure, as one word. */
export function verdictOf({ predicted, judgement }: Prediction, { id }: Figure): Verdict {
  const judged = judgement?.[id];
  if (judged) return typeof judged === 'string' ? judged : judged.verdict;
  return predicted?.trace ? 'not-measured' : 'not-predicted';
}

const MARKS: Record<Verdict, Mark> = {
  right: right('right'),
  wrong: wrong('wrong'),
  'too-low': wrong('too low'),
  'too-high': wrong('too high'),
  cut: unjudged('cut'),
  'too-small': unjudged('too small to judge'),
  'not-judged': NOT_JUDGED,
  'not-scored': unjudged('not scored'),
  'not-predicted': unjudged('not predicted'),
  'not-measured': unjudged('not measured'),
};

export function markOf(prediction: Prediction, figure: Figure, actual: Reading): Mark {
  const { judgement, origin } = prediction;
  const verdict = verdictOf(prediction, figure);
  if (verdict === 'not-measured' && actual.state === 'pending') return PENDING;
  const mark = { ...MARKS[verdict] };
  if (figure.kind === 'trace' && judgement?.trace) {
    const { matched } = judgement.trace;
    if (verdict !== 'not-judged') mark.text = traceFraction(judgement.trace, origin === 'person');
    else if (matched > 0) mark.note = `${plural(matched, 'step')} agreed`;
  }
  const isTallied = mark.tone !== 'neutral' || verdict === 'cut';
  const rest =
    verdict === 'cut' ? `, ${origin === 'person' ? 'the rest not given' : 'reply cut off'}` : '';
  if (figure.kind === 'counts' && isTallied) {
    const lines = judgement!.counts.lines.filter(
      (line) => line.verdict === 'right' || isMiscounted(line),
    );
    const exact = lines.filter((line) => line.verdict === 'right');
    const excused = judgement!.counts.lines.filter((line) => line.verdict === 'not-judged').length;
    const others = excused > 0 ? `, ${formatCount(excused)} not judged` : '';
    mark.text = `${formatCount(exact.length)}/${plural(lines.length, 'line')}${others}${rest}`;
  }
  if (figure.kind === 'checkpoints' && isTallied)
    mark.text = `${judgement!.checkpoints.right}/${judgement!.checkpoints.judged}${rest}`;
  if (figure.kind === 'printed' && isTallied && judgement!.stdout.line !== null)
    mark.text = `${verdict === 'cut' ? 'cut off' : 'wrong'} in its line ${judgement!.stdout.line}`;
  if (figure.kind === 'amount' && mark.tone !== 'neutral')
    mark.text =
      verdict === 'right'
        ? 'within 2×'
        : `${factorText(judgement![figure.id].factor)} ${mark.text}`;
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
