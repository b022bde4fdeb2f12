/** The values that the question's checkpoints ask for, from a run that counts only their lines. */
import type { MeasuredCheckpoint, Trace } from '../core/actual';
import { holds, reasonOf } from '../core/gate/unseen';
import { whyCountsAreShort } from '../core/gate/whole-call';
import { groupBy } from '../core/lists';
import type { Checkpoint, Run } from '../core/run';
import { lineOf, placeOfStep, sourceOf, type Place } from '../core/step';
import type { MessagesOf } from '../languages/protocol';
import type { Observation } from './observation';
import { whyUnsupported } from './pass';

/** Where chance has a part, a value that this many more runs agree on is the call's own. */
const RERUNS = { count: 4, budgetSeconds: 3 };

const UNREAD = {
  unbound: 'the variable has no value there',
  other: 'the variable is not a plain, short scalar there',
};

/** The checkpoints of one line. */
interface Line {
  place: Place;
  checkpoints: Checkpoint[];
  names: string[];
  /** Its steps in the trace, and whether those are all. */
  hits: number;
  isWhole: boolean;
  /** Why its visits have no one numbering. */
  unordered: string | undefined;
}

type Reading = Omit<MeasuredCheckpoint, 'step'>;
type Found = MessagesOf<'checkpoints'>['checkpoints']['lines'][number];

function linesOf(run: Run, trace: Trace): Line[] {
  return [...groupBy(run.question?.checkpoints ?? [], ({ line }) => line)].map(
    ([step, checkpoints]) => {
      const place = placeOfStep(step, run.sources)!;
      const { hits = 0, threadHits = 0 } = trace.hits.find((line) => line.place === place) ?? {};
      const hole = trace.unseen?.find((each) => holds(run, each, step));
      return {
        place,
        checkpoints,
        names: [...new Set(checkpoints.map(({ name }) => name))],
        hits,
        isWhole: !whyCountsAreShort(run) && !trace.undercounted?.includes(place),
        unordered: hole
          ? reasonOf(hole)
          : threadHits > 0
            ? 'other threads visit that line'
            : undefined,
      };
    },
  );
}

const needsRun = ({ hits, isWhole, unordered }: Line): boolean =>
  !unordered && (hits > 0 || !isWhole);

/** Whether measuring the checkpoints would run the call again. */
export const checkpointsNeedRun = (run: Run): boolean =>
  run.actual.trace !== null && linesOf(run, run.actual.trace).some(needsRun);

/** `whyNoRun`: the call may not run again, for this reason. */
export async function measureCheckpoints(
  observation: Observation,
  whyNoRun?: string,
): Promise<void> {
  const { run, project } = observation;
  const { trace } = run.actual;
  const lines = trace === null ? [] : linesOf(run, trace);
  if (lines.length === 0) return;
  const barred =
    observation.whyUnfinished() ?? whyNoRun ?? whyUnsupported(project.language, 'checkpoints');
  const runs = lines.some(needsRun);
  const found = (runs && barred) || (await observation.orReason(() => settle(observation, lines)));
  if (typeof found === 'string') observation.notMeasured('checkpoints', found);
  observation.measured({ checkpoints: typeof found === 'string' ? null : withSteps(run, found) });
  observation.publish();
}

/** Finds each visit in the path. Both lists are in the question's order. */
function withSteps({ question, actual, sources }: Run, readings: Reading[]): MeasuredCheckpoint[] {
  const { places } = actual.trace!.path;
  return readings.map((own, index) => {
    const place = placeOfStep(question!.checkpoints![index]!.line, sources)!;
    return { ...own, step: own.visit === null ? null : indexOfVisit(places, place, own.visit) };
  });
}

async function settle(observation: Observation, lines: Line[]): Promise<Reading[] | string> {
  const { run, draws } = observation;
  const started = performance.now();
  const first = await visit(observation, lines);
  if (typeof first === 'string') return first;
  const { chance, effects } = run.actual;
  if (chance === undefined && draws.length === 0) return first;

  const sources = chance?.sources ?? [...new Set(draws.map(({ source }) => source))];
  const isQuick = (performance.now() - started) * RERUNS.count < RERUNS.budgetSeconds * 1000;
  const others: Reading[][] = [];
  while (isQuick && !effects && lines.some(needsRun) && others.length < RERUNS.count) {
    const again = await visit(observation, lines, others.length + 1);
    if (typeof again === 'string') break;
    others.push(again);
  }
  return first.map((own, index) => {
    const seen = others.some(
      (all) => all[index]!.state !== own.state || all[index]!.value !== own.value,
    );
    return seen || others.length < RERUNS.count ? { ...own, chance: { sources, seen } } : own;
  });
}

/** One run of the pass. A string is why it gives nothing. */
async function visit(
  observation: Observation,
  lines: Line[],
  variation?: number,
): Promise<Reading[] | string> {
  const { run } = observation;
  const asked = lines.filter(needsRun);
  let found: Found[] = [];
  if (asked.length > 0) {
    const options = asked.map(({ place, names, checkpoints, hits }) => {
      const visits = checkpoints.map(({ visit }) => (visit === 'last' ? hits : visit));
      const file = run.sources[sourceOf(place)]!.file;
      return {
        file,
        line: lineOf(place),
        names,
        visits: [...new Set(visits)].filter(Boolean).sort((a, b) => a - b),
      };
    });
    const result = await observation.pass('checkpoints', { lines: options }, { variation });
    const sent = result.sent.checkpoints.at(-1);
    const distorted = observation.whyDistorted(result);
    if (distorted !== undefined || sent === undefined)
      return distorted ?? 'the run that records them did not end';
    found = sent.lines;
  }
  const measured = lines.flatMap((line) =>
    line.checkpoints.map((checkpoint) => reading(checkpoint, line, found[asked.indexOf(line)])),
  );
  return run.question!.checkpoints!.map(({ id }) => measured.find((own) => own.id === id)!);
}

function reading(
  { id, visit: wanted, name }: Checkpoint,
  { names, hits, isWhole, unordered }: Line,
  { visits, taken }: Found = { visits: 0, taken: [] },
): Reading {
  const unread = (reason: string, visit: number | null = null) =>
    ({ id, state: 'unread', value: null, reason, visit }) as const;
  if (unordered) return unread(unordered);
  if (isWhole ? visits !== hits : visits < hits)
    return unread('the call took other steps when it was run again');
  const visit = wanted === 'last' ? visits : wanted;
  if (visit > visits || visit === 0) return { id, state: 'unreached', value: null, visit: null };
  const value = taken.find((each) => each.visit === visit)?.values[names.indexOf(name)];
  if (value === undefined) return unread('that visit could not be recorded', visit);
  return value.kind === 'scalar'
    ? { id, state: 'value', value: value.text, visit }
    : unread(UNREAD[value.kind], visit);
}

function indexOfVisit(places: readonly Place[], place: Place, visit: number): number | null {
  if (visit > places.length) return null;
  let index = places.indexOf(place);
  for (let seen = 1; seen < visit && index >= 0; seen++) index = places.indexOf(place, index + 1);
  return index < 0 ? null : index;
}
