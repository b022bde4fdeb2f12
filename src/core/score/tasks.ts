/** Divides the other threads' steps into tasks: what a pool could have given to any thread. */
import type { Path, Trace } from '../actual';
import { isLoop, type CodeMap } from '../code-map';
import { countsOf } from '../lists';
import { sum } from '../numbers';
import type { Place } from '../step';
import type { Asking } from './asked';

export interface Task {
  /** Its thread, and where it lies in that thread's path. */
  path: Path;
  from: number;
  to: number;
  /** As in a path, counted from `from`. */
  entries: number[];
  /** Its first `ask` steps in the scope. */
  steps: Place[];
  /** It has more than those. */
  cut: boolean;
}

/** How a worker takes its next item from a queue that it shares with others. */
const TAKES = /\.(get_nowait\b|popleft\(|pop\(0?\)|get(,|\((\)|block|timeout|True|False)))/;

/**
 * A task is a call that a library makes into the project. With `pass`, so is each pass of a loop in
 * which several threads take from a queue, as the workers of a home-made pool do.
 */
export function tasksOf({ threadPaths }: Trace, asking: Asking, unit: 'call' | 'pass'): Task[] {
  const { code, inScope, ask } = asking;
  const outermost = threadPaths.map(({ places, depths }) => [
    ...new Set(places.filter((_, index) => depths[index] === 1)),
  ]);
  const shared = [...countsOf(outermost.flat())].filter(([, threads]) => threads > 1);
  const queues = new Set(
    unit === 'pass' ? shared.flatMap(([place]) => queueLoopAt(place, code) ?? []) : [],
  );
  return threadPaths.flatMap((path, thread) => {
    // Coroutines take turns within their thread, so they cannot be told apart or reordered.
    const takesTurns = outermost[thread]!.some((place) =>
      code.statements(place).some(({ suspends }) => suspends),
    );
    const entries = new Set(path.entries);
    const tasks: Task[] = [];
    path.places.forEach((place, index) => {
      const begins =
        path.depths[index] === 1 && !takesTurns && (entries.has(index) || queues.has(place));
      if (begins || index === 0)
        tasks.push({ path, from: index, to: 0, entries: [], steps: [], cut: false });
      const task = tasks.at(-1)!;
      task.to = index + 1;
      if (entries.has(index)) task.entries.push(index - task.from);
      if (!inScope(place)) return;
      if (task.steps.length < ask) task.steps.push(place);
      else task.cut = true;
    });
    return tasks.filter(({ steps }) => steps.length > 0);
  });
}

/** The header of the innermost loop at or around a statement that takes from a queue. */
function queueLoopAt(place: Place, code: CodeMap): Place | undefined {
  if (!TAKES.test(code.text(place) ?? '')) return undefined;
  const loop = [...code.statements(place), ...code.ancestors(place)].find(isLoop);
  return loop && code.beside(place, loop.line);
}

/** Whether the paths hold every step that the other threads took in the scope. */
export function keptAll({ hits, threadPaths }: Trace, { inScope, ask }: Asking): boolean {
  const kept = threadPaths.map(({ places }) => places.filter(inScope).length);
  const taken = sum(hits.map(({ place, threadHits }) => (inScope(place) ? threadHits : 0)));
  // The limit on steps is never below `ask`.
  return taken <= sum(kept) || kept.every((steps) => steps < ask);
}
