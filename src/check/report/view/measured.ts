import type { Actual, Outcome } from '../../../core/actual';
import { MEASUREMENTS } from '../../../core/vocabulary';
import { abbreviate, formatBytes, formatCount, formatSeconds, plural } from '../../../core/format';
import { JUDGEABLE_SECONDS } from '../../../core/limits';
import { sum } from '../../../core/numbers';
import type { PredictedOutcome } from '../../../core/prediction';
import type { Run } from '../../../core/run';
import type { Step } from '../../../core/step';
import { formatShare, listed, stepLabel } from '../../../document/words';
import type { Reading } from './types';
import { unseenName } from './unjudged';

export type Pass = keyof Actual['notMeasured'];

/** Past this ratio, one time alone would mislead. */
const TIMES_DIFFER = 3;

export const reading = (text: string, detail: string | null = null, code = false): Reading => ({
  state: 'value',
  text,
  code,
  detail,
});

const qualified = (text: string, detail: string): Reading => ({
  ...reading(text, detail),
  qualified: true,
});

export const absent = (text: string, detail: string | null = null): Reading => ({
  ...reading(text, detail),
  state: 'absent',
});

/** What stands in for a figure that is null: the reason, or that it is on its way. */
export function missing(run: Run, pass: Pass): Reading {
  const reason = run.actual.notMeasured[pass];
  if (reason !== undefined) return absent('not measured', reason);
  return { ...reading('measuring…'), state: 'pending' };
}

/** Whether any pass has yet to report. */
export function isMeasuring({ actual }: Run): boolean {
  const { trace, seconds, peakBytes, hotLines, allocLines, notMeasured } = actual;
  const figures = { trace, time: seconds, memory: peakBytes, profile: hotLines };
  return (
    MEASUREMENTS.some((pass) => figures[pass] === null && notMeasured[pass] === undefined) ||
    (allocLines === null && notMeasured.allocation === undefined)
  );
}

export const isTooShortToRank = ({ actual }: Run): boolean =>
  actual.hotLines === null && actual.seconds !== null && actual.seconds < JUDGEABLE_SECONDS;

export const stepOf = (run: Run, { file, line }: { file: string; line: number }): Step =>
  file === run.target.file ? line : `${file}:${line}`;

export function outcomeText(outcome: Outcome | PredictedOutcome): string {
  const test = outcome.test === undefined ? null : `test ${outcome.test}`;
  const message = 'message' in outcome && outcome.message ? `: ${outcome.message}` : '';
  const withTest = (text: string): string => (test === null ? text : `${test}, ${text}`);
  switch (outcome.kind) {
    case 'returned':
      return outcome.value === undefined
        ? (test ?? 'returned')
        : withTest(`returned ${outcome.value}`);
    case 'raised':
      return withTest(`raised ${outcome.exception ?? 'an exception'}${message}`);
    case 'timeout':
      return 'seconds' in outcome
        ? `timed out after ${formatSeconds(outcome.seconds)}`
        : 'timed out';
    case 'crashed':
      return `crashed${message}`;
  }
}

export function measuredOutcome(run: Run): Reading {
  const { outcome, trace } = run.actual;
  if (outcome === null) {
    if (run.actual.notMeasured.outcome !== undefined) return missing(run, 'outcome');
    return trace === null && isMeasuring(run)
      ? { ...reading('measuring…'), state: 'pending' }
      : absent(
          'not measured',
          run.actual.trace?.recorder === 'debugger'
            ? 'a debugger does not report it'
            : 'the call was not followed to its end',
        );
  }
  const cut = outcome.kind === 'returned' && outcome.cut;
  return reading(outcomeText(outcome), cut ? 'the value is cut short' : null, true);
}

export function measuredTrace(run: Run): Reading {
  const { trace } = run.actual;
  if (trace === null) return missing(run, 'trace');
  const unseen = [...new Set(trace.unseen?.map(unseenName))];
  const details = [
    unseen.length > 0 && `${abbreviate(listed(unseen), 60)} not traced`,
    trace.steps !== trace.projectSteps && `${formatCount(trace.steps)} in this file`,
    trace.truncated && 'all counted, but not all kept',
    trace.threadPaths.length > 0 && `and ${plural(trace.threadPaths.length, 'other thread')}`,
    run.actual.outcome?.kind === 'timeout' && 'until it was stopped',
    trace.partial && 'recording stopped before the call ended',
    trace.recorder === 'debugger' && "a debugger's own stops",
  ].filter(Boolean);
  const steps = `${trace.partial ? 'at least ' : ''}${plural(trace.projectSteps, 'step')}`;
  return unseen.length > 0
    ? qualified(steps, details.join(', '))
    : reading(steps, details.join(', ') || null);
}

/** `inDoubt`: the figure leaves out too much for a prediction to be judged by it. */
export function measuredMemory(run: Run, inDoubt = false): Reading {
  const { peakBytes, processPeakBytes } = run.actual;
  if (peakBytes === null) return missing(run, 'memory');
  return inDoubt && processPeakBytes != null
    ? qualified(formatBytes(peakBytes), `the process grew by ${formatBytes(processPeakBytes)}`)
    : reading(formatBytes(peakBytes));
}

/** The warm time, if it is far from that of a first call. */
export function distinctSteadySeconds({ seconds, steadySeconds }: Actual): number | null {
  if (seconds === null || steadySeconds === null) return null;
  const [low, high] = [Math.min(seconds, steadySeconds), Math.max(seconds, steadySeconds)];
  return high > 0 && high >= low * TIMES_DIFFER ? steadySeconds : null;
}

export function measuredTime(run: Run): Reading {
  const { seconds, timing, busy } = run.actual;
  if (seconds === null) return missing(run, 'time');
  const steady = distinctSteadySeconds(run.actual);
  const text =
    steady === null
      ? formatSeconds(seconds)
      : `${formatSeconds(seconds)} first call, ${formatSeconds(steady)} warm`;
  if (busy?.time) {
    const { waitedSeconds, least, most } = busy.time;
    return qualified(
      text,
      waitedSeconds > 0
        ? `${formatSeconds(waitedSeconds)} of waiting for a processor taken off`
        : `on a busy machine; if idle, ${formatSeconds(least)} to ${formatSeconds(most)}`,
    );
  }
  if (timing === null) return reading(text);
  const spread = `${formatSeconds(timing.low)} to ${formatSeconds(timing.high)}`;
  return reading(
    text,
    timing.repeats > 1
      ? `median of ${formatCount(timing.repeats)}, quartiles ${spread}`
      : 'timed once',
  );
}

export function measuredHotLine(run: Run): Reading {
  const { hotLines } = run.actual;
  if (hotLines === null) return missing(run, 'profile');
  const [hottest] = hotLines;
  const total = sum(hotLines.map(({ seconds }) => seconds ?? 0));
  if (hottest === undefined || total === 0)
    return absent('none', 'no line of the project took time');
  const share = formatShare((hottest.seconds ?? 0) / total);
  return reading(stepLabel(stepOf(run, hottest)), `${share} of the time`);
}
