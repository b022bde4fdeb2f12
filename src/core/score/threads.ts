import type { Trace } from '../actual';
import { CodeMap } from '../code-map';
import { countsOf } from '../lists';
import { firstIndexes, inScope } from '../question';
import type { Question, Run } from '../run';
import { stepAt, type Place } from '../step';
import { align, type Alignment } from './align';
import { prepareAsked, type Asking, type Row } from './asked';
import { readAsTasks } from './share-out';
import { keptAll, tasksOf } from './tasks';

/** Comparing every pair costs their product, so threads past this many pair off in order. */
const MOST_PAIRED = 32;

export interface ThreadsVerdict {
  exact: boolean;
  rows: Row[];
}

/** The other threads' tasks may be predicted in any order, and shared out in any way. */
export function judgeThreads(
  run: Run,
  trace: Trace,
  predicted: (Place | null)[][],
  asking: Asking,
): ThreadsVerdict {
  const listed = predicted.filter((steps) =>
    steps.some((place) => place === null || asking.inScope(place)),
  );
  const whole = keptAll(trace, asking);
  const texts = [run.target.call, run.target.setup, ...run.sources.map(({ text }) => text)];
  const hasPool = texts.some((text) => /pool|executor|to_thread/i.test(text ?? ''));
  for (const unit of ['call', 'pass'] as const) {
    const rows = readAsTasks(listed, tasksOf(trace, asking, unit), { ...asking, whole, hasPool });
    if (rows) return { exact: true, rows };
  }
  return { exact: false, rows: pairOff(trace, listed, asking) };
}

/**
 * Whether the other threads of two traced runs did the same tasks, whatever the share-out. The
 * first run's question gives the scope, and how far into each task to look.
 */
export function sameTasks(a: Run, b: Run): boolean {
  const { question } = a;
  if (question === null || a.actual.trace === null || b.actual.trace === null) return true;
  const [one, other] = [workOf(a, question), workOf(b, question)];
  const by = one.whole && other.whole ? 'tasks' : 'lines';
  const [x, y] = [one[by](), other[by]()];
  return x.size === y.size && [...x].every(([key, count]) => y.get(key) === count);
}

/** How often the other threads did each task, or else each line, by names that fit any run. */
function workOf(run: Run, { scope, ask }: Question) {
  const trace = run.actual.trace!;
  const asking = { code: new CodeMap(run.sources), inScope: inScope(run, scope), ask };
  const name = (place: Place): string => String(stepAt(place, run.sources));
  const lines = trace.hits.filter((line) => line.threadHits > 0 && asking.inScope(line.place));
  return {
    whole: keptAll(trace, asking),
    tasks: () =>
      countsOf(tasksOf(trace, asking, 'pass').map(({ steps }) => steps.map(name).join())),
    lines: () => new Map(lines.map(({ place, threadHits }) => [name(place), threadHits])),
  };
}

/** Lays each predicted thread over the real one that fits it best, to show which lines differ. */
function pairOff(trace: Trace, listed: (Place | null)[][], asking: Asking): Row[] {
  const { ask, inScope } = asking;
  const real = trace.threadPaths.flatMap((path) => {
    const indexes = firstIndexes(path, inScope, ask + 1);
    const steps = { path, indexes: indexes.slice(0, ask), cut: indexes.length > ask };
    return indexes.length === 0 ? [] : [prepareAsked(asking, steps)];
  });

  const errors = ({ rows }: Alignment): number =>
    rows.filter(({ kind }) => kind === 'missed' || kind === 'extra').length;
  const pairs = real.flatMap((asked, thread) =>
    listed.flatMap((steps, guess) => {
      if (guess !== thread && Math.max(guess, thread) >= MOST_PAIRED) return [];
      const alignment = align(asked, steps, false);
      return [{ thread, guess, alignment, errors: errors(alignment) }];
    }),
  );

  const [threadsLeft, guessesLeft] = [new Set(real.keys()), new Set(listed.keys())];
  const alignments: Alignment[] = [];
  for (const { thread, guess, alignment } of pairs.sort((a, b) => a.errors - b.errors)) {
    if (!threadsLeft.has(thread) || !guessesLeft.delete(guess)) continue;
    threadsLeft.delete(thread);
    alignments.push(alignment);
  }
  const path = { places: [], depths: [], entries: [] };
  const none = prepareAsked(asking, { path, indexes: [], cut: false });
  for (const thread of threadsLeft) alignments.push(align(real[thread]!, [], false));
  for (const guess of guessesLeft) alignments.push(align(none, listed[guess]!, false));
  return alignments.flatMap(({ rows }) => rows);
}
