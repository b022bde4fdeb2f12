import type { Value, ValueNode } from '../../languages/trial';
import { onBothSides, type Both } from '../format';

export const DEFAULT_TOLERANCE = 1e-9;

/** Near zero a relative tolerance means nothing, so this share of it is allowed outright. */
const ABSOLUTE_SHARE = 1e-3;
/** For floats of under 64 bits, as `torch.testing` allows. */
const ROUNDING_NEAR_ZERO = 1e-5;
const FRACTION = /(-?\d+\.\d+(?:e[+-]?\d+)?|-?\d+e[+-]?\d+)/;

const isExact = (text: string): boolean => /^-?\d+$/.test(text) && Number.isSafeInteger(+text);

const isPadded = (text: string): boolean => /^-?0\d|\.\d+0$/.test(text);

/** Numbers as a language spells them. Whole numbers that a float holds exactly must be equal. */
function sameNumber(old: string, next: string, tolerance: number, rounding = 0): boolean {
  if (old === next) return true;
  const [a, b] = [Number(old), Number(next)];
  if (!Number.isFinite(a) || !Number.isFinite(b)) return false;
  if (isExact(old) && isExact(next)) return a === b;
  const [gap, size] = [Math.abs(a - b), Math.max(Math.abs(a), Math.abs(b))];
  // Whoever asks for less than the usual tolerance means it for all floats.
  if (rounding > 0 && tolerance >= DEFAULT_TOLERANCE && gap <= rounding * size + ROUNDING_NEAR_ZERO)
    return true;
  return gap <= tolerance * Math.max(size, ABSOLUTE_SHARE);
}

export function sameAtom(old: string, next: string, tolerance: number, rounding?: number): boolean {
  if (old === next) return true;
  return (
    old[0] === '~' &&
    next[0] === '~' &&
    sameNumber(old.slice(1), next.slice(1), tolerance, rounding)
  );
}

/** The two types of one Python number, such as `1` and `1.0`. Null if the numbers differ too. */
export function retypedNumber(
  values: Both<Value>,
  nodes: Both<readonly ValueNode[]>,
): Both<string> | null {
  const { old, new: next } = onBothSides((side) => {
    const value = values[side];
    const node = typeof value === 'string' ? undefined : nodes[side][value]!;
    const atom = node ? node.fields?.find(([name]) => name === 'item()')?.[1] : value;
    const text = typeof atom === 'string' ? atom : 'NaN';
    const truth = ['False', 'True'].indexOf(text);
    const type = node?.type ?? (truth >= 0 ? 'bool' : text[0] === '~' ? 'float' : 'int');
    return { type, number: truth >= 0 ? truth : Number(text.replace(/^~/, '')) };
  });
  const isSame = old.number === next.number && Math.abs(old.number) <= Number.MAX_SAFE_INTEGER;
  return isSame ? { old: old.type, new: next.type } : null;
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
