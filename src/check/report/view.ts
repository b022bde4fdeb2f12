/** A run in words and figures, from which its document and its slides are made. Pure. */
import { AMOUNTS } from '../../core/figures';
import { formatCount } from '../../core/format';
import type { Prediction } from '../../core/prediction';
import type { Run } from '../../core/run';
import { argumentsText, callText } from './call';
import { coverageText, modelLabel, summaryLine } from './summary';
import { adviceFor, figuresOf } from './view/figures';
import { listingsOf } from './view/listings';
import { distinctSteadySeconds, isMeasuring } from './view/measured';
import { rankingsOf } from './view/rankings';
import { SourceLines } from './view/spots';
import { divergenceOf, forgivenOf, stepsOf, threadsOf } from './view/steps';
import type { Action, Amounts, Comparison, ModelView, ReportView } from './view/types';
import { unjudgedSentences } from './view/unjudged';
import { formatShare, SCOPE_WORDS } from '../../document/words';

export type * from './view/types';

export interface ViewOptions {
  /** Buttons for the page. Each posts `{ type: 'action', id, tab }` to the host. */
  actions?: Action[];
  /** What is still going on, such as a model's progress. */
  status?: string | null;
}

/** Files that ran but were not asked about are left out once the text passes this. */
const SOURCE_BUDGET_CHARS = 1_000_000;

function modelOf(prediction: Prediction): ModelView {
  const { error, warnings, prompt, reply, reasoning, usage, scores } = prediction;
  const facts = [
    scores.traceSimilarity !== null && `trace similarity ${formatShare(scores.traceSimilarity)}`,
    scores.traceExact === true &&
      (scores.traceExactStrict ? 'exact to the letter' : 'exact once notation is forgiven'),
    prediction.promptStyle !== null &&
      `${prediction.promptStyle === 'cot' ? 'chain-of-thought' : prediction.promptStyle} prompt`,
    usage !== null &&
      `${formatCount(usage.promptTokens)} tokens in, ${formatCount(usage.replyTokens)} out`,
    prediction.cached && 'reply from the cache',
  ].filter((fact) => fact !== false);
  return { label: modelLabel(prediction), error, warnings, facts, prompt, reply, reasoning };
}

function comparisonOf(run: Run, lines: SourceLines, prediction?: Prediction): Comparison {
  const trace = prediction?.judgement?.trace ?? null;
  const figures = figuresOf(run, prediction);
  const divergence = divergenceOf(lines, prediction);
  return {
    model: prediction ? modelOf(prediction) : null,
    summary: summaryLine(run, prediction, { reasons: false }),
    figures,
    unjudged: unjudgedSentences(prediction),
    advice: adviceFor(run, figures),
    divergence,
    forgiven: forgivenOf(trace),
    listings: listingsOf(run, lines, prediction, divergence),
    steps: stepsOf(run, lines, trace),
    rankings: rankingsOf(run, lines, prediction),
    threads: threadsOf(run, prediction),
  };
}

function doubtOf({ actual }: Run, id: Amounts['id']): Amounts['doubt'] {
  const { peakBytes, processPeakBytes, busy } = actual;
  if (id === 'time') {
    const text = 'what an idle machine might give';
    return busy?.time ? { from: busy.time.least, to: busy.time.most, text } : null;
  }
  if (
    id !== 'memory' ||
    peakBytes === null ||
    processPeakBytes == null ||
    processPeakBytes <= peakBytes
  )
    return null;
  return { from: peakBytes, to: processPeakBytes, text: 'up to what the whole process grew by' };
}

function amountsOf(run: Run, comparisons: readonly Comparison[]): Amounts[] {
  return AMOUNTS.flatMap(({ id, title, field, quantity }) => {
    const floor = quantity.judgeable(run.runtime);
    const steady = id === 'time' ? distinctSteadySeconds(run.actual) : null;
    const actual = run.actual[field];
    const predicted = run.predictions.flatMap((prediction, index) => {
      const value = prediction.predicted?.[field];
      const verdict = comparisons[index]?.figures.find((figure) => figure.id === id)?.verdict;
      const [label, short] = [modelLabel(prediction), modelLabel(prediction, { short: true })];
      return value == null || !verdict ? [] : [{ label, short, value, verdict }];
    });
    const gated = run.predictions.filter(
      ({ judgement }) => judgement?.[id].verdict === 'not-judged',
    );
    const judged = gated.length === 0 || gated.length < predicted.length;
    const doubt = gated.length > 0 ? doubtOf(run, id) : null;
    return actual === null ? [] : [{ id, title, actual, steady, floor, predicted, judged, doubt }];
  });
}

function questionOf(run: Run): string | null {
  const { question } = run;
  if (question === null || run.predictions.length === 0) return null;
  const steps = question.cut
    ? `the first ${formatCount(question.steps.length)} steps`
    : 'the steps';
  return `Asked for ${steps} in ${SCOPE_WORDS[question.scope]}: ${coverageText(run)}.`;
}

function filesToKeep(run: Run, comparisons: readonly Comparison[]): Set<string> {
  const listings = comparisons.flatMap((comparison) => comparison.listings);
  const kept = new Set(listings.filter(({ shown }) => shown.length > 0).map(({ file }) => file));
  let room = SOURCE_BUDGET_CHARS;
  for (const [index, { file, text }] of run.sources.entries()) {
    if (index === 0 || text.length <= room) kept.add(file);
    if (kept.has(file)) room -= text.length;
  }
  return kept;
}

export function reportView(run: Run, options: ViewOptions = {}): ReportView {
  const { target, runtime, actual } = run;
  const lines = new SourceLines(run);
  const predictions = run.predictions.length > 0 ? run.predictions : [undefined];
  const comparisons = predictions.map((prediction) => comparisonOf(run, lines, prediction));
  const kept = filesToKeep(run, comparisons);
  return {
    id: run.id,
    title: callText(target),
    file: target.file,
    language: target.language,
    setup: target.setup?.trim() ? target.setup : null,
    facts: [
      runtime.version,
      runtime.machine,
      run.createdAt.replace(/^(.{10})T(\d\d:\d\d).*Z$/, '$1 $2 UTC'),
    ].filter(Boolean),
    question: questionOf(run),
    memoryMeaning: runtime.memoryMeaning,
    arguments: argumentsText(actual),
    notes: run.notes.map(({ text }) => text),
    sources: run.sources.flatMap(({ file, text }) => (kept.has(file) ? [{ file, text }] : [])),
    omittedFiles: run.sources.length - kept.size,
    comparisons: comparisons.map((comparison) => ({
      ...comparison,
      listings: comparison.listings.filter(({ file }) => kept.has(file)),
    })),
    amounts: amountsOf(run, comparisons),
    output: actual.output?.stdout || actual.output?.stderr ? actual.output : null,
    status: options.status ?? (isMeasuring(run) ? 'Measuring…' : null),
    actions: options.actions ?? [],
  };
}
