import { getHeapStatistics, setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

/** Kept, so that the optimizer cannot remove the allocation and each reading leaves the same garbage. */
const latest: object[] = [{}];

/** The heap and the buffers outside it, live or not. */
export function bytesInUse(): number {
  const statistics = getHeapStatistics();
  latest[0] = statistics;
  return statistics.used_heap_size + statistics.external_memory;
}

/** V8's own `gc`, without giving the program a global of that name. */
export function collector(): () => void {
  setFlagsFromString('--expose-gc');
  const collect = runInNewContext('gc') as () => void;
  setFlagsFromString('--no-expose-gc');
  return collect;
}

/** A table with a number for each site, grown to hold `length` of them. */
export function grown(table: Float64Array, length: number): Float64Array {
  if (table.length >= length) return table;
  const larger = new Float64Array(length);
  larger.set(table);
  return larger;
}
