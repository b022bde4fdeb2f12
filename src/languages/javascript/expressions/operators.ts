import { notKnown, raises } from '../../expressions';
import { isHeld, isTrue, typeOf, unknown, type Primitive, type Value } from './values';

/** A larger bigint would only keep the debugger busy. */
const MOST_BITS = 100_000n;

/** The types are a fiction: these take any primitives, as the operators do. */
export const BINARY: Record<string, (a: number, b: number) => Primitive> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => a / b,
  '%': (a, b) => a % b,
  '**': (a, b) => a ** b,
  '&': (a, b) => a & b,
  '|': (a, b) => a | b,
  '^': (a, b) => a ^ b,
  '<<': (a, b) => a << b,
  '>>': (a, b) => a >> b,
  '>>>': (a, b) => a >>> b,
  '<': (a, b) => a < b,
  '<=': (a, b) => a <= b,
  '>': (a, b) => a > b,
  '>=': (a, b) => a >= b,
  '===': (a, b) => a === b,
  '!==': (a, b) => a !== b,
  /* eslint-disable eqeqeq */
  '==': (a, b) => a == b,
  '!=': (a, b) => a != b,
  /* eslint-enable eqeqeq */
};

/** Does this runtime's own work on primitives. What that throws, the program's would too. */
export function natively(work: () => unknown): Primitive {
  try {
    return work() as Primitive;
  } catch (error) {
    throw raises((error as Error).name, (error as Error).message);
  }
}

/** `===`. Equal values are recorded once, so two objects cannot be told apart. */
export function isSame(left: Value, right: Value): boolean {
  if (!isHeld(left) && !isHeld(right)) return left === right;
  if (left === null || right === null ? typeOf(left ?? right) : typeOf(left) !== typeOf(right))
    return false;
  if ([left, right].some((one) => isHeld(one) && one.kind === 'partial'))
    throw unknown('===', left, right);
  throw notKnown('whether two values are one object');
}

export function binary(left: Value, operator: string, right: Value): Value {
  if (isHeld(left) || isHeld(right)) {
    const isStrict = operator.length === 3 || left == null || right == null;
    if (/^[=!]=/.test(operator) && isStrict) return isSame(left, right) === (operator[0] === '=');
    throw unknown(operator, left, right);
  }
  if (typeof left === 'bigint' && typeof right === 'bigint' && /^(\*\*|<<|>>)$/.test(operator)) {
    const bits = (operator === '**' ? BigInt(left.toString(2).length) : 1n) * right;
    if (bits > MOST_BITS || bits < -MOST_BITS) throw unknown(operator, left, right);
  }
  return natively(() => BINARY[operator]!(left as number, right as number));
}

const onPrimitive =
  (operator: string, work: (value: number) => Primitive) =>
  (value: Value): Value => {
    if (isHeld(value)) throw unknown(operator, value);
    return natively(() => work(value as number));
  };

export const UNARY: Record<string, (value: Value) => Value> = {
  '!': (value) => !isTrue(value),
  typeof: typeOf,
  '-': onPrimitive('-', (value) => -value),
  '+': onPrimitive('+', (value) => +value),
  '~': onPrimitive('~', (value) => ~value),
};
