import { abbreviate } from '../../../core/format';
import type { Prediction } from '../../../core/prediction';
import { printable } from '../../../core/printable';
import type { Run } from '../../../core/run';
import { coverageText, nameParts, summaryForms } from '../summary';
import { countedLines } from '../view/counts';

const LEAST_LABEL_CHARS = 20;

/** Short enough for a lens, with only the settings that tell it from the run's other predictions. */
export function shortLabel({ predictions }: Run, { model, origin }: Prediction): string {
  if (origin === 'baseline') return 'baseline (no model)';
  const [name, ...settings] = nameParts(model);
  const alike = predictions.map((each) => nameParts(each.model)).filter(([own]) => own === name);
  const telling = settings.filter((setting) => alike.some((parts) => !parts.includes(setting)));
  return printable([name!, ...telling].map((part) => abbreviate(part, 32)).join(', '));
}

/**
 * The summary, with whose prediction it judges and, if not all, how much of the call. It says as
 * much as fits in `room` characters.
 */
export function verdictLine(run: Run, prediction: Prediction | null, room = Infinity): string {
  const forms = summaryForms(run, prediction ?? undefined);
  const partly =
    prediction?.predicted &&
    countedLines(run, prediction).length === 0 &&
    run.question?.steps.length !== run.actual.trace?.projectSteps;
  const label = prediction && shortLabel(run, prediction);
  const brief = label && abbreviate(label, LEAST_LABEL_CHARS);
  const lines = [
    [forms[0], partly && coverageText(run), label],
    ...forms.flatMap((form) => [
      [form, label],
      [form, brief],
    ]),
    forms.slice(-1),
  ].map((parts) => parts.filter(Boolean).join(' · '));
  return lines.find(({ length }) => length <= room) ?? lines.at(-1)!;
}
