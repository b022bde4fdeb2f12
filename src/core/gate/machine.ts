/** Figures that this machine could not measure well enough to hold against a prediction. */
import type { Actual } from '../actual';
import { formatBytes, formatSeconds } from '../format';
import type { Unjudged } from '../judgement';
import { RIGHT_WITHIN } from '../limits';
import type { Prediction } from '../prediction';
import type { Run } from '../run';

/** Allocators keep memory and round it up, so a process always grows by more than the call holds. */
const SLACK = { factor: 1.6, bytes: 8_000_000 };

/** Whether the process grew by far more than the runtime's allocator saw. */
export const peakLeavesOutMuch = ({ peakBytes, processPeakBytes }: Actual): boolean =>
  peakBytes !== null && (processPeakBytes ?? 0) > peakBytes * SLACK.factor + SLACK.bytes;

export function memoryLeftOut({ actual, notes }: Run, prediction: Prediction): Unjudged {
  if (prediction.judgement?.memory.verdict !== 'too-high') return {};
  const { processPeakBytes: whole } = actual;
  if (whole == null) {
    const usedChild = notes.some(({ code }) => code === 'child-process');
    return usedChild ? { memory: 'the memory of a child process was not measured' } : {};
  }
  if (!peakLeavesOutMuch(actual) || prediction.predicted!.peakBytes! > whole * RIGHT_WITHIN)
    return {};
  return {
    memory: `the process grew by ${formatBytes(whole)}, much of which the measured peak leaves out`,
  };
}

export function onBusyMachine({ actual }: Run, { predicted, judgement }: Prediction): Unjudged {
  if (actual.busy === undefined || predicted === null || judgement === null) return {};
  const { time, profile } = actual.busy;
  const found: Unjudged = {};
  const { verdict } = judgement.time;
  if (time && predicted.seconds !== null && verdict !== 'too-small' && verdict !== 'not-measured') {
    const { least, most } = time;
    const couldBeRight =
      predicted.seconds >= least / RIGHT_WITHIN && predicted.seconds <= most * RIGHT_WITHIN;
    if (couldBeRight && least === 0)
      found.time = 'the machine was busy, and the wait for a processor could not be taken off';
    else if (couldBeRight && verdict !== 'right')
      found.time = `the machine was busy, and an idle one could take from ${formatSeconds(least)} to ${formatSeconds(most)}`;
  }
  for (const figure of ['hotLines', 'hotFunctions'] as const) {
    const ranked = judgement[figure].verdict;
    if (profile && (ranked === 'right' || ranked === 'wrong'))
      found[figure] = 'the machine was busy, and waiting for a processor shifts the shares';
  }
  return found;
}
