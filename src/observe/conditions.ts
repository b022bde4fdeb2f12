import { targetRange } from '../core/scope';
import { lineOf, sourceOf } from '../core/step';
import type { Observation } from './observation';
import { handedTasks } from './trace';

/** Finds why each test in the question came out as it did, if this pass takes the same steps. */
export async function findConditions(observation: Observation): Promise<void> {
  const { question, sources, target, actual } = observation.run;
  const { trace } = actual;
  if (question === null || trace === null || question.steps.length === 0) return;
  if (trace.recorder !== 'probe') return;
  const range = targetRange(sources[0]!, target.function, trace.hits) ?? { from: 0, to: 0 };
  const { sent } = await observation.pass('conditions', {
    scope: question.scope,
    ...range,
    steps: question.steps.length,
    tasks: handedTasks(trace, sources),
  });
  const found = sent.conditions.at(-1);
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
