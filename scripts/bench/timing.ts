import { median } from '../../src/core/numbers';

/** The median seconds of each task. They take turns, so that a drifting machine affects all alike. */
export async function medianSeconds<Name extends string>(
  tasks: Record<Name, () => unknown>,
  rounds: number,
  { warmUp = true } = {},
): Promise<Record<Name, number>> {
  const entries = Object.entries<() => unknown>(tasks).map(([name, task]) => ({
    name,
    task,
    times: [] as number[],
  }));
  // Round 0 only warms caches.
  for (let round = warmUp ? 0 : 1; round <= rounds; round++) {
    for (const { task, times } of entries) {
      const start = performance.now();
      await task();
      if (round > 0) times.push((performance.now() - start) / 1000);
    }
  }
  return Object.fromEntries(entries.map(({ name, times }) => [name, median(times)])) as Record<
    Name,
    number
  >;
}
