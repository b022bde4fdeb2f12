import { formatCount } from '../../core/format';
import {
  peaksOf,
  SIDES,
  type Case,
  type Fit,
  type Growth,
  type Review,
  type Side,
} from '../format';
import { fittedAt, timedSizes } from '../speed/growth';
import { caseLabel, orderText } from './words';

const CURVE_POINTS = 30;
/** Sizes within this factor are one place on a chart. */
const NEAR = 1.15;

export interface Series {
  side: Side;
  /** Such as `n log n`. */
  order: string | null;
  points: { size: number; value: number }[];
  /** The fitted growth, across the measured sizes. Without it, the points are joined. */
  curve: { size: number; value: number }[];
}

export interface GrowthView {
  call: string;
  name: string;
  /** `warm calls` or `first calls`. */
  basis: string;
  time: Series[];
  memory: Series[];
  crossover: number | null;
  sentences: string[];
}

/** Whether the fitted curves have the measured winner at each size, and cross at the crossover. */
function fitsAgree({ time, crossover }: Growth, timed: ReturnType<typeof timedSizes>): boolean {
  const { old, new: next } = time;
  if (old === null || next === null) return false;
  const gainsAt = (size: number): boolean => fittedAt(old, size) > fittedAt(next, size);
  const crosses = !crossover || gainsAt(crossover.size / NEAR) !== gainsAt(crossover.size * NEAR);
  return (
    crosses &&
    timed.every(
      ({ size, speedup }) => gainsAt(size) === speedup > 1 || Math.abs(speedup - 1) < 0.05,
    )
  );
}

export function growthView({ cases: all }: Review, growth: Growth): GrowthView {
  const cases = growth.cases.map((index) => all[index]!);
  const { name } = cases[0]!.size!;
  const series = (
    side: Side,
    fit: Fit | null,
    valueOf: (one: Case) => number | null | undefined,
  ): Series => {
    const points = cases
      .map((one) => ({ size: one.size!.value, value: valueOf(one) ?? 0 }))
      .filter(({ size, value }) => size > 0 && value > 0);
    const [from = 1, to = 1] = [points[0]?.size, points.at(-1)?.size];
    const sizes = Array.from(
      { length: CURVE_POINTS + 1 },
      (_, at) => from * (to / from) ** (at / CURVE_POINTS),
    );
    const curve = fit ? sizes.map((size) => ({ size, value: fittedAt(fit, size) })) : [];
    return { side, order: orderText(fit, name), points, curve };
  };
  const timed = timedSizes(cases, growth.basis);
  const drawsFits = fitsAgree(growth, timed);
  const time = SIDES.map((side) => {
    const own = series(
      side,
      growth.time[side],
      (one) => timedSizes([one], growth.basis)[0]?.seconds[side],
    );
    return drawsFits ? own : { ...own, curve: [] };
  });
  const memory = SIDES.map((side) =>
    series(side, growth.memory[side], (one) => peaksOf(one)[side]),
  );
  const sentence = (what: string, both: Series[]): string[] => {
    if (both[0]!.order && both[0]!.order === both[1]!.order)
      return [`${what} fits best as ${both[0]!.order} in both versions.`];
    const parts = both.flatMap(({ side, order }) =>
      order ? `${order} in the ${side === 'old' ? 'original' : 'new version'}` : [],
    );
    return parts.length > 0 ? [`${what} fits best as ${parts.join(', and ')}.`] : [];
  };
  const { crossover } = growth;
  const crossing =
    crossover &&
    `The new version is faster ${crossover.fasterAbove === 'new' ? 'from' : 'up to'} about ${name} = ${formatCount(crossover.size)}.`;
  return {
    call: caseLabel({ ...cases[0]!, size: null }, []),
    name,
    basis: growth.basis === 'steady' ? 'warm calls' : 'first calls',
    time,
    memory,
    crossover: crossover?.size ?? null,
    sentences: [
      ...sentence('Time', time),
      ...sentence('Memory', memory),
      ...(crossing ? [crossing] : []),
    ],
  };
}
