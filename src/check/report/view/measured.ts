import type { Actual, Outcome } from '../../../core/actual';
import { pendingPasses, type Amount, type Pass, type Ranking } from '../../../core/figures';
import { abbreviate, formatBytes, formatCount, formatSeconds, plural } from '../../../core/format';
import { JUDGEABLE_SECONDS } from '../../../core/limits';
import { sum } from '../../../core/numbers';
import { amountIn, peakOf } from '../../../core/peak';
import type { PredictedOutcome, Prediction } from '../../../core/prediction';
import type { Run } from '../../../core/run';
import { asWritten } from '../../../core/score/rankings';
import { hasNoValue, isWholeScript, type Scripted } from '../../../core/script';
import { formatShare, listed, stepLabel } from '../../../document/words';
import type { Reading } from './types';
import { unseenName } from './unjudged';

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
export const isMeasuring = ({ actual }: Run): boolean => pendingPasses(actual).length > 0;

export const isTooShortToRank = ({ actual }: Run): boolean =>
  actual.hotLines === null && actual.seconds !== null && actual.seconds < JUDGEABLE_SECONDS;

export function outcomeText(outcome: Outcome | PredictedOutcome, target: Scripted = {}): string {
  if (outcome.kind === 'returned' && isWholeScript(target)) {
    const { value = 'None' } = hasNoValue(target) ? {} : outcome;
    return value === 'None' ? 'ended normally' : `gave ${value}`;
  }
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

export const outcomeReading = (
  outcome: Outcome | PredictedOutcome,
  detail: string | null,
  target: Scripted,
): Reading => ({
  ...reading(outcomeText(outcome, target), detail, true),
  ...(outcome.kind === 'returned' &&
    outcome.test === undefined &&
    !hasNoValue(target) && { bare: outcome.value }),
});

export function measuredOutcome(run: Run): Reading {
  const { outcome, trace } = run.actual;
  if (outcome === null) {
    if (run.actual.notMeasured.outcome !== undefined) return missing(run, 'outcome');
    return (trace === null || trace.running) && isMeasuring(run)
      ? missing(run, 'outcome')
      : absent(
          'not measured',
          run.actual.trace?.recorder === 'debugger'
            ? 'a debugger does not report it'
            : 'the call was not followed to its end',
        );
  }
  const cut = outcome.kind === 'returned' && outcome.cut;
  const hides = run.notes.some(({ code }) => code === 'variables-hidden');
  const why = hides ? 'a part of the value is left out' : 'the value is cut short';
  return outcomeReading(outcome, cut ? why : null, run.target);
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
    trace.partial &&
      (trace.running && isMeasuring(run) ? 'so far' : 'recording stopped before the call ended'),
    trace.recorder === 'debugger' && "a debugger's own stops",
  ].filter(Boolean);
  const steps = `${trace.partial ? 'at least ' : ''}${plural(trace.projectSteps, 'step')}`;
  return unseen.length > 0
    ? qualified(steps, details.join(', '))
    : reading(steps, details.join(', ') || null);
}

export function measuredAmount(run: Run, figure: Amount, prediction?: Prediction): Reading {
  const value = amountIn(run.actual, figure);
  if (value === null) return missing(run, figure.pass);
  return figure.id === 'time' ? timeReading(run, value) : peakReading(run, prediction);
}

/** `sampled, ±8%`. */
export const sampledText = (error: number): string =>
  `sampled, ±${Math.max(1, Math.round(error * 100))}%`;

function peakReading({ actual }: Run, prediction?: Prediction): Reading {
  const { bytes, ofProcess, range, error } = peakOf(actual)!;
  const text = formatBytes(bytes);
  if (ofProcess) return qualified(text, 'the whole process');
  // The peak may leave out too much for a prediction to be judged by it.
  const inDoubt = range !== null && prediction?.judgement?.memory.verdict === 'not-judged';
  const details = [
    error !== null &&
      (error < 1 ? sampledText(error) : `sampled, at most ${formatBytes(bytes * (1 + error))}`),
    inDoubt && `the process grew by ${formatBytes(actual.processPeakBytes!)}`,
  ].filter(Boolean);
  if (details.length === 0) return reading(text);
  return qualified(error === null ? text : `about ${text}`, details.join(', '));
}

/** An allocation's bytes, as any view writes them. */
export const allocatedText = ({ actual }: Run, bytes: number): string =>
  `${actual.sampled?.allocation ? 'about ' : ''}${formatBytes(bytes)}`;

/** Follows a ranking's title if it was sampled. */
export const samplingOf = ({ actual }: Run, { pass }: Ranking): string =>
  actual.sampled?.[pass]?.error ? ` (${sampledText(actual.sampled[pass].error)})` : '';

/** The warm time, if it is far from that of a first call. */
export function distinctSteadySeconds({ seconds, steadySeconds }: Actual): number | null {
  if (seconds === null || steadySeconds === null) return null;
  const [low, high] = [Math.min(seconds, steadySeconds), Math.max(seconds, steadySeconds)];
  return high > 0 && high >= low * TIMES_DIFFER ? steadySeconds : null;
}

function timeReading(run: Run, seconds: number): Reading {
  const { timing, busy } = run.actual;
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

/** Why a ranking has no item. */
export const unranked = (run: Run, { field, pass, quantity }: Ranking): Reading =>
  run.actual[field] === null
    ? missing(run, pass)
    : absent('none', `no line of the project ${quantity.verbs.line}`);

export function measuredLeader(run: Run, figure: Ranking): Reading {
  const items = run.actual[figure.field] ?? [];
  const costs = items.map((item) => item[figure.quantity.key] ?? 0);
  if (items[0] === undefined || sum(costs) === 0) return unranked(run, figure);
  const share = formatShare(costs[0]! / sum(costs));
  const item = asWritten(run, items[0]);
  return {
    ...reading(stepLabel(item), `${share} of the ${figure.quantity.noun}`),
    bare: `${item}`,
  };
}
