/** The ways in which a call could be made larger, from its text alone. */
import { abbreviate } from '../../core/format';
import { seededRandom, type Random } from '../../core/random';
import type { Datum, InputSyntax } from '../../languages/inputs';
import type { Language } from '../../languages/language';
import { lengthened, lengthenedText, partsOf } from './lengthen';

export interface CallText {
  setup: string;
  call: string;
}

export interface Way {
  /** What the size is. It continues "n is …", and is empty for a variable of the user's own. */
  what: string;
  /** The size of the call as it was given. */
  size: number;
  /** Undefined past the largest size that can be written. */
  at(size: number): CallText | undefined;
}

/** A prompt must be able to show all of the input. */
export const MOST_CHARS = 6_000;
const MOST_NUMBER = 1e12;
const MOST_WAYS = 8;

export const byVariable = (given: CallText, name: string, language: Language): Way => ({
  what: '',
  size: 1,
  at: (size) => ({
    call: given.call,
    setup: [language.declare(name, String(size)), given.setup].filter(Boolean).join('\n'),
  }),
});

/** Whether the call or its set-up uses a variable that neither defines. */
export const leavesFree = ({ setup, call }: CallText, name: string, syntax: InputSyntax): boolean =>
  [setup, call].some((text) => syntax.findNames(text).includes(name)) &&
  !syntax.findAssigned(setup).includes(name);

const literalsIn = (datum: Datum): Datum[] =>
  datum.kind === 'code' ? datum.items.flatMap(literalsIn) : [datum];

const swapped = (datum: Datum, swap: (literal: Datum) => Datum): Datum =>
  datum.kind === 'code'
    ? { ...datum, items: datum.items.map((item) => swapped(item, swap)) }
    : swap(datum);

function lengthOf(datum: Datum): number {
  if (datum.kind === 'text') return partsOf(datum).parts.length;
  return 'items' in datum ? datum.items.length : 0;
}

function withLength(datum: Datum, length: number, random: Random): Datum {
  if (datum.kind === 'text') return lengthenedText(datum, length, random);
  const { kind } = datum;
  const isCollection = kind === 'list' || kind === 'tuple' || kind === 'set' || kind === 'map';
  return isCollection ? lengthened(datum, length, random) : datum;
}

/** Each number and each literal with a length, the largest first, and then those together. */
export function waysToGrow(given: CallText, syntax: InputSyntax): Way[] {
  const texts = [syntax.read(given.setup), syntax.read(given.call)] as const;
  const way = (
    what: string,
    size: number,
    chosen: Datum[],
    grow: (datum: Datum, size: number, random: Random) => Datum,
    most = MOST_CHARS,
  ): Way => ({
    what,
    size,
    at(wanted) {
      if (wanted === size) return given;
      if (wanted > most) return undefined;
      const random = seededRandom(wanted);
      const [setup = '', call = ''] = texts.map((text) =>
        syntax.spell(
          swapped(text, (one) => (chosen.includes(one) ? grow(one, wanted, random) : one)),
        ),
      );
      return { setup, call };
    },
  });
  const named = (datum: Datum): string => abbreviate(syntax.spell(datum), 30);
  const literals = texts.flatMap(literalsIn);
  const numbers = literals.flatMap((one) => (one.kind === 'integer' && one.value >= 0n ? one : []));
  const long = literals
    .filter((one) => lengthOf(one) > 0)
    .sort((a, b) => lengthOf(b) - lengthOf(a));
  const asNumber = (datum: Datum, size: number): Datum =>
    datum.kind === 'integer' ? { ...datum, value: BigInt(size) } : datum;
  const repeated = (datum: Datum, times: number): Datum =>
    datum.kind === 'text' ? { ...datum, value: datum.value.repeat(times) } : datum;

  const ofNumbers = [...new Set(numbers.map(({ value }) => Number(value)))]
    .sort((a, b) => b - a)
    .map((value) => {
      // The same number twice is often one size, as in a square grid.
      const same = numbers.filter((one) => Number(one.value) === value);
      return way(`the number that was ${value}`, value, same, asNumber, MOST_NUMBER);
    });
  const [longest] = long;
  const ofLengths = [
    longest && long.length > 1
      ? way('the length of each input', lengthOf(longest), long, withLength)
      : [],
    long.map((one) =>
      way(`the length of what was ${named(one)}`, lengthOf(one), [one], withLength),
    ),
    // A text with a grammar survives being repeated better than being added to.
    longest?.kind === 'text'
      ? way(`how often ${named(longest)} is repeated`, 1, [longest], repeated)
      : [],
  ].flat();
  const half = Math.max(MOST_WAYS / 2, MOST_WAYS - ofLengths.length);
  return [...ofNumbers.slice(0, half), ...ofLengths].slice(0, MOST_WAYS);
}
