/** What one answer says of a whole call. */
import { NOTHING_PREDICTED } from '../../core/answer';
import { judge } from '../../core/judge';
import type { Unjudged } from '../../core/judgement';
import type { Prediction } from '../../core/prediction';
import type { Run } from '../../core/run';

/** Each is null where it was not asked, or is not judged. */
export interface WholeCallResult {
  /** An answer with no counts has no error to measure. */
  lineCounts: { exact: boolean; logError: number | null } | null;
  /** `visit` is null if it never comes, and `right` if the value is not judged. */
  checkpoints: { visit: number | null; right: boolean | null }[] | null;
}

/**
 * A model that leaves a question out is judged as if it had given an empty answer, so that the gate
 * decides what of that is a mistake. 0.1.0's prompts, which have no `shown`, asked neither.
 */
function answerOn(run: Run, prediction: Prediction, id: 'counts' | 'checkpoints') {
  if (prediction.predicted?.[id]) return prediction;
  if (prediction.shown === undefined) return null;
  return judge(run, { ...prediction, predicted: { ...NOTHING_PREDICTED, [id]: {} } });
}

/** `unjudged` is what was not judged so far, and comes back with what these two add. */
export function wholeCallResult(
  run: Run,
  prediction: Prediction | null,
  unjudged: Unjudged,
): WholeCallResult & { unjudged: Unjudged } {
  const { question, actual } = run;
  // A short call's counts are not asked, and would be easy points.
  const counted = prediction && question?.cut ? answerOn(run, prediction, 'counts') : null;
  const valued = prediction && actual.checkpoints ? answerOn(run, prediction, 'checkpoints') : null;
  const why = { ...unjudged };
  if (counted?.unjudged?.counts) why.counts = counted.unjudged.counts;
  if (valued?.unjudged?.checkpoints) why.checkpoints = valued.unjudged.checkpoints;
  const checkpoints = (valued?.judgement?.checkpoints.items ?? []).flatMap(({ verdict }, at) => {
    const right = why.checkpoints || verdict === 'not-judged' ? null : verdict === 'right';
    return verdict === 'unreached' ? [] : { visit: actual.checkpoints![at]!.visit, right };
  });
  return {
    unjudged: why,
    lineCounts:
      counted && !why.counts
        ? {
            exact: counted.scores.countsExact === true,
            logError: prediction!.scores.countsLogError,
          }
        : null,
    checkpoints: checkpoints.length > 0 ? checkpoints : null,
  };
}
