/** How a review reads the inputs in a call, and writes them back. */

import type { Span } from '../core/spans';

/** A trial's call may hand a value to this function, with a number; it is returned unchanged. */
export const KEEP = '__foretrace_keep__';

/**
 * A value as a call spells it. Whatever is not a literal is `code`: its own text, around the
 * literals inside it. So `[Version("1.0")]` is a list whose item is code that holds a text.
 */
export type Datum =
  /** `big`: a JavaScript BigInt. */
  | { kind: 'integer'; value: bigint; big?: boolean }
  | { kind: 'float'; value: number }
  | { kind: 'boolean'; value: boolean }
  | { kind: 'text'; value: string; bytes?: boolean }
  | { kind: 'list' | 'tuple' | 'set' | 'map'; items: Datum[] }
  /** An item of a map. */
  | { kind: 'entry'; items: Datum[] }
  /** `texts` has one more item than `items`, and the two alternate. */
  | { kind: 'code'; texts: string[]; items: Datum[] };

/** What a test must assert, of expressions in the language. */
export type Expectation =
  | { kind: 'equals'; expression: string; literal: string }
  /** For a value with no literal. */
  | { kind: 'shows'; expression: string; text: string }
  | { kind: 'shared' | 'separate'; expression: string; other: string }
  | { kind: 'holds'; expression: string; holds: boolean }
  | { kind: 'type'; expression: string; name: string }
  | { kind: 'length'; expression: string; length: number }
  /** A field by its name, or a map's key as a literal. */
  | { kind: 'field' | 'key'; expression: string; name: string; present: boolean }
  /** A list of all of them, in order. */
  | { kind: 'fields' | 'keys'; expression: string; literal: string }
  /** With no text, the file is not there. */
  | { kind: 'writes'; file: string; text: string | null }
  /** No work is left when the call returns. */
  | { kind: 'settles' }
  | { kind: 'raises'; exception: string }
  | { kind: 'prints'; stream: 'stdout' | 'stderr'; text: string }
  | { kind: 'ends' };

export interface TestWanted {
  /** The file under test, relative to the project's root, its text, and the names to import from it. */
  file: string;
  text: string;
  names: string[];
  /** Calls that come first, each with a set-up of its own. */
  earlier: { setup: string; call: string }[];
  setup: string;
  call: string;
  expectation: Expectation;
  /** The call gives an iterator, whose items are its result. */
  drains?: boolean;
  /** In a language where that is not always done, the call must be awaited. */
  awaited?: boolean;
  /** It is to run in an empty temporary folder. */
  elsewhere?: boolean;
}

/** A call that returns if a test passes, and raises if it fails. */
export interface TestCall {
  setup: string;
  call: string;
  /** The call is for this file, from the project's root, and not for the file under test. */
  module?: { file: string; text: string };
}

/** Its span is its value's. `start` is before any keyword. */
export interface WrittenArgument extends Span {
  start: number;
  keyword?: string;
  /** It stands for any number of arguments. */
  isSpread: boolean;
}

export interface WrittenCall extends Span {
  /** The callee's last name. */
  name: string;
  isMember: boolean;
  /** Where its arguments stand. */
  inside: Span;
  arguments: WrittenArgument[];
}

export interface Written {
  /** Outer ones first, and none that is inside an assertion. */
  calls: WrittenCall[];
  /** The value that each variable at the top is last given. */
  variables: Map<string, Span>;
  assertions: Span[];
}

/** Expressions for values that are no literals. */
export interface Specials {
  /** Those that stand for no value. */
  nothing: string[];
  /** What a missing argument or field reads as, if reading it is no error. */
  absent?: string;
  notANumber: string;
  /** A value that can be kept, compared and passed on, but not computed with. */
  opaque: string;
  /** How a report shows that value. */
  opaqueShown: string;
  /** What stands around a list to make an iterator that can be read only once. */
  iterator: readonly [before: string, after: string];
  /** A call fails if this many items are spread into its arguments. */
  tooManyArguments?: number;
}

/** A rare form of a literal. It is tried only if one version's code shows that it may matter. */
export interface Oddity {
  of: Datum['kind'][];
  when: { old: RegExp } | { new: RegExp };
  write(literal: string): string;
}

/** Code that a search writes around the parts of an input. Each parameter is code, but for a number. */
export interface Phrases {
  statement: (expression: string) => string;
  /** The items of a list, in other things that can be gone through. */
  otherIterables: (list: string) => string[];
  oddities: Oddity[];
  /** `core` inside so many layers. In `layer`, `inner` is what it holds. */
  nested: (layer: string, core: string, depth: number) => string;
  /** Defines `name(items)`, which gives the items many times over, and then raises. */
  unending: (name: string) => string;
  firstOf: (iterable: string) => string;
  /** Defines `name(times, callback)`, a callback that raises once it has been called so often. */
  limiter: (name: string) => string;
  /** A test that answers with a text or with no value, and not with a boolean. */
  looseTest: (callback: string) => string;
  /** A callback that always gives 0. */
  constant: string;
  /** One that raises if it gets another number of arguments, where that is no error already. */
  takingOnly?: (count: number, callback: string) => string;
}

export interface InputSyntax {
  /**
   * Statements or one expression, as `code` or a literal. Text that does not parse has no items,
   * and neither has an assertion.
   */
  read(text: string): Datum;
  spell(datum: Datum): string;
  specials: Specials;
  phrases: Phrases;
  /** The calls, variables and assertions in statements or one expression. */
  findWritten(text: string): Written;
  /** The arguments and receivers in a call that it could change, outer ones first. */
  findOperands(call: string): Span[];
  /** The names that statements assign to, outside any function or class. */
  findAssigned(setup: string): string[];
  /** A file's top-level statements, and what each defines or imports. None if it does not parse. */
  findStatements(text: string): (Span & { names: string[] })[];
  /** The literals in a whole file. */
  findConstants(text: string): { line: number; datum: Datum }[];
  /** Every variable that the text uses. */
  findNames(text: string): string[];
  /** The text of each call of a function or method with this last name. */
  findCalls(text: string, name: string): string[];
  /**
   * An expression that builds a long value: a text so many times over, or a collection with so
   * many items. Its one item is then code in which `i` counts from 0.
   */
  spellLong(datum: Datum, count: number): string;
  /** An expression for a text with `i` after it. */
  numbered(text: string): string;
  /** An expression for the list of an iterator's items. */
  drained(iterator: string): string;
  /** A whole test, in which `result` is the call's value. */
  writeTest(wanted: TestWanted): string;
  /** Runs what `writeTest` wrote for `file`, with no test runner. */
  testAsCall(test: string, file: string): TestCall;
}

export const plainCode = (text: string): Datum => ({ kind: 'code', texts: [text], items: [] });

/** One UTF-16 unit, as both languages write it inside a text. */
export const unitEscape = (unit: string): string =>
  `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;

/** A text in double quotes, with escapes for the characters that do not show by themselves. */
export const inQuotes = (text: string): string =>
  JSON.stringify(text).replace(/(?! )[\p{Cc}\p{Cf}\p{Z}\p{Mn}]/gu, (char) =>
    char.length > 1 ? char : unitEscape(char),
  );

/** The stretch of `text` as code, around the data found in it, which must be in order. */
export function codeAround(text: string, span: Span, found: (Span & { datum: Datum })[]): Datum {
  const [first] = found;
  if (first?.from === span.from && first.to === span.to) return first.datum;
  const starts = [span.from, ...found.map(({ to }) => to)];
  const texts = starts.map((from, index) => text.slice(from, found[index]?.from ?? span.to));
  return { kind: 'code', texts, items: found.map(({ datum }) => datum) };
}

/** `found` must be in order. */
export function withLines(
  text: string,
  found: (Span & { datum: Datum })[],
): { line: number; datum: Datum }[] {
  let [line, at] = [1, 0];
  return found.map(({ from, datum }) => {
    for (; at < from; at++) if (text[at] === '\n') line++;
    return { line, datum };
  });
}

export const spellCode = (texts: string[], items: string[]): string =>
  texts.map((text, index) => text + (items[index] ?? '')).join('');

/** `10 ** 6` and `5 * 1000` are one number to vary, or a varied exponent would fill the memory. */
export function folded(left: Datum, operator: string, right: Datum): Datum | null {
  if (left.kind !== 'integer' || right.kind !== 'integer') return null;
  if (operator === '*') return { ...left, value: left.value * right.value };
  if (right.value < 0n || right.value > 256n || left.value < 0n) return null;
  if (operator === '**') return { ...left, value: left.value ** right.value };
  return operator === '<<' ? { ...left, value: left.value << right.value } : null;
}
