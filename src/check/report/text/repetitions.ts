import type { Path } from '../../../core/actual';
import type { Source, Statement } from '../../../core/outline';
import { placeOf, type Place } from '../../../core/step';

/** The middle of a long loop, or of many calls from one statement: steps `from` up to `to`. */
export interface Repetition {
  unit: 'passes' | 'calls';
  count: number;
  from: number;
  to: number;
}

const [KEPT_FIRST, KEPT_LAST, FEWEST_FOLDED] = [3, 2, 4];

interface Open {
  unit: Repetition['unit'];
  depth: number;
  /** A loop's header, and its first and last lines. */
  header: Place;
  first: Place;
  last: Place;
  /** The step at which each pass or call began. */
  starts: number[];
}

/** By the step at which each begins. They nest, and never overlap. */
export function findRepetitions(path: Path, sources: readonly Source[]): Map<number, Repetition> {
  const loops = new Map<Place, Statement>();
  for (const [index, { outline }] of sources.entries()) {
    for (const statement of outline.statements) {
      const isLoop = statement.kind === 'loop' || statement.kind === 'do-while';
      if (isLoop) loops.set(placeOf(index, statement.line), statement);
    }
  }
  const found = new Map<number, Repetition>();
  const open: Open[] = [];
  const close = (): void => {
    const { unit, starts } = open.pop()!;
    const count = starts.length - KEPT_FIRST - KEPT_LAST;
    if (count < FEWEST_FOLDED) return;
    const from = starts[KEPT_FIRST]!;
    found.set(from, { unit, count, from, to: starts.at(-KEPT_LAST)! });
  };
  let nextEntry = 0;
  for (const [step, place] of path.places.entries()) {
    const depth = path.depths[step]!;
    const enters = path.entries[nextEntry] === step;
    if (enters) nextEntry++;
    const isOver = (top: Open): boolean =>
      top.depth > depth ||
      (top.depth === depth &&
        top.unit === 'passes' &&
        (enters || place < top.first || place > top.last));
    while (open.length > 0 && isOver(open.at(-1)!)) close();
    const repeat = (unit: Open['unit'], header: Place, first: Place, last: Place): void => {
      const top = open.at(-1);
      if (top?.depth === depth && top.header === header) top.starts.push(step);
      else open.push({ unit, depth, header, first, last, starts: [step] });
    };
    if (enters) repeat('calls', 0, 0, 0);
    const loop = loops.get(place);
    if (loop) {
      const start = place - loop.line;
      repeat('passes', place, start + loop.startLine, start + loop.endLine);
    }
  }
  while (open.length > 0) close();
  return found;
}
