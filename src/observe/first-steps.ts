/** The first steps of a call that is still running. */
import { orNothing } from '../core/errors';
import { poseQuestion } from '../core/question';
import type { Run } from '../core/run';
import type { Scope } from '../core/vocabulary';
import { suspectedChance } from './chance';
import type { Observation } from './observation';
import type { PassSoFar } from './pass';
import { readTrace } from './trace';

/** A call that ends sooner is shown whole soon enough. */
const FIRST_LOOK_SECONDS = 0.5;
/** Each look comes this many times later than the one before, until the steps asked are all there. */
const LATER = 1.5;
/** Enough for the steps asked, even with much work in other files between them. */
const MOST_EVENTS = 200_000;

export interface FirstSteps {
  /** Its trace is partial, and it has no outcome. */
  run: Run;
  /** No later step can change the question or the code that a prompt would show. */
  settled: boolean;
}

/** Gives a listener for the trace pass, which shows the run as it stands now and then. */
export function watchFirstSteps(
  observation: Observation,
  { ask, scope }: { ask: number; scope: Scope | 'auto' },
  show: (found: FirstSteps) => void,
): (soFar: PassSoFar<'trace'>) => void {
  let due = FIRST_LOOK_SECONDS;
  return (soFar) => {
    if (!soFar.begun || soFar.seconds < due) return;
    due = soFar.seconds * LATER;
    const { run, entry } = observation;
    const events = soFar.events(MOST_EVENTS);
    const { sent } = soFar;
    // The whole trace reports a `function` that the file does not have.
    const read = orNothing(() =>
      readTrace({ sent, events, ended: 'done' }, run.sources[0]!, entry, ask),
    );
    if (!read || read.trace.path.places.length === 0) return;
    const traced: Run = {
      ...run,
      sources: read.sources,
      runtime: { ...run.runtime, ...sent.runtime.at(-1) },
      target: { ...run.target, function: read.function },
      actual: {
        ...run.actual,
        trace: { ...read.trace, partial: true, running: true },
        // A test's arguments are shown only once their secrets have been masked.
        arguments: entry.kind === 'call' ? (sent.entered.at(-1)?.arguments ?? null) : null,
      },
    };
    const question = poseQuestion(traced, scope, ask)!;
    const chance = suspectedChance({ ...traced, question }, sent.chance);
    const complete = question.scopeSteps > ask;
    if (complete) due = Infinity;
    const oneFile = sent.source.length === 1 && entry.kind === 'call';
    show({
      run: { ...traced, question, actual: { ...traced.actual, chance } },
      settled: complete && oneFile && chance === undefined && events.size === 1,
    });
  };
}
