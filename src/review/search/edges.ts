import { interleaved } from '../../core/lists';
import type { Datum } from '../../languages/inputs';

/** Values that stand in the code and the calls, which a test in the code may compare with. */
export interface Pool {
  integers: bigint[];
  floats: number[];
  texts: string[];
  /** Pieces of text that the code gives a meaning to, the likeliest first. */
  words: readonly string[];
  /** Keys that name a record's fields, which are left as they are. */
  fields: ReadonlySet<string>;
}

export type Collection = Extract<Datum, { kind: 'list' | 'tuple' | 'set' | 'map' }>;

export const isCollection = (datum: Datum): datum is Collection =>
  datum.kind === 'list' || datum.kind === 'tuple' || datum.kind === 'set' || datum.kind === 'map';

export const magnitude = (value: bigint): bigint => (value < 0n ? -value : value);

export const isYear = (datum: Datum): boolean =>
  datum.kind === 'integer' && datum.value > 1900n && datum.value < 2100n;

/** Runs of digits, runs of letters, and each other character. */
export const tokensOf = (text: string): string[] => text.match(/\d+|\p{L}+|[^]/gu) ?? [];

/** The usual suspects in place of one value: empty, single, duplicate, negative, boundary, unsorted. */
export function edgesOf(datum: Datum, pool: Pool): Datum[] {
  switch (datum.kind) {
    case 'integer': {
      const { value } = datum;
      const near = pool.integers.slice(0, 8).flatMap((other) => [other, other - 1n, other + 1n]);
      const values = [0n, 1n, -1n, 2n, value - 1n, value + 1n, -value, 3n, 4n, 10n, ...near];
      const years = isYear(datum) ? [1900n, 2000n, 2024n] : [];
      return [...values, ...years].map((other) => ({ ...datum, value: other }));
    }
    case 'float': {
      const { value } = datum;
      const values = [
        0,
        1,
        -1,
        -value,
        0.5,
        Math.round(value),
        Math.floor(value) + 0.5,
        value + 0.1,
        // Halves, which ways of rounding differ on.
        ...[2.5, -0.5, -2.5, 0.125, 1.005],
      ];
      return [...values, ...pool.floats.slice(0, 8)].map((other) => ({ ...datum, value: other }));
    }
    case 'boolean':
      return [{ ...datum, value: !datum.value }];
    case 'text':
      return [...nearTexts(datum.value), ...edgeTexts(datum.value), ...pool.texts.slice(0, 6)].map(
        (value) => ({ ...datum, value }),
      );
    case 'entry':
    case 'code':
      return [];
    default:
      return edgeItems(datum.items).map((items) => ({ ...datum, items }));
  }
}

/** Texts that a program may well treat as the same: `1.0` and `1.0.0`, `a` and `A`. */
function nearTexts(text: string): string[] {
  const tokens = tokensOf(text);
  const separator = tokens.findLast((token) => !/[\p{L}\d]/u.test(token));
  const longer = separator === undefined ? [] : [`${text}${separator}0`, text + separator];
  const shorter = tokens.length > 2 ? [tokens.slice(0, -2).join('')] : [];
  return [...longer, ...shorter, text.toUpperCase(), text.toLowerCase(), `${text} `, `0${text}`];
}

function edgeTexts(text: string): string[] {
  const chars = [...text];
  const [first = 'a', last = 'a'] = [chars[0], chars.at(-1)];
  const cut = [chars.slice(1), chars.slice(0, -1), chars.toReversed()].map((part) => part.join(''));
  return [
    '',
    first,
    first + first,
    ...cut,
    text + last,
    text + text,
    ` ${text}`,
    text.replace(' ', '  '),
    `${text}é`,
    `${text}\n`,
    text.replace(' ', '\t'),
    // Two units long in JavaScript; and a key that each of its plain objects already has.
    `${text}😀`,
    'constructor',
  ];
}

function edgeItems(items: Datum[]): Datum[][] {
  const [first, last] = [items[0], items.at(-1)];
  if (first === undefined || last === undefined) return [];
  const sorted = items.toSorted(byValue);
  // Two that are nearly the same, in both orders, find a tie that is broken differently.
  const twins = [first, last].flatMap((item) =>
    twinsOf(item).flatMap((twin) => [
      [item, twin],
      [twin, item],
    ]),
  );
  return [
    [],
    [first],
    [last],
    [first, first],
    [first, last],
    [last, first],
    items.toReversed(),
    sorted,
    sorted.toReversed(),
    [...items, first],
    [...items, last],
    items.slice(1),
    items.slice(0, -1),
    items.map(() => first),
    items.map(negated),
    [...items, negated(first)],
    [...items, ...items],
    ...twins,
    items.map(farOut),
  ];
}

/** The datum with one of its first few values nudged. */
export function twinsOf(datum: Datum): Datum[] {
  if (datum.kind === 'text')
    return nearTexts(datum.value)
      .slice(0, 4)
      .map((value) => ({ ...datum, value }));
  if (datum.kind === 'integer') return [{ ...datum, value: datum.value + 1n }];
  if (datum.kind === 'float') return [{ ...datum, value: datum.value + 1 }];
  if (datum.kind === 'boolean') return [{ ...datum, value: !datum.value }];
  const twins = datum.items
    .slice(0, 4)
    .map((item, at) =>
      datum.kind === 'entry' && at === 0
        ? []
        : twinsOf(item).map((twin) => ({ ...datum, items: datum.items.with(at, twin) })),
    );
  return interleaved(twins).slice(0, 6);
}

/** Numbers that are large beside their differences show a formula that loses digits. */
function farOut(datum: Datum): Datum {
  if (datum.kind === 'integer') return { ...datum, value: datum.value + 100_000n };
  return datum.kind === 'float' ? { ...datum, value: datum.value + 100_000 } : datum;
}

function negated(datum: Datum): Datum {
  if (datum.kind === 'integer') return { ...datum, value: -datum.value };
  return datum.kind === 'float' ? { ...datum, value: -datum.value } : datum;
}

function byValue(a: Datum, b: Datum): number {
  const keyOf = (datum: Datum | undefined): bigint | number | string | boolean =>
    datum === undefined ? 0 : 'items' in datum ? keyOf(datum.items[0]) : datum.value;
  const [first, second] = [keyOf(a), keyOf(b)];
  return first < second ? -1 : Number(first > second);
}
