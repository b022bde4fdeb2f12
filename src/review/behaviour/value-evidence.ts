/** Says how two values differ. */
import { abbreviate } from '../../core/format';
import { unitEscape, type Expectation } from '../../languages/inputs';
import type { Trial, Value } from '../../languages/trial';
import { onBothSides, type Both, type Difference } from '../format';
import { expectationsOf, LITERAL_CHARS, SHOWN_CHARS, type Change, type Evidence } from './evidence';
import { expressionOf, generalPlace, isReachable, lineage, placeOf, reachable } from './spots';
import type { Spot } from './spots';
import type { Mismatch } from './structure';
import { fromFirstDifference, valueText, type ValueText } from './value-text';

/** A value up to this long is shown whole, in place of the part that differs. */
const SHORT_CHARS = 70;

type Of<Kind extends Mismatch['kind']> = Mismatch & { kind: Kind };

const textsAt = (spot: Spot, trials: Both<Trial>, limit: number): Both<ValueText> =>
  onBothSides((side) => valueText(spot[side], trials[side].nodes, limit));

const swappedIf = (inNew: boolean, has: string, lacks: string): Both<string> =>
  inNew ? { old: lacks, new: has } : { old: has, new: lacks };

const generalChange = (spot: Spot, place: string, how: string[]): Change => ({
  scope: 'function',
  root: lineage(spot)[0]!.step!,
  place: generalPlace(place),
  how,
});

/** `kind` says what the value is to the call: its result, an argument, or something observed. */
export function valueEvidence(
  mismatch: Mismatch,
  kind: Difference['kind'],
  trials: Both<Trial>,
): Evidence {
  if (mismatch.kind === 'sharing') return sharingEvidence(mismatch);
  if (mismatch.kind === 'condition') return conditionEvidence(mismatch, kind);
  const { spot } = mismatch;
  const spots = reachable(spot);
  const whole = spots.slice(0, 4).findIndex((at) => {
    const { old, new: next } = textsAt(at, trials, SHORT_CHARS);
    const both = old.text + next.text;
    return old.text !== next.text && !both.includes('…') && both.length <= 3 * SHORT_CHARS;
  });
  const shown = whole < 0 ? lineage(spot) : spots.slice(0, whole + 1);
  const texts = textsAt(shown.at(-1)!, trials, SHOWN_CHARS);
  const equalsAt = (path: Spot[]): Expectation[] =>
    expectationsOf(expressionOf(path), path.at(-1)!.old, trials.old);
  const asShown = whole >= 0 && texts.old.literal ? equalsAt(shown) : [];
  const own = isReachable(spot) ? ownExpectations(mismatch, trials) : [];
  return {
    kind,
    where: expressionOf(shown),
    ...(texts.old.text === texts.new.text ||
    (whole < 0 && mismatch.kind !== 'value' && mismatch.kind !== 'text')
      ? toldApart({ ...mismatch, spot: shown.at(-1)! }, trials)
      : spelledApart({ old: texts.old.text, new: texts.new.text })),
    // Equality sees neither the order of keys nor the type of a number.
    expectations: [
      ...(mismatch.kind === 'value' ? [...asShown, ...own] : [...own, ...asShown]),
      ...equalsAt(spots),
      ...(whole >= 0 ? equalsAt(shown) : []),
    ],
    place: placeOf(spot),
    change: changeOf(mismatch, trials),
  };
}

function ownExpectations(mismatch: Mismatch, { old, new: next }: Both<Trial>): Expectation[] {
  const { spot } = mismatch;
  const expression = placeOf(spot);
  if (mismatch.kind === 'type') return [{ kind: 'type', expression, name: mismatch.types.old }];
  if (mismatch.kind === 'member') {
    const { name, isKey, inNew } = mismatch;
    return [{ kind: isKey ? 'key' : 'field', expression, name, present: !inNew }];
  }
  if (typeof spot.old === 'string' || typeof spot.new === 'string') return [];
  const { shape, items = [], fields = [], via = '' } = old.nodes[spot.old]!;
  if (mismatch.kind === 'order') {
    const keys = shape
      ? items.filter((_, at) => at % 2 === 0)
      : fields.map(([name]) => JSON.stringify(name));
    const list = { type: '', mutable: false, shape: 'list', items: keys } as const;
    const nodes = [...old.nodes, { ...list, brackets: ['[', ']'] as [string, string] }];
    const { text, literal } = valueText(old.nodes.length, nodes, LITERAL_CHARS);
    return literal ? [{ kind: shape ? 'keys' : 'fields', expression, literal: text }] : [];
  }
  return shape === 'list' && items.length !== next.nodes[spot.new]!.items?.length
    ? [{ kind: 'length', expression: expression + via, length: items.length }]
    : [];
}

function changeOf(mismatch: Mismatch, trials: Both<Trial>): Change {
  const { spot } = mismatch;
  const place = placeOf(spot);
  if (mismatch.kind === 'order') return generalChange(spot, place, ['order of keys']);
  if (mismatch.kind === 'type')
    return generalChange(spot, place, [mismatch.types.old, mismatch.types.new]);
  if (mismatch.kind === 'member') {
    const { step, isKey, inNew } = mismatch;
    const [{ type }, how] = [trials.old.nodes[spot.old as number]!, [inNew ? 'added' : 'removed']];
    return isKey || type === 'Object'
      ? { ...generalChange(spot, place, how), place: generalPlace(place) + step }
      : { scope: 'class', root: type, place: type + step, how };
  }
  const how = (['old', 'new'] as const).map((side) => {
    const value = spot[side];
    return typeof value === 'string'
      ? value.replace(/^~/, '')
      : valueText(value, trials[side].nodes, LITERAL_CHARS).text;
  });
  const general = generalChange(spot, place, how);
  return mismatch.kind === 'setting' ? general : { ...general, scope: 'input', place };
}

/** Texts that would look the same, as `é` and `e` with a combining accent do, get escapes. */
function spelledApart(texts: Both<string>): Both<string> {
  const look = (text: string): string => text.normalize('NFKC').replace(/\p{Cf}/gu, '');
  if (look(texts.old) !== look(texts.new)) return texts;
  return onBothSides((side) => texts[side].replace(/[^ -~]/g, unitEscape));
}

/** For values whose texts would not show the difference. */
function toldApart(mismatch: Mismatch, trials: Both<Trial>): Both<string> {
  const { spot } = mismatch;
  if (typeof spot.old === 'string' && typeof spot.new === 'string')
    return fromFirstDifference({ old: spot.old, new: spot.new }, SHOWN_CHARS, String);
  if (mismatch.kind === 'member') {
    const { type } = trials.old.nodes[spot.old as number]!;
    const { name, inNew } = mismatch;
    return swappedIf(inNew, `${type} with ${name}`, `${type} without ${name}`);
  }
  const describe = (value: Value, { nodes }: Trial): string => {
    if (typeof value === 'string') return abbreviate(value, SHOWN_CHARS);
    const { type, items, shape } = nodes[value]!;
    const count = (items?.length ?? 0) / (shape === 'list' || shape === 'set' ? 1 : 2);
    return `${type}${items ? ` of ${count} items` : ''}: ${valueText(value, nodes, SHORT_CHARS).text}`;
  };
  return { old: describe(spot.old, trials.old), new: describe(spot.new, trials.new) };
}

function sharingEvidence({ spot, other, inNew }: Of<'sharing'>): Evidence {
  const [where, second] = [placeOf(other), placeOf(spot)];
  const testable = !`${where}${second}`.match(/\[…\]|\.#/);
  const how = `${inNew ? 'now' : 'no longer'} the same object as ${generalPlace(second)}`;
  return {
    kind: 'sharing',
    where,
    ...swappedIf(inNew, `is the same object as ${second}`, `is separate from ${second}`),
    expectations: testable
      ? [{ kind: inNew ? 'separate' : 'shared', expression: where, other: second }]
      : [],
    place: `${where} ${second}`,
    change: generalChange(other, where, [how]),
  };
}

function conditionEvidence(
  { spot, other, text, inNew }: Of<'condition'>,
  kind: Difference['kind'],
): Evidence {
  const where = text.replace(/\{([01])\}/g, (_, at) => placeOf(at === '0' ? spot : other!));
  const texts = swappedIf(inNew, 'true', 'false');
  const general = generalChange(spot, where, [texts.old, texts.new]);
  return {
    kind,
    where,
    ...texts,
    expectations: isReachable(spot) ? [{ kind: 'holds', expression: where, holds: !inNew }] : [],
    place: where,
    change: other ? { ...general, scope: 'input', root: '', place: where } : general,
  };
}
