/** Whether a model knows when it is wrong. A claim is one judged figure with a confidence. */
import { SURE } from '../../core/confidence';
import { meanOfCalls, shareOfCalls, total, type Estimate } from './bootstrap';
import type { Claim, Result } from './result';

export interface Calibration {
  claims: number;
  /** The mean square of confidence less 1 if right, or 0 if wrong. */
  brier: Estimate | null;
  /** As a share of all claims, and of the sure ones. */
  wrongAndSure: Estimate | null;
  wrongWhenSure: Estimate | null;
  /** Each holds its lower edge, and has its claims' mean confidence. */
  bins: { name: string; claims: number; confidence: number | null; right: Estimate | null }[];
}

const BINS = 5;

const isSure = ({ confidence }: Claim): boolean => confidence >= SURE;
export const isWrongAndSure = (claim: Claim): boolean => isSure(claim) && !claim.right;
export const squaredError = ({ confidence, right }: Claim): number =>
  (confidence - Number(right)) ** 2;

export function calibrationOf(results: readonly Result[]): Calibration {
  const all = results.flatMap(({ task, claims }) => claims.map((claim) => ({ task, ...claim })));
  const binOf = ({ confidence }: Claim): number =>
    Math.min(BINS - 1, Math.floor(confidence * BINS));
  return {
    claims: all.length,
    brier: meanOfCalls(all, squaredError),
    wrongAndSure: shareOfCalls(all, isWrongAndSure),
    wrongWhenSure: shareOfCalls(all.filter(isSure), isWrongAndSure),
    bins: Array.from({ length: BINS }, (_, bin) => {
      const own = all.filter((claim) => binOf(claim) === bin);
      return {
        name: `${(bin * 100) / BINS}–${((bin + 1) * 100) / BINS}%`,
        claims: own.length,
        confidence: own.length > 0 ? total(own, (claim) => claim.confidence) / own.length : null,
        right: shareOfCalls(own, ({ right }) => right),
      };
    }),
  };
}
