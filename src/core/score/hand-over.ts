/** When a call leaves its target to other threads, an answer may file their steps either way. */
import type { Trace } from '../actual';
import type { Predicted } from '../prediction';
import type { Question, Run } from '../run';
import { placeOfStep, sourceOf, type Place, type Step } from '../step';
import type { Asking } from './asked';
import { judgeThreads } from './threads';

type Traces = Pick<Predicted, 'trace' | 'threads'>;

/** The lines that only the calling thread ran, in a trace that follows another instead. */
export function leftBehind({ handedOver, hits, threadPaths }: Trace): Set<Place> {
  if (!handedOver) return new Set();
  const elsewhere = new Set(threadPaths.flatMap(({ places }) => [...new Set(places)]));
  const lines = hits.filter((line) => line.hits === 0 && !elsewhere.has(line.place));
  return new Set(lines.map(({ place }) => place));
}

/** The answer's steps, under `trace` and `threads` as the run has them. */
export function refiled(
  run: Run,
  trace: Trace,
  question: Question,
  given: Traces,
  asking: Asking,
): Traces {
  const placeOf = (step: Step): Place | null => placeOfStep(step, run.sources);
  const counts = (step: Step): boolean => asking.inScope(placeOf(step) ?? 0);
  const [own, threads] = [given.trace ?? [], given.threads ?? []];
  if (trace.handedOver) {
    if (own.some(counts) || threads.length === 0) return given;
    const all = { ...trace, threadPaths: [trace.path, ...trace.threadPaths] };
    const listed = threads.map((steps) => steps.map(placeOf));
    return judgeThreads(run, all, listed, asking).exact
      ? { trace: question.steps, threads: question.threads }
      : { trace: threads.flat(), threads: null };
  }

  // Tasks that raced stay apart, so only the caller's steps in other files are its trace.
  const inFile = trace.hits.filter(({ place }) => sourceOf(place) === 0);
  const reachedFile = inFile.length === 0 || inFile.some(({ hits }) => hits > 0);
  if (reachedFile || question.threads.length === 0 || (given.trace ?? given.threads) === null)
    return given;
  const isTask = (step: Step): boolean => counts(step) && sourceOf(placeOf(step) ?? 0) === 0;
  return own.some(isTask)
    ? { trace: question.steps, threads: [own, ...threads] }
    : { trace: own, threads: given.threads ?? (question.steps.length === 0 ? [] : null) };
}
