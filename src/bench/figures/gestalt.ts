import { groupBy } from '../../core/lists';
import type { Step } from '../../core/step';

/** An endless reply is searched only this far; all of it still counts against it. */
const MOST_SEARCHED = 20_000;

/** Ratcliff and Obershelp's ratio over steps, with ties broken as Python's difflib breaks them. */
export function gestalt(a: readonly Step[], b: readonly Step[]): number {
  if (a.length + b.length === 0) return 1;
  const places = groupBy(b.slice(0, MOST_SEARCHED).keys(), (at) => b[at]!);
  // The length of the common run that ends at each place in b, and the row that found it.
  const [lengths, rows] = [new Int32Array(b.length + 1), new Float64Array(b.length + 1)];
  let [matched, row] = [0, 0];
  const ranges: Range[] = [[0, Math.min(a.length, MOST_SEARCHED), 0, b.length, Infinity]];
  for (let range; (range = ranges.pop()); row++) {
    const [aFrom, aTo, bFrom, bTo, longest] = range;
    let [size, aEnd, bEnd] = [0, 0, 0];
    for (let i = aFrom; i < aTo && size < longest; i++) {
      row++;
      const found = places.get(a[i]!) ?? [];
      for (let at = found.length - 1; at >= 0 && found[at]! >= bFrom; at--) {
        const j = found[at]!;
        if (j >= bTo) continue;
        const length = (rows[j] === row - 1 ? lengths[j]! : 0) + 1;
        lengths[j + 1] = length;
        rows[j + 1] = row;
        if (length < size || (length === size && aEnd !== i + 1)) continue;
        [size, aEnd, bEnd] = [length, i + 1, j + 1];
      }
    }
    if (size === 0) continue;
    matched += size;
    ranges.push([aFrom, aEnd - size, bFrom, bEnd - size, size], [aEnd, aTo, bEnd, bTo, size]);
  }
  return (2 * matched) / (a.length + b.length);
}

/** No run within a range is longer than the one that was found beside it. */
type Range = readonly [aFrom: number, aTo: number, bFrom: number, bTo: number, longest: number];

/** CoCoNUT's rule for the actual trace: a line that follows itself is listed once. */
export const withoutRepeats = (steps: readonly Step[]): Step[] =>
  steps.filter((step, at) => step !== steps[at - 1]);

export const sameSteps = (a: readonly Step[], b: readonly Step[]): boolean =>
  a.length === b.length && a.every((step, at) => step === b[at]);
