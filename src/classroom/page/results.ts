/** The student beside each model, and then the whole report. */
import { branchesRight, withAttempt } from '../quiz-answer';
import type { Attempt } from '../messages';
import type { Run } from '../../core/run';
import { modelLabel, summaryLine } from '../../check/report/summary';
import { figuresOf } from '../../check/report/view/figures';
import { NOT_JUDGED } from '../../document/words';
import { badge, figuresTable, h, scroller, section, tr, type Child } from '../../document/page/dom';
import { runDocument } from '../../check/report/document';
import { RUN_WIDGETS } from '../../check/report/page/widgets';
import { bodyParts } from '../../document/page/document';
import { part, statusPart, type Part } from '../../document/page/start';
import { titleBar, type Session } from './session';

function scoreboard({ quiz }: Session, { mode, picks }: Attempt, run: Run): HTMLElement {
  const { predictions } = run;
  const judged = predictions.map((prediction) => figuresOf(run, prediction));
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
    judged.map((figures) => figures.find((figure) => figure.id === id)?.verdict);
  const figures = judged[0]!.filter(({ id, predicted }) =>
    // Steps that were filled in for the student would flatter their count.
    id === 'trace'
      ? asked.length === 0
      : predicted?.state === 'value' ||
        verdicts(id).some((mark) => mark && mark.tone !== 'neutral'),
  );
  const heads = predictions.map((each) => h('th', { scope: 'col' }, modelLabel(each)));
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
  const doc = runDocument(scored, { status });
  const summaries = scored.predictions.map((prediction) => summaryLine(scored, prediction));
  return [
    part('result title', run.id, () => titleBar(run, buttons)),
    statusPart(doc.status ?? null),
    part('scoreboard', [attempt, summaries], () => scoreboard(session, attempt, scored)),
    ...bodyParts(doc, RUN_WIDGETS),
  ];
}
