/** Recorded values as Python's: an int is a bigint, a float a number, and None null. */
import type { InputError } from '../../../core/errors';
import type { RecordedValue } from '../../../core/recording';
import { parseLiteral } from '../../../core/score/literal';
import type { Literal } from '../../../core/score/literal-types';
import { cutShort, notKnown, whyPartial, type Visible } from '../../expressions';

export type Plain = null | boolean | bigint | number | string;
export type Value = Plain | Held;

/** Any other value: one with parts, or one of which only a text is known. */
export interface Held {
  /** As in values/likeness.py of the probe. */
  like: string;
  record: RecordedValue;
  /** The names and the values of the parts that were recorded. */
  names: string[];
  items(): Value[];
  /** What a NumPy scalar holds. It compares as Python's numbers do, but has its own arithmetic. */
  number?: Plain;
}

export const isHeld = (value: Value): value is Held => typeof value === 'object' && value !== null;

const isLike =
  (...kinds: string[]) =>
  (value: Value): value is Held & { known: true } =>
    isHeld(value) && kinds.includes(value.like);

export const isTuple = isLike('tuple', 'namedtuple');
export const isList = isLike('list');
export const isSequence = isLike('list', 'tuple', 'namedtuple', 'deque');
export const isSet = isLike('set', 'frozenset');
export const isMapping = isLike('dict', 'defaultdict', 'Counter', 'OrderedDict');
export const isCollection = (value: Value): value is Held & { known: true } =>
  isSequence(value) || isSet(value) || isMapping(value);
export const isScalar = isLike('int', 'float', 'str', 'bool', 'NoneType');

const held = (like: string, record: RecordedValue): Held => ({
  like,
  record,
  names: [],
  items: () => [],
});

/** A list or tuple that an expression made. */
export function made(like: 'list' | 'tuple', items: Value[]): Held {
  const inside = items.map((item) => recordOf(item).text).join(', ');
  const text = like === 'list' ? `[${inside}]` : `(${inside}${items.length === 1 ? ',' : ''})`;
  return { like, record: { text, type: like }, names: items.map(String), items: () => items };
}

/** Python keeps two halves of a surrogate pair apart, and a JavaScript string would join them. */
const SURROGATE = /\\(u|U0000)d[89a-f]/i;

function fromLiteral(literal: Literal | null): Value | undefined {
  switch (literal?.kind) {
    case 'nothing':
      return null;
    case 'boolean':
    case 'integer':
    case 'float':
    case 'text':
      return literal.value;
    case 'tuple': {
      const items = literal.items.map(fromLiteral);
      return items.every((item) => item !== undefined) ? made('tuple', items) : undefined;
    }
    default:
      return undefined;
  }
}

const ONLY_LITERALS =
  /^(?:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|None|True|False|inf|nan|[-+\d.e(), ])+$/;

/** A number, a string, a constant or a tuple of those, from its `repr`. */
export function fromRepr(text: string): Value | undefined {
  if (!ONLY_LITERALS.test(text) || SURROGATE.test(text) || whyPartial({ text, type: '' })) return;
  return fromLiteral(parseLiteral(text));
}

/** A string or number as source code has it. Undefined for the spellings that are not read. */
export function fromSource(text: string): Value | undefined {
  const isOdd = /\\(?![\\'"abfnrtv0-7]|x[\da-fA-F]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8})/;
  if (SURROGATE.test(text) || (!/^r/i.test(text) && isOdd.test(text.replaceAll('\\\\', ''))))
    return undefined;
  return fromLiteral(parseLiteral(text));
}

const asNumpy = (value: Value): Value =>
  isHeld(value) || value === null || typeof value === 'string'
    ? value
    : { ...held('numpy', recordOf(value)), number: value };

const known = new WeakMap<RecordedValue, Value>();

export function valueOf(record: RecordedValue, visible: Visible): Value {
  if (!known.has(record)) known.set(record, read(record, visible));
  return known.get(record)!;
}

function read(record: RecordedValue, visible: Visible): Value {
  const bare = held(record.like ?? record.type, record);
  if (isScalar(bare) || bare.like === 'numpy') {
    const plain = fromRepr(record.text);
    return plain === undefined ? bare : bare.like === 'numpy' ? asNumpy(plain) : plain;
  }
  const children = visible.childrenOf(record);
  const items = (): Value[] => children.map(([, child]) => valueOf(child, visible));
  return {
    ...bare,
    names: children.map(([name]) => name),
    items: bare.like === 'ndarray' ? () => items().map(asNumpy) : items,
  };
}

/** A mapping's keys, or any other collection's items, as far as they were recorded. */
export const membersOf = (value: Held): Value[] =>
  isMapping(value) ? value.names.map(keyNamed) : value.items();

function keyNamed(text: string): Value {
  const key = fromRepr(text);
  return key === undefined ? held('other', { text, type: 'object' }) : key;
}

/** Throws unless all of a collection was recorded. */
export function requireWhole({ names, record: { more } }: Held): void {
  if (more) throw cutShort(names.length, more);
}

/** Why an operation on these values has no answer. */
export function unknown(operation: string, ...values: Value[]): InputError {
  const cut = values.filter(isScalar).map(({ record }) => whyPartial(record));
  const types = values.map((value) => recordOf(value).type).join(' and ');
  return cut.find(Boolean) ?? notKnown(`what ${operation} gives for ${types}`);
}

export function lengthOf(value: Value): number {
  if (typeof value === 'string') return [...value].length;
  if (isCollection(value) || (isHeld(value) && value.like === 'ndarray'))
    return value.names.length + (value.record.more ?? 0);
  if (isHeld(value) && value.record.length !== undefined) return value.record.length;
  throw unknown('len()', value);
}

export function isTrue(value: Value): boolean {
  if (!isHeld(value)) return Number.isNaN(value) || Boolean(value);
  if (value.number !== undefined) return isTrue(value.number);
  if (isCollection(value) || value.record.length !== undefined) return lengthOf(value) > 0;
  if (value.like === 'object') return true;
  throw unknown('bool()', value);
}

function floatText(value: number): string {
  if (!Number.isFinite(value)) return Number.isNaN(value) ? 'nan' : value > 0 ? 'inf' : '-inf';
  if (Object.is(value, -0)) return '-0.0';
  const [digits, power] = value.toExponential().split('e') as [string, string];
  if (Number(power) < -4 || Number(power) >= 16)
    return `${digits}e${power[0]}${power.slice(1).padStart(2, '0')}`;
  return Number.isInteger(value) ? `${value}.0` : String(value);
}

const ESCAPES: Record<string, string> = { '\n': '\\n', '\r': '\\r', '\t': '\\t', '\\': '\\\\' };

function stringText(value: string): string {
  const quote = value.includes("'") && !value.includes('"') ? '"' : "'";
  const body = value.replace(/[\\\p{C}]|(?! )\p{Z}/gu, (char) => {
    const code = char.codePointAt(0)!;
    const [letter, width] = code < 0x100 ? ['x', 2] : code < 0x10000 ? ['u', 4] : ['U', 8];
    return ESCAPES[char] ?? `\\${letter}${code.toString(16).padStart(width, '0')}`;
  });
  return quote + body.replaceAll(quote, `\\${quote}`) + quote;
}

export function recordOf(value: Value): RecordedValue {
  if (isHeld(value)) return value.record;
  if (value === null) return { text: 'None', type: 'NoneType' };
  if (typeof value === 'boolean') return { text: value ? 'True' : 'False', type: 'bool' };
  if (typeof value === 'bigint') return { text: String(value), type: 'int' };
  if (typeof value === 'number') return { text: floatText(value), type: 'float' };
  return { text: stringText(value), type: 'str' };
}
