import { abbreviate } from '../../../core/format';
import type { Prediction } from '../../../core/prediction';
import { printable } from '../../../core/printable';
import type { Run } from '../../../core/run';
import { coverageText, nameParts, summaryLine } from '../summary';
import { countedLines } from '../view/counts';

/** Short enough for a lens, with only the settings that tell it from the run's other predictions. */
export function shortLabel({ predictions }: Run, { model, origin }: Prediction): string {
  if (origin === 'baseline') return 'baseline (no model)';
  const [name, ...settings] = nameParts(model);
  const alike = predictions.map((each) => nameParts(each.model)).filter(([own]) => own === name);
  const telling = settings.filter((setting) => alike.some((parts) => !parts.includes(setting)));
  return printable([name!, ...telling].map((part) => abbreviate(part, 32)).join(', '));
}

/** The summary, with whose prediction it judges and, if not all, how much of the call. */
export function verdictLine(run: Run, prediction: Prediction | null): string {
  const summary = summaryLine(run, prediction ?? undefined);
  if (!prediction) return summary;
  const partly =
    prediction.predicted &&
    countedLines(run, prediction).length === 0 &&
    run.question?.steps.length !== run.actual.trace?.projectSteps;
  return `${shortLabel(run, prediction)}: ${summary}${partly ? ` · ${coverageText(run)}` : ''}`;
}

/** The verdict comes first, since a narrow list shows only the start. */
export const historyLine = (run: Run, prediction?: Prediction): string =>
  `${summaryLine(run, prediction)}${prediction ? ` · ${shortLabel(run, prediction)}` : ''}`;
