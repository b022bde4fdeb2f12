/** Properties, and the built-in methods and functions that only read. */
import { cutShort, notRecorded, raises } from '../../expressions';
import { isSame, natively } from './operators';
import {
  isHeld,
  made,
  primitiveIn,
  requireWhole,
  sizeOf,
  unknown,
  type Held,
  type Primitive,
  type Value,
} from './values';

const isIndex = (name: string): boolean => /^(0|[1-9]\d{0,8}|-[1-9]\d{0,8})$/.test(name);
const isList = ({ kind }: Held): boolean => kind === 'array' || kind === 'typed';

/** Its fields are all that it has, beyond what every object inherits. */
const isPlain = ({ record }: Held): boolean => record.like === 'plain';

function itemAt(list: Held, index: number): Value {
  if (index < 0 || index >= sizeOf(list)) return undefined;
  if (index >= list.names.length) throw cutShort(list.names.length, list.record.more!);
  const item = list.items()[index];
  return isHeld(item) && item.record.text === '<empty>' ? undefined : item;
}

function partOf(holder: Held, name: string, code: string): Value {
  const { kind, names, record } = holder;
  // An array that was given a negative index holds it as a property, and those are not recorded.
  if (isList(holder) && isIndex(name) && !name.startsWith('-')) return itemAt(holder, Number(name));
  if (name === (isList(holder) ? 'length' : (kind === 'map' || kind === 'set') && 'size'))
    return sizeOf(holder);
  if (kind === 'partial' && name === 'length' && record.length !== undefined) return record.length;
  if (kind === 'partial') throw unknown('a property', holder);
  const hasFields = kind === 'object' && !record.text.startsWith('new ');
  if (hasFields && names.includes(name)) return holder.items()[names.indexOf(name)];
  if (kind === 'object') requireWhole(holder);
  if (isPlain(holder) && !(name in {})) return undefined;
  throw notRecorded(code);
}

/** `code` is the whole of `holder[key]`. */
export function property(holder: Value, key: Value, code: string): Value {
  if (isHeld(key)) throw unknown('a key', key);
  const name = String(key);
  if (holder == null)
    throw raises('TypeError', `Cannot read properties of ${holder} (reading '${name}')`);
  if (typeof holder === 'string' && (name === 'length' || isIndex(name)))
    return holder[name as 'length'];
  if (!isHeld(holder)) throw notRecorded(code);
  const part = partOf(holder, name, code);
  // A getter is never run.
  if (isHeld(part) && part.record.type === '') throw notRecorded(code);
  return part;
}

/** `key in holder`. */
export function hasProperty(key: Value, holder: Value): boolean {
  if (isHeld(key) || !isHeld(holder) || !isPlain(holder) || String(key) in {})
    throw unknown('in', key, holder);
  if (holder.names.includes(String(key))) return true;
  requireWhole(holder);
  return false;
}

/** Where a map has a key, or a set or an array an item, or -1 if it surely has none. */
function indexIn(holder: Held, wanted: Value): number {
  const members = holder.names.map((text, at): Value => {
    if (holder.kind !== 'map') return isList(holder) ? itemAt(holder, at) : holder.items()[at];
    // Only a key's text was recorded, and that may be the start of a long string or number.
    const kind = /^['\d<-]/.test(text) || isHeld(wanted) ? 'unread' : 'object';
    const other: Held = { ...made([]), kind, record: { text, type: '' } };
    return (primitiveIn(text) ?? [other])[0];
  });
  const index = members.findIndex(
    (member) => !isHeld(member) && (member === wanted || Object.is(member, wanted)),
  );
  if (index >= 0) return index;
  // This throws for a member that may be the one.
  for (const member of members) isSame(member, wanted);
  requireWhole(holder);
  return -1;
}

const OF_STRINGS =
  'at charAt charCodeAt codePointAt endsWith includes indexOf slice startsWith substr substring toLowerCase toUpperCase trim';
export const METHODS = new Set([...OF_STRINGS.split(' '), 'get', 'has']);

const arePrimitive = (values: Value[]): values is Primitive[] => !values.some(isHeld);

export function method(holder: Value, name: string, given: Value[]): Value {
  if (typeof holder === 'string' && name in String.prototype && arePrimitive(given))
    return natively(() =>
      Reflect.apply(Reflect.get(String.prototype, name) as never, holder, given),
    );
  const [first] = given;
  if (isHeld(holder) && given.length === 1) {
    const { kind } = holder;
    if (name === 'at' && isList(holder) && typeof first === 'number' && Number.isInteger(first))
      return itemAt(holder, first < 0 ? first + sizeOf(holder) : first + 0);
    if (name === (kind === 'array' ? 'includes' : (kind === 'map' || kind === 'set') && 'has'))
      return indexIn(holder, first) >= 0;
    if (name === 'get' && kind === 'map') return holder.items()[indexIn(holder, first)];
  }
  const areBounds = given.every((bound) => typeof bound === 'number');
  if (name === 'slice' && isHeld(holder) && holder.kind === 'array' && areBounds) {
    const at = (bound: number): number => {
      const whole = Math.trunc(bound) || 0;
      return whole < 0 ? Math.max(0, whole + sizeOf(holder)) : Math.min(whole, sizeOf(holder));
    };
    const [from, to] = [at(given[0] ?? 0), at(given[1] ?? Infinity)];
    if (from < to && to > holder.names.length) requireWhole(holder);
    return made(holder.items().slice(from, to));
  }
  throw unknown(`${name}()`, holder, ...given);
}

type Builtin = (given: Value[]) => Value;

const native = (owner: 'Math' | 'Number', name: string): [string, Builtin] => [
  `${owner}.${name}`,
  (given) => {
    if (!arePrimitive(given)) throw unknown(`${owner}.${name}()`, ...given);
    return natively(() =>
      Reflect.apply(Reflect.get(globalThis[owner], name) as never, null, given),
    );
  },
];

export const FUNCTIONS = new Map<string, Builtin>([
  ...'abs ceil floor max min round sign sqrt trunc'.split(' ').map((name) => native('Math', name)),
  ...'isFinite isInteger isNaN'.split(' ').map((name) => native('Number', name)),
  [
    'Object.keys',
    ([holder]) => {
      if (!isHeld(holder) || !isPlain(holder)) throw unknown('Object.keys()', holder);
      requireWhole(holder);
      return made(holder.names);
    },
  ],
]);
