/** Bogomolov and Zharov's figures: outcome, memory, time and hot spots. */
import { RANKINGS, type Amount, type Ranking } from '../../core/figures';
import { bootstrap, meanOfCalls, ratio, shareOfCalls, total, type Estimate } from './bootstrap';
import type { Result } from './result';

export interface OutcomeFigures {
  /** The answers whose case has a result that can be compared. */
  answers: number;
  accuracy: Estimate | null;
  /** Over whole tests, with not passing as the positive class. */
  testF1: Estimate | null;
  /** Over calls, with raising as the positive class. */
  raisedF1: Estimate | null;
  exceptionClass: Estimate | null;
  /** The share of right results whose trace is wrong. */
  rightByWrongPath: Estimate | null;
}

export function outcomeFigures(results: readonly Result[]): OutcomeFigures | null {
  if (results.every(({ predictsFailure }) => predictsFailure === null)) return null;
  const scored = results.filter(({ outcomeCorrect }) => outcomeCorrect !== null);
  const raised = results.filter(({ exceptionCorrect }) => exceptionCorrect !== null);
  const ended = results.filter(({ facts, unjudged }) => facts.fails !== null && !unjudged.outcome);
  const right = results.filter(({ outcomeCorrect, trace }) => outcomeCorrect && trace);
  return {
    answers: scored.length,
    accuracy: shareOfCalls(scored, ({ outcomeCorrect }) => outcomeCorrect!),
    testF1: f1(ended.filter(({ facts }) => facts.isTest)),
    raisedF1: f1(ended.filter(({ facts }) => !facts.isTest)),
    exceptionClass: shareOfCalls(raised, ({ exceptionCorrect }) => exceptionCorrect!),
    rightByWrongPath: shareOfCalls(right, isRightByWrongPath),
  };
}

/** A trace that is missing, or cut while still right, shows no wrong path. */
export const isRightByWrongPath = ({ outcomeCorrect, stdoutExact, trace }: Result): boolean =>
  outcomeCorrect === true &&
  stdoutExact !== false &&
  trace?.error != null &&
  !['cut', 'no-trace'].includes(trace.error);

function f1(results: readonly Result[]): Estimate | null {
  return bootstrap(
    results,
    (own) => [
      2 * total(own, (each) => each.facts.fails! && each.predictsFailure === true),
      total(own, (each) => Number(each.facts.fails) + Number(each.predictsFailure)),
    ],
    ratio,
  );
}

export interface Fit {
  /** How many answers had a measured figure, and how many of those predicted one. */
  answers: number;
  predicted: number;
  /** The mean absolute error of log10. */
  logError: Estimate | null;
  /** log10 predicted ≈ slope × log10 actual + bias, in bytes and in milliseconds. */
  slope: Estimate | null;
  bias: Estimate | null;
  /** Over the `judged` predictions: those that are not, with the measured figure, too small. */
  withinTwofold: Estimate | null;
  judged: number;
}

export interface AmountFigures {
  all: Fit;
  /** Over the calls that are large enough to judge. */
  aboveFloor: Fit;
}

export function amountFigures(results: readonly Result[], figure: Amount): AmountFigures {
  const { id, field, quantity } = figure;
  const measured = results.filter(({ facts, unjudged }) => facts[field] !== null && !unjudged[id]);
  const large = measured.filter(({ facts }) => facts[field]! >= quantity.judgeable(facts));
  return { all: fit(measured, figure), aboveFloor: fit(large, figure) };
}

/** Less spread than this is rounding, as when every call is at the floor. */
const LEAST_VARIANCE = 1e-9;

function fit(results: readonly Result[], { field, quantity }: Amount): Fit {
  const { floor, unit } = quantity.log;
  const log = (value: number): number => Math.log10(Math.max(value, floor) / unit);
  const points = results.flatMap(({ task, facts, [field]: predicted }) =>
    predicted === null ? [] : [{ task, x: log(facts[field]!), y: log(predicted) }],
  );
  const judged = results.filter(({ withinTwofold }) => withinTwofold[field] !== null);
  const moments = (own: typeof points): number[] => [
    own.length,
    total(own, ({ x }) => x),
    total(own, ({ y }) => y),
    total(own, ({ x }) => x * x),
    total(own, ({ x, y }) => x * y),
  ];
  const slope = ([n = 0, x = 0, y = 0, xx = 0, xy = 0]: Float64Array): number => {
    const variance = xx / n - (x / n) ** 2;
    return variance < LEAST_VARIANCE ? NaN : (xy / n - (x * y) / n ** 2) / variance;
  };
  return {
    answers: results.length,
    predicted: points.length,
    logError: meanOfCalls(points, ({ x, y }) => Math.abs(y - x)),
    slope: bootstrap(points, moments, slope),
    bias: bootstrap(points, moments, (sums) => (sums[2]! - slope(sums) * sums[1]!) / sums[0]!),
    withinTwofold: shareOfCalls(judged, ({ withinTwofold }) => withinTwofold[field]!),
    judged: judged.length,
  };
}

export interface RankingFigures {
  answers: number;
  ndcg: Estimate | null;
  recall: Estimate | null;
}

export function hotSpotFigures(results: readonly Result[]): Record<Ranking['id'], RankingFigures> {
  const figures = RANKINGS.map(({ id: name }) => {
    const ranked = results.flatMap(({ task, rankings }) =>
      rankings?.[name] ? [{ task, ...rankings[name] }] : [],
    );
    const ndcg = meanOfCalls(ranked, (each) => each.ndcg);
    return [
      name,
      { answers: ranked.length, ndcg, recall: shareOfCalls(ranked, (each) => each.recall) },
    ];
  });
  return Object.fromEntries(figures) as Record<Ranking['id'], RankingFigures>;
}
