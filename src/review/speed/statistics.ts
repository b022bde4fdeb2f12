import { median, sum } from '../../core/numbers';
import type { Both, Ratio, Speed, Timing, Verdict } from '../format';

/**
 * Two processes that run the same code still differ, by their memory layout and what their
 * compilers chose. So the unit of evidence is a pair of processes, never a single call.
 */

/** One pair's turns, in order: each old one stands beside the new one that it was paired with. */
export type PairSamples = Both<number[]>;

/** A change is clear if it is at least this large, and its widened interval is past the margin. */
const LEAST_EFFECT = 1.05;
const MARGIN = 1.02;
/**
 * A review looks again after each pair, and at two kinds of call, which gives noise many chances.
 * So the 95% interval is widened for a verdict: the most for first calls, which are the noisier.
 */
const WIDENING = { first: 1.7, steady: 1.3 };
/** An unclear timing that cannot rule out a change this large says nothing. */
const NOISY = 1.25;
/** Warm calls that gain this many times more than first calls do are taken to owe it to a cache. */
const CACHE_LIKE = 3;
const LONGER_LOAD = { seconds: 0.01, share: 0.25 };

/** Student's t for a two-sided 95% interval, from 1 degree of freedom. */
const T_95 = [12.71, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262, 2.228];
const tValue = (freedom: number): number => T_95[freedom - 1] ?? 1.96 + 2.6 / freedom;

const mean = (values: readonly number[]): number => sum(values) / values.length;

/**
 * The mean and the half-width of its interval. From five values on, the highest and lowest fifth
 * are trimmed (Tukey and McLaughlin), so that one disturbed process does not hide a real change.
 */
function estimate(values: readonly number[]): { centre: number; spread: number } {
  const sorted = values.toSorted((a, b) => a - b);
  const [count, cut] = [sorted.length, Math.floor(sorted.length / 5)];
  const kept = sorted.slice(cut, count - cut);
  const clamped = sorted.map((value) => Math.min(Math.max(value, kept[0]!), kept.at(-1)!));
  const middle = mean(clamped);
  const squares = sum(clamped.map((value) => (value - middle) ** 2));
  const error = Math.sqrt(squares / (kept.length * (kept.length - 1)));
  return { centre: mean(kept), spread: tValue(kept.length - 1) * error };
}

const ratioOf = (centre: number, spread: number): Ratio => ({
  speedup: Math.exp(centre),
  low: Math.exp(centre - spread),
  high: Math.exp(centre + spread),
});

/** From two pairs or more. */
export function timingOf(pairs: readonly PairSamples[], mode: 'first' | 'steady'): Timing {
  const logs = pairs.map((pair) =>
    median(pair.old.map((old, at) => Math.log(old / pair.new[at]!))),
  );
  const { centre, spread } = estimate(logs);
  const ratio = ratioOf(centre, spread);
  const size = Math.abs(centre);
  // Trimming hides the pairs that point the other way, so those must pass a sign test too.
  const against = logs.filter((log) => log * centre <= 0).length;
  const repeats = against <= Math.max(0, (logs.length - 1.96 * Math.sqrt(logs.length)) / 2);
  const isClear =
    repeats && size >= Math.log(LEAST_EFFECT) && size - WIDENING[mode] * spread > Math.log(MARGIN);
  // The two times are given the paired ratio, so that the three figures agree with each other.
  const middle = median(
    pairs.flatMap((pair) => pair.old.map((old, at) => Math.sqrt(old * pair.new[at]!))),
  );
  return {
    ...ratio,
    seconds: { old: middle * Math.exp(centre / 2), new: middle / Math.exp(centre / 2) },
    verdict: !isClear ? 'no-clear-difference' : centre > 0 ? 'faster' : 'slower',
  };
}

export const isNoisy = ({ verdict, low, high }: Timing): boolean =>
  verdict === 'no-clear-difference' && (high > NOISY || low < 1 / NOISY);

/** Its speed-up is not known, and is left out of every figure. */
export const isTooNoisy = (speed: Speed): boolean => isNoisy(speed[speed.basis]);

/** Whether more pairs could still change what is said of it. */
export function isSettled({ verdict, low, high, speedup }: Timing): boolean {
  if (verdict === 'no-clear-difference')
    return high < LEAST_EFFECT * 1.03 && low > 1 / (LEAST_EFFECT * 1.03);
  const [spread, effect] = [Math.log(high / low) / 2, Math.abs(Math.log(speedup))];
  return spread < Math.min(effect / 2.5, Math.log(1.25));
}

/**
 * `remembers`: whether a version ran other lines when called again, as it does with a cache. Null
 * if that is not known.
 */
export function speedOf(
  first: Timing,
  steady: Timing,
  pairs: number,
  remembers: boolean | null,
): Speed {
  const [cold, warm] = [first.verdict, steady.verdict];
  const said = (verdict: Speed['verdict'], basis: Speed['basis']): Speed => ({
    verdict,
    first,
    steady,
    basis,
    pairs,
  });
  const isOwn = !mayBeCached(first, steady, remembers);
  if (cold === warm) return said(cold, isOwn ? 'steady' : 'first');
  if (warm === 'no-clear-difference') return said(cold, 'first');
  if (cold !== 'no-clear-difference') return said('mixed', 'first');
  return warm === 'slower' || isOwn ? said(warm, 'steady') : said('warm-only', 'first');
}

/**
 * A first call also pays for compiling and for cold processor caches, which hides a modest gain
 * in it. A gain in warm calls is the code's own if first calls could have saved as much time.
 */
function mayBeCached(first: Timing, steady: Timing, remembers: boolean | null): boolean {
  if (remembers || Math.max(steady.low / first.high, first.low / steady.high) > CACHE_LIKE)
    return true;
  if (steady.verdict !== 'faster' || first.verdict === 'faster') return false;
  if (remembers === null) return first.speedup < LEAST_EFFECT || first.high < steady.low;
  const saved = steady.seconds.old * (1 - 1 / steady.low);
  return 1 - 1 / first.high < saved / first.seconds.old / 2;
}

/** How much longer the new version takes to load, if every pair of processes shows that it does. */
export function extraLoadSeconds(loads: readonly Both<number>[]): number | null {
  const isLonger = ({ old, new: next }: Both<number>): boolean =>
    next - old > Math.max(LONGER_LOAD.seconds, old * LONGER_LOAD.share);
  if (loads.length === 0 || !loads.every(isLonger)) return null;
  return median(loads.map(({ old, new: next }) => next - old));
}

export function verdictOf(speeds: readonly Speed[]): Verdict {
  const some = (verdict: Speed['verdict']): boolean =>
    speeds.some((speed) => speed.verdict === verdict);
  if (some('mixed') || (some('slower') && (some('faster') || some('warm-only')))) return 'depends';
  if (some('faster')) return 'faster';
  if (some('warm-only')) return 'depends';
  return some('slower') ? 'slower' : 'no-clear-difference';
}

/** The geometric mean of the cases that are not too noisy, which were timed apart. */
export function overallRatio(speeds: readonly Speed[]): Ratio | null {
  const ratios = speeds.flatMap((speed) => (isTooNoisy(speed) ? [] : speed[speed.basis]));
  if (ratios.length === 0) return null;
  const spread =
    Math.hypot(...ratios.map(({ low, high }) => Math.log(high / low) / 2)) / ratios.length;
  return ratioOf(mean(ratios.map(({ speedup }) => Math.log(speedup))), spread);
}
