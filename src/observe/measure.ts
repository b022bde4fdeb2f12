import { isAboutTheCall } from '../core/errors';
import type { Scope } from '../core/vocabulary';
import { targetRange } from '../core/scope';
import { lineOf, sourceOf } from '../core/step';
import type { ConditionsOptions, TraceOptions } from '../languages/protocol';
import type { Observation } from './observation';
import { lastMessage } from './pass';
import { pathOptions, readTrace } from './trace';

/** Records the calling thread's steps. Returns roughly how long the traced call took, if known. */
export type Recorder = (
  observation: Observation,
  wanted: { maxSteps: number; ask: number; scope: Scope | 'auto'; adapterFolder?: string },
) => Promise<number | null>;

export const recordWithProbe: Recorder = async (observation, { maxSteps }) => {
  const result = await observation.firstPass('trace', { maxSteps } satisfies TraceOptions);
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
  const step = question.pathIndexes.findIndex((pathIndex, index) => {
    const place = trace.path.places[pathIndex]!;
    const [file, line] = found.steps[index] ?? [];
    return file !== sources[sourceOf(place)]!.file || line !== lineOf(place);
  });
  if (step < 0) observation.measured({ conditions: found.conditions });
  else if (!trace.handedOver && !(actual.chance?.seen && step >= (actual.chance.step ?? Infinity)))
    observation.byChance({
      sources: [],
      threads: false,
      outcome: false,
      ...actual.chance,
      step,
      seen: true,
    });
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
    const ranBefore = outcome !== null || trace !== null;
    if (!isAboutTheCall(error) || !ranBefore) throw error;
    observation.note({ code: 'not-repeatable', text: `A later pass failed. ${error.message}` });
    return 'the call could not be run again';
  }
}
