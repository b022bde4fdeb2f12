/** Whether a function puts a map's keys in their order on purpose, told from its text. */
import { codeOf, escapeForPattern } from '../../core/words';

const SORTS =
  /(?<![\w$])(sorted|reversed|nlargest|nsmallest|sort|toSorted|reverse|toReversed|most_common)\(/;
/** What follows is gone through in order, by a loop or by what builds a map. */
const TAKES = /(?<![\w$])(?:(?:dict|fromkeys|fromEntries|Map)\(|(?:in|of) )\s*/g;
const ASSIGNS = /([\p{L}_$][\p{L}\p{N}_$]*)(?::[^=\n]+)? = \s*/gu;
const SORTS_IN_PLACE = /([\p{L}_$][\p{L}\p{N}_$]*)\.(?:sort|reverse)\(/gu;
const EACH = /\.(forEach|reduce)\(/;
const PROMISES_ORDER =
  /\b(insertion|first[- ]seen|sorted|ascending|descending|alphabetical|same) order\b|\b(ordered|sorted|ranked) by\b|\b(preserv|keep|maintain)\w* (\w+ ){0,2}order\b/i;
/** A key that is taken out and put back goes to the end, as in a cache that drops the oldest. */
const MOVES_KEY = /([\w$.#]+)\.(?:delete\((\w+)\)[^]*\1\.set\(\2,|pop\((\w+)\)[^]*\1\[\3\] =)/;
const LONGEST_CHARS = 2000;

/** The expression that starts there, less its methods' arguments, where callbacks stand. */
function expressionAt(code: string, from: number): string {
  let [text, depth, skipsFrom] = ['', 0, Infinity];
  for (let at = from; at < Math.min(code.length, from + LONGEST_CHARS); at++) {
    const char = code[at]!;
    const goesOn = char === '\n' && code.slice(at, at + 200).trimStart()[0] === '.';
    if (depth === 0 && ')]};:,\n'.includes(char) && !goesOn) break;
    if (')]}'.includes(char) && --depth === skipsFrom) skipsFrom = Infinity;
    if (depth <= skipsFrom) text += char;
    if (char === '(' && skipsFrom === Infinity && /\.(?!fromkeys)\w+\($/.test(text.slice(-40)))
      skipsFrom = depth;
    if ('([{'.includes(char)) depth++;
  }
  // What a comprehension sorts for each item is a value. Its loop is looked at apart.
  return /^[([{]/.test(text) && /\sfor\s/.test(text) ? '' : text;
}

/** `text` is a function with its documentation. */
export function ordersOnPurpose(text: string): boolean {
  if (PROMISES_ORDER.test(text)) return true;
  const code = codeOf(text);
  if (MOVES_KEY.test(code)) return true;
  const after = ({ index, 0: found }: RegExpExecArray): string =>
    expressionAt(code, index + found.length);
  const names = [
    ...[...code.matchAll(ASSIGNS)].filter((found) => SORTS.test(after(found))),
    ...code.matchAll(SORTS_IN_PLACE),
  ].map(([, name]) => escapeForPattern(name!));
  const isSorted = new RegExp(
    [SORTS.source, ...names.map((name) => `(?<![\\w$.])${name}(?![\\w$])`)].join('|'),
    'g',
  );
  return (
    [...code.matchAll(TAKES)].some((found) => after(found).search(isSorted) >= 0) ||
    [...code.matchAll(isSorted)].some(({ index }) => EACH.test(expressionAt(code, index)))
  );
}
