import { countsOf, interleaved } from '../../core/lists';
import { shuffled, type Random } from '../../core/random';
import type { Datum, InputSyntax } from '../../languages/inputs';
import type { Input } from '../format';
import {
  edgesOf,
  isCollection,
  isYear,
  magnitude,
  tokensOf,
  twinsOf,
  type Collection,
  type Pool,
} from './edges';
import { keyOfEntry, readInput, slotsOf, spellInput, type Slot } from './slots';
import { PUNCTUATION } from './texts';

/** A number in the code that is larger than this is no size to try. */
const LARGEST_CONSTANT = 100_000n;
/** Where months and years end. */
const LAST_OF_DATES = [29n, 31n, 12n];
const LONGEST_LIST = 300;
const MOST_SLOTS = 24;
const MOST_ECHOES = 6;
/** What `miniature` cuts large inputs down to. */
const SMALL = 12;

/** The keys that the maps in a list share. */
function sharedKeys(list: Datum): string[] {
  if (!isCollection(list)) return [];
  const keys = list.items
    .flatMap((item) => (item.kind === 'map' ? item.items : []))
    .flatMap((entry) => keyOfEntry(entry) ?? []);
  return [...countsOf(keys)].flatMap(([key, count]) => (count > 1 ? key : []));
}

const isField = (key: Datum, { fields }: Pool): boolean =>
  key.kind === 'text' && fields.has(key.value);

const variableSlots = (input: Datum, pool: Pool): Slot[] =>
  slotsOf(input).filter(({ datum, isKey }) => !(isKey && isField(datum, pool)));

export function poolOf(
  data: readonly Datum[],
  fields: Iterable<string> = [],
  words: readonly string[] = [],
): Pool {
  const found = data.flatMap(slotsOf).map(({ datum }) => datum);
  const distinct = <Value>(values: Value[]): Value[] => [...new Set(values)].slice(0, 200);
  return {
    words,
    fields: new Set([...fields, ...found.flatMap(sharedKeys)]),
    integers: distinct([
      ...(found.some(isYear) ? LAST_OF_DATES : []),
      ...found.flatMap((one) =>
        one.kind === 'integer' && magnitude(one.value) <= LARGEST_CONSTANT ? [one.value] : [],
      ),
    ]),
    floats: distinct(found.flatMap((one) => (one.kind === 'float' ? [one.value] : []))),
    texts: distinct(
      found.flatMap((one) => (one.kind === 'text' && one.value.length <= 30 ? [one.value] : [])),
    ),
  };
}

/** The same input at a size that is quick to run. */
export function miniature(datum: Datum): Datum {
  if (datum.kind === 'integer')
    return datum.value > SMALL ? { ...datum, value: BigInt(SMALL) } : datum;
  if (!('items' in datum)) return datum;
  const items = isCollection(datum) ? datum.items.slice(0, SMALL) : datum.items;
  return { ...datum, items: items.map(miniature) };
}

export const smallInput = (input: Input, syntax: InputSyntax): Input =>
  spellInput(miniature(readInput(input, syntax)), syntax);

/** Each of the input's outer values at each of its edges; every value's first edges come first. */
export function edgeVariations(input: Datum, pool: Pool): Datum[] {
  const lists = variableSlots(input, pool)
    .slice(0, MOST_SLOTS)
    .map(({ datum, replace }) => edgesOf(datum, pool).map(replace));
  return interleaved(lists);
}

/** The input with an outer value made the same as one inside another, as a key that is there. */
export function echoesOf(input: Datum): Datum[] {
  const scalars = slotsOf(input)
    .filter(({ datum }) => 'value' in datum)
    .slice(0, MOST_SLOTS);
  const outer = scalars.filter(({ depth }) => depth === scalars[0]!.depth);
  return interleaved(
    outer.map(({ datum, replace }) =>
      scalars.flatMap((other) =>
        other.datum.kind === datum.kind && other.datum !== datum ? replace(other.datum) : [],
      ),
    ),
  ).slice(0, MOST_ECHOES);
}

/** Makes random variations. The same seed and inputs give the same ones. */
export class Variations {
  /** The code wants a format, so most changes to a text keep its form. */
  isCareful = false;

  constructor(
    private readonly pool: Pool,
    private readonly random: Random,
  ) {}

  /** `others` may lend a value of the same kind. */
  vary(input: Datum, others: readonly Datum[]): Datum {
    if (this.chance(0.15)) return this.redrawn(input);
    if (this.chance(this.isCareful ? 0.25 : 0.08)) return this.twinned(input);
    let varied = input;
    do {
      const slots = variableSlots(varied, this.pool);
      if (slots.length === 0) break;
      // Choosing a depth first keeps a long list's items from crowding out the other arguments.
      const depth = this.pick([...new Set(slots.map((slot) => slot.depth))]);
      const { datum, replace } = this.pick(slots.filter((slot) => slot.depth === depth));
      const lenders = this.chance(0.12) ? slotsOf(this.pick(others)) : [];
      const alike = lenders.filter(
        (slot) => slot.depth === depth && slot.datum.kind === datum.kind,
      );
      varied = replace(alike.length > 0 ? this.pick(alike).datum : this.changed(datum));
    } while (this.chance(0.45));
    return varied;
  }

  /** With one value made nearly the same as another, so that a comparison must look closely. */
  private twinned(input: Datum): Datum {
    const slots = variableSlots(input, this.pool).filter(({ datum }) => datum.kind !== 'boolean');
    const model = this.pick(slots) as Slot | undefined;
    const others = slots.filter(
      (one) => one !== model && one.depth === model!.depth && one.datum.kind === model!.datum.kind,
    );
    return model
      ? this.pick(others.length > 0 ? others : [model]).replace(this.changed(model.datum))
      : input;
  }

  private below(limit: number): number {
    return Math.floor(this.random() * limit);
  }

  private chance(share: number): boolean {
    return this.random() < share;
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.below(items.length)]!;
  }

  private changed(datum: Datum): Datum {
    const edges = this.chance(0.2) ? edgesOf(datum, this.pool) : [];
    if (edges.length > 0) return this.pick(edges);
    if (isCollection(datum)) return { ...datum, items: this.changedItems(datum) };
    if (datum.kind === 'integer') return { ...datum, value: this.integerLike(datum.value) };
    if (datum.kind === 'float') return { ...datum, value: this.floatLike(datum.value) };
    if (datum.kind === 'text') return { ...datum, value: this.textLike(datum.value) };
    return datum.kind === 'boolean' ? { ...datum, value: !datum.value } : this.redrawn(datum);
  }

  /** The same shape, with most of its values changed. */
  private redrawn(datum: Datum): Datum {
    if (datum.kind === 'entry' && isField(datum.items[0]!, this.pool))
      return { ...datum, items: datum.items.with(1, this.redrawn(datum.items[1]!)) };
    if ('items' in datum) return { ...datum, items: datum.items.map((item) => this.redrawn(item)) };
    return this.chance(0.8) ? this.changed(datum) : datum;
  }

  private integerLike(value: bigint): bigint {
    const known = this.pool.integers.length > 0 ? this.pick(this.pool.integers) : 0n;
    const size = Number(magnitude(value) > 2n ** 50n ? 2n ** 50n : magnitude(value));
    return this.pick([
      value + BigInt(this.below(7) - 3),
      BigInt(this.below(11)),
      BigInt(this.below(25) - 12),
      BigInt(this.below(130)),
      BigInt(this.below(Math.max(size, 20) * 1.5)),
      known + BigInt(this.below(3) - 1),
      this.pick([-value, value / 2n, 2n ** BigInt(this.below(11)), BigInt(this.below(32) ** 2)]),
    ]);
  }

  private floatLike(value: number): number {
    const known = this.pool.floats.length > 0 ? this.pick(this.pool.floats) : 0;
    const scaled = (this.random() * 3 - 1) * Math.max(Math.abs(value), 1);
    const other = this.pick([
      scaled,
      value + (this.below(21) - 10) / 10,
      (this.below(41) - 20) / 2,
      known,
      -value,
    ]);
    return Number(other.toPrecision(4));
  }

  /** One of the code's words, and more often one of the first. */
  private word(): string | undefined {
    const { words } = this.pool;
    return words[Math.floor(this.random() ** 2 * words.length)];
  }

  /** From a few pieces only, so that they meet, repeat and stand at the ends. */
  private composed(text: string): string {
    const signs = text.match(/[^\p{L}\d]/gu) ?? [' '];
    const piece = (): string =>
      (this.chance(0.6) ? this.word() : undefined) ??
      this.pick(this.chance(0.7) ? signs : [...' \n\\"\'-_.']);
    const plain = this.pick(text.match(/[\p{L}\d]/gu) ?? ['a']);
    const pieces = [plain, ...Array.from({ length: 1 + this.below(3) }, piece)];
    return Array.from({ length: 2 + this.below(7) }, () => this.pick(pieces)).join('');
  }

  /** With another number or word in place of one, or with a word at its end. */
  private inSameForm(text: string): string {
    const parts = tokensOf(text);
    const places = [...parts.keys()].filter((one) => /[\p{L}\d]/u.test(parts[one]!));
    // What comes last is most often what was added, and is compared only if all else is equal.
    const at = this.chance(0.4) ? places.at(-1) : this.pick(places);
    if (at === undefined || this.chance(0.25)) return text + (this.word() ?? text.slice(-2));
    const part = parts[at]!;
    const others = /^\d/.test(part)
      ? ['0', '1', '2', '9', '10', '11', '100', `0${part}`]
      : [part.toUpperCase(), `${part}a`, 'b', '1', this.word() ?? 'a'];
    return parts.with(at, this.pick(others)).join('');
  }

  private textLike(text: string): string {
    if (this.isCareful && this.chance(0.6)) return this.inSameForm(text);
    if (this.chance(0.25)) return this.composed(text);
    const word = this.chance(0.5) ? this.word() : undefined;
    const known = word ?? (this.pool.texts.length > 0 ? this.pick(this.pool.texts) : 'a');
    const parts = this.chance(0.5) ? tokensOf(text) : [...text];
    const at = this.below(parts.length);
    const part = parts[at] ?? '';
    const own = this.pick([...(text || known || 'a')]);
    const piece = this.pick([
      own,
      own,
      this.pick(parts) ?? own,
      this.pick([...(known || own)]),
      known,
      known,
      this.pick([...(this.chance(0.7) ? 'az AZ09.,-_eiy' : `${PUNCTUATION}\t\n`)]),
    ]);
    const altered = /^\d{1,9}$/.test(part)
      ? String(magnitude(this.integerLike(BigInt(part))))
      : part === part.toLowerCase()
        ? part.toUpperCase()
        : part.toLowerCase();
    return this.pick<() => string[]>([
      () => parts.toSpliced(at, 1),
      () => parts.toSpliced(at, 1, piece),
      () => parts.toSpliced(at, 1, altered),
      () => parts.toSpliced(this.below(parts.length + 1), 0, piece),
      () => parts.toSpliced(at, 0, ...parts.slice(at, at + 2)),
      () => parts.slice(at, at + 1 + this.below(parts.length)),
      () => shuffled(parts, this.random),
      () => Array.from({ length: this.below(9) }, () => this.pick(parts) ?? own),
    ])().join('');
  }

  private changedItems({ items, kind }: Collection): Datum[] {
    if (items.length === 0) return items;
    const at = this.below(items.length);
    const item = items[at]!;
    const like = (): Datum => this.redrawn(this.pick(items));
    // A tuple is most often a record, whose length is part of its type.
    const isRecord = kind === 'tuple' || this.pool.fields.has(keyOfEntry(item) ?? '');
    if (isRecord && this.chance(0.7)) return items.with(at, this.redrawn(item));
    const thresholds = this.pool.integers.filter((value) => value > 4n && value < LONGEST_LIST);
    const long = thresholds.length > 0 ? Number(this.pick(thresholds)) + this.below(3) - 1 : 20;
    const insert = (added: Datum): Datum[] =>
      items.toSpliced(this.below(items.length + 1), 0, added);
    return this.pick<() => Datum[]>([
      () => items.toSpliced(at, 1),
      () => insert(item),
      () => insert(like()),
      () => insert(this.pick([item, ...twinsOf(item)])),
      () => items.with(at, this.pick(items)),
      () => shuffled(items, this.random),
      () => items.slice(at, at + 1 + this.below(items.length)),
      () => Array.from({ length: 1 + this.below(7) }, like),
      () => Array.from({ length: this.chance(0.4) ? long : 1 + this.below(12) }, like),
    ])();
  }
}
