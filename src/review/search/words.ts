/** The pieces of text that the code under review gives a meaning to. */
import { interleaved } from '../../core/lists';
import { seededRandom } from '../../core/random';
import type { Datum } from '../../languages/inputs';
import { looksLikePattern, textFor } from './patterns';

const MOST = { words: 120, chars: 30, ofPattern: 24 };
const READS_CODES = /\b(charCodeAt|codePointAt|ord)\(/;
/** What stands in texts of a common format, though the code may spell it in no one place. */
const FORMATS: [RegExp, string[]][] = [
  [
    /\d\.\d+\.\d|^[v<>=~^!]*\d+\.\d+$/,
    ['-alpha', '-alpha.1', '-0', '-rc.10', '+build.1', 'a1', '.post1', '.dev0', 'v', '1!', '.*'],
  ],
  [/^[<>=~^].*\d/, ['>=', '<', '^', '~', ' || ', ' - ', '.x', '!=', '~=', ',']],
  [/%[\da-f]{2}|\w=\w+&|:\/\//i, ['%', '%25', '%2f', '%C3%A9', '%E9', '+', '&', '=', '[]', '#']],
  [/\w\/[\w*]/, ['/', '//', './', '../', '\\', '.', '*', '**']],
];

const valueOf = (datum: Datum): unknown => ('value' in datum ? datum.value : datum);

/** A number that the code may compare a character's code with. */
const charOf = (code: bigint): string[] =>
  code > 8n && code <= 0x10ffffn ? [String.fromCodePoint(Number(code))] : [];

/**
 * The likeliest first. `constants` are those of each version, `code` is the changed functions, and
 * `examples` are the texts in the inputs.
 */
export function wordsFrom(
  constants: readonly (readonly Datum[])[],
  code: string,
  examples: readonly string[],
): string[] {
  const random = seededRandom(0);
  const readsCodes = READS_CODES.test(code);
  const wordsOf = (datum: Datum): string[] => {
    if (datum.kind === 'integer') return readsCodes ? charOf(datum.value) : [];
    if (datum.kind !== 'text') return [];
    const { value } = datum;
    if (looksLikePattern(value))
      return Array.from({ length: MOST.ofPattern }, () => textFor(value, random));
    // A run of signs is most often a set of them, as `strip` takes.
    const signs = /^[^\p{L}\d]+$/u.test(value) ? [...value] : [];
    return value.length > MOST.chars ? signs : [value, ...signs];
  };
  const usual = FORMATS.flatMap(([format, words]) =>
    examples.some((text) => format.test(text)) ? words : [],
  );
  const values = constants.map((all) => new Set(all.map(valueOf)));
  const isInBoth = (datum: Datum): boolean => values.every((all) => all.has(valueOf(datum)));
  const distinct = [...new Map(interleaved(constants).map((one) => [valueOf(one), one])).values()];
  const wordsIn = (some: Datum[]): string[] => [...new Set(interleaved(some.map(wordsOf)))];
  // What only one version has is where the two are likeliest to part.
  const changed = wordsIn(distinct.filter((one) => !isInBoth(one)));
  const rest = interleaved([wordsIn(distinct.filter(isInBoth)), usual]);
  const words = new Set(interleaved([changed, rest]));
  return [...words].filter(Boolean).slice(0, MOST.words);
}
