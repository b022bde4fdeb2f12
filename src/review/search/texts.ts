/** Texts that a rewrite is apt to treat otherwise than the original does. */
import type { Datum } from '../../languages/inputs';
import { interleaved } from '../../core/lists';
import { slotsOf, type Slot } from './slots';

export const PUNCTUATION = '!"#$%&\'()*+,-./:;<=>?@[\\]^_`{|}~';

/** Each changes its length with its case, or is a letter, digit, space or line end only to some. */
const AWKWARD = [...'ßİ\u00a0²\r日ǅ٣\u2028\0\u001f', 'e\u0301', '\r\n', '$&', PUNCTUATION];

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

const text = (value: string): Datum => ({ kind: 'text', value });

/** The input with each of these in a few of its texts, and with lookalikes in two of them. */
export function awkwardVariations(input: Datum): Datum[] {
  const textsIn = (root: Datum): (Slot & { value: string })[] =>
    slotsOf(root)
      .flatMap((slot) =>
        slot.datum.kind === 'text' && !slot.datum.bytes ? { ...slot, value: slot.datum.value } : [],
      )
      .sort((a, b) => Number(a.isKey) - Number(b.isKey));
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
