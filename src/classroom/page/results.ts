/** The student beside each model, and then the whole report. */
import { choicesIn, scoreBranches, type BranchScore } from '../branch-score';
import type { Branch } from '../quiz';
import { withAttempt } from '../quiz-answer';
import type { Attempt } from '../messages';
import type { Prediction } from '../../core/prediction';
import type { Run } from '../../core/run';
import { modelLabel, summaryLine } from '../../check/report/summary';
import { checkpointsOf, visitName } from '../../check/report/view/checkpoints';
import { countState } from '../../check/report/view/counts';
import { figuresOf } from '../../check/report/view/figures';
import { SourceLines } from '../../check/report/view/spots';
import type { Figure } from '../../check/report/view/types';
import { capitalized, formatCount, plural } from '../../core/format';
import {
  LINE_VERDICTS,
  NOT_JUDGED,
  right,
  stepLabel,
  unjudged,
  wrong,
  type Mark,
} from '../../document/words';
import { badge, h, headedTable, scroller, section, type Child } from '../../document/page/dom';
import { runDocument } from '../../check/report/document';
import { RUN_WIDGETS } from '../../check/report/page/widgets';
import { bodyParts } from '../../document/page/document';
import { part, statusPart, type Part } from '../../document/page/start';
import { titleBar, type Session } from './session';

type Row = [label: string, cells: Child[]];

/** Each count and checkpoint that the student gave, with everyone's answer to it. */
function wholeCallRows({ quiz }: Session, run: Run): Record<string, Row[] | undefined> {
  const lines = new SourceLines(run);
  const own = run.predictions[0]!.predicted!;
  const counts = quiz.whole.counts
    .filter((step) => own.counts?.[step] !== undefined)
    .map((step): Row => {
      const cells = run.predictions.map(({ judgement, predicted }) => {
        const line = judgement?.counts.lines.find((each) => lines.isAt(step, each));
        // A line that never ran, and was not said to, has no verdict of its own.
        const isLeft =
          !line &&
          judgement?.counts.lines.length &&
          (!predicted?.countsCut || predicted.counts?.[step] === 0);
        if (isLeft) return badge({ ...LINE_VERDICTS.agrees, text: '0' });
        if (line?.predicted == null) return null;
        return badge({ ...LINE_VERDICTS[countState(line)], text: formatCount(line.predicted) });
      });
      return [capitalized(stepLabel(step)), cells];
    });
  const views = run.predictions.map((prediction) => checkpointsOf(run, prediction));
  const checkpoints = views[0]!
    .filter(({ id }) => own.checkpoints?.[id] !== undefined)
    .map(({ id, name, visit }): Row => {
      const answers = views.map((all) => all.find((each) => each.id === id));
      const cells = answers.map(
        (each) => each && badge({ ...each.mark, text: each.predicted.text }),
      );
      return [`${name} at ${visitName(visit)}`, cells];
    });
  return { counts, checkpoints };
}

function branchesMark({ right: held, unanswered }: BranchScore, asked: number): Mark {
  const missed = asked - held - unanswered;
  const share = `right on ${formatCount(held)} of ${formatCount(asked)}`;
  const note = unanswered > 0 ? `${formatCount(unanswered)} not answered` : undefined;
  if (missed > 0) return { ...wrong(`wrong on ${formatCount(missed)}, ${share}`), note };
  return note ? { ...unjudged(share), note } : right(share);
}

/** "None" is said only of a trace that was given to its end. */
function firstDivergence(run: Run, { judgement, origin }: Prediction, missed?: Branch): Child {
  if (!judgement?.trace) return null;
  const { verdict, divergence, matched } = judgement.trace;
  if (verdict === 'not-judged') return badge(NOT_JUDGED);
  const index = Math.min(divergence?.index ?? Infinity, missed?.index ?? Infinity);
  if (index < Infinity) return `step ${formatCount(index + 1)}`;
  if (verdict === 'wrong') return 'in another thread';
  const steps = plural(matched, 'step');
  if (verdict === 'cut')
    return `not known: ${origin === 'person' ? 'stopped' : 'cut off'} after ${steps}`;
  const { cut, steps: asked } = run.question!;
  return cut || matched < asked.length ? `none in the first ${steps}` : 'none';
}

function scoreboard(session: Session, { mode, picks }: Attempt, run: Run): HTMLElement {
  const { quiz } = session;
  const parts = wholeCallRows(session, run);
  const { predictions } = run;
  const judged = predictions.map((prediction) => figuresOf(run, prediction));
  const row = (label: string, cells: Child[], names?: string): HTMLElement =>
    h(
      'tr',
      { class: names },
      h('th', { scope: 'row' }, label),
      cells.map((cell) => h('td', null, cell ?? h('span', { class: 'muted' }, 'no prediction'))),
    );
  const asked = mode === 'branches' ? quiz.branches.slice(0, picks.length) : [];
  const scores = predictions.map((prediction, index) => {
    const choices = index === 0 ? picks : choicesIn(run, prediction, asked);
    return choices && scoreBranches(run, asked, choices);
  });
  const branchScores = scores.map((score, index) => {
    if (score) return badge(branchesMark(score, asked.length));
    return predictions[index]!.unjudged?.trace ? badge(NOT_JUDGED) : null;
  });
  const divergences = predictions.map((each, index) =>
    firstDivergence(run, each, scores[index]?.firstWrong),
  );
  const some = asked.length < quiz.branches.length;
  const branches = `Branches${some ? `: the first ${formatCount(asked.length)} of ${formatCount(quiz.branches.length)}` : ''}`;
  const verdicts = (id: string) =>
    judged.map((figures) => figures.find((figure) => figure.id === id)?.verdict);
  const figures = judged[0]!.filter(({ id, predicted }) =>
    // Steps that were filled in for the student would flatter their count.
    id === 'trace'
      ? asked.length === 0
      : predicted?.state === 'value' ||
        verdicts(id).some((mark) => mark && mark.tone !== 'neutral'),
  );
  const leads = ({ id }: Figure): boolean => run.question!.cut && id in parts;
  const figureRows = ({ id, label }: Figure): Child => [
    row(
      label,
      verdicts(id).map((mark) => mark && badge(mark)),
    ),
    parts[id]?.map(([name, cells]) => row(name, cells, 'part-of')),
  ];
  const heads = predictions.map((each) => h('th', { scope: 'col' }, modelLabel(each)));
  return section(
    'scoreboard',
    'Your score',
    scroller(
      'scoreboard',
      'Scores',
      headedTable(
        { class: 'figures', style: { '--columns': String(heads.length) } },
        [h('td'), heads],
        [
          figures.filter(leads).map(figureRows),
          asked.length > 0 && row(branches, branchScores),
          row('First divergence', divergences),
          figures.filter((figure) => !leads(figure)).map(figureRows),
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
