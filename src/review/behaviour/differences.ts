import type { Note } from '../../core/actual';
import { abbreviate, formatSeconds } from '../../core/format';
import type { Expectation } from '../../languages/inputs';
import type { Trial, Value } from '../../languages/trial';
import { onBothSides, type Both, type Difference } from '../format';
import {
  isShownChange,
  rootSpot,
  Structures,
  type Mismatch,
  type Rules,
  type Spot,
} from './structure';
import { valueText, type ValueText } from './value-text';

/** A difference, with what a test would assert to catch it. */
export interface Evidence extends Difference {
  expectation: Expectation;
  /** Names its exact place, so that a place where the original differs from itself can be left out. */
  place: string;
}

export interface Comparison {
  evidence: Evidence[];
  /** Differences that decide nothing. */
  remarks: Note[];
}

/** A value up to this long is shown whole, in place of the part that differs. */
const SHORT_CHARS = 70;
const SHOWN_CHARS = 300;
const LITERAL_CHARS = 2000;
const KIND_ORDER = ['ending', 'result', 'mutation', 'sharing', 'output', 'observed'];

/** `operandNames`: what to call each operand, by its number. */
export function compareTrials(
  trials: Both<Trial>,
  operandNames: readonly string[],
  rules: Rules,
): Comparison {
  const { old, new: next } = trials;
  if (old.ending !== next.ending || old.exception !== next.exception || (next.lazy && !old.lazy))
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
  const privateDiffers = mismatches.some(({ kind, spot }) => kind === 'value' && spot.hidden > 0);
  const decides = ({ kind, spot }: Mismatch): boolean =>
    kind === 'sharing' ? spot.hidden <= 1 || !privateDiffers : isShownChange({ kind, spot });
  const evidence = mismatches
    .filter(decides)
    .sort((a, b) => Number(a.kind === 'text') - Number(b.kind === 'text'))
    .map((mismatch) =>
      mismatch.kind === 'sharing'
        ? sharingEvidence(mismatch)
        : valueEvidence(mismatch, kinds.get(lineage(mismatch.spot)[0]!)!, trials),
    );
  for (const stream of ['stdout', 'stderr'] as const) {
    if (old[stream] !== next[stream]) evidence.push(outputEvidence(stream, trials));
  }
  const remark = mismatches.filter((mismatch) => !decides(mismatch)).slice(0, 10);
  return {
    evidence: evidence.sort((a, b) => KIND_ORDER.indexOf(a.kind) - KIND_ORDER.indexOf(b.kind)),
    remarks: [...remark.map(remarkOn), ...otherRemarks(trials)],
  };
}

function lineage(spot: Spot): Spot[] {
  const spots: Spot[] = [];
  for (let at: Spot | null = spot; at; at = at.parent) spots.push(at);
  return spots.reverse();
}

/** As far down towards the spot as an expression can reach. */
function reachable(spot: Spot): Spot[] {
  const spots = lineage(spot);
  const end = spots.findIndex(({ step }) => step === null);
  return end < 0 ? spots : spots.slice(0, end);
}

const expressionOf = (spots: Spot[]): string => spots.map(({ step }) => step ?? '[…]').join('');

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

function expectationOf(expression: string, value: Value, { nodes }: Trial): Expectation {
  const { text, literal } = valueText(value, nodes, LITERAL_CHARS);
  if (literal) return { kind: 'equals', expression, literal: text };
  const own = typeof value === 'string' ? text : nodes[value]!.text;
  return own === undefined || own.startsWith('<')
    ? { kind: 'ends' }
    : { kind: 'shows', expression, text: own };
}

function endingEvidence({ old, new: next }: Both<Trial>): Evidence {
  const expectation: Expectation =
    old.ending === 'raised'
      ? { kind: 'raises', exception: old.exception }
      : expectationOf('result', old.result ?? '<nothing>', old);
  const texts = { old: endingText(old), new: endingText(next) };
  return { kind: 'ending', where: 'the call', ...texts, expectation, place: 'ending' };
}

function valueEvidence(
  { spot, name }: Mismatch,
  kind: Difference['kind'],
  trials: Both<Trial>,
): Evidence {
  const textsAt = (at: Spot, limit: number): Both<ValueText> =>
    onBothSides((side) => valueText(at[side], trials[side].nodes, limit));
  const spots = reachable(spot);
  const whole = spots.slice(0, 4).findIndex((at) => {
    const { old, new: next } = textsAt(at, SHORT_CHARS);
    return old.text !== next.text && !`${old.text}${next.text}`.includes('…');
  });
  const shown = whole < 0 ? lineage(spot) : spots.slice(0, whole + 1);
  const texts = textsAt(shown.at(-1)!, SHOWN_CHARS);
  const tested = whole >= 0 && texts.old.literal ? shown : spots;
  const expectation = expectationOf(expressionOf(tested), tested.at(-1)!.old, trials.old);
  return {
    kind,
    where: expressionOf(shown),
    ...(texts.old.text === texts.new.text
      ? toldApart(shown.at(-1)!, name, trials)
      : spelledApart({ old: texts.old.text, new: texts.new.text })),
    expectation:
      expectation.kind === 'equals' && areEqualNumbers(spot)
        ? { kind: 'shows', expression: expectation.expression, text: expectation.literal }
        : expectation,
    place: expressionOf(lineage(spot)),
  };
}

/** Python's `==` does not tell `1`, `1.0` and `True` apart. */
function areEqualNumbers({ old, new: next }: Spot): boolean {
  const numberOf = (value: Value): number =>
    typeof value === 'string'
      ? Number({ True: 1, False: 0 }[value] ?? value.replace(/^~/, ''))
      : NaN;
  return numberOf(old) === numberOf(next);
}

/** Texts that would look the same, as `é` and `e` with a combining accent do, get escapes. */
function spelledApart(texts: Both<string>): Both<string> {
  const look = (text: string): string => text.normalize('NFKC').replace(/\p{Cf}/gu, '');
  if (look(texts.old) !== look(texts.new)) return texts;
  const escape = (char: string): string => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return onBothSides((side) => texts[side].replace(/[^ -~]/g, escape));
}

/** For values whose texts begin alike. */
function toldApart(spot: Spot, name: string | undefined, trials: Both<Trial>): Both<string> {
  if (typeof spot.old === 'string' && typeof spot.new === 'string')
    return fromFirstDifference({ old: spot.old, new: spot.new }, String);
  const describe = (value: Value, { nodes }: Trial): string => {
    if (typeof value === 'string') return abbreviate(value, SHOWN_CHARS);
    const { type, items, fields, shape } = nodes[value]!;
    if (name !== undefined)
      return `${type} ${fields?.some(([own]) => own === name) ? 'with' : 'without'} ${name}`;
    const count = (items?.length ?? 0) / (shape === 'list' || shape === 'set' ? 1 : 2);
    return `${type}${items ? ` of ${count} items` : ''}: ${valueText(value, nodes, SHORT_CHARS).text}`;
  };
  return { old: describe(spot.old, trials.old), new: describe(spot.new, trials.new) };
}

export function fromFirstDifference(
  texts: Both<string>,
  quote: (text: string) => string,
): Both<string> {
  let at = 0;
  while (at < texts.old.length && texts.old[at] === texts.new[at]) at++;
  const from = at > SHOWN_CHARS / 2 ? at - 40 : 0;
  const excerpt = (text: string): string =>
    (from > 0 ? '…' : '') +
    quote(text.slice(from, from + SHOWN_CHARS)) +
    (text.length > from + SHOWN_CHARS ? '…' : '');
  return { old: excerpt(texts.old), new: excerpt(texts.new) };
}

function sharingEvidence({ spot, other, sharedInNew }: Mismatch): Evidence {
  const [where, second] = [expressionOf(lineage(other!)), expressionOf(lineage(spot))];
  const [same, apart] = [`is the same object as ${second}`, `is separate from ${second}`];
  const testable = !`${where}${second}`.match(/\[…\]|\.#/);
  return {
    kind: 'sharing',
    where,
    ...(sharedInNew ? { old: apart, new: same } : { old: same, new: apart }),
    expectation: testable
      ? { kind: sharedInNew ? 'separate' : 'shared', expression: where, other: second }
      : { kind: 'ends' },
    place: `${where} ${second}`,
  };
}

function outputEvidence(stream: 'stdout' | 'stderr', { old, new: next }: Both<Trial>): Evidence {
  return {
    kind: 'output',
    where: stream,
    ...fromFirstDifference({ old: old[stream], new: next[stream] }, (text) => JSON.stringify(text)),
    expectation:
      old[stream].length > LITERAL_CHARS
        ? { kind: 'ends' }
        : { kind: 'prints', stream, text: old[stream] },
    place: stream,
  };
}

function remarkOn({ kind, spot, name }: Mismatch): Note {
  const spots = lineage(spot);
  const where = abbreviate(expressionOf(spots.filter(({ hidden }) => hidden <= 1)), 100);
  if (spot.hidden > 0) {
    const text = `The private field ${where} differs. No equality, text or public property shows it, so it does not count; observe it to make it count.`;
    return { code: 'private-field', text };
  }
  return kind === 'order'
    ? {
        code: 'key-order',
        text: `${where} has the same keys in another order. That does not count, but iterating over it shows it.`,
      }
    : { code: 'new-property', text: `Only the new version has ${where}.${name}.` };
}

/** What the result is, if nothing of it could be read. */
function opaqueKindOf({ result, nodes }: Trial): string | null {
  if (typeof result !== 'number') return result?.startsWith('<') ? result.slice(1, -1) : null;
  const { type, shape, brackets, fields = [], text } = nodes[result]!;
  return (shape ?? brackets ?? fields[0] ?? text) ? null : type;
}

function otherRemarks({ old, new: next }: Both<Trial>): Note[] {
  const quoted = (text: string): string => JSON.stringify(abbreviate(text, 80));
  const opaque = opaqueKindOf(old);
  const remarks: [boolean, string, string][] = [
    [
      old.ending === 'raised' && old.message !== next.message,
      'exception-message',
      `Both raise ${old.exception}, with other words: ${quoted(old.message)}, and now ${quoted(next.message)}.`,
    ],
    [
      old.lazy && !next.lazy,
      'no-longer-lazy',
      'The original returns an iterator, and the new version a list of the same items.',
    ],
    [
      next.reused && !old.reused,
      'result-reused',
      'The new version returns the very same object when called again, so a caller that changes it changes later results.',
    ],
    [
      old.cut || next.cut,
      'values-cut',
      'A value was too large to read whole, so only its first parts were compared.',
    ],
    [
      opaque !== null,
      'opaque-result',
      `The result is a ${opaque}, which cannot be compared. Observe an expression that uses result.`,
    ],
  ];
  return remarks.filter(([applies]) => applies).map(([, code, text]) => ({ code, text }));
}
