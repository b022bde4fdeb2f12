/** Reads predicted threads as the real tasks, in whatever order and on whichever thread. */
import { countsOf } from '../lists';
import { firstIndexes } from '../question';
import type { Place } from '../step';
import { stretchesOf, type Stretch } from './align';
import { prepareAsked, type Asked, type Asking, type Row } from './asked';
import type { Task } from './tasks';

/** Tasks that read alike can be fitted in very many ways. The search gives up after this many. */
const MOST_TRIES = 2_000;

export interface Sharing extends Asking {
  /** No step was lost to the limit, so there were no tasks but these. */
  whole: boolean;
  /** One thread could have taken several tasks, even if none did. */
  hasPool: boolean;
}

/** The tasks that have the same steps. */
interface Kind {
  id: number;
  task: Task;
  left: number;
  asked?: Asked;
}

/** How far the predicted threads have been read. */
interface Position {
  thread: number;
  index: number;
  /** The real steps that this thread has accounted for. */
  steps: number;
  /** An earlier thread reached the limit, so it may have had more tasks than it lists. */
  open: boolean;
}

interface Move {
  kind: Kind;
  /** A task that a pool's list breaks off in could be any that starts so, and uses none up. */
  uses: number;
  stretch: Stretch;
  to: Position;
}

/** The rows of a reading in which every task is used once, or null if there is none. */
export function readAsTasks(
  listed: (Place | null)[][],
  tasks: Task[],
  sharing: Sharing,
): Row[] | null {
  const kinds = kindsOf(tasks);
  const pooled = sharing.hasPool || new Set(tasks.map(({ path }) => path)).size < tasks.length;
  const isDone = ({ thread, open }: Position): boolean =>
    thread === listed.length && ((open && pooled) || kinds.every(({ left }) => left <= 0));
  const movesAt = (at: Position): Move[] =>
    movesFrom(at, listed[at.thread] ?? [], kinds, { ...sharing, hasPool: pooled });

  const start = { thread: 0, index: 0, steps: 0, open: false };
  if (isDone(start)) return [];
  // Depth first, with a stack of its own: a reply may list thousands of tasks.
  const taken: Move[] = [];
  const choices = [movesAt(start)];
  const tried = new Set<string>();
  while (choices.length > 0 && tried.size < MOST_TRIES + taken.length) {
    const move = choices.at(-1)!.pop();
    if (move === undefined) {
      choices.pop();
      const undone = taken.pop();
      if (undone) undone.kind.left += undone.uses;
      continue;
    }
    move.kind.left -= move.uses;
    taken.push(move);
    if (isDone(move.to)) return taken.flatMap(({ stretch }) => stretch.rows());
    const used = countsOf(taken.flatMap(({ kind, uses }) => (uses > 0 ? kind.id : [])));
    const state = JSON.stringify([move.to, [...used].sort(([a], [b]) => a - b)]);
    choices.push(tried.has(state) ? [] : movesAt(move.to));
    tried.add(state);
  }
  return null;
}

/** Sorted, so that those which start alike are together. */
function kindsOf(tasks: Task[]): Kind[] {
  const kinds = new Map<string, Kind>();
  for (const task of tasks) {
    const key = `${task.steps.join()},${task.cut}`;
    const kind = kinds.get(key) ?? { id: kinds.size, task, left: 0 };
    kind.left++;
    kinds.set(key, kind);
  }
  return [...kinds].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, kind]) => kind);
}

/** The likeliest comes last: the longest task, with the least notation. */
function movesFrom(
  at: Position,
  listed: (Place | null)[],
  kinds: Kind[],
  sharing: Sharing,
): Move[] {
  const { ask, whole, hasPool } = sharing;
  const moves: Move[] = [];
  /** The first steps of a task that did not fit to its end. No other that starts so will. */
  let misfit: Place[] = [];
  const nextThread = (open: boolean): Position => ({
    thread: at.thread + 1,
    index: 0,
    steps: 0,
    open: at.open || open,
  });
  const othersLeft = (kind: Kind): boolean =>
    !whole || kinds.some((other) => other.left > (other === kind ? 1 : 0));
  for (const kind of kinds) {
    if (kind.left <= 0 && whole) continue;
    const { task } = kind;
    const { length } = task.steps;
    if (misfit.length > 0 && misfit.every((place, index) => task.steps[index] === place)) continue;
    const asked = (kind.asked ??= askedOf(task, sharing));
    const cut = task.cut || (!whole && task.to === task.path.places.length);
    const stretches = stretchesOf(asked, listed, at.index);
    // Whether a loop's test is its last shows only in the step after it.
    const seen = stretches.reduce((most, { steps }) => Math.max(most, steps), 0) + 2;
    misfit = hasPool && seen <= length ? task.steps.slice(0, seen) : [];
    for (const stretch of stretches) {
      const { end } = stretch;
      const steps = at.steps + stretch.steps;
      const finished = stretch.steps === length;
      const isLast = end === listed.length;
      // As for the calling thread, a list may spend up to half of its length on notation.
      const full = steps >= ask || (isLast && end >= ask && steps * 2 >= ask);
      if ((finished && isLast) || (full && (!finished || cut || othersLeft(kind)))) {
        moves.push({ kind, stretch, uses: finished || !hasPool ? 1 : 0, to: nextThread(full) });
        break;
      }
      if (!finished) continue;
      moves.push({ kind, stretch, uses: 1, to: { ...at, index: end, steps } });
      // All of its lines may still be running, but the task listed again is a second task.
      if (length > 1 && task.steps.every((place, index) => listed[end + index] === place)) break;
    }
  }
  const notation = ({ stretch }: Move): number => Math.abs(stretch.end - at.index - stretch.steps);
  return moves.sort((a, b) => a.stretch.steps - b.stretch.steps || notation(b) - notation(a));
}

function askedOf({ path, from, to, entries, steps, cut }: Task, asking: Asking): Asked {
  const own = { places: path.places.slice(from, to), depths: path.depths.slice(from, to), entries };
  const indexes = firstIndexes(own, asking.inScope, steps.length);
  return prepareAsked(asking, { path: own, indexes, cut });
}
