import { InputError } from '../../../core/errors';
import { notKnown } from '../../expressions';
import { numberOf } from './arithmetic';
import {
  isCollection,
  isHeld,
  isList,
  isMapping,
  isScalar,
  isSequence,
  isSet,
  isTuple,
  membersOf,
  requireWhole,
  unknown,
  type Held,
  type Value,
} from './values';

/** Negative, zero or positive, or NaN if a side is. Undefined unless both are numbers. */
function numberOrder(left: Value, right: Value): number | undefined {
  const [a, b] = [left, right].map((one) => numberOf(isHeld(one) ? (one.number ?? one) : one));
  if (a === undefined || b === undefined) return undefined;
  const order = a < b ? -1 : a > b ? 1 : a <= b ? 0 : NaN;
  // NumPy may round one side to the other's precision, which was not recorded.
  const mayRound = (isHeld(left) || isHeld(right)) && [a, b].some((one) => typeof one === 'number');
  const isClose = Math.abs(Number(a) - Number(b)) <= 1e-3 * Math.abs(Number(a));
  if (mayRound && isClose && order !== 0) throw notKnown('the precision of that NumPy number');
  return order;
}

type Pair = [Held, Held];

function sequences(left: Value, right: Value): Pair | undefined {
  const areAlike = (isList(left) && isList(right)) || (isTuple(left) && isTuple(right));
  return areAlike ? [left, right] : undefined;
}

/** Inside a collection a NaN equals itself and no other NaN, and a recording cannot tell which. */
function sameItem(left: Value, right: Value): boolean {
  if (Number.isNaN(left) && Number.isNaN(right)) throw notKnown('whether two NaNs are one object');
  return equal(left, right);
}

/** The first items that differ, if any do before one side ends. */
function firstDifference(pair: Pair): [Value, Value] | undefined {
  const [a, b] = [pair[0].items(), pair[1].items()];
  const at = a.findIndex((item, index) => index < b.length && !sameItem(item, b[index]!));
  if (at >= 0) return [a[at]!, b[at]!];
  pair.forEach(requireWhole);
  return undefined;
}

function equal(left: Value, right: Value): boolean {
  const order = numberOrder(left, right);
  if (order !== undefined) return order === 0;
  if (!isHeld(left) && !isHeld(right)) return left === right;
  const pair = sequences(left, right);
  if (pair) return !firstDifference(pair) && pair[0].names.length === pair[1].names.length;
  const isBuiltIn = (one: Value): boolean => !isHeld(one) || isCollection(one);
  const isNone = (one: Value, other: Value): boolean => one === null && isScalar(other);
  const areUnlike = !isHeld(left) || !isHeld(right) || isTuple(left) !== isTuple(right);
  if (isBuiltIn(left) && isBuiltIn(right) && areUnlike) return false;
  if (isNone(left, right) || isNone(right, left)) return false;
  throw unknown('==', left, right);
}

function orderOf(left: Value, operator: string, right: Value): number {
  const order = numberOrder(left, right);
  if (order !== undefined) return order;
  // UTF-8 sorts by code point, as Python does and JavaScript's strings do not.
  if (typeof left === 'string' && typeof right === 'string')
    return Buffer.compare(Buffer.from(left), Buffer.from(right));
  const pair = sequences(left, right);
  if (!pair) throw unknown(operator, left, right);
  const differing = firstDifference(pair);
  return differing
    ? orderOf(differing[0], operator, differing[1])
    : pair[0].names.length - pair[1].names.length;
}

const isHashable = (value: Value): boolean =>
  !isHeld(value) ||
  value.number !== undefined ||
  (isTuple(value) && !value.record.more && value.items().every(isHashable));

/** Where a collection has a member, or -1 if it surely has none. */
export function indexIn(collection: Held, wanted: Value): number {
  if (!isSequence(collection) && !isHashable(wanted)) throw unknown('a look-up', wanted);
  let doubt: InputError | undefined;
  const index = membersOf(collection).findIndex((member) => {
    try {
      return sameItem(member, wanted);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      doubt ??= error;
      return false;
    }
  });
  if (index >= 0) return index;
  if (doubt) throw doubt;
  requireWhole(collection);
  return -1;
}

function isIn(item: Value, whole: Value): boolean {
  if (typeof item === 'string' && typeof whole === 'string') return whole.includes(item);
  if (isSequence(whole) || isSet(whole) || isMapping(whole)) return indexIn(whole, item) >= 0;
  throw unknown('in', item, whole);
}

/** Equal values are recorded once, so only None, True and False can be told by identity. */
function isSame(left: Value, right: Value): boolean {
  if ([left, right].some((one) => one === null || typeof one === 'boolean')) return left === right;
  throw notKnown('whether two values are one object');
}

export const COMPARISONS: Record<string, (left: Value, right: Value) => boolean> = {
  '==': equal,
  '!=': (left, right) => !equal(left, right),
  '<': (left, right) => orderOf(left, '<', right) < 0,
  '<=': (left, right) => orderOf(left, '<=', right) <= 0,
  '>': (left, right) => orderOf(left, '>', right) > 0,
  '>=': (left, right) => orderOf(left, '>=', right) >= 0,
  in: isIn,
  'not in': (left, right) => !isIn(left, right),
  is: isSame,
  'is not': (left, right) => !isSame(left, right),
};
