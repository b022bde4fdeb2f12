import { groupBy } from '../../core/lists';
import { quantile } from '../../core/numbers';
import { seededRandom } from '../../core/random';

/** A figure with its 95% interval. One task gives no interval. */
export interface Estimate {
  value: number;
  low: number | null;
  high: number | null;
}

const RESAMPLES = 1000;
const TAIL = 0.025;

/**
 * Resamples whole tasks, since one function's calls succeed and fail together. Each task gives a
 * few terms, and the statistic is a function of their sums. Null where it is not defined.
 */
export function bootstrap<Item extends { task: string }>(
  items: readonly Item[],
  termsOf: (own: Item[]) => number[],
  statistic: (sums: Float64Array) => number,
): Estimate | null {
  const tasks = [...groupBy(items, ({ task }) => task).values()].map(termsOf);
  const [count, width] = [tasks.length, tasks[0]?.length ?? 0];
  const terms = Float64Array.from(tasks.flat());
  const sums = new Float64Array(width);
  const over = (pick: (nth: number) => number): number => {
    sums.fill(0);
    for (let nth = 0; nth < count; nth++) {
      const start = pick(nth) * width;
      for (let term = 0; term < width; term++) sums[term]! += terms[start + term]!;
    }
    return statistic(sums);
  };
  const value = count === 0 ? NaN : over((nth) => nth);
  if (!Number.isFinite(value)) return null;
  if (count === 1) return { value, low: null, high: null };
  const random = seededRandom('bootstrap');
  const anyTask = (): number => Math.floor(random() * count);
  const values = Array.from({ length: RESAMPLES }, () => over(anyTask)).filter(Number.isFinite);
  return { value, low: quantile(values, TAIL), high: quantile(values, 1 - TAIL) };
}

export const ratio = (sums: Float64Array): number => sums[0]! / sums[1]!;

export const total = <Item>(
  items: readonly Item[],
  valueOf: (item: Item) => number | boolean,
): number => items.reduce((sum, item) => sum + Number(valueOf(item)), 0);

/** The mean over all the items. */
export const meanOfCalls = <Item extends { task: string }>(
  items: readonly Item[],
  valueOf: (item: Item) => number | boolean,
): Estimate | null => bootstrap(items, (own) => [total(own, valueOf), own.length], ratio);

/** Each task's own figure, averaged over tasks. */
export const meanOfTasks = <Item extends { task: string }>(
  items: readonly Item[],
  valueOf: (own: Item[]) => number,
): Estimate | null => bootstrap(items, (own) => [valueOf(own), 1], ratio);

/**
 * For a share. When no task or every task succeeds, all resamples agree, and the interval would
 * claim certainty; it becomes the exact binomial one for that many tasks.
 */
export function asShare(
  estimate: Estimate | null,
  items: readonly { task: string }[],
): Estimate | null {
  if (estimate === null || estimate.low === null) return estimate;
  const edge = TAIL ** (1 / new Set(items.map(({ task }) => task)).size);
  if (estimate.value === 0) return { value: 0, low: 0, high: 1 - edge };
  return estimate.value === 1 ? { value: 1, low: edge, high: 1 } : estimate;
}

export const shareOfCalls = <Item extends { task: string }>(
  items: readonly Item[],
  holds: (item: Item) => boolean,
): Estimate | null => asShare(meanOfCalls(items, holds), items);
