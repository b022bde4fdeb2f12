/** Recorded values as JavaScript's. A primitive is itself, so this runtime's own operators serve. */
import type { InputError } from '../../../core/errors';
import type { RecordedValue } from '../../../core/recording';
import { parseLiteral } from '../../../core/score/literal';
import { cutShort, notKnown, whyPartial, type Visible } from '../../expressions';
import { shapeOf } from '../probe/values/shape';

export type Primitive = undefined | null | boolean | number | bigint | string;
export type Value = Primitive | Held;

/** Any other value. A `partial` one is a primitive of which only a text is known. */
export interface Held {
  kind: 'array' | 'typed' | 'map' | 'set' | 'object' | 'partial' | 'unread';
  record: RecordedValue;
  /** The names and the values of the parts that were recorded. */
  names: string[];
  items(): Value[];
}

export const isHeld = (value: Value): value is Held => typeof value === 'object' && value !== null;
export const sizeOf = ({ names, record }: Held): number => names.length + (record.more ?? 0);

/** An array that an expression made. */
export function made(items: Value[]): Held {
  const text = `[${items.map((item) => recordOf(item).text).join(', ')}]`;
  const names = items.map((_, index) => String(index));
  return { kind: 'array', record: { text, type: 'Array' }, names, items: () => items };
}

const CONSTANTS = new Map<string, Primitive>(
  [undefined, null, true, false, NaN, Infinity, -Infinity].map((value) => [String(value), value]),
);

/** The primitive that a recorded text stands for, as a list of one. */
export function primitiveIn(text: string): [Primitive] | undefined {
  if (whyPartial({ text, type: '' })) return undefined;
  if (CONSTANTS.has(text)) return [CONSTANTS.get(text)];
  if (/^-?\d+n$/.test(text)) return [BigInt(text.slice(0, -1))];
  if (/^-?\d[\d.e+-]*$/.test(text)) return [Number(text)];
  const literal = text.startsWith("'") ? parseLiteral(text) : null;
  return literal?.kind === 'text' ? [literal.value] : undefined;
}

function kindOf({ text, type }: RecordedValue): Held['kind'] {
  // The probe gives no type to a getter or a hole, and never looks inside a proxy.
  if (type === '' || text === '[Proxy]') return 'unread';
  if (/^(string|number|bigint|symbol)$/.test(type) && !text.startsWith(`${type} {`))
    return 'partial';
  if (type === 'Array' && text.startsWith('[')) return 'array';
  if (text.startsWith('new Map(')) return 'map';
  if (text.startsWith('new Set(')) return 'set';
  const isTyped = /^(new (Big)?(Int|Uint|Float)\d+(Clamped)?Array|Buffer\.from)\(/.test(text);
  return isTyped ? 'typed' : 'object';
}

const known = new WeakMap<RecordedValue, Value>();

export function valueOf(record: RecordedValue, visible: Visible): Value {
  if (known.has(record)) return known.get(record);
  const children = visible.childrenOf(record);
  const [value] = primitiveIn(record.text) ?? [
    {
      kind: kindOf(record),
      record,
      names: children.map(([name]) => name),
      items: () => children.map(([, child]) => valueOf(child, visible)),
    },
  ];
  known.set(record, value);
  return value;
}

export function recordOf(value: Value): RecordedValue {
  if (isHeld(value)) return value.record;
  const { text, type } = shapeOf(value, Infinity) as RecordedValue;
  return { text, type };
}

/** Throws unless all of a collection was recorded. */
export function requireWhole({ names, record: { more } }: Held): void {
  if (more) throw cutShort(names.length, more);
}

/** Why an operation on these values has no answer. */
export function unknown(operation: string, ...values: Value[]): InputError {
  const cut = values
    .filter(isHeld)
    .map(({ kind, record }) => kind === 'partial' && whyPartial(record));
  const types = values.map((value) => recordOf(value).type || recordOf(value).text).join(' and ');
  return cut.find((error) => error !== false) ?? notKnown(`what ${operation} gives for ${types}`);
}

/** What `typeof` gives. */
export function typeOf(value: Value): string {
  if (!isHeld(value)) return typeof value;
  if (value.kind === 'unread') throw unknown('typeof', value);
  const { type, text } = value.record;
  return value.kind === 'partial' || text.startsWith('[Function') ? type : 'object';
}

export function isTrue(value: Value): boolean {
  if (!isHeld(value)) return Boolean(value);
  // A hidden number may be 0. Any other primitive that is not known whole is long.
  if (value.kind === 'unread' || typeOf(value) === 'number') throw unknown('a test', value);
  return true;
}
