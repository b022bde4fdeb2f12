import type { Scope } from '../core/vocabulary';
import { watchFirstSteps, type FirstSteps } from './first-steps';
import type { Observation } from './observation';
import { readTrace } from './trace';

export interface WantedTrace {
  maxSteps: number;
  ask: number;
  scope: Scope | 'auto';
  adapterFolder?: string;
  /** Called now and then while a long call is traced. */
  onFirstSteps?: (found: FirstSteps) => void;
}

/** Traces the calling thread's steps. Returns roughly how long the traced call took, if known. */
export type Tracer = (observation: Observation, wanted: WantedTrace) => Promise<number | null>;

export async function traceWithProbe(
  observation: Observation,
  { maxSteps, onFirstSteps, ...asked }: WantedTrace,
): Promise<number | null> {
  const onTick = onFirstSteps && watchFirstSteps(observation, asked, onFirstSteps);
  const result = await observation.firstPass('trace', { maxSteps }, onTick);
  const { run, entry } = observation;
  const read = readTrace(result, run.sources[0]!, entry, maxSteps);
  const entered = result.sent.entered.at(-1);
  observation.change({ sources: read.sources, target: { ...run.target, function: read.function } });
  observation.measured({ trace: read.trace, arguments: entered?.arguments ?? null });
  if (entry.function !== null && entered === undefined) {
    observation.note({ code: 'function-not-entered', text: `${read.function} was never called.` });
  }
  if (read.trace.partial) {
    observation.note({
      code: 'steps-lost',
      text: 'The last steps before the crash may be missing.',
    });
  }
  return result.callSeconds;
}
