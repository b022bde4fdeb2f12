import type { Path } from './actual';
import { chooseCheckpoints } from './checkpoints/choose';
import { sum } from './numbers';
import type { Question, Run } from './run';
import { scopeFilter, startOf, targetRange } from './scope';
import { stepAt, type Place } from './step';
import { SCOPES, type Scope } from './vocabulary';

type Traced = Pick<Run, 'target' | 'sources' | 'actual'>;

export function inScope(run: Traced, scope: Scope): (place: Place) => boolean {
  const hits = run.actual.trace?.hits ?? [];
  return scopeFilter(scope, targetRange(run.sources[0]!, run.target.function, hits));
}

/** The indexes of a path's first `limit` steps that pass. */
export function firstIndexes(
  path: Path,
  passes: (place: Place) => boolean,
  limit: number,
): number[] {
  const indexes: number[] = [];
  for (let index = 0; index < path.places.length && indexes.length < limit; index++) {
    if (passes(path.places[index]!)) indexes.push(index);
  }
  return indexes;
}

/** Fewer steps than this say less than the first steps of a wider scope. */
const enoughOf = (ask: number): number => Math.min(ask, Math.max(4, ask / 10));

/**
 * Settles what a model is asked. `auto` takes the widest scope that fits in `ask` steps, or else
 * the narrowest. It passes over a scope with too few steps, unless the whole call fits.
 */
export function poseQuestion(run: Traced, wanted: Scope | 'auto', ask: number): Question | null {
  const { trace, outcome } = run.actual;
  if (trace === null) return null;
  const count = (scope: Scope, threads = false): number => {
    const passes = inScope(run, scope);
    const lines = trace.hits.filter(({ place }) => passes(place));
    return sum(lines.map((line) => line.hits + (threads ? line.threadHits : 0)));
  };
  // An unfinished call fits nowhere by its counts alone, but its steps so far are still asked.
  const fits = (scope: Scope): boolean => count(scope) > 0 && count(scope) <= ask;
  const choose = (): Scope => {
    // After a hand-over, the steps that led up to it are no part of the question.
    const threads = !trace.handedOver;
    if (fits('project'))
      return count('project', threads) > count('file', threads) ? 'project' : 'file';
    const isEnough = (scope: Scope): boolean => count(scope, threads) >= enoughOf(ask);
    if (fits('file') && isEnough('file')) return 'file';
    // The first task that a test hands over may be only a handler's dependency.
    if (trace.handedOver && run.target.test !== null) return 'file';
    if (run.target.function !== null && count('function') > 0 && isEnough('function'))
      return 'function';
    return (count('file') > 0 && isEnough('file')) || count('project') === 0 ? 'file' : 'project';
  };
  const asked = wanted === 'auto' ? choose() : wanted;
  const scope = asked === 'function' && run.target.function === null ? 'file' : asked;

  const seenWhole = SCOPES.indexOf(scope) <= SCOPES.findIndex((name) => name === trace.wholeScope);
  const passes = inScope(run, scope);
  const stepsOf = (path: Path, indexes: number[]): Question['steps'] =>
    indexes.map((index) => stepAt(path.places[index]!, run.sources));
  const pathIndexes = firstIndexes(trace.path, passes, ask);
  return {
    scope,
    steps: stepsOf(trace.path, pathIndexes),
    cut:
      count(scope) > pathIndexes.length ||
      (trace.partial && !seenWhole) ||
      outcome?.kind === 'timeout',
    ask,
    scopeSteps: count(scope),
    pathIndexes,
    threads: trace.threadPaths
      .map((path) => stepsOf(path, firstIndexes(path, passes, ask)))
      .filter((steps) => steps.length > 0),
    checkpoints:
      trace.recorder === 'debugger' ? [] : chooseCheckpoints(run.sources, startOf(run), passes),
  };
}
