import { sizeOfUnit, type Quantity } from '../../core/quantities';

/** `0,001` has a decimal comma, so thousands never begin with a zero. */
const NUMBER = String.raw`[1-9]\d{0,2}(?:,\d{3}){1,6}|\d[\d_]{0,40}(?:\.\d{0,40})?|\.\d{1,40}`;
const POWER = String.raw`e([+-]?\d{1,3})|\s?[×x*]\s?10\^([+-]?\d{1,3})`;
const ROUGHLY = String.raw`(?:[~≈]|about|around|roughly|approx(?:imately|\.)?)\s?`;
const AMOUNT = new RegExp(
  String.raw`^(?:${ROUGHLY})?(${NUMBER})(?:${POWER})?\s?([a-zµμ]{0,12})\.?(?:\s\([^()]{0,200}\)\.?)?$`,
);

/** One number with its unit, or with `unit` if it has none. A sum, a range or a bound is null. */
export const amountIn = (text: string, quantity: Quantity, unit = ''): number | null =>
  scaledIn(text, (written) => sizeOfUnit(quantity, written || unit));

const MULTIPLES = new Map(
  Object.entries({ '': 1, steps: 1, times: 1, k: 1e3, m: 1e6, million: 1e6, billion: 1e9 }),
);

/** As `amountIn`, for a number of no unit: `1,234`, `2.3e6` or `40k`. */
export const numberIn = (text: string): number | null =>
  scaledIn(text, (written) => MULTIPLES.get(written) ?? NaN);

function scaledIn(text: string, sizeOf: (written: string) => number): number | null {
  const plain = text.trim().toLowerCase().replace('−', '-');
  const [, digits, power, spelledPower, written] = AMOUNT.exec(plain) ?? [];
  if (digits === undefined) return null;
  const scale = sizeOf(written!);
  const amount = Number(`${digits.replace(/[,_]/g, '')}e${power ?? spelledPower ?? 0}`) * scale;
  return Number.isFinite(amount) ? amount : null;
}

/** A JSON value that may be an amount. It must be followed by the field's end: a last `12` may be 120. */
export const AMOUNT_SOURCE =
  /(?:"([^"\n]{1,240})"|'([^'\n]{1,240})'|((?:[^,}\r\n#/"']|,(?=\d)){1,240}))(?=[ \t]*(?:[}\r\n#]|\/[/*]|,(?!\d)))/y;
