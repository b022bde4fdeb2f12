/** Texts that a rewrite is apt to treat otherwise than the original does. */
import type { Datum } from '../../languages/inputs';
import { interleaved } from '../../core/lists';
import { slotsOf, type Slot } from './slots';

export const PUNCTUATION = '!"#$%&\'()*+,-./:;<=>?@[\\]^_`{|}~';

/** Each changes its length with its case, or is a letter, digit, space or line end only to some. */
const AWKWARD = [
  ...'ßİ\u00a0²\r日ǅ٣\u2028\0\u001f\v\f\u007f\u0085\ufeff',
  ...['e\u0301', '\r\n', '\n\n', '$&', '\\1', PUNCTUATION],
];

/** Each is a number to some readers only, or loses something as one. */
const NUMERALS = [
  ...['1e3', '0x10', '+1', '-0', '007', '1_000', '1.', '.5', '1.50', '1,000', ' 1'],
  ...['Infinity', 'nan', '9007199254740993'],
];

/** Equal only once they are case-folded, normalized, or put in upper case. */
const LOOKALIKES = [
  ['ß', 'ss'],
  ['é', 'e\u0301'],
  ['ς', 'σ'],
  ['İ', 'i'],
  // In order of code points, though not of UTF-16 units.
  ['ﬁ', '😀'],
] as const;

const MOST_TEXTS = 3;
const MOST_WORDS = 40;

const text = (value: string): Datum => ({ kind: 'text', value });

export const textsIn = (root: Datum): (Slot & { value: string })[] =>
  slotsOf(root)
    .flatMap((slot) =>
      slot.datum.kind === 'text' && !slot.datum.bytes ? { ...slot, value: slot.datum.value } : [],
    )
    .sort((a, b) => Number(a.isKey) - Number(b.isKey));

/** The input with each of the code's own words, and each odd numeral, in a few of its texts. */
export function wordVariations(input: Datum, words: readonly string[]): Datum[] {
  const lists = textsIn(input)
    .slice(0, MOST_TEXTS)
    .flatMap(({ value, replace }, at) => {
      const some = words.slice(0, MOST_WORDS);
      const numerals = /\d/.test(value) ? NUMERALS.map((one) => value.replace(/\d+/, one)) : [];
      return [
        some.map((word) => value + word),
        some.map((word) => word + value),
        at === 0 ? words : some,
        numerals,
      ].map((texts) => texts.map((one) => replace(text(one))));
    });
  return interleaved(lists);
}

/** The input with each awkward text in a few of its texts, and with lookalikes in two of them. */
export function awkwardVariations(input: Datum): Datum[] {
  const slots = textsIn(input).slice(0, MOST_TEXTS);
  const single = slots.map(({ value, replace }) => {
    const chars = [...value];
    const within = (odd: string): string => chars.toSpliced(chars.length >> 1, 0, odd).join('');
    return [...AWKWARD.map(within), ...AWKWARD.map((odd) => value + odd), ...AWKWARD].map((one) =>
      replace(text(one)),
    );
  });
  const pairs = slots.slice(1).map((_, at) =>
    LOOKALIKES.flatMap(([one, other]) => [
      [one, other],
      [other, one],
    ]).map(([first, second]) =>
      textsIn(slots[0]!.replace(text(first!)))[at + 1]!.replace(text(second!)),
    ),
  );
  return interleaved([...pairs, ...single]);
}
