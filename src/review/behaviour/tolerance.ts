export const DEFAULT_TOLERANCE = 1e-9;

/** Near zero a relative tolerance means nothing, so this share of it is allowed outright. */
const ABSOLUTE_SHARE = 1e-3;
const FRACTION = /(-?\d+\.\d+(?:e[+-]?\d+)?|-?\d+e[+-]?\d+)/;

const isExact = (text: string): boolean => /^-?\d+$/.test(text) && Number.isSafeInteger(+text);

const isPadded = (text: string): boolean => /^-?0\d|\.\d+0$/.test(text);

/** Numbers as a language spells them. Whole numbers that a float holds exactly must be equal. */
function sameNumber(old: string, next: string, tolerance: number): boolean {
  if (old === next) return true;
  const [a, b] = [Number(old), Number(next)];
  if (!Number.isFinite(a) || !Number.isFinite(b)) return false;
  if (isExact(old) && isExact(next)) return a === b;
  return Math.abs(a - b) <= tolerance * Math.max(Math.abs(a), Math.abs(b), ABSOLUTE_SHARE);
}

export function sameAtom(old: string, next: string, tolerance: number): boolean {
  if (old === next) return true;
  return old[0] === '~' && next[0] === '~' && sameNumber(old.slice(1), next.slice(1), tolerance);
}

/** An object's own text may spell floats, and list a set or a map in any order. */
export function sameText(old: string, next: string, tolerance: number): boolean {
  if (old === next) return true;
  const [a, b] = [old.split(FRACTION), next.split(FRACTION)];
  const same = (part: string, at: number): boolean =>
    part === b[at] ||
    // No float is spelled `1.10`: that is part of a version or an address.
    (at % 2 === 1 && ![part, b[at]!].some(isPadded) && sameNumber(part, b[at]!, tolerance));
  if (a.length === b.length && a.every(same)) return true;
  const inOrder = (text: string): string =>
    text.replace(/(?<=\{)[^{}]*(?=\})/g, (inside) => inside.split(', ').sort().join(', '));
  return inOrder(old) === inOrder(next);
}
