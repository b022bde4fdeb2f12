import { plural } from '../../core/format';
import { countsOf } from '../../core/lists';
import { firstListed, unjudged, type Mark } from '../../document/words';
import type { Review } from '../format';
import { doubtOf, namesText, overallOf, speedupText, verdictMark, VERDICTS } from '../report/words';
import type { Changes, ReviewedFunction, Skipped } from './format';

export const NOT_REVIEWED: Mark = { glyph: '?', text: 'Not reviewed', tone: 'warn' };

export const SKIPPED: Record<Skipped['why'], string> = {
  'same-code': 'Only comments, layout or types changed',
  unused: 'No function uses',
  test: 'Tests and benchmarks',
  tooling: 'Configuration, built and installed files',
  'not-code': 'Not code',
  'not-chosen': 'Left out by your choice',
};

const MOST_NAMES = 4;

export const someNames = (names: readonly string[]): string =>
  firstListed([...new Set(names)], MOST_NAMES);

export const reviewOf = ({ reviews }: Changes, { review }: ReviewedFunction): Review | undefined =>
  review === null ? undefined : reviews[review];

export function functionMark(changes: Changes, one: ReviewedFunction): Mark {
  const review = reviewOf(changes, one);
  return one.verdict === 'not-reviewed' || !review ? NOT_REVIEWED : verdictMark(review);
}

/** `12× (11 to 13)`. Null if it was not timed. */
export function speedText(changes: Changes, one: ReviewedFunction): string | null {
  const ratio = one.speedup === null ? null : overallOf(reviewOf(changes, one)!);
  if (ratio === null) return null;
  return speedupText(ratio, reviewOf(changes, one)!.cases, one.verdict);
}

export function changesMark({ verdict, functions, reviews }: Changes): Mark {
  if (functions.length === 0) return unjudged('Nothing to review');
  if (verdict === 'incomplete') return { ...NOT_REVIEWED, text: 'Incomplete' };
  if (verdict !== 'no-clear-difference') return VERDICTS[verdict];
  // A review knows whether it was not timed, or too noisy to tell.
  const [first, ...rest] = reviews.map(verdictMark);
  return first && rest.every(({ text }) => text === first.text) ? first : VERDICTS[verdict];
}

/** What follows the verdict. It names what changed or was not reviewed, and counts the rest. */
export function changesDetail(changes: Changes): string {
  const { functions, verdict, speedup, interval, reviews } = changes;
  if (functions.length === 0) return 'no function changed';
  const having = (wanted: ReviewedFunction['verdict']): ReviewedFunction[] =>
    functions.filter((one) => one.verdict === wanted);
  const [changed, missed] = [having('behaviour-changed'), having('not-reviewed')];
  const rest = functions.filter((one) => !changed.includes(one) && !missed.includes(one));
  const counts = [...countsOf(rest.map((one) => functionMark(changes, one).text.toLowerCase()))];
  const tally = counts
    .map(([text, count]) => (counts.length > 1 ? `${count} ${text}` : text))
    .join(', ');
  const ratio = speedup !== null && interval && { speedup, ...interval };
  const doubts = new Set(reviews.flatMap((review) => doubtOf(review) ?? []));
  const other = reviews.some(({ behaviour }) => behaviour.accepted) ? 'other ' : '';
  const isWhole = rest.length === functions.length;
  return [
    changed.length > 0 && namesText(changed),
    missed.length > 0 && `not reviewed: ${namesText(missed)}`,
    isWhole &&
      ratio &&
      (verdict === 'faster' || verdict === 'slower') &&
      speedupText(
        ratio,
        reviews.flatMap(({ cases }) => cases),
        verdict,
      ),
    isWhole && `no ${other}difference in behaviour found in ${plural(rest.length, 'change')}`,
    rest.length > 0 && !isWhole && `${plural(rest.length, 'other')}: ${tally}`,
    isWhole && counts.length > 1 && tally,
    changed.length === 0 && doubts.size > 0 && `but ${[...doubts].slice(0, 2).join(', and ')}`,
  ]
    .filter(Boolean)
    .join('; ');
}

export const changesHeadline = (changes: Changes): string =>
  `${changesMark(changes).text}: ${changesDetail(changes)}`;

/** All that is said of one function, for an annotation or an agent. */
export function functionText(changes: Changes, one: ReviewedFunction): string {
  const verdict = [functionMark(changes, one).text, speedText(changes, one)]
    .filter(Boolean)
    .join(': ');
  return [`${one.name}: ${verdict}.`, one.reason, one.nextStep].filter(Boolean).join(' ');
}
