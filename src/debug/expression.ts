import { InputError } from '../core/errors';
import type { RecordedValue } from '../core/recording';
import { Scanner } from '../core/scanner';
import { parseLiteral } from '../core/score/literal';
import type { Literal } from '../core/score/literal-types';
import type { Locals, VariableHistory } from './history';

/** Undefined where the recording does not hold the answer. */
export type Expression = (locals: Locals) => RecordedValue | undefined;

const NAME = /\s*([\p{L}_$#][\p{L}\p{N}_$]*)/uy;
const CONSTANT =
  /\s*(-?\d[\d_]*(?:\.\d+)?(?:e[+-]?\d+)?|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|(?:True|False|None|true|false|null|undefined)\b)/y;
const COMPARISON = /\s*(===?|!==?|<=?|>=?)/y;
const [DOT, OPEN, CLOSE, END] = [/\s*\??\./y, /\s*\[/y, /\s*\]/y, /\s*$/y];

const literals = new WeakMap<RecordedValue, Literal | null>();

/** A number, text or truth value, if that is what the value is. */
function plain(value: RecordedValue): number | bigint | string | boolean | null | undefined {
  if (!literals.has(value)) literals.set(value, value.children ? null : parseLiteral(value.text));
  const literal = literals.get(value);
  if (literal?.kind === 'nothing') return null;
  return literal && 'value' in literal ? literal.value : undefined;
}

function compare(left: RecordedValue, operator: string, right: RecordedValue): boolean | undefined {
  const [a, b] = [plain(left), plain(right)];
  if (a === undefined || b === undefined) return undefined;
  const kindOf = (value: unknown): string => (typeof value === 'bigint' ? 'number' : typeof value);
  const ordered = a !== null && b !== null && kindOf(a) === kindOf(b);
  const equal = ordered ? a >= b && a <= b : a === b;
  if (operator[0] === '=' || operator[0] === '!') return equal === (operator[0] === '=');
  if (!ordered) return undefined;
  return (operator[0] === '<' ? a < b : a > b) || (operator[1] === '=' && equal);
}

/** Python's containers. JavaScript's have other names, and are always true. */
const FALSE_WHEN_EMPTY = /^(list|tuple|dict|set|frozenset|deque|defaultdict|Counter|OrderedDict)$/;

export function isTrue(value: RecordedValue | undefined): boolean {
  if (value === undefined) return false;
  const scalar = plain(value);
  if (scalar !== undefined) return Boolean(scalar);
  return !FALSE_WHEN_EMPTY.test(value.type) || Boolean(value.children?.length || value.more);
}

/**
 * Reads a variable, its fields and items, or one comparison of those and constants. That is all
 * that can be answered from recorded values: no code runs.
 */
export function compileExpression(text: string, history: VariableHistory): Expression {
  const scanner = new Scanner(text);
  /** The pattern's group, or else all that it matched. */
  const take = (pattern: RegExp): string | undefined => scanner.take(pattern)?.at(-1);
  const refuse = (): never => {
    throw new InputError(
      'unsupported',
      'A replay runs no code.',
      'Give a variable, a field or item of one such as a.b[i], or a comparison such as i >= 3.',
    );
  };
  const child = (parent?: RecordedValue, key?: RecordedValue): RecordedValue | undefined => {
    const wanted = key && plain(key);
    if (parent === undefined || wanted === undefined) return undefined;
    const children = history.childrenOf(parent);
    const isKey = (name: string): boolean => compare({ text: name, type: '' }, '==', key!) === true;
    const fromEnd = typeof wanted === 'bigint' && wanted < 0;
    const index = fromEnd ? children.length + (parent.more ?? 0) + Number(wanted) : wanted;
    // Probes name an item by its key's literal, by its bare key, or as `[0]`.
    return (children.find(([name]) => isKey(name)) ??
      children.find(([name]) => name === String(wanted) || name === `[${index}]`))?.[1];
  };

  function operand(): Expression {
    const constant = take(CONSTANT);
    if (constant !== undefined) {
      const value = { text: constant, type: '' };
      return () => value;
    }
    const name = take(NAME) ?? refuse();
    let read: Expression = (locals) => locals.get(name);
    for (;;) {
      const parent = read;
      if (take(DOT) !== undefined) {
        const field = take(NAME) ?? refuse();
        read = (locals) => {
          const holder = parent(locals);
          return holder && history.childrenOf(holder).find(([key]) => key === field)?.[1];
        };
      } else if (take(OPEN) !== undefined) {
        const key = operand();
        if (take(CLOSE) === undefined) refuse();
        read = (locals) => child(parent(locals), key(locals));
      } else return read;
    }
  }

  const left = operand();
  const operator = take(COMPARISON);
  const right = operator === undefined ? undefined : operand();
  if (take(END) === undefined) refuse();
  if (operator === undefined || right === undefined) return left;
  return (locals) => {
    const [a, b] = [left(locals), right(locals)];
    const result = a && b && compare(a, operator, b);
    return result === undefined ? undefined : result ? TRUE : FALSE;
  };
}

const [TRUE, FALSE] = [true, false].map((truth) => ({ text: String(truth), type: 'boolean' }));
