/** Which peak a user sees and a model is judged on: the allocator's, or the whole process's. */
import type { Actual, MemoryCurve } from './actual';
import type { Amount } from './figures';

/** Allocators round up and keep memory, so a process that grows by less may hold nothing native. */
const FAR_ABOVE = { factor: 1.75, bytes: 8_000_000 };
const CLEARLY_ABOVE = { factor: 1.45, bytes: 8_000_000 };

export interface Peak {
  bytes: number;
  /** It is `processPeakBytes`. */
  ofProcess: boolean;
  curve: MemoryCurve | undefined;
  /** Where all that the call holds may lie, if that could be far from `bytes`. */
  range: { least: number; most: number } | null;
  /** How far `bytes` may be off, as a share, if it was sampled. */
  error: number | null;
}

/** Whether a process that grew by `bytes` may hold more than its allocator's peak says. */
export const mayHoldMore = (bytes: number, peakBytes: number): boolean =>
  bytes > peakBytes * CLEARLY_ABOVE.factor + CLEARLY_ABOVE.bytes;

export function peakOf(actual: Actual): Peak | null {
  const { peakBytes, processPeakBytes, processMemory: whole } = actual;
  if (peakBytes === null) return null;
  const error = actual.sampled?.memory?.error ?? null;
  const own = { bytes: peakBytes, ofProcess: false, curve: actual.memoryCurve, range: null, error };
  if (whole === undefined) return own;
  const range = { least: Math.max(peakBytes, whole.leastBytes), most: whole.mostBytes ?? Infinity };
  if (processPeakBytes != null && whole.leastBytes > peakBytes * FAR_ABOVE.factor + FAR_ABOVE.bytes)
    return { bytes: processPeakBytes, ofProcess: true, curve: whole.curve, range, error: null };
  const inDoubt = whole.mostBytes === null || mayHoldMore(processPeakBytes ?? 0, peakBytes);
  return inDoubt ? { ...own, range: { ...range, least: peakBytes } } : own;
}

/** The measured value that a prediction of this figure is held against. */
export const amountIn = (actual: Actual, { id, field }: Amount): number | null =>
  id === 'memory' ? (peakOf(actual)?.bytes ?? null) : actual[field];

/** The lines during which the process's memory rose, if its peak is the figure. The largest first. */
export const risingLines = (actual: Actual): NonNullable<Actual['processMemory']>['lines'] =>
  peakOf(actual)?.ofProcess ? actual.processMemory!.lines : [];

/** How the prompt asks for it, whatever the call. A language adds what is its own. */
export const PEAK_MEANING =
  'the most bytes that the call holds at once, above what was live when it began: its objects and buffers, native memory that libraries take for themselves, the pages of mapped files that it touches, and the memory of its threads and child processes';
