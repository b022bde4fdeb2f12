import type { AmountVerdict } from '../judgement';
import { RIGHT_WITHIN } from '../limits';

/** Of a floor: one byte, or one nanosecond. */
const SMALLEST = 1e-4;

export interface JudgedAmount {
  verdict: AmountVerdict;
  /** log10 of predicted over actual. */
  logError: number | null;
}

/** `judgeable`: when both sides are under it, the difference between them is noise. */
export function judgeAmount(
  actual: number | null,
  predicted: number | null,
  floors: { log: number; judgeable: number },
): JudgedAmount {
  if (predicted === null || actual === null) {
    const verdict = predicted === null ? 'not-predicted' : 'not-measured';
    return { verdict: { verdict, factor: null }, logError: null };
  }
  const ratioAbove = (floor: number): number =>
    Math.max(predicted, floor) / Math.max(actual, floor);
  const logError = Math.log10(ratioAbove(floors.log));
  if (Math.max(actual, predicted) < floors.judgeable) {
    return { verdict: { verdict: 'too-small', factor: null }, logError };
  }
  // The factor is shown beside both figures, so it is their true ratio; only zero is raised.
  const ratio = ratioAbove(floors.log * SMALLEST);
  const factor = Math.max(ratio, 1 / ratio);
  const verdict = factor <= RIGHT_WITHIN ? 'right' : ratio < 1 ? 'too-low' : 'too-high';
  return { verdict: { verdict, factor }, logError };
}
