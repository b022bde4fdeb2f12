import { LINE_RANKINGS, type LineRanking } from '../../../core/figures';
import type { CountedLine, LineVerdict } from '../../../core/judgement';
import { sum } from '../../../core/numbers';
import { risingLines } from '../../../core/peak';
import type { Prediction } from '../../../core/prediction';
import type { Run } from '../../../core/run';
import { lineOf, sourceOf } from '../../../core/step';
import type { Spot } from '../../../document/listing';
import { LINE_VERDICTS, NOT_TRACED, type LineState, type Mark } from '../../../document/words';
import { callersOf } from './callers';
import { countedLines, countState } from './counts';
import { SourceLines } from './spots';

/** All that a run and one prediction say about a line. */
export interface LineFacts {
  /** In the whole call, on all threads. */
  hits?: number;
  verdict?: LineVerdict;
  /** In a long call. It decides the line's mark, in place of `verdict`. */
  count?: CountedLine;
  /** Its measured cost, and its predicted place from 1, in each ranking of lines. */
  costs?: Partial<Record<LineRanking['id'], Cost>>;
  guesses?: Partial<Record<LineRanking['id'], number>>;
  /** How far the process's memory rose while it ran, if the process's peak is the figure. */
  rise?: number;
  /** Why it has no steps, though it may have run. */
  unseen?: string;
  /** It carries the marker of the first divergence. */
  diverges?: boolean;
  /** It is a call that leads to the first divergence, in another function. */
  leadsOn?: boolean;
}

export interface Cost {
  amount: number;
  share: number;
  /** From 1. */
  rank: number;
}

/** Where the first divergence is marked. */
export function divergenceSpot(run: Run, prediction: Prediction | null): Spot | null {
  const divergence = prediction?.judgement?.trace?.divergence;
  return divergence ? new SourceLines(run).spotOf(divergence.marker) : null;
}

/** For each of the run's files, by line. */
export function factsByFile(
  run: Run,
  prediction: Prediction | null,
  lines = new SourceLines(run),
): Map<string, Map<number, LineFacts>> {
  const files = new Map(run.sources.map(({ file }) => [file, new Map<number, LineFacts>()]));
  const add = (spot: Spot | null, more: LineFacts): void => {
    const facts = spot && files.get(spot.file);
    if (!spot || !facts || spot.line < 1 || spot.line > lines.of(spot.file).length) return;
    const known = facts.get(spot.line);
    const costs = { ...known?.costs, ...more.costs };
    const guesses = { ...known?.guesses, ...more.guesses };
    facts.set(spot.line, { ...known, ...more, costs, guesses });
  };
  const { trace } = run.actual;
  for (const { place, hits, threadHits } of trace?.hits ?? []) {
    const spot = { file: run.sources[sourceOf(place)]?.file ?? '', line: lineOf(place) };
    add(spot, { hits: hits + threadHits });
  }
  for (const { id, field, quantity } of LINE_RANKINGS) {
    const ranking = run.actual[field] ?? [];
    const total = sum(ranking.map((hot) => hot[quantity.key] ?? 0));
    for (const [index, hot] of ranking.entries()) {
      const amount = hot[quantity.key];
      if (amount) add(hot, { costs: { [id]: { amount, share: amount / total, rank: index + 1 } } });
    }
    // Backwards, so that a line named twice keeps its better place.
    for (const [index, step] of [...(prediction?.predicted?.[field] ?? []).entries()].reverse())
      add(lines.spotOf(step), { guesses: { [id]: index + 1 } });
  }
  for (const rise of risingLines(run.actual)) add(rise, { rise: rise.bytes });
  const counts = countedLines(run, prediction);
  for (const count of counts) add(count, { count });
  for (const verdict of prediction?.judgement?.trace?.lines ?? []) {
    // Marks by counts and marks by the first steps are never mixed.
    if (counts.length === 0 || files.get(verdict.file)?.get(verdict.line)?.count)
      add(verdict, { verdict });
    else if (verdict.totalHits > 0) add(verdict, { verdict: { ...verdict, verdict: 'outside' } });
  }
  for (const { file, lines: range, reason } of trace?.unseen ?? []) {
    const [from, to] = range ?? [1, Infinity];
    const facts = files.get(file);
    const { functions = [] } = run.sources.find((source) => source.file === file)?.outline ?? {};
    for (const line of [...functions.map(({ line }) => line), ...(facts?.keys() ?? [])]) {
      if (line >= from && line <= to && !facts?.get(line)?.hits)
        add({ file, line }, { unseen: reason });
    }
  }
  const divergence = prediction?.judgement?.trace?.divergence;
  if (divergence) {
    add(lines.spotOf(divergence.marker), { diverges: true });
    for (const step of callersOf(run, divergence)) add(lines.spotOf(step), { leadsOn: true });
  }
  return files;
}

export const lineState = ({ count, verdict }: LineFacts): LineState | undefined =>
  count ? countState(count) : verdict?.verdict;

export function isWrongLine(facts: LineFacts): boolean {
  const tone = lineMark(facts)?.tone;
  return tone === 'bad' || tone === 'warn';
}

/** A line with no steps is never said not to have run. */
export function lineMark(facts: LineFacts): Mark | null {
  const state = lineState(facts);
  return facts.unseen !== undefined ? NOT_TRACED : state ? LINE_VERDICTS[state] : null;
}

/** Why the line's mark is "not judged", if it is and the reason is known. */
export const whyLineNotJudged = (
  prediction: Prediction | null,
  facts: LineFacts,
): string | undefined =>
  lineState(facts) === 'not-judged'
    ? (facts.count?.reason ?? prediction?.unjudged?.[facts.count ? 'counts' : 'trace'])
    : undefined;

export const factsByLine = (
  run: Run,
  prediction: Prediction | null,
  file: string,
): Map<number, LineFacts> => factsByFile(run, prediction).get(file) ?? new Map<number, LineFacts>();

/** A line's predicted place, if it is worth a mark. With nothing measured beside it, none is. */
export const markedHot = (run: Run, { guesses }: LineFacts): number | null =>
  run.actual.hotLines !== null && guesses?.hotLines && guesses.hotLines <= 3
    ? guesses.hotLines
    : null;
