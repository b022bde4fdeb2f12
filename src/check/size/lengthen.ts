/** Makes a literal longer, with new items like those that it has. */
import type { Random } from '../../core/random';
import type { Datum } from '../../languages/inputs';

export type Collection = Extract<Datum, { kind: 'list' | 'tuple' | 'set' | 'map' }>;
export type Text = Extract<Datum, { kind: 'text' }>;

/** Tries for each item, after which a collection of distinct items stays short. */
const TRIES = 20;

const pick = <Item>(items: readonly Item[], random: Random): Item =>
  items[Math.floor(random() * items.length)]!;

const keyOf = (datum: Datum): string =>
  datum.kind === 'entry'
    ? keyOf(datum.items[0]!)
    : 'items' in datum
      ? `[${datum.items.map(keyOf).join()}]`
      : String(datum.value);

/** `examples` stand in the same place in their items. Numbers are spread `wider` times as far. */
function another(examples: readonly Datum[], wider: number, random: Random): Datum {
  const model = pick(examples, random);
  const alike = examples.filter(({ kind }) => kind === model.kind);
  if (model.kind === 'integer' || model.kind === 'float') {
    const values = alike.map((each) => Number((each as typeof model).value));
    const least = Math.min(...values);
    const value = least + random() * (Math.max(...values) - least + 1) * wider;
    if (!Number.isFinite(value)) return model;
    return model.kind === 'integer'
      ? { ...model, value: BigInt(Math.floor(value)) }
      : { ...model, value: Math.round(value * 100) / 100 };
  }
  if (model.kind === 'text') {
    const letters = alike.flatMap((each) => [...(each as Text).value]);
    // Some are kept as they are, since they may be words that the code knows.
    if (wider <= 1 || random() < 0.3) return model;
    return { ...model, value: [...model.value].map(() => pick(letters, random)).join('') };
  }
  if (model.kind === 'boolean') return model;
  const inPlace = (at: number): Datum[] =>
    alike.flatMap((each) => ('items' in each && each.items[at]) || []);
  return { ...model, items: model.items.map((_, at) => another(inPlace(at), wider, random)) };
}

function order(a: Datum, b: Datum): number {
  if (!('value' in a) || !('value' in b)) return NaN;
  return a.value < b.value ? -1 : Number(a.value > b.value);
}

/** What items have in common, which the code may need: being distinct, or sorted. */
export function traitsOf(items: readonly Datum[]): {
  distinct: boolean;
  /** 1 if they ascend, and -1 if they descend. */
  sign: number | undefined;
  /** Numbers that repeat should go on repeating. Two values alone are probably flags. */
  spreads: boolean;
} {
  const { size } = new Set(items.map(keyOf));
  const sign = [1, -1].find(
    (way) =>
      items.length > 1 && items.slice(1).every((item, at) => way * order(items[at]!, item) <= 0),
  );
  const spreads = size > 2 && items.every((item) => item.kind !== 'text');
  return { distinct: size === items.length, sign, spreads };
}

export function lengthened(collection: Collection, length: number, random: Random): Collection {
  const { items, kind } = collection;
  const keys = new Set(items.map(keyOf));
  const { sign, spreads, ...traits } = traitsOf(items);
  const distinct = kind === 'set' || kind === 'map' || traits.distinct;
  const times = length / items.length;
  const wider = distinct ? 2 * times : !spreads ? 1 : sign ? times : Math.sqrt(times);
  const grown = items.slice(0, length);
  for (let tries = length * TRIES; grown.length < length && tries > 0; tries--) {
    const item = another(items, wider, random);
    if (distinct && keys.has(keyOf(item))) continue;
    keys.add(keyOf(item));
    grown.splice(Math.floor(random() * (grown.length + 1)), 0, item);
  }
  if (sign) grown.sort((a, b) => sign * order(a, b));
  return { ...collection, items: grown };
}

/** A text's words if it has several, or else its characters. */
export function partsOf({ value }: Text): { parts: string[]; joint: string } {
  const words = value.split(' ');
  return words.length > 2 ? { parts: words, joint: ' ' } : { parts: [...value], joint: '' };
}

export function lengthenedText(text: Text, length: number, random: Random): Text {
  const { parts, joint } = partsOf(text);
  const grown = Array.from({ length }, (_, at) => parts[at] ?? pick(parts, random));
  return { ...text, value: grown.join(joint) };
}
