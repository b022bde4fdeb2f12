/** Hovers, as Markdown in which nothing from a program or a model is markup. */
import { LINE_RANKINGS, type LineRanking } from '../../../core/figures';
import { abbreviate, because, formatBytes, formatCount } from '../../../core/format';
import { groupBy } from '../../../core/lists';
import type { Prediction } from '../../../core/prediction';
import type { Run } from '../../../core/run';
import { callText } from '../call';
import {
  codeSpan,
  escapeMarkdown,
  markdownBlocks,
  markdownTable,
  inlineMarkdown,
} from '../../../document/markdown-text';
import { coverageText, modelLabel } from '../summary';
import { checkpointsOf, depthText, valuesOf, type CheckpointView } from '../view/checkpoints';
import { cautionsOf } from '../view/confidence';
import { countError } from '../view/counts';
import { adviceFor, figuresOf } from '../view/figures';
import { missing, samplingOf } from '../view/measured';
import type { Reading } from '../view/types';
import {
  DIVERGENCE_GLYPH,
  DIVERGENCE_KINDS,
  formatShare,
  SCOPE_WORDS,
} from '../../../document/words';
import { lineMark, whyLineNotJudged, type LineFacts } from '../view/facts';
import { unjudgedSentences } from '../view/unjudged';
import { withFirstWrong } from '../view/whole-call';
import { times } from './marks';

/** The first row is the header. A hover's table has no padding of its own, and centres a header. */
function table(rows: string[][]): string {
  const [header = [], ...body] = rows.map((row) => row.map((text) => `${text}&emsp;`));
  return markdownTable(header, body).replaceAll('| --- ', '| :-- ');
}

function cell(reading: Reading | null): string {
  if (reading === null) return '';
  const { state, qualified, detail } = reading;
  const why = (state === 'absent' || qualified) && detail ? ` (${detail})` : '';
  return escapeMarkdown(abbreviate(`${reading.text}${why}`, 64));
}

function divergenceText(prediction: Prediction | null): string | null {
  const divergence = prediction?.judgement?.trace?.divergence;
  if (!divergence) return null;
  const { index, kind, explanation } = divergence;
  return markdownBlocks(
    `**${DIVERGENCE_GLYPH} First divergence at step ${index + 1}: ${DIVERGENCE_KINDS[kind]}**`,
    inlineMarkdown(explanation),
  );
}

function hitsRows(run: Run, { hits = 0, verdict, count, unseen }: LineFacts): string[][] {
  if (run.actual.trace === null) return [['Hits', '', cell(missing(run, 'trace'))]];
  if (unseen !== undefined) {
    return [['Hits', verdict ? times(verdict.predictedHits) : 'not predicted', 'not traced']];
  }
  if (count) {
    const said = count.predicted === null ? 'not answered' : times(count.predicted);
    const rows = [['Hits in the whole call', said, times(count.actual)]];
    if (!verdict || verdict.verdict === 'outside') return rows;
    return [
      ...rows,
      ['Hits in the first steps', times(verdict.predictedHits), times(verdict.askedHits)],
    ];
  }
  if (!verdict || verdict.verdict === 'outside') {
    return [['Hits', verdict ? 'not asked' : 'not predicted', times(hits)]];
  }
  const asked = [times(verdict.predictedHits), times(verdict.askedHits)];
  if (verdict.totalHits === verdict.askedHits) return [['Hits', ...asked]];
  return [
    ['Hits in the steps asked', ...asked],
    ['Hits in all', 'not asked', times(verdict.totalHits)],
  ];
}

function costRow(
  run: Run,
  prediction: Prediction | null,
  facts: LineFacts,
  figure: LineRanking,
): string[] {
  const { id, field, quantity } = figure;
  const [cost, rank] = [facts.costs?.[id], facts.guesses?.[id]];
  const unranked = prediction?.predicted?.[field] ? 'not ranked' : 'not predicted';
  const row = [figure.row, rank ? escapeMarkdown(`#${rank}`) : unranked];
  if (run.actual[field] === null) return [...row, cell(missing(run, figure.pass))];
  if (!cost)
    return [...row, (facts.hits ?? facts.unseen) === undefined ? 'none' : 'too little to rank'];
  const amount = `${quantity.format(cost.amount)}, ${formatShare(cost.share)}${samplingOf(run, figure)}`;
  return [...row, escapeMarkdown(`#${cost.rank}: ${amount}`)];
}

function checkpointTable(all: readonly CheckpointView[]): string | null {
  const rows = [...groupBy(all, ({ visit }) => visit)]
    .filter(([, own]) => own.some(({ verdict }) => verdict !== 'unreached'))
    .map(([visit, own]) => [
      visit === 'last' ? 'Last' : formatCount(visit),
      ...own.map((each) => inlineMarkdown([`${each.mark.glyph} `, valuesOf(each)])),
    ]);
  const names = [...new Set(all.map(({ name }) => name))].map(codeSpan);
  return rows.length > 0 ? table([['Visit', ...names], ...rows]) : null;
}

/** `checkpoints` are the line's own. */
export function lineHover(
  run: Run,
  prediction: Prediction | null,
  facts: LineFacts,
  checkpoints: readonly CheckpointView[] = [],
): string {
  const rows = [
    ['', 'Predicted', 'Actual'],
    ...hitsRows(run, facts),
    ...LINE_RANKINGS.map((figure) => costRow(run, prediction, facts, figure)),
    ...(facts.rise ? [['Process memory', '', `rose by ${formatBytes(facts.rise)}`]] : []),
  ];
  const plain = lineMark(facts);
  const mark = plain && { ...plain, note: facts.count && countError(facts.count) };
  const unjudged = whyLineNotJudged(prediction, facts);
  const why = facts.unseen
    ? because('it has no steps', facts.unseen)
    : unjudged && because('not judged', unjudged);
  return markdownBlocks(
    facts.diverges && divergenceText(prediction),
    mark && prediction && `**${inlineMarkdown(mark)}** · ${escapeMarkdown(modelLabel(prediction))}`,
    why && escapeMarkdown(abbreviate(why, 400)),
    // Above the figures, because the end of a long hover is scrolled out of sight.
    checkpointTable(checkpoints),
    table(prediction?.predicted ? rows : rows.map((row) => row.toSpliced(1, 1))),
  );
}

export function functionHover(run: Run, prediction: Prediction | null): string {
  const checkpoints = checkpointsOf(run, prediction);
  const figures = withFirstWrong(figuresOf(run, prediction ?? undefined), checkpoints);
  const compared = figures.some(({ verdict }) => verdict);
  const rows = figures.map(({ label, predicted, actual, verdict }) =>
    compared
      ? [label, cell(predicted), cell(actual), verdict ? inlineMarkdown(verdict) : '']
      : [label, cell(actual)],
  );
  const header = compared ? ['', 'Predicted', 'Actual', 'Verdict'] : ['', 'Actual'];
  const scope =
    run.question && `Asked about ${SCOPE_WORDS[run.question.scope]}: ${coverageText(run)}.`;
  const remarks = [
    depthText(checkpoints),
    ...unjudgedSentences(prediction),
    prediction && scope,
    prediction?.scores.rightByWrongPath && 'The result is right, but by a wrong path.',
    prediction?.error,
    adviceFor(run, figures),
    ...(prediction?.warnings ?? []),
    ...run.notes.map(({ text }) => text),
  ];
  return markdownBlocks(
    codeSpan(abbreviate(callText(run.target), 120)) +
      (prediction ? ` · ${escapeMarkdown(modelLabel(prediction))}` : ''),
    ...cautionsOf(prediction).map(
      ({ label, text }) => `**${label}.** ${escapeMarkdown(abbreviate(text, 400))}`,
    ),
    table([header, ...rows]),
    divergenceText(prediction),
    ...remarks.map((remark) => remark && escapeMarkdown(abbreviate(remark, 400))),
  );
}
