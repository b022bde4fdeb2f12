/** CoCoNUT's figures, for any rule of matching. */
import { groupBy } from '../../core/lists';
import { asShare, meanOfTasks, total, type Estimate } from './bootstrap';

export interface Accuracy {
  /** The share of tasks whose calls all match. With several samples, the mean over them. */
  accHard: Estimate | null;
  /** Each task's share of matching calls, averaged over tasks. */
  accMean: Estimate | null;
}

export function accuracyOf<Item extends { task: string; sample: number }>(
  items: readonly Item[],
  matches: (item: Item) => boolean,
): Accuracy {
  const hard = (own: Item[]): number => {
    const samples = [...groupBy(own, ({ sample }) => sample).values()];
    return total(samples, (calls) => calls.every(matches)) / samples.length;
  };
  return {
    accHard: asShare(meanOfTasks(items, hard), items),
    accMean: asShare(taskMean(items, matches), items),
  };
}

export const taskMean = <Item extends { task: string }>(
  items: readonly Item[],
  valueOf: (item: Item) => number | boolean,
): Estimate | null => meanOfTasks(items, (own) => total(own, valueOf) / own.length);

/** The paper's buckets, each holding its upper edge. */
const LENGTH_BUCKETS = [
  { name: '1–3', most: 3 },
  { name: '4–5', most: 5 },
  { name: '6–10', most: 10 },
  { name: '11–25', most: 25 },
  { name: '26–40', most: 40 },
  { name: 'over 40', most: Infinity },
] as const;

export const BUCKET_NAMES: readonly string[] = LENGTH_BUCKETS.map(({ name }) => name);

export const bucketOf = (steps: number): string =>
  LENGTH_BUCKETS.find(({ most }) => steps <= most)!.name;
