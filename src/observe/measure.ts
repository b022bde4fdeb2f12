import { InputError } from '../core/errors';
import { rankHotSpots, type LineCost } from '../core/hot-spots';
import { JUDGEABLE_SECONDS } from '../core/limits';
import type { Measurement, Scope } from '../core/vocabulary';
import { targetRange } from '../core/scope';
import { lineOf, sourceOf } from '../core/step';
import type { ConditionsOptions, ProfileOptions, TraceOptions } from '../languages/protocol';
import type { Observation } from './observation';
import { lastMessage, type PassResult } from './pass';
import { timeCall } from './time';
import { pathOptions, readTrace, sourcesOf } from './trace';

/** Records the calling thread's steps. Returns roughly how long the traced call took, if known. */
export type Recorder = (
  observation: Observation,
  wanted: { maxSteps: number; ask: number; scope: Scope | 'auto'; adapterFolder?: string },
) => Promise<number | null>;

export const recordWithProbe: Recorder = async (observation, { maxSteps }) => {
  const result = await observation.pass('trace', { maxSteps } satisfies TraceOptions);
  const { run, target } = observation;
  const read = readTrace(result, run.sources[0]!, target.function, maxSteps);
  const entered = lastMessage(result, 'entered');
  observation.change({ sources: read.sources, target: { ...run.target, function: read.function } });
  observation.measured({ trace: read.trace, arguments: entered?.arguments ?? null });
  if (target.function !== null && entered === undefined) {
    observation.note({ code: 'function-not-entered', text: `${read.function} was never called.` });
  }
  if (read.trace.partial) {
    observation.note({
      code: 'steps-lost',
      text: 'The last steps before the crash may be missing.',
    });
  }
  return result.callSeconds;
};

/** Records why each test in the question came out as it did, if this pass takes the same steps. */
export async function recordConditions(observation: Observation): Promise<void> {
  const { question, sources, target, actual } = observation.run;
  const { trace } = actual;
  if (question === null || trace === null || question.steps.length === 0) return;
  if (trace.recorder !== 'probe') return;
  const range = targetRange(sources[0]!, target.function, trace.hits) ?? { from: 0, to: 0 };
  const options: ConditionsOptions = {
    scope: question.scope,
    ...range,
    steps: question.steps.length,
    ...pathOptions(trace, sources),
  };
  const found = lastMessage(await observation.pass('conditions', options), 'conditions');
  if (found === undefined) return;
  const same = question.pathIndexes.every((pathIndex, index) => {
    const place = trace.path.places[pathIndex]!;
    const [file, line] = found.steps[index] ?? [];
    return file === sources[sourceOf(place)]!.file && line === lineOf(place);
  });
  if (same) observation.measured({ conditions: found.conditions });
  else if (!trace.handedOver) observation.notDeterministic('two passes took different steps');
}

/** Measures time, memory and hot spots, each in a pass of its own, and publishes after each. */
export async function measureResources(
  observation: Observation,
  only: readonly Measurement[],
  estimate: number | null,
): Promise<void> {
  const passes = [
    ['time', 'Timing the call', () => measureTime(observation, estimate)],
    ['memory', 'Measuring memory', () => measureMemory(observation)],
    ['profile', 'Finding hot spots', () => measureHotSpots(observation)],
  ] as const;
  for (const [figure, status, measure] of passes) {
    if (!only.includes(figure)) continue;
    observation.options.onProgress?.(status);
    const reason = unfinished(observation) ?? (await orReason(observation, measure));
    if (reason !== undefined) {
      observation.notMeasured(figure, reason);
      if (figure === 'profile' && observation.run.actual.allocLines === null) {
        observation.notMeasured('allocation', reason);
      }
    }
    observation.publish();
  }
}

/** Why no further pass is worth running, if there is a reason. */
export function unfinished({ run }: Observation): string | undefined {
  const kind = run.actual.outcome?.kind;
  if (kind === 'timeout') return 'the call timed out';
  return kind === 'crashed' ? 'the call crashed' : undefined;
}

/** Once one pass has run the call, a set-up that fails when repeated loses only later figures. */
export async function orReason(
  observation: Observation,
  measure: () => Promise<string | void>,
): Promise<string | undefined> {
  try {
    return (await measure()) ?? undefined;
  } catch (error) {
    const { outcome, trace } = observation.run.actual;
    if (!(error instanceof InputError) || (outcome === null && trace === null)) throw error;
    observation.note({ code: 'not-repeatable', text: `A later pass failed. ${error.message}` });
    return 'the call could not be run again';
  }
}

function whyMissing(result: PassResult): string {
  if (result.ended === 'timeout') return 'measuring it took too long';
  return result.ended === 'crashed' ? 'the process crashed' : 'the probe could not measure it';
}

async function measureTime(
  observation: Observation,
  estimate: number | null,
): Promise<string | void> {
  const timing = await timeCall((options) => observation.pass('time', options), estimate);
  if (timing === null) return unfinished(observation) ?? 'the timed call did not end';
  observation.measured(timing);
}

async function measureMemory(observation: Observation): Promise<string | void> {
  const result = await observation.pass('memory');
  const found = lastMessage(result, 'memory');
  if (found === undefined) return whyMissing(result);
  observation.measured({ peakBytes: found.peakBytes });
}

async function measureHotSpots(observation: Observation): Promise<string | void> {
  const tooShort = 'the call is too short to rank';
  const { seconds } = observation.run.actual;
  if (seconds !== null && seconds < JUDGEABLE_SECONDS) return tooShort;
  const options: ProfileOptions = { seconds };
  const costs: Record<'seconds' | 'bytes', LineCost[] | null> = { seconds: null, bytes: null };
  const rank = (result: PassResult, lines: LineCost[]): void => {
    const { sources, actual } = observation.run;
    const known = new Set(sources.map(({ file }) => file));
    const files = lines.filter(({ file, cost }) => cost > 0 && !known.has(file));
    const [own, ...added] = sourcesOf(result, sources[0]!, new Set(files.map(({ file }) => file)));
    observation.change({ sources: [own!, ...sources.slice(1), ...added] });
    observation.measured(rankHotSpots(costs, observation.run.sources, actual.trace));
  };

  const timed = await observation.pass('profile', options);
  const profile = lastMessage(timed, 'profile');
  if (profile !== undefined) {
    if ((seconds ?? profile.seconds) < JUDGEABLE_SECONDS) return tooShort;
    // The profiled run is a little slower than the timed one; its shares are what it knows.
    const scale = seconds !== null && profile.seconds > 0 ? seconds / profile.seconds : 1;
    costs.seconds = profile.lines.map((line) => ({ ...line, cost: line.seconds * scale }));
    rank(timed, costs.seconds);
    observation.publish();
  }

  const reason = await orReason(observation, async () => {
    const weighed = await observation.pass('allocation', options);
    const allocation = lastMessage(weighed, 'allocation');
    if (allocation === undefined) return whyMissing(weighed);
    costs.bytes = allocation.lines.map((line) => ({ ...line, cost: line.bytes }));
    rank(weighed, costs.bytes);
  });
  if (reason !== undefined) observation.notMeasured('allocation', reason);
  if (profile === undefined) return whyMissing(timed);
}
