import { abbreviate, formatCount, plural } from '../../../core/format';
import type { AlignedStep, TraceVerdict } from '../../../core/judgement';
import type { Prediction } from '../../../core/prediction';
import type { Run } from '../../../core/run';
import type { Step } from '../../../core/step';
import { DIVERGENCE_KINDS, NOTATIONS, SCOPE_WORDS, stepLabel } from '../../../document/words';
import { foldsOf } from './folds';
import type { SourceLines } from './spots';
import type { DivergenceView, StepRow, Steps } from './types';

/** Twice the most that can be asked, so only a runaway reply is cut. */
const MOST_ROWS = 10_000;

const label = (step: Step): string => abbreviate(String(step), 120);

/** `2, 3, 4, and 190 more`. */
export function stepList(steps: readonly Step[], most: number): string {
  const more = steps.length > most ? `, and ${formatCount(steps.length - most)} more` : '';
  return steps.slice(0, most).map(label).join(', ') + more;
}

export function stepsOf(run: Run, lines: SourceLines, trace: TraceVerdict | null): Steps | null {
  if (run.question === null) return null;
  const aligned: (Omit<AlignedStep, 'kind'> & Pick<StepRow, 'kind'>)[] =
    trace?.alignment ??
    run.question.steps.map((step, actual) => ({ kind: 'ran', step, actual, predicted: null }));
  const rows = aligned
    .slice(0, MOST_ROWS)
    .map(({ kind, step, actual, predicted, notation }): StepRow => ({
      kind,
      label: label(step),
      name: label(stepLabel(step)),
      spot: lines.spotOf(step),
      actual: actual === null ? null : actual + 1,
      predicted: predicted === null ? null : predicted + 1,
      note: notation === undefined ? null : NOTATIONS[notation],
    }));
  const first = rows.findIndex(({ kind }) => kind === 'missed' || kind === 'extra');
  const divergence = trace?.divergence && first >= 0 ? first : null;
  const { scope, scopeSteps, steps } = run.question;
  const partly = steps.length < (run.actual.trace?.projectSteps ?? 0);
  const which = steps.length < scopeSteps ? `The first ${formatCount(steps.length)} of the` : 'The';
  const caption = [
    partly && `${which} ${plural(scopeSteps, 'step')} in ${SCOPE_WORDS[scope]}.`,
    aligned.length > rows.length &&
      `Not shown: ${plural(aligned.length - rows.length, 'more row')}.`,
  ].filter(Boolean);
  return { rows, folds: foldsOf(rows, divergence), divergence, caption: caption.join(' ') || null };
}

export function divergenceOf(lines: SourceLines, prediction?: Prediction): DivergenceView | null {
  const divergence = prediction?.judgement?.trace?.divergence;
  if (!divergence) return null;
  const { index, kind, explanation, marker } = divergence;
  return {
    title: `First divergence at step ${formatCount(index + 1)}: ${DIVERGENCE_KINDS[kind]}`,
    prose: explanation,
    spot: lines.spotOf(marker),
    rightByWrongPath: prediction.scores.rightByWrongPath === true,
  };
}
