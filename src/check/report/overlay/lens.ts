import { abbreviate } from '../../../core/format';
import type { Prediction } from '../../../core/prediction';
import { printable } from '../../../core/printable';
import type { Run } from '../../../core/run';
import { coverageText, summaryLine } from '../summary';
import { countedLines } from '../view/counts';

/** Short enough for a lens, and still plain about what is no model. */
export function shortLabel({ model, origin }: Pick<Prediction, 'model' | 'origin'>): string {
  return origin === 'baseline' ? 'baseline (no model)' : printable(abbreviate(model, 32));
}

/** The summary, with whose prediction it judges and, if not all, how much of the call. */
export function verdictLine(run: Run, prediction: Prediction | null): string {
  const summary = summaryLine(run, prediction ?? undefined);
  if (!prediction) return summary;
  const partly =
    prediction.predicted &&
    countedLines(run, prediction).length === 0 &&
    run.question?.steps.length !== run.actual.trace?.projectSteps;
  return `${shortLabel(prediction)}: ${summary}${partly ? ` · ${coverageText(run)}` : ''}`;
}

/** The verdict comes first, since a narrow list shows only the start. */
export const historyLine = (run: Run, prediction?: Prediction): string =>
  `${summaryLine(run, prediction)}${prediction ? ` · ${shortLabel(prediction)}` : ''}`;
