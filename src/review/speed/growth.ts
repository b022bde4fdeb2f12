import { geometricMean, sum } from '../../core/numbers';
import {
  peaksOf,
  onBothSides,
  SIDES,
  type Case,
  type Fit,
  type Growth,
  type Side,
  type Speed,
  type Timing,
} from '../format';
import { isNoisy } from './statistics';

type SizedTiming = Timing & { size: number };

interface Point {
  size: number;
  value: number;
}

/** With how much better each must fit than the rest: few sizes tell n log n from n only barely. */
const ORDERS: Record<Fit['order'], { at: (size: number) => number; handicap: number }> = {
  '1': { at: () => 0, handicap: -0.1 },
  'log n': { at: (size) => Math.log2(size + 1), handicap: 0.03 },
  n: { at: (size) => size, handicap: 0 },
  'n log n': { at: (size) => size * Math.log2(size + 1), handicap: 0.04 },
  'n^2': { at: (size) => size ** 2, handicap: 0.01 },
  'n^3': { at: (size) => size ** 3, handicap: 0.03 },
  '2^n': { at: () => NaN, handicap: 0.04 },
};
/** A fit that is further off than this, as a root mean square of log errors, says nothing. */
const WORST_ERROR = 0.5;
/** A warm call this many times shorter than a first one was answered from a cache. */
const CACHED = 30;

/** For `2^n`, the constant is the factor in front and `factor` is the base. */
export function fittedAt({ order, constant, factor }: Fit, size: number): number {
  return order === '2^n' ? constant * factor ** size : constant + factor * ORDERS[order].at(size);
}

/** Least squares of relative errors, so that the largest size does not decide alone. */
function fitOf(order: Fit['order'], points: readonly Point[]): Fit[] {
  if (order === '1' || order === '2^n')
    return [order === '1' ? levelFit(points) : exponentialFit(points)];
  const rows = points.map(
    ({ size, value }) => [1 / value, ORDERS[order].at(size) / value] as const,
  );
  const total = (term: (one: number, grown: number) => number): number =>
    sum(rows.map((row) => term(...row)));
  const [aa, ab, bb] = [total((a) => a * a), total((a, b) => a * b), total((_, b) => b * b)];
  const [a1, b1, determinant] = [total((a) => a), total((_, b) => b), aa * bb - ab * ab];
  const full = {
    order,
    constant: (a1 * bb - b1 * ab) / determinant,
    factor: (b1 * aa - a1 * ab) / determinant,
  };
  const possible = points.length > 2 && full.constant >= 0 && full.factor > 0;
  return [{ order, constant: 0, factor: b1 / bb }, ...(possible ? [full] : [])];
}

function levelFit(points: readonly Point[]): Fit {
  return { order: '1', constant: geometricMean(points.map(({ value }) => value)), factor: 0 };
}

function exponentialFit(points: readonly Point[]): Fit {
  const [first, last] = [points[0]!, points.at(-1)!];
  const factor = (last.value / first.value) ** (1 / (last.size - first.size));
  const plausible = points.length > 2 && factor > 1.2;
  return { order: '2^n', constant: plausible ? first.value / factor ** first.size : NaN, factor };
}

/** The order of growth that fits best, from two sizes or more. */
export function fitGrowth(points: readonly Point[]): Fit | null {
  const usable = points.filter(({ size, value }) => size > 0 && value > 0);
  if (usable.length < 2) return null;
  const [best] = (Object.keys(ORDERS) as Fit['order'][])
    .flatMap((order) => fitOf(order, usable))
    .map((fit) => {
      const errors = usable.map(({ size, value }) => Math.log(fittedAt(fit, size) / value));
      const error = Math.hypot(...errors) / Math.sqrt(usable.length);
      // A large constant can bend a steep curve through almost any three points.
      const middle = usable[Math.floor((usable.length - 1) / 2)]!;
      const leans =
        fit.order === '1' || fit.order === '2^n' ? 0 : fit.constant / fittedAt(fit, middle.size);
      return { fit, error, score: error + ORDERS[fit.order].handicap + 0.1 * leans };
    })
    .filter(({ error }) => error <= WORST_ERROR)
    .sort((a, b) => a.score - b.score);
  return best?.fit ?? null;
}

/** Which calls to plot and count, for one call's sizes from the smallest. */
export function basisOf(speeds: readonly Speed[]): Growth['basis'] {
  const largest = speeds.at(-1);
  if (largest === undefined) return 'steady';
  const isCached = (side: Side): boolean =>
    largest.first.seconds[side] > CACHED * largest.steady.seconds[side];
  // The curves must show each gain and each loss that the verdict rests on.
  const shown = (basis: Growth['basis']): number =>
    ['faster', 'slower'].filter(
      (verdict) =>
        speeds.some((one) => one[one.basis].verdict === verdict) &&
        speeds.some((one) => one[basis].verdict === verdict),
    ).length;
  if (shown('first') !== shown('steady'))
    return shown('first') > shown('steady') ? 'first' : 'steady';
  return largest.firstOnly || SIDES.some(isCached) ? 'first' : largest.basis;
}

/** `indexes`: one call's cases, from the smallest size. They have one basis. */
export function growthOf(cases: readonly Case[], indexes: number[], floorBytes: number): Growth {
  const own = indexes.map((index) => cases[index]!);
  const basis = own.find(({ speed }) => speed)?.speed?.basis ?? 'steady';
  const fit = (valueOf: (one: Case) => number | null | undefined): Fit | null =>
    fitGrowth(own.map((one) => ({ size: one.size!.value, value: valueOf(one) ?? 0 })));
  const timed = timedSizes(own, basis);
  const time = (side: Side): Fit | null =>
    fitGrowth(timed.map(({ size, seconds }) => ({ size, value: seconds[side] })));
  const memory = (side: Side): Fit | null =>
    fit((one) => ((peaksOf(one)[side] ?? 0) < floorBytes ? null : peaksOf(one)[side]));
  return {
    cases: indexes,
    basis,
    time: onBothSides(time),
    memory: onBothSides(memory),
    crossover: crossoverOf(timed),
  };
}

/** The points of the two curves of time. A timing that is too noisy has none. */
export const timedSizes = (cases: readonly Case[], basis: Growth['basis']): SizedTiming[] =>
  cases.flatMap(({ size, speed }) =>
    speed && size!.value > 0 && !isNoisy(speed[basis])
      ? { size: size!.value, ...speed[basis] }
      : [],
  );

/** Where the lines between the points cross, on logarithmic axes, if the clear winner changes once. */
function crossoverOf(points: readonly SizedTiming[]): Growth['crossover'] {
  const clear = points.filter(({ verdict }) => verdict !== 'no-clear-difference');
  const changes = clear
    .slice(0, -1)
    .filter(({ verdict }, at) => verdict !== clear[at + 1]!.verdict);
  if (changes.length !== 1) return null;
  const [from, gains] = [points.indexOf(changes[0]!), changes[0]!.verdict === 'slower'];
  const above = points.findIndex(({ speedup }, at) => at > from && speedup > 1 === gains);
  const [low, high] = [points[above - 1]!, points[above]!];
  const share = Math.log(low.speedup) / Math.log(low.speedup / high.speedup);
  const size = Number((low.size * (high.size / low.size) ** share).toPrecision(2));
  return { size, fasterAbove: gains ? 'new' : 'old' };
}
