import { formatCount, plural } from '../../../core/format';
import type { Fold, StepRow } from './types';

/** Rows left in sight at each end of a fold, and around the first divergence. */
const CONTEXT = 4;
const LEAST_FOLDED = 8;
const LONGEST_PASS = 40;
const MOST_IN_SIGHT = 400;

const KIND_WORDS: Record<StepRow['kind'], string> = {
  match: 'as predicted',
  forgiven: 'as predicted',
  missed: 'that ran but were not predicted',
  extra: 'that were predicted but did not run',
  unanswered: 'after the prediction broke off',
  'not-judged': 'that were not judged',
  ran: '',
};

/** Keeps a loop's first and last pass, and folds the identical ones between. */
function loopFold(rows: readonly StepRow[], start: number, end: number): Fold | null {
  const same = (a: number, b: number): boolean =>
    rows[a]?.kind === rows[b]?.kind && rows[a]?.label === rows[b]?.label;
  for (let period = 1; period <= LONGEST_PASS; period++) {
    let length = period;
    while (start + length < end && same(start + length, start + length - period)) length++;
    const passes = Math.floor(length / period) - 2;
    if (passes < 2 || passes * period < LEAST_FOLDED) continue;
    const from = start + period;
    const text = `${formatCount(passes)} more passes like the one above (${plural(passes * period, 'step')})`;
    return { from, to: from + passes * period, text };
  }
  return null;
}

/** Folds the middle of each long stretch of rows that say the same thing. */
function stretchFolds(rows: readonly StepRow[], start: number, end: number): Fold[] {
  const folds: Fold[] = [];
  for (let first = start; first < end;) {
    const words = KIND_WORDS[rows[first]!.kind];
    let last = first;
    while (last < end && KIND_WORDS[rows[last]!.kind] === words) last++;
    const [from, to] = [first + 2 * CONTEXT, last - CONTEXT];
    if (to - from >= 2 * LEAST_FOLDED) {
      folds.push({ from, to, text: `${plural(to - from, 'more step')} ${words}`.trim() });
    }
    first = last;
  }
  return folds;
}

function foldsWithin(rows: readonly StepRow[], start: number, end: number): Fold[] {
  const folds: Fold[] = [];
  let plainFrom = start;
  for (let index = start; index < end; index++) {
    const loop = loopFold(rows, index, end);
    if (loop === null) continue;
    folds.push(...stretchFolds(rows, plainFrom, index), loop);
    plainFrom = loop.to;
    index = loop.to - 1;
  }
  return [...folds, ...stretchFolds(rows, plainFrom, end)];
}

/** Past `MOST_IN_SIGHT` rows, folds all the rest in pieces, so that the table stays quick to draw. */
function withTailFolded(folds: readonly Fold[], start: number, end: number): Fold[] {
  let limit = start + MOST_IN_SIGHT;
  const kept: Fold[] = [];
  for (const fold of folds) {
    if (fold.from >= limit) break;
    kept.push(fold);
    limit += fold.to - fold.from;
  }
  for (let from = limit; from < end; from += MOST_IN_SIGHT) {
    const to = Math.min(from + MOST_IN_SIGHT, end);
    kept.push({ from, to, text: plural(to - from, 'more row') });
  }
  return kept;
}

/** Ascending, and never over the first divergence or the steps that led to it. */
export function foldsOf(rows: readonly StepRow[], divergence: number | null): Fold[] {
  if (divergence === null) return withTailFolded(foldsWithin(rows, 0, rows.length), 0, rows.length);
  const later = withTailFolded(
    foldsWithin(rows, divergence + 1, rows.length),
    divergence + 1,
    rows.length,
  );
  return [...foldsWithin(rows, 0, divergence), ...later];
}
