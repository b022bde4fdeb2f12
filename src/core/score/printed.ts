/** What a script printed, against what it was said to print. */
import type { Output } from '../actual';
import type { PrintedVerdict } from '../judgement';
import { PRINTED } from '../limits';

// eslint-disable-next-line no-control-regex -- a terminal's codes begin with one
const COLOUR = /(?:\x1b|\\x1b|\\033)\[[\d;]*m/g;
const ADDRESS = /(?<= at )0x[\w.…]*/g;
const SET_ITEMS = /(?<=\{)[^{}:]*(?=\})/g;
const ELLIPSIS = /^\s*[[(]?(?:\.\.\.|…)/;

/** Without what a reader cannot see: colours, the kind of line ending, and space at any end. */
export const printedLines = (text: string): string[] => {
  const plain = text.replace(COLOUR, '').trimEnd();
  return plain === '' ? [] : plain.split(/\r\n?|\n/).map((line) => line.trimEnd());
};

/** The start of an output, which is all that a model is asked for. */
export const askedLines = (text: string): string[] =>
  printedLines(text)
    .slice(0, PRINTED.lines)
    .map((line) => line.slice(0, PRINTED.lineChars).trimEnd());

export const withoutAddresses = (text: string): string => text.replace(ADDRESS, '0x…');

/** Nobody can know an object's address, or the order of a set. */
const knowable = (line: string): string =>
  withoutAddresses(line).replace(SET_ITEMS, (items) => items.split(', ').sort().join(', '));

function isSameLine(one: string | undefined, other: string | undefined): boolean {
  if (one === undefined || other === undefined) return false;
  const [a, b] = [knowable(one), knowable(other)];
  // Addresses of other lengths leave more or less of a long line.
  const wasCut = Math.max(one.length, other.length) === PRINTED.lineChars && a.includes('0x…');
  return a === b || (wasCut && b.includes('0x…') && (a.startsWith(b) || b.startsWith(a)));
}

/** The index of the first of the asked lines at which two outputs differ. Null if there is none. */
export function firstDifference(one: string, other: string): number | null {
  const [a, b] = [askedLines(one), askedLines(other)];
  const at = (a.length > b.length ? a : b).findIndex((_, line) => !isSameLine(a[line], b[line]));
  return at < 0 ? null : at;
}

export function judgePrinted(actual: Output | null, said: string | null): PrintedVerdict {
  if (said === null) return { verdict: 'not-predicted', line: null };
  if (actual === null) return { verdict: 'not-measured', line: null };
  const at = firstDifference(actual.stdout, said);
  if (at === null) return { verdict: 'right', line: null };
  // An ellipsis may stand for lines that are left out, but not for lines that never came.
  const isCut = ELLIPSIS.test(askedLines(said)[at] ?? '') && at < askedLines(actual.stdout).length;
  return { verdict: isCut ? 'cut' : 'wrong', line: at + 1 };
}
