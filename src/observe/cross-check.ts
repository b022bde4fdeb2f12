/** The untouched program is the authority on how the call ends. */
import type { Outcome } from '../core/actual';
import { CodeMap } from '../core/code-map';
import { findChance, printedOtherwise, suspectedChance } from './chance';
import { endAlike, howItEnded } from './endings';
import type { Observation } from './observation';
import type { AnyPassResult } from './pass';

/** Whether the first run ended in a way that the probe could have caused. */
export function looksWrong({ run, first: { spoiled } }: Observation): boolean {
  const { outcome, trace } = run.actual;
  if (spoiled !== undefined || outcome === null) return true;
  if (outcome.kind === 'returned') return (outcome.test ?? 'passed') !== 'passed';
  const last = trace?.path.places.at(-1);
  if (outcome.kind !== 'raised' || trace === null) return true;
  if (outcome.test !== undefined) return true;
  // With no step, no added code ran.
  if (last === undefined) return (trace.unseen?.length ?? 0) > 0;
  // What the program raises by itself is plainly its own. What it calls may have seen the probe.
  const statements = new CodeMap(run.sources).statements(last);
  return statements.some(({ kind, calls }) => kind !== 'raise' && calls.length > 0);
}

function loseTrace(observation: Observation, reason: string): void {
  observation.measured({ trace: null, chance: undefined });
  observation.change({ question: null });
  observation.notMeasured('trace', reason);
}

/** For a call that ran once, with the tracer attached. */
export function withoutCrossCheck(observation: Observation): void {
  const { run, draws } = observation;
  const { spoiled } = observation.first;
  if (run.actual.trace === null) return;
  observation.measured({ chance: suspectedChance(run, draws) });
  if (looksWrong(observation)) {
    observation.note({
      code: 'not-cross-checked',
      text: 'The call ran once, with the tracer attached, and was not cross-checked against an untouched run. If it ended otherwise than you expect, measure its time too, which runs it untouched.',
    });
  }
  if (spoiled === undefined) return;
  const reason = `tracing changed how the call ends: ${spoiled}`;
  loseTrace(observation, reason);
  observation.measured({ outcome: null, output: null });
  observation.notMeasured('outcome', reason);
}

/** Sets the first run against an untouched one, and finds what chance decides. */
export async function crossCheck(
  observation: Observation,
  untouched: AnyPassResult,
): Promise<void> {
  const { run, project, draws } = observation;
  const { spoiled, stopped, seconds: passSeconds } = observation.first;
  const { outcome: first, trace } = run.actual;
  const { outcome, output } = untouched;
  if (outcome === null) return withoutCrossCheck(observation);
  const differs = first === null || !endAlike(first, outcome, project.language.id);
  const isStopped = ({ kind }: Outcome): boolean => kind === 'timeout' || kind === 'crashed';
  const overrule = (): void => observation.measured({ outcome, output });

  if (differs && trace && stopped) {
    overrule();
    observation.measured({ trace: { ...trace, partial: true } });
    observation.measured({ chance: suspectedChance(observation.run, draws) });
    const limit = first?.kind === 'timeout' ? 'time' : 'memory';
    return observation.note({
      code: 'trace-unfinished',
      text: `With the tracer attached, the call ran out of ${limit}, so the steps and counts are those so far. The outcome is the untouched run's.`,
    });
  }
  if (!differs && isStopped(outcome))
    return observation.measured({ chance: suspectedChance(run, draws) });

  const other = differs ? outcome : undefined;
  const blamed = differs && (spoiled !== undefined || first === null);
  const printed = printedOtherwise(run, output);
  const evidence = { draws, passSeconds, other, printed };
  const chance = blamed ? undefined : await findChance(observation, evidence);
  if (printed && !chance?.printed) observation.measured({ output });
  if (differs && !(chance?.seen && chance.outcome)) {
    overrule();
    if (trace === null) return;
    const how = spoiled ?? `traced, it ${first ? howItEnded(first) : 'did not end'}`;
    return loseTrace(observation, `tracing changed how the call ends: ${how}`);
  }
  if (chance !== undefined) observation.byChance(chance);
}
