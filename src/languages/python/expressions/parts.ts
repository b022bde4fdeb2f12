/** Attributes, items and slices. */
import { cutShort, notRecorded, raises } from '../../expressions';
import { numberOf } from './arithmetic';
import { indexIn } from './comparisons';
import {
  isHeld,
  isList,
  isMapping,
  isSequence,
  isTuple,
  lengthOf,
  made,
  recordOf,
  unknown,
  type Held,
  type Value,
} from './values';

/** `code` is the whole of `holder.name`. Properties and a class's attributes are not recorded. */
export function attribute(holder: Value, name: string, code: string): Value {
  if (holder === null && !name.startsWith('__'))
    throw raises('AttributeError', `'NoneType' object has no attribute '${name}'`);
  if (!isHeld(holder) || holder.like === 'other' || isMapping(holder)) throw notRecorded(code);
  const index = holder.names.indexOf(name);
  if (index < 0) throw notRecorded(code);
  return holder.items()[index]!;
}

function indexOf(value: Value): number {
  const index = numberOf(isHeld(value) && typeof value.number === 'bigint' ? value.number : value);
  if (typeof index === 'bigint') return Number(index);
  throw unknown('an index', value);
}

function itemAt(sequence: string | Held, index: number): Value {
  const items = typeof sequence === 'string' ? [...sequence] : sequence.items();
  if (index >= items.length) throw cutShort(items.length, lengthOf(sequence) - items.length);
  return items[index]!;
}

export function item(holder: Value, key: Value): Value {
  if (isMapping(holder)) {
    const index = indexIn(holder, key);
    if (index >= 0) return holder.items()[index]!;
    if (holder.like === 'Counter') return 0n;
    if (holder.like === 'defaultdict') throw notRecorded(`The key ${recordOf(key).text}`);
    throw raises('KeyError', recordOf(key).text);
  }
  const isArray = isHeld(holder) && holder.like === 'ndarray' && typeof key !== 'boolean';
  if (isArray && isTuple(key)) return key.items().reduce(item, holder);
  if (typeof holder !== 'string' && !isSequence(holder) && !isArray) throw unknown('[]', holder);
  const [index, length] = [indexOf(key), lengthOf(holder)];
  if (index < -length || index >= length)
    throw raises('IndexError', `${recordOf(holder).type} index out of range`);
  return itemAt(holder, index < 0 ? index + length : index);
}

export function slice(holder: Value, bounds: Value[]): Value {
  if (typeof holder !== 'string' && !isList(holder) && !isTuple(holder))
    throw unknown('a slice', holder);
  const [from, to, step = 1] = bounds.map((bound) => (bound === null ? undefined : indexOf(bound)));
  if (step === 0) throw raises('ValueError', 'slice step cannot be zero');
  const length = lengthOf(holder);
  const [low, high] = step > 0 ? [0, length] : [-1, length - 1];
  const clamped = (bound: number | undefined, usual: number): number =>
    bound === undefined ? usual : Math.min(high, Math.max(low, bound < 0 ? bound + length : bound));
  const end = clamped(to, step > 0 ? high : low);
  const items: Value[] = [];
  for (let at = clamped(from, step > 0 ? low : high); (end - at) * step > 0; at += step)
    items.push(itemAt(holder, at));
  if (typeof holder === 'string') return (items as string[]).join('');
  return made(isList(holder) ? 'list' : 'tuple', items);
}
