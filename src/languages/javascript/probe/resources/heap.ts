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
export function collectors(): Record<'full' | 'young', () => void> {
  setFlagsFromString('--expose-gc');
  const collect = runInNewContext('gc') as (options?: object) => void;
  setFlagsFromString('--no-expose-gc');
  const minor = { __proto__: null, type: 'minor', execution: 'sync' };
  return { full: () => collect(), young: () => collect(minor) };
}
