/** Python's exact numbers and ranges, each of which has many spellings. */
import type { Call, Literal } from './literal-types';

type Ratio = [numerator: bigint, denominator: bigint];

const DECIMAL = /^([+-]?)(?=\.?\d)(\d*)(?:\.(\d*))?(?:e([+-]?\d{1,4}))?(?: ?\/ ?([1-9]\d*))?$/i;

function ratioOf(value: Literal): Ratio | null {
  if (value.kind === 'call') {
    if (value.name !== 'Decimal' && value.name !== 'Fraction') return null;
    const [top, bottom = [1n, 1n] as Ratio] = value.items.map(ratioOf);
    return top && bottom?.[0] ? [top[0] * bottom[1], top[1] * bottom[0]] : null;
  }
  if (value.kind !== 'integer' && value.kind !== 'float' && value.kind !== 'text') return null;
  const found = DECIMAL.exec(String(value.value).trim());
  if (!found) return null;
  const [, sign, whole, fraction = '', exponent = '0', divisor = '1'] = found;
  const [digits, shift] = [BigInt(sign! + whole! + fraction), Number(exponent) - fraction.length];
  const scale = 10n ** BigInt(Math.abs(shift));
  return shift < 0 ? [digits, scale * BigInt(divisor)] : [digits * scale, BigInt(divisor)];
}

/** A `Decimal` is exact, since its last digit may be a cent. A `Fraction` may be given as a float. */
export function sameDecimal(
  real: Call,
  guessed: Literal,
  close: (real: number, guessed: number) => boolean,
): boolean | null {
  const [own, other] = [ratioOf(real), ratioOf(guessed)];
  // It is infinite, or not a number.
  if (own === null) return other === null && null;
  if (other === null) return false;
  if (own[0] * other[1] === other[0] * own[1]) return true;
  if (guessed.kind !== 'float') return false;
  const near = Number(own[0]) / Number(own[1]);
  return real.name === 'Fraction' ? close(near, guessed.value) : near === guessed.value;
}

/** What tells one run of numbers from another: how many, the first, and the step. */
function spanOf({ items }: Call): [count: bigint, first: bigint, step: bigint] | null {
  const bounds = items.flatMap((item) => (item.kind === 'integer' ? item.value : []));
  const [first, end, step = 1n] = bounds.length === 1 ? [0n, ...bounds] : bounds;
  if (bounds.length < items.length || first === undefined || step === 0n) return null;
  const count = (end! - first + step - (step > 0n ? 1n : -1n)) / step;
  return count > 0n ? [count, first, count > 1n ? step : 0n] : [0n, 0n, 0n];
}

export function sameRange(real: Call, guessed: Literal): boolean | null {
  const span = spanOf(real);
  if (span === null) return null;
  if (guessed.kind === 'call') {
    return guessed.name === 'range' && (spanOf(guessed)?.every((n, at) => n === span[at]) ?? null);
  }
  const [count, first, step] = span;
  const isAt = (item: Literal, at: number): boolean =>
    item.kind === 'integer' && item.value === first + step * BigInt(at);
  return (
    guessed.kind === 'list' && BigInt(guessed.items.length) === count && guessed.items.every(isAt)
  );
}
