import type { Path } from '../core/actual';
import type { Run } from '../core/run';

/**
 * Of the steps from `from` up to `to`, which were not asked, those that scoring can notice: each
 * that comes back to a shallower frame, and the last of each frame that is still running at `to`.
 */
function noticed(
  { depths }: Path,
  isEntry: ReadonlySet<number>,
  from: number,
  to: number,
): number[] {
  const kept = new Set<number>();
  for (let index = from, least = Infinity; index < to; index++) {
    const level = depths[index]! - (isEntry.has(index) ? 0.5 : 0);
    if (level < least) kept.add(index);
    least = Math.min(least, level);
  }
  for (let index = to - 1, least = Infinity; index >= from; index--) {
    if (depths[index]! < least) kept.add(index);
    least = Math.min(least, depths[index]!);
  }
  return [...kept].sort((a, b) => a - b);
}

/**
 * A run to hand to a class. It scores any answer as the whole run would, but lacks the bulk of a
 * long trace, the recorded variables, the prompts and this machine's paths.
 */
export function portableRun(run: Run): Run {
  const { actual, question } = run;
  const base: Run = {
    ...run,
    target: { ...run.target, root: '' },
    runtime: { ...run.runtime, executable: '' },
    predictions: run.predictions.map((prediction) => ({ ...prediction, prompt: null })),
    recording: undefined,
    loaded: undefined,
  };
  if (actual.trace === null || question === null) return base;
  const { path, threadPaths } = actual.trace;
  const isEntry = new Set(path.entries);
  const end = path.places.length;
  const kept = [...question.pathIndexes, end]
    .flatMap((index, at) => [
      ...noticed(path, isEntry, (question.pathIndexes[at - 1] ?? -1) + 1, index),
      index,
    ])
    .slice(0, -1);
  const moved = new Map(kept.map((index, at) => [index, at]));
  return {
    ...base,
    question: { ...question, pathIndexes: question.pathIndexes.map((index) => moved.get(index)!) },
    actual: {
      ...actual,
      trace: {
        ...actual.trace,
        lines: [],
        threads: [],
        threadPaths: threadPaths.map(() => ({ places: [], depths: [], entries: [] })),
        path: {
          places: kept.map((index) => path.places[index]!),
          depths: kept.map((index) => path.depths[index]!),
          entries: kept.flatMap((index, at) => (isEntry.has(index) ? [at] : [])),
        },
      },
    },
  };
}
