/** Whether a model holds up at one size. */
import { FIGURE } from '../core/figures';
import { formatCount } from '../core/format';
import type { Run } from '../core/run';
import { whyNotAsked } from '../check/report/view/unjudged';
import { listed } from '../document/words';
import type { Cliff } from './study';

export type Point = Cliff['points'][number];

const FOLLOWED = ['trace', 'counts', 'checkpoints', 'outcome'] as const;

/** How the model with this index failed, as a clause. Refusing and breaking off are failures too. */
export function failureIn(run: Run, index: number): string | undefined {
  const prediction = run.predictions[index];
  if (!prediction || prediction.errorKind === 'endpoint' || whyNotAsked(prediction))
    return undefined;
  const { judgement, predicted } = prediction;
  if (judgement === null) return 'it gave no readable answer';
  const wrong = FOLLOWED.filter((id) =>
    id === 'outcome' ? judgement[id] === 'wrong' : judgement[id]?.verdict === 'wrong',
  );
  if (wrong.length > 0) return `it got the ${listed(wrong.map((id) => FIGURE[id].name))} wrong`;
  if (judgement.trace?.verdict === 'cut')
    return `it broke off after ${formatCount(judgement.trace.matched)} of the ${formatCount(judgement.trace.asked)} steps asked`;
  return run.question && predicted?.trace === null ? 'it gave no trace' : undefined;
}

/** Null where nothing was wrong, but the trace was not judged. */
export const holdsIn = (run: Run, index: number): boolean | null =>
  failureIn(run, index) ? false : (run.predictions[index]?.scores.traceExact ?? null);

/** The smallest size at which a model failed, and the largest below it at which it held. */
export function edgeOf(points: readonly Point[], index: number): { held?: Point; failed?: Point } {
  const fall = points.findIndex(({ run }) => holdsIn(run, index) === false);
  const before = fall < 0 ? points : points.slice(0, fall);
  return { held: before.findLast(({ run }) => holdsIn(run, index)), failed: points[fall] };
}

/** The smallest call at which any model failed, and that model's index. */
export function smallestFailure({ points }: Cliff): (Point & { index: number }) | undefined {
  for (const point of points) {
    const index = point.run.predictions.findIndex((_, at) => failureIn(point.run, at));
    if (index >= 0) return { ...point, index };
  }
  return undefined;
}
