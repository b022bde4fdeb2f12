import type { StepRow, Steps } from './types';

/** One moment of the two traces. A wrong guess stands opposite the step that ran in its place. */
export interface Beat {
  predicted: StepRow | null;
  actual: StepRow | null;
  /** `forgiven`: it ran, and leaving it out is only notation. `unjudged`: nothing was predicted. */
  verdict: 'agrees' | 'differs' | 'forgiven' | 'unjudged' | 'not-judged';
}

/** Two steps that are not the same count against the prediction only if the judge said so. */
const apart = (predicted: StepRow | null, actual: StepRow | null): Beat => ({
  predicted,
  actual,
  verdict: [predicted, actual].some((row) => row?.kind === 'not-judged') ? 'not-judged' : 'differs',
});

/** Lines that were predicted but are only notation have no beat. */
export function beatsOf(rows: readonly StepRow[]): Beat[] {
  const beats: Beat[] = [];
  let [missed, extra]: [StepRow[], StepRow[]] = [[], []];
  const pairOff = (): void => {
    for (let at = 0; at < Math.max(missed.length, extra.length); at++) {
      beats.push(apart(extra[at] ?? null, missed[at] ?? null));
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
      beats.push({ predicted: verdict === 'agrees' ? row : null, actual: row, verdict });
    }
  }
  pairOff();
  return beats;
}

export interface Excerpt {
  beats: Beat[];
  /** Whether beats were left off at each end. */
  earlier: boolean;
  later: boolean;
}

const SIDES = ['predicted', 'actual'] as const;

/** Each side's steps with no gaps between them. */
function closedUp(beats: readonly Beat[]): Beat[] {
  const [predicted = [], actual = []] = SIDES.map((side) =>
    beats.flatMap((beat) => beat[side] ?? []),
  );
  return Array.from({ length: Math.max(predicted.length, actual.length) }, (_, at) => {
    const beat = apart(predicted[at] ?? null, actual[at] ?? null);
    return beat.predicted?.label === beat.actual?.label ? { ...beat, verdict: 'agrees' } : beat;
  });
}

/** The beats just before and after the first divergence, if there is one. */
export function aroundDivergence(
  steps: Steps | null,
  before: number,
  after: number,
): Excerpt | null {
  if (steps === null || steps.divergence === null) return null;
  const aligned = beatsOf(steps.rows);
  const at = aligned.findIndex(({ verdict }) => verdict === 'differs');
  const [from, to] = [Math.max(0, at - before), at + after + 1];
  // Opposite a long detour, one side would be blank to the excerpt's end.
  const isBlank = SIDES.some((side) => aligned.slice(at, to).every((beat) => !beat[side]));
  const all = isBlank ? [...aligned.slice(0, at), ...closedUp(aligned.slice(at))] : aligned;
  return { beats: all.slice(from, to), earlier: from > 0, later: to < all.length };
}
