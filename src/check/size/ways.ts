/** The ways in which a call could be made larger, from its text alone. */
import { abbreviate } from '../../core/format';
import { seededRandom, type Random } from '../../core/random';
import type { Run } from '../../core/run';
import { plainCode, type Datum, type InputSyntax } from '../../languages/inputs';
import type { Language } from '../../languages/language';
import { cycled, generated } from './generate';
import { lengthened, lengthenedText, partsOf, type Collection, type Text } from './lengthen';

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
/** Where inputs may be built by code: the longest that is still written out, and the longest. */
const BUILT = { from: 30, to: 2_000_000 };

/** A line of set-up for a new variable, with a name like `wanted` and unlike `others`. */
export type Declare = (
  wanted: string,
  value: string,
  others: string[],
) => { name: string; statement: string };

/** The call that a test or a script made, if its arguments can be written out. */
export function callIn({ target: { function: name }, actual }: Run): CallText | undefined {
  if (name === null || name.includes('.') || actual.arguments?.every(({ cut }) => !cut) !== true)
    return undefined;
  return { setup: '', call: `${name}(${actual.arguments.map(({ value }) => value).join(', ')})` };
}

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

function repeated(datum: Datum, times: number): Datum {
  if (datum.kind === 'text') return { ...datum, value: datum.value.repeat(times) };
  if (datum.kind !== 'list') return datum;
  return { ...datum, items: Array<Datum[]>(times).fill(datum.items).flat() };
}

const inParagraphs = (datum: Datum, times: number): Datum =>
  repeated(datum.kind === 'text' ? { ...datum, value: `${datum.value}\n\n` } : datum, times);

function spellRepeated(datum: Datum, times: number, syntax: InputSyntax): string {
  if (datum.kind !== 'list') return syntax.spellLong(datum, times);
  const items = [plainCode(cycled(datum.items, syntax))];
  return syntax.spellLong({ ...datum, items }, times * datum.items.length);
}

/**
 * Each number and each literal with a length, the largest first, and then those together. With
 * `declare`, a long input is built by code in the set-up, and so can be far longer.
 */
export function waysToGrow(given: CallText, syntax: InputSyntax, declare?: Declare): Way[] {
  const texts = [syntax.read(given.setup), syntax.read(given.call)] as const;
  const way = (
    what: string,
    size: number,
    chosen: Datum[],
    grow: (datum: Datum, size: number, random: Random) => Datum,
    most = declare ? BUILT.to : MOST_CHARS,
  ): Way => ({
    what,
    size,
    at(wanted) {
      if (wanted === size) return given;
      if (wanted > most) return undefined;
      const random = seededRandom(wanted);
      const variables: ReturnType<Declare>[] = [];
      const grown = (one: Datum, inCall: boolean): Datum => {
        if (!declare || one.kind === 'integer' || wanted < BUILT.from)
          return grow(one, wanted, random);
        const code =
          grow === withLength
            ? generated(one as Collection | Text, wanted, syntax)
            : spellRepeated(grow(one, 1, random), wanted, syntax);
        if (!inCall) return plainCode(one.kind === 'text' ? `(${code})` : code);
        const others = variables.map(({ name }) => name);
        variables.push(declare(one.kind === 'text' ? 'long' : 'many', code, others));
        return plainCode(variables.at(-1)!.name);
      };
      const [setup = '', call = ''] = texts.map((text, at) =>
        syntax.spell(swapped(text, (one) => (chosen.includes(one) ? grown(one, at > 0) : one))),
      );
      const statements = [setup, ...variables.map(({ statement }) => statement)];
      return { setup: statements.filter(Boolean).join('\n'), call };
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

  const ofNumbers = [...new Set(numbers.map(({ value }) => Number(value)))]
    .sort((a, b) => b - a)
    .map((value) => {
      // The same number twice is often one size, as in a square grid.
      const same = numbers.filter((one) => Number(one.value) === value);
      return way(`the number that was ${value}`, value, same, asNumber, MOST_NUMBER);
    });
  // A count and the last index under it, as in `path(5)` and `search(0, 4)`, must grow together.
  const top = Math.max(...numbers.map(({ value }) => Number(value)));
  const linked = numbers.filter(({ value }) => Number(value) >= top - 1);
  if (declare && top > 2 && linked.some(({ value }) => Number(value) < top)) {
    const grow = (datum: Datum, size: number): Datum =>
      asNumber(datum, 'value' in datum && Number(datum.value) < top ? size - 1 : size);
    ofNumbers.unshift(way(`the number that was ${top}`, top, linked, grow, MOST_NUMBER));
  }
  const [longest] = long;
  const ofLengths = [
    longest && long.length > 1
      ? way('the length of each input', lengthOf(longest), long, withLength)
      : [],
    long.map((one) =>
      way(`the length of what was ${named(one)}`, lengthOf(one), [one], withLength),
    ),
    // A text with a grammar, or a list of words that the code knows, survives being repeated better
    // than being added to.
    longest?.kind === 'text' || (declare && longest?.kind === 'list')
      ? way(
          `how often ${named(longest)} is repeated`,
          1,
          [longest],
          repeated,
          declare && BUILT.to / lengthOf(longest),
        )
      : [],
    // One long line is a single item to code that reads lines or paragraphs.
    declare && longest?.kind === 'text' && /\s/.test(longest.value)
      ? way(
          `how many paragraphs of ${named(longest)} there are`,
          1,
          [longest],
          inParagraphs,
          BUILT.to / lengthOf(longest),
        )
      : [],
  ].flat();
  const half = Math.max(MOST_WAYS / 2, MOST_WAYS - ofLengths.length);
  return [...ofNumbers.slice(0, half), ...ofLengths].slice(0, MOST_WAYS);
}
