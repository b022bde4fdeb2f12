import { raises } from '../../expressions';
import { isList, isTuple, made, requireWhole, unknown, type Value } from './values';

/** A larger result would only keep the debugger busy. */
const MOST_BITS = 100_000n;

/** A bool counts as an int. */
export function numberOf(value: Value): bigint | number | undefined {
  if (typeof value === 'boolean') return BigInt(value);
  return typeof value === 'bigint' || typeof value === 'number' ? value : undefined;
}

const remainder = (a: bigint, b: bigint): bigint => ((a % b) + b) % b;
const fitsFloat = (value: bigint): boolean => Number.isSafeInteger(Number(value));
const bitsOf = (value: bigint): bigint => BigInt(value.toString(2).length);

const OF_INTS: Record<string, (a: bigint, b: bigint) => bigint | number | undefined> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => (fitsFloat(a) && fitsFloat(b) ? Number(a) / Number(b) : undefined),
  '//': (a, b) => (a - remainder(a, b)) / b,
  '%': remainder,
  '**': (a, b) => (b >= 0n && bitsOf(a) * b < MOST_BITS ? a ** b : undefined),
  '<<': (a, b) => (b >= 0n && b < MOST_BITS ? a << b : undefined),
  '>>': (a, b) => (b >= 0n && b < MOST_BITS ? a >> b : undefined),
  '&': (a, b) => a & b,
  '|': (a, b) => a | b,
  '^': (a, b) => a ^ b,
};

const zeroLike = (value: number): number => (value < 0 || Object.is(value, -0) ? -0 : 0);

/** The remainder has the divisor's sign, and the quotient goes with that remainder. */
function divmod(a: number, b: number): [quotient: number, rest: number] {
  const rest = a % b;
  const wraps = rest !== 0 && b < 0 !== rest < 0;
  const quotient = (a - rest) / b - Number(wraps);
  const floor = Math.floor(quotient);
  return [
    quotient === 0 ? zeroLike(a / b) : floor + Number(quotient - floor > 0.5),
    rest === 0 ? zeroLike(b) : wraps ? rest + b : rest,
  ];
}

/** There is no `**`: its last digit depends on the C library. */
const OF_FLOATS: Record<string, (a: number, b: number) => number> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => a / b,
  '//': (a, b) => divmod(a, b)[0],
  '%': (a, b) => divmod(a, b)[1],
};

function ofNumbers(a: bigint | number, operator: string, b: bigint | number): Value | undefined {
  const areInts = typeof a === 'bigint' && typeof b === 'bigint';
  const overflows = [a, b].some((one) => typeof one === 'bigint' && !isFinite(Number(one)));
  if (!areInts && overflows) return undefined;
  if (['/', '//', '%'].includes(operator) && Number(b) === 0)
    throw raises('ZeroDivisionError', 'division by zero');
  return areInts ? OF_INTS[operator]?.(a, b) : OF_FLOATS[operator]?.(Number(a), Number(b));
}

function joined(left: Value, right: Value): Value | undefined {
  if (typeof left === 'string' && typeof right === 'string') return left + right;
  if (!(isList(left) && isList(right)) && !(isTuple(left) && isTuple(right))) return undefined;
  [left, right].forEach(requireWhole);
  return made(isList(left) ? 'list' : 'tuple', [...left.items(), ...right.items()]);
}

export function binary(left: Value, operator: string, right: Value): Value {
  const [a, b] = [numberOf(left), numberOf(right)];
  const areNumbers = a !== undefined && b !== undefined;
  const result = areNumbers
    ? ofNumbers(a, operator, b)
    : operator === '+'
      ? joined(left, right)
      : undefined;
  if (result === undefined) throw unknown(operator, left, right);
  const areBools = typeof left === 'boolean' && typeof right === 'boolean';
  return areBools && ['&', '|', '^'].includes(operator) ? Boolean(result) : result;
}

export function unary(operator: string, value: Value): Value {
  const number = numberOf(value);
  if (number !== undefined && operator !== '~') return operator === '-' ? -number : number;
  if (typeof number === 'bigint') return ~number;
  throw unknown(operator, value);
}
