import type { Note } from '../../core/actual';
import { abbreviate, formatSeconds } from '../../core/format';
import type { Expectation } from '../../languages/inputs';
import type { Trial, Value } from '../../languages/trial';
import { onBothSides, type Both, type Difference } from '../format';
import { fileEvidence, outputEvidence, pendingEvidence } from './effect-evidence';
import { expectationsOf, SHOWN_CHARS, type Change, type Evidence } from './evidence';
import { otherRemarks, remarkOn } from './remarks';
import { lineage, rootSpot, type Spot } from './spots';
import { isShownChange, Structures, type Mismatch, type Rules } from './structure';
import { valueEvidence } from './value-evidence';
import { valueText } from './value-text';

export interface Comparison {
  evidence: Evidence[];
  /** Differences that decide nothing. */
  remarks: Note[];
}

/** Work that is pending is the cause of whatever else it leaves undone. */
const KIND_ORDER = 'ending pending result mutation sharing file output observed'.split(' ');

/** `operandNames`: what to call each operand, by its number. */
export function compareTrials(
  trials: Both<Trial>,
  operandNames: readonly string[],
  rules: Rules,
): Comparison {
  const { old, new: next } = trials;
  if (old.ending !== next.ending || old.exception !== next.exception)
    return { evidence: [endingEvidence(trials)], remarks: [] };

  const kinds = new Map<Spot, Difference['kind']>();
  const addRoots = <Key>(
    kind: Difference['kind'],
    of: (trial: Trial) => [Key, Value][],
    name: (key: Key) => string,
  ): void => {
    const later = new Map(of(next));
    for (const [key, value] of of(old)) {
      const other = later.get(key);
      if (other !== undefined) kinds.set(rootSpot(name(key), { old: value, new: other }), kind);
    }
  };
  addRoots('result', ({ result }) => (result === undefined ? [] : [['result', result]]), String);
  addRoots('mutation', ({ variables }) => variables, String);
  addRoots(
    'mutation',
    ({ operands }) => operands,
    (index) => operandNames[index]!,
  );
  addRoots('observed', ({ observed }) => observed, String);
  const mismatches = new Structures({ old: old.nodes, new: next.nodes }, rules).compare([
    ...kinds.keys(),
  ]);

  // Deep in private fields that differ anyway, the two sides' parts need not correspond.
  const privateDiffers = mismatches.some(({ kind, spot }) => kind !== 'sharing' && spot.hidden > 0);
  const decides = (mismatch: Mismatch): boolean =>
    mismatch.kind === 'sharing'
      ? mismatch.spot.hidden <= 1 || !privateDiffers
      : isShownChange(mismatch);
  const evidence = [
    ...(next.lazy && !old.lazy ? [endingEvidence(trials)] : []),
    ...mismatches
      .filter(decides)
      .sort((a, b) => Number(a.kind === 'text') - Number(b.kind === 'text'))
      .map((mismatch) => valueEvidence(mismatch, kinds.get(lineage(mismatch.spot)[0]!)!, trials)),
    ...[outputEvidence, fileEvidence, pendingEvidence].flatMap((find) => find(trials)),
  ];
  const remark = mismatches.filter((mismatch) => !decides(mismatch)).slice(0, 10);
  return {
    evidence: evidence.sort((a, b) => KIND_ORDER.indexOf(a.kind) - KIND_ORDER.indexOf(b.kind)),
    remarks: [...remark.map(remarkOn), ...otherRemarks(trials)],
  };
}

function endingText(trial: Trial): string {
  const said = trial.message ? `: ${abbreviate(trial.message, 200)}` : '';
  switch (trial.ending) {
    case 'returned': {
      const value = valueText(trial.result ?? '<nothing>', trial.nodes, SHOWN_CHARS).text;
      return trial.lazy ? `returns an iterator over ${value}` : `returns ${value}`;
    }
    case 'raised':
      return `raises ${trial.exception}${said}`;
    case 'timeout':
      return trial.message || `does not end within ${formatSeconds(trial.seconds)}`;
    case 'crashed':
      return `crashes${said}`;
    case 'blocked':
      return `tries to act outside the process${said}`;
    case 'invalid':
      return `fails before the call${said}`;
  }
}

/** A new exception is known by its words, less the numbers and texts that an input puts in them. */
function endingChange(trials: Both<Trial>): Change {
  const { old, new: next } = trials;
  const place = { root: 'the call', place: 'the call' };
  if (old.ending === next.ending && old.ending === 'returned')
    return { ...place, scope: 'function', how: ['returns', 'returns an iterator'] };
  if (next.ending === 'raised') {
    const words = endingText(next).replace(/(?<=: .*)('[^']*'|"[^"]*"|-?\b\d[\w.]*)/g, '_');
    const before = old.ending === 'raised' ? `raises ${old.exception}` : 'returns';
    return { ...place, scope: 'function', how: [before, words] };
  }
  const after = next.ending === 'timeout' ? 'does not end' : endingText(next);
  return { ...place, scope: 'input', how: [endingText(old), after] };
}

function endingEvidence(trials: Both<Trial>): Evidence {
  const { old, new: next } = trials;
  const expectations: Expectation[] =
    old.ending === 'raised'
      ? [{ kind: 'raises', exception: old.exception }]
      : expectationsOf('result', old.result ?? '<nothing>', old);
  if (old.ending === 'returned' && next.ending !== 'returned') expectations.push({ kind: 'ends' });
  return {
    kind: 'ending',
    where: 'the call',
    ...onBothSides((side) => endingText(trials[side])),
    expectations,
    place: 'ending',
    change: endingChange(trials),
  };
}
