/** How far a prediction moved when the code was shaken, in the original's lines. */
import { countsOf } from '../core/lists';
import type { Prediction } from '../core/prediction';
import type { Run } from '../core/run';
import { parseLiteral } from '../core/score/literal';
import { sameValue } from '../core/score/same-value';
import { lineOf, placeOfStep, sourceOf, type Place } from '../core/step';

export interface Sample {
  run: Run;
  prediction: Prediction | undefined;
  /** Where each of the original's lines is in this run. Absent when none has moved. */
  lines?: readonly number[];
}

/** The predicted steps with notation forgiven, or null if no trace was judged. */
export function predictedPlaces({ run, prediction, lines }: Sample): Place[] | null {
  const rows = prediction?.judgement?.trace?.alignment;
  if (rows === undefined || prediction!.unjudged?.trace) return null;
  const original = new Map(lines?.map((line, was) => [line, was]));
  return rows.flatMap(({ kind, step, actual }) => {
    if (kind === 'missed' || kind === 'unanswered' || (kind === 'forgiven' && actual === null))
      return [];
    // 0 stands for a line that is in no file, or only in the variant.
    const place = placeOfStep(step, run.sources) ?? 0;
    return lines && sourceOf(place) === 0 ? (original.get(lineOf(place)) ?? 0) : place;
  });
}

export interface Movement {
  /** Null when either sample has no trace that was judged. */
  path: boolean | null;
  /** The statements whose predicted count changed. */
  statements: Place[];
  result: boolean | null;
}

export function movementOf(original: Sample, other: Sample): Movement {
  const [before, after] = [predictedPlaces(original), predictedPlaces(other)];
  const result = resultMoved(original.prediction, other.prediction);
  if (before === null || after === null) return { path: null, statements: [], result };
  const [was, now] = [countsOf(before), countsOf(after)];
  const statements = [...new Set([...before, ...after])].filter(
    (place) => place !== 0 && was.get(place) !== now.get(place),
  );
  return { path: before.join() !== after.join(), statements, result };
}

function resultMoved(original?: Prediction, other?: Prediction): boolean | null {
  const [before, after] = [original?.predicted?.outcome, other?.predicted?.outcome];
  if (!before || !after) return null;
  if ([original, other].some((each) => each?.judgement?.outcome === 'not-judged')) return null;
  if (before.kind !== after.kind || before.exception !== after.exception) return true;
  const [was, now] = [parseLiteral(before.value ?? ''), parseLiteral(after.value ?? '')];
  return was && now ? !sameValue(was, now) && !sameValue(now, was) : before.value !== after.value;
}
