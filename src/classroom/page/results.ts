/** The student beside each model, and then the whole report. */
import { branchesRight, withAttempt } from '../quiz-answer';
import type { Attempt } from '../messages';
import type { Prediction } from '../../core/prediction';
import { reportView, type ReportView } from '../../check/report/view';
import { NOT_JUDGED } from '../../document/words';
import { badge, figuresTable, h, scroller, section, tr, type Child } from '../../document/page/dom';
import { viewDocument } from '../../check/report/document';
import { RUN_WIDGETS } from '../../check/report/page/widgets';
import { bodyParts } from '../../document/page/document';
import { part, statusPart, type Part } from '../../document/page/start';
import { titleBar, type Session } from './session';

function scoreboard(
  { quiz }: Session,
  { mode, picks }: Attempt,
  predictions: Prediction[],
  { comparisons }: ReportView,
): HTMLElement {
  const row = (label: string, cells: Child[]): HTMLElement =>
    tr(
      h('th', { scope: 'row' }, label),
      cells.map((cell) => h('td', null, cell ?? h('span', { class: 'muted' }, 'no prediction'))),
    );
  const asked = mode === 'branches' ? quiz.branches.slice(0, picks.length) : [];
  const branchScores = predictions.map((prediction, index) => {
    const count =
      index === 0
        ? asked.filter(({ answer }, at) => answer === picks[at]).length
        : branchesRight(prediction, asked);
    if (count === null && prediction.unjudged?.trace) return badge(NOT_JUDGED);
    return count === null ? null : `${count} of ${asked.length} right`;
  });
  const divergences = predictions.map(({ scores, judgement }) => {
    if (!judgement?.trace) return null;
    if (judgement.trace.verdict === 'not-judged') return badge(NOT_JUDGED);
    return scores.firstDivergence === null ? 'none' : `step ${scores.firstDivergence + 1}`;
  });
  const verdicts = (id: string) =>
    comparisons.map(({ figures }) => figures.find((figure) => figure.id === id)?.verdict);
  const figures = comparisons[0]!.figures.filter(({ id, predicted }) =>
    // Steps that were filled in for the student would flatter their count.
    id === 'trace'
      ? asked.length === 0
      : predicted?.state === 'value' ||
        verdicts(id).some((mark) => mark && mark.tone !== 'neutral'),
  );
  const heads = comparisons.map(({ model }) => h('th', { scope: 'col' }, model?.label));
  return section(
    'scoreboard',
    'Your score',
    scroller(
      'scoreboard',
      'Scores',
      figuresTable(
        [h('td'), heads],
        [
          asked.length > 0 && row('Branches', branchScores),
          row('First divergence', divergences),
          figures.map(({ id, label }) =>
            row(
              label,
              verdicts(id).map((mark) => mark && badge(mark)),
            ),
          ),
        ],
      ),
    ),
  );
}

export function resultParts(
  session: Session,
  attempt: Attempt,
  status: string | null,
  buttons: Child,
): Part[] {
  const { run, quiz } = session;
  const scored = withAttempt(run, quiz, attempt);
  const view = reportView(scored, { status });
  return [
    part('result title', run.id, () => titleBar(run, buttons)),
    statusPart(view.status),
    part('scoreboard', [attempt, view.comparisons.map(({ summary }) => summary)], () =>
      scoreboard(session, attempt, scored.predictions, view),
    ),
    ...bodyParts(viewDocument(view), RUN_WIDGETS),
  ];
}
