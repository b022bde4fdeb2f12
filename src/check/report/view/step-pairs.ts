import { sum } from '../../../core/numbers';
import { sharedFile } from '../../../core/step';
import { shortStep } from '../../../document/words';
import type { StepRow, Steps } from './types';

/** One moment of the two traces. A wrong guess stands opposite the step that ran in its place. */
export interface StepPair {
  predicted: StepRow | null;
  actual: StepRow | null;
  /** `forgiven`: it ran, and leaving it out is only notation. `unjudged`: nothing was predicted. */
  verdict: 'agrees' | 'differs' | 'forgiven' | 'unjudged' | 'not-judged';
}

/** Two steps that are not the same count against the prediction only if the judge said so. */
const apart = (predicted: StepRow | null, actual: StepRow | null): StepPair => ({
  predicted,
  actual,
  verdict: [predicted, actual].some((row) => row?.kind === 'not-judged') ? 'not-judged' : 'differs',
});

/** Lines that were predicted but are only notation have no pair. */
export function stepPairsOf(rows: readonly StepRow[]): StepPair[] {
  const pairs: StepPair[] = [];
  let [missed, extra]: [StepRow[], StepRow[]] = [[], []];
  const pairOff = (): void => {
    for (let at = 0; at < Math.max(missed.length, extra.length); at++) {
      pairs.push(apart(extra[at] ?? null, missed[at] ?? null));
    }
    [missed, extra] = [[], []];
  };
  for (const row of rows) {
    if (row.kind === 'missed' || row.kind === 'extra' || row.kind === 'not-judged') {
      const last = missed.at(-1) ?? extra.at(-1);
      if (last && (last.kind === 'not-judged') !== (row.kind === 'not-judged')) pairOff();
      (row.actual === null ? extra : missed).push(row);
    } else if (row.actual !== null) {
      pairOff();
      const verdict =
        row.predicted !== null ? 'agrees' : row.kind === 'forgiven' ? 'forgiven' : 'unjudged';
      pairs.push({ predicted: verdict === 'agrees' ? row : null, actual: row, verdict });
    }
  }
  pairOff();
  return pairs;
}

export interface Excerpt {
  pairs: StepPair[];
  /** Whether pairs were left off at each end. */
  earlier: boolean;
  later: boolean;
}

const SIDES = ['predicted', 'actual'] as const;

/** Each side's steps with no gaps between them. */
function closedUp(pairs: readonly StepPair[]): StepPair[] {
  const [predicted = [], actual = []] = SIDES.map((side) =>
    pairs.flatMap((pair) => pair[side] ?? []),
  );
  return Array.from({ length: Math.max(predicted.length, actual.length) }, (_, at) => {
    const pair = apart(predicted[at] ?? null, actual[at] ?? null);
    return pair.predicted?.label === pair.actual?.label ? { ...pair, verdict: 'agrees' } : pair;
  });
}

/** The pairs just before and after the first divergence, if there is one. */
export function aroundDivergence(
  steps: Steps | null,
  before: number,
  after: number,
): Excerpt | null {
  if (steps === null || steps.divergence === null) return null;
  const aligned = stepPairsOf(steps.rows);
  const at = aligned.findIndex(({ verdict }) => verdict === 'differs');
  const [from, to] = [Math.max(0, at - before), at + after + 1];
  // Opposite a long detour, one side would be blank to the excerpt's end.
  const isBlank = SIDES.some((side) => aligned.slice(at, to).every((pair) => !pair[side]));
  const all = isBlank ? [...aligned.slice(0, at), ...closedUp(aligned.slice(at))] : aligned;
  return { pairs: all.slice(from, to), earlier: from > 0, later: to < all.length };
}

/** In letters, for half of a laptop's screen. A step's box is wider than its text. */
const [STRIP_CHARS, BOX_CHARS] = [66, 2.5];

/** Steps that are all in one file need only their lines, since the words above them name it. */
function withBareLines(excerpt: Excerpt): Excerpt {
  const labels = excerpt.pairs.flatMap((pair) => SIDES.flatMap((side) => pair[side]?.label ?? []));
  const file = sharedFile(labels);
  if (!file) return excerpt;
  const bare = (row: StepRow | null): StepRow | null =>
    row && { ...row, label: row.label.slice(file.length + 1) };
  const pairs = excerpt.pairs.map((pair) => ({
    ...pair,
    predicted: bare(pair.predicted),
    actual: bare(pair.actual),
  }));
  return { ...excerpt, pairs };
}

/** As many pairs around the first divergence as fit across the page. */
export function stripOf(steps: Steps | null): Excerpt | null {
  const widthOf = (pair: StepPair): number =>
    BOX_CHARS + Math.max(2, ...SIDES.map((side) => shortStep(pair[side]?.label ?? '').length));
  for (let after = 8; ; after--) {
    const around = aroundDivergence(steps, Math.round(after * 0.6), after);
    const excerpt = around && withBareLines(around);
    if (!excerpt || after === 0 || sum(excerpt.pairs.map(widthOf)) <= STRIP_CHARS) return excerpt;
  }
}
