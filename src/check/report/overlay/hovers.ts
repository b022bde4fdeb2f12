/** Hovers, as Markdown in which nothing from a program or a model is markup. */
import { LINE_RANKINGS, type LineRanking } from '../../../core/figures';
import { abbreviate, because, capitalized, formatBytes, formatCount } from '../../../core/format';
import type { Prediction } from '../../../core/prediction';
import type { Run } from '../../../core/run';
import { bold, mono, type Inline } from '../../../document/blocks';
import { fittedHover, type HoverPart } from '../../../document/hover';
import {
  CALLER_GLYPH,
  DIVERGENCE_GLYPH,
  DIVERGENCE_KINDS,
  formatShare,
  placeName,
  SCOPE_WORDS,
  stepLabel,
} from '../../../document/words';
import { callText } from '../call';
import { coverageText, modelLabel, summaryLine } from '../summary';
import { checkpointsOf, visitName, wrongCheckpoints } from '../view/checkpoints';
import type { CheckpointView } from '../view/checkpoints';
import { cautionsOf, sureText } from '../view/confidence';
import { countError } from '../view/counts';
import { isWrongLine, lineMark, whyLineNotJudged, type LineFacts } from '../view/facts';
import { adviceFor, figuresOf } from '../view/figures';
import { missing, samplingOf } from '../view/measured';
import type { Reading } from '../view/types';
import { unjudgedSentences } from '../view/unjudged';
import { isWrong } from '../view/verdicts';
import { withFirstWrong } from '../view/whole-call';
import { times } from './marks';

/** What the pointer rests on. A function of one line is both its header and a line that ran. */
export interface Hovered {
  isHeader?: boolean;
  facts?: LineFacts;
  /** The line's own. */
  checkpoints?: readonly CheckpointView[];
  /** A warning to stand before all else. */
  caveat?: string | false;
}

const RANK = { verdict: 0, cause: 1, mistake: 2, reason: 3, figure: 4, remark: 5 };
const SENTENCE_CHARS = 270;

const sentence = (rank: number, text: string | null | undefined | false): HoverPart[] =>
  text ? [{ rank, text: abbreviate(text, SENTENCE_CHARS) }] : [];

function cell(reading: Reading | null): string {
  if (reading === null) return '';
  const { state, qualified, detail } = reading;
  return `${reading.text}${(state === 'absent' || qualified) && detail ? ` (${detail})` : ''}`;
}

function divergenceParts(
  prediction: Prediction | null,
  { diverges, leadsOn }: LineFacts,
): HoverPart[] {
  const divergence = prediction?.judgement?.trace?.divergence;
  if (!divergence || !(diverges ?? leadsOn)) return [];
  const { index, kind, marker, explanation } = divergence;
  const where = diverges
    ? `${DIVERGENCE_GLYPH} First divergence at step ${formatCount(index + 1)}`
    : `${CALLER_GLYPH} Leads to the first divergence, at ${abbreviate(stepLabel(marker), 40)}`;
  const why = explanation.map((run) => (run.code ? mono(abbreviate(run.text, 80)) : run.text));
  return [
    { rank: RANK.verdict, text: bold(`${where}: ${DIVERGENCE_KINDS[kind]}`) },
    { rank: RANK.cause, text: why },
  ];
}

function hitsRows(run: Run, { hits = 0, verdict, count, unseen }: LineFacts): string[][] {
  const name = 'Times run';
  if (run.actual.trace === null) return [[name, '', cell(missing(run, 'trace'))]];
  if (unseen !== undefined)
    return [[name, verdict ? times(verdict.predictedHits) : 'not predicted', 'not traced']];
  if (count) {
    const said = count.predicted === null ? 'not answered' : times(count.predicted);
    return [[name, said, times(count.actual)]];
  }
  if (!verdict || verdict.verdict === 'outside')
    return [[name, verdict ? 'not asked' : 'not predicted', times(hits)]];
  const asked = [times(verdict.predictedHits), times(verdict.askedHits)];
  if (verdict.totalHits === verdict.askedHits) return [[name, ...asked]];
  return [
    [`${name} in the steps asked`, ...asked],
    [`${name} in the whole call`, 'not asked', times(verdict.totalHits)],
  ];
}

function costPart(
  run: Run,
  prediction: Prediction | null,
  facts: LineFacts,
  figure: LineRanking,
): HoverPart {
  const { id, field, quantity } = figure;
  const [cost, place] = [facts.costs?.[id], facts.guesses?.[id]];
  const unranked = prediction?.predicted?.[field] ? 'not named' : 'not predicted';
  const actual = (): string => {
    if (run.actual[field] === null) return cell(missing(run, figure.pass));
    if (!cost) return (facts.hits ?? facts.unseen) === undefined ? 'none' : 'too little to rank';
    return `${placeName(cost.rank, figure.most)}: ${quantity.format(cost.amount)}, ${formatShare(cost.share)}${samplingOf(run, figure)}`;
  };
  const row = [figure.row, place ? placeName(place, figure.most) : unranked, actual()];
  return { rank: cost ? RANK.figure : RANK.remark, row };
}

function checkpointParts(all: readonly CheckpointView[]): HoverPart[] {
  const [first] = wrongCheckpoints(all);
  return all
    .filter(({ verdict }) => verdict !== 'unreached')
    .map((each) => ({
      rank: each === first ? RANK.cause : each.verdict === 'wrong' ? RANK.reason : RANK.figure,
      row: [
        `${each.mark.glyph} ${each.name} at ${visitName(each.visit)}`,
        each.predicted.text,
        each.actual.text,
      ],
    }));
}

/** The worst that is known of a line. */
function lineVerdict(facts: LineFacts, checkpoints: readonly CheckpointView[]): string | null {
  const [first] = wrongCheckpoints(checkpoints);
  if (first) return `✗ Wrong: ${abbreviate(first.name, 24)} at ${visitName(first.visit)}`;
  const mark = lineMark(facts);
  if (!mark) return null;
  const error = facts.count && countError(facts.count);
  if (isWrongLine(facts))
    return `${mark.glyph} Wrong: ${error ? `the count is ${error}` : mark.text}`;
  return `${mark.glyph} ${mark.tone === 'good' ? `Right: ${mark.text}` : capitalized(mark.text)}`;
}

function lineParts(
  run: Run,
  prediction: Prediction | null,
  facts: LineFacts,
  checkpoints: readonly CheckpointView[],
): HoverPart[] {
  const diverging = divergenceParts(prediction, facts);
  const verdict = prediction && diverging.length === 0 && lineVerdict(facts, checkpoints);
  const unjudged = whyLineNotJudged(prediction, facts);
  const why = facts.unseen
    ? because('it has no steps', facts.unseen)
    : unjudged && because('not judged', unjudged);
  const rise = facts.rise && ['Process memory', '', `rose by ${formatBytes(facts.rise)}`];
  return [
    ...diverging,
    ...(verdict ? [{ rank: RANK.verdict, text: [bold(verdict), whose(prediction)] }] : []),
    ...sentence(RANK.cause, why),
    ...checkpointParts(checkpoints),
    ...hitsRows(run, facts).map((row) => ({ rank: RANK.mistake, row })),
    ...LINE_RANKINGS.map((figure) => costPart(run, prediction, facts, figure)),
    ...(rise ? [{ rank: RANK.figure, row: rise }] : []),
  ];
}

const whose = (prediction: Prediction): Inline => ` · ${modelLabel(prediction, { short: true })}`;

function headerParts(run: Run, prediction: Prediction | null): HoverPart[] {
  const figures = withFirstWrong(
    figuresOf(run, prediction ?? undefined),
    checkpointsOf(run, prediction),
  );
  const rows = figures.map((figure): HoverPart => {
    const { id, label, predicted, actual, verdict } = figure;
    const confidence = verdict?.tone !== 'neutral' && prediction?.predicted?.confidence?.[id];
    const sure = typeof confidence === 'number' ? ` (${sureText(confidence)})` : '';
    const row = [`${verdict?.glyph ?? ''} ${label}${sure}`, cell(predicted), cell(actual)];
    return { rank: isWrong(figure) ? RANK.mistake : RANK.figure, row };
  });
  const call = mono(abbreviate(callText(run.target), 80));
  const summary = prediction && summaryLine(run, prediction, { reasons: false });
  const scope =
    run.question && `Asked about ${SCOPE_WORDS[run.question.scope]}: ${coverageText(run)}.`;
  return [
    { rank: RANK.verdict, text: prediction ? [bold(summary!), whose(prediction)] : call },
    ...sentence(RANK.cause, prediction?.error),
    ...rows,
    ...[...unjudgedSentences(prediction), ...run.notes.map(({ text }) => text)].flatMap((text) =>
      sentence(RANK.reason, text),
    ),
    ...[
      ...cautionsOf(prediction).map(({ label, text }) => `${label}. ${text}`),
      prediction?.scores.rightByWrongPath && 'The result is right, but by a wrong path.',
      ...(prediction?.warnings ?? []),
      adviceFor(run, figures),
      prediction && scope,
    ].flatMap((text) => sentence(RANK.remark, text)),
    ...(prediction ? [{ rank: RANK.remark, text: call }] : []),
  ];
}

/** The verdict first, and then as much as fits without scrolling. The report has the rest. */
export function hoverText(
  run: Run,
  prediction: Prediction | null,
  { isHeader, facts, checkpoints = [], caveat }: Hovered,
): string {
  const parts = [
    ...sentence(RANK.verdict, caveat),
    ...(isHeader ? headerParts(run, prediction) : []),
    ...(facts ? lineParts(run, prediction, facts, checkpoints) : []),
  ];
  if (prediction?.predicted) return fittedHover(parts, ['', 'Predicted', 'Actual']);
  return fittedHover(
    parts.map((part) => ('row' in part ? { ...part, row: part.row.toSpliced(1, 1) } : part)),
    ['', 'Actual'],
  );
}
