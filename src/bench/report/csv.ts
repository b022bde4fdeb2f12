import { stringify } from 'csv-stringify/sync';
import { total, type Estimate } from '../figures/bootstrap';
import { isWrongAndSure, squaredError } from '../figures/calibration';
import { isRightByWrongPath } from '../figures/resources';
import type { ModelFigures } from '../figures/model-figures';
import type { JudgedCase, Summary } from '../figures/summary';
import { checkpointsRight, isAllRight } from '../figures/whole-call';
import type { Score } from '../score';
import { callText } from '../../check/report/call';
import { AMOUNTS, RANKINGS } from '../../core/figures';
import { capitalized } from '../../core/format';
import { amountIn } from '../../core/peak';
import { printable } from '../../core/printable';
import { breakdowns, catalogue } from './catalogue';

type Cell = string | number | boolean | null | undefined;

/** Without it, Excel reads UTF-8 as a local code page. */
const BOM = '\uFEFF';
/** Excel holds no more in one cell. */
const CELL_CHARS = 32_000;

/**
 * A spreadsheet runs text that starts like a formula, so that gets an apostrophe. So does such
 * text after a semicolon or a tab, where some locales start a new cell.
 */
const inert = (text: string): string =>
  printable(text.length > CELL_CHARS ? `${text.slice(0, CELL_CHARS)}…` : text).replace(
    /(^|[;\t\n])(?=[ "]*[=+\-@＝＋－＠])|^(?=\s)/g,
    "$1'",
  );

export const csvRows = (rows: Cell[][]): string =>
  stringify(rows, {
    record_delimiter: 'windows',
    cast: { string: inert, boolean: String },
    quoted_match: /\n/,
  });

export const RESULTS_HEADER =
  BOM +
  csvRows([
    [
      ...['id', 'variant', 'task', 'topic', 'language', 'call', 'steps', 'branches'],
      ...['model', 'prompt', 'sample', 'status', 'traceFair', 'traceStrict', 'traceCut'],
      ...['errorKind', 'similarity', 'gestalt', 'outcomeCorrect', 'rightByWrongPath'],
      ...AMOUNTS.flatMap(({ field }) => [field, `predicted${capitalized(field)}`]),
      ...RANKINGS.map(({ id }) => `${id}Ndcg`),
      ...['promptTokens', 'replyTokens', 'actualTrace', 'predictedTrace', 'error'],
      ...['unjudged', 'unjudgedBecause', 'callSteps', 'countsExact', 'countsLogError'],
      ...['checkpointsRight', 'allRight', 'brier', 'wrongAndSure', 'stdoutExact'],
    ],
  ]);

/** One row for each answer. */
export function resultRows(
  { facts, variant, run, answers }: JudgedCase,
  models: readonly Pick<ModelFigures, 'model' | 'prompt'>[],
): string {
  const list = (steps: unknown[] | null | undefined): Cell => steps && JSON.stringify(steps);
  const { id, task, topic, language, steps, branches } = facts;
  const call = callText(run.target);
  return csvRows(
    answers.map(({ row, result, prediction }) => {
      const { trace, outcomeCorrect, lineCounts, claims } = result;
      return [
        ...[id, variant, task, topic, language, call, steps, branches],
        ...[models[row]!.model, models[row]!.prompt, result.sample + 1, result.status],
        ...[
          trace?.fair,
          trace?.strict,
          trace?.cut,
          trace?.error,
          trace?.similarity,
          trace?.gestalt,
        ],
        ...[outcomeCorrect, outcomeCorrect === null || !trace ? null : isRightByWrongPath(result)],
        ...AMOUNTS.flatMap((figure) => [amountIn(run.actual, figure), result[figure.field]]),
        ...RANKINGS.map(({ id }) => result.rankings?.[id]?.ndcg),
        ...[result.promptTokens, result.replyTokens, list(run.question?.steps)],
        ...[list(prediction?.predicted?.trace), prediction?.error],
        Object.keys(result.unjudged).join(' '),
        [...new Set(Object.values(result.unjudged))].join('\n'),
        ...[facts.callSteps, lineCounts?.exact, lineCounts?.logError],
        ...[checkpointsRight(result), isAllRight(result)],
        ...(claims.length > 0
          ? [total(claims, squaredError) / claims.length, claims.some(isWrongAndSure)]
          : [null, null]),
        result.stdoutExact,
      ];
    }),
  );
}

const estimateCells = (estimate: Estimate | null): Cell[] => [
  estimate?.value,
  estimate?.low,
  estimate?.high,
];

/** One row for each figure of each model. */
export function figuresCsv({ models }: Summary): string {
  const rows = models.flatMap((row) =>
    [...catalogue(row).flatMap(([, figures]) => figures), ...breakdowns(row)].map(
      ({ id, estimate }) => [row.model, row.prompt, id, ...estimateCells(estimate)],
    ),
  );
  return BOM + csvRows([['model', 'prompt', 'figure', 'value', 'low', 'high'], ...rows]);
}

export function scoreCsv({ intervals, byLength }: Score): string {
  const figures = [
    ...Object.entries(intervals),
    ...byLength.map(({ name, accuracy }) => [`byLength.${name}`, accuracy] as const),
  ];
  const rows = figures.map(([id, estimate]) => [id, ...estimateCells(estimate)]);
  return BOM + csvRows([['figure', 'value', 'low', 'high'], ...rows]);
}
