/** Finds what chance decides, by running the call again or else from where it drew on chance. */
import type { Chance, ChanceSource, Outcome, Output } from '../core/actual';
import { CodeMap, isTest } from '../core/code-map';
import { whyCountsAreShort } from '../core/gate/whole-call';
import { poseQuestion } from '../core/question';
import type { Run } from '../core/run';
import { trueCounts } from '../core/score/counts';
import { firstDifference } from '../core/score/printed';
import { sameTasks } from '../core/score/threads';
import { isWholeScript } from '../core/script';
import { placeOfStep, stepAt, type Place } from '../core/step';
import type { CommonMessages } from '../languages/protocol';
import { endAlike } from './endings';
import type { Observation } from './observation';
import { steadyParts } from './steady';
import { LONG_SECONDS, ONE_CALL } from './time';
import { readTrace } from './trace';

type Draw = CommonMessages['chance'];

/** A coin shows the same side in 11 runs once in a thousand tries, and in 6 once in 32. */
const RERUNS = { most: 10, enough: 5, enoughForClock: 3 };
/** Reruns past those that are enough get this long. A run that takes longer is not repeated. */
const BUDGET_SECONDS = 3;
/** With no sign of chance, one other hash seed is still tried if a run takes less than this. */
const QUICK_SECONDS = 1;

/** Its index in the path, or -1 if a draw was at no step, as while a file loads. */
function firstDraw({ actual, sources }: Run, draws: readonly Draw[]): number {
  const drawnAt = ({ at }: Draw): number => {
    const place = at && placeOfStep(at.join(':'), sources);
    // A draw within a statement that spans lines belongs to its first.
    const step = place && (new CodeMap(sources).continued(place) ?? place);
    return step && actual.trace ? actual.trace.path.places.indexOf(step) : -1;
  };
  return Math.min(...draws.map(drawnAt));
}

/** What the first run alone gives cause to suspect: each choice after it first drew on chance. */
export function suspectedChance(run: Run, draws: readonly Draw[]): Chance | undefined {
  if (draws.length === 0) return undefined;
  const { trace } = run.actual;
  const { places = [], entries = [] } = trace?.path ?? {};
  const drawn = Math.max(0, firstDraw(run, draws));
  const code = new CodeMap(run.sources);
  const test = places.findIndex((place, at) => at >= drawn && code.statements(place).some(isTest));
  const choice = Math.min(
    test < 0 ? Infinity : test + 1,
    entries.find((at) => at > drawn) ?? Infinity,
  );
  const { pathIndexes = [], cut = false } = run.question ?? {};
  const step = pathIndexes.findIndex((at) => at >= choice);
  return {
    sources: [...new Set(draws.map(({ source }) => source))],
    step: step >= 0 ? step : choice < Infinity && !cut && run.question ? pathIndexes.length : null,
    threads: (run.question?.threads.length ?? 0) > 0,
    outcome: true,
    ending: choice < Infinity,
    seen: false,
  };
}

/** The first step at which two runs part, as an index into the first one's question. */
function partingOf({ question: first }: Run, { question: second }: Run): number | null {
  if (first === null || second === null) return null;
  const shared = Math.min(first.steps.length, second.steps.length);
  const at = first.steps.findIndex((step, index) => index < shared && step !== second.steps[index]);
  if (at >= 0) return at;
  const shorter = first.steps.length < second.steps.length ? first : second;
  return first.steps.length === second.steps.length || shorter.cut ? null : shared;
}

/** The lines of a long call whose counts differ in two runs, as places in the first. */
function recounted(first: Run, second: Run): Place[] {
  if (!first.question?.cut || whyCountsAreShort(first) || whyCountsAreShort(second)) return [];
  const own = trueCounts(first);
  const other = new Map(
    [...trueCounts(second)].map(([place, count]) => [
      placeOfStep(stepAt(place, second.sources), first.sources),
      count,
    ]),
  );
  const places = new Set([...own.keys(), ...other.keys()]);
  return [...places].flatMap((place) =>
    place !== null && own.get(place) !== other.get(place) ? place : [],
  );
}

/** The first line, from 1, at which another run of a script printed something else. */
export function printedOtherwise(
  { target, actual }: Run,
  other: Output | null,
): number | undefined {
  if (!isWholeScript(target) || actual.output === null || other === null) return undefined;
  const at = firstDifference(actual.output.stdout, other.stdout);
  return at === null ? undefined : at + 1;
}

/** The same pass as the first, with another hash seed and date. */
async function rerun(observation: Observation, variation: number): Promise<Run> {
  const { run, entry } = observation;
  const { question } = run;
  if (question === null) {
    const { outcome, output } = await observation.pass('time', ONE_CALL, { variation });
    return { ...run, actual: { ...run.actual, outcome, output } };
  }
  const result = await observation.pass('trace', { maxSteps: question.ask }, { variation });
  const { trace, sources } = readTrace(result, run.sources[0]!, entry, question.ask);
  const { outcome, output } = result;
  const again = { ...run, sources, actual: { ...run.actual, outcome, output, trace } };
  return { ...again, question: poseQuestion(again, question.scope, question.ask) };
}

export interface Evidence {
  draws: readonly Draw[];
  /** How long the first pass took, with its start-up. */
  passSeconds: number;
  /** How the untouched run ended, if that was otherwise than the first. */
  other?: Outcome;
  /** The line from which the untouched run printed something else, if it did. */
  printed?: number;
}

/** Runs the call again as often as the evidence calls for, and says what differed. */
export async function findChance(
  observation: Observation,
  { draws, passSeconds, other, printed }: Evidence,
): Promise<Chance | undefined> {
  const { run, project } = observation;
  const sources = new Set<ChanceSource>(draws.map(({ source }) => source));
  const threaded = (run.actual.trace?.threadPaths.length ?? 0) > 0;
  const onlyClock = sources.size === 1 && sources.has('clock') && !threaded && !other;
  const enough = onlyClock ? RERUNS.enoughForClock : RERUNS.enough;
  const found: Chance = { sources: [], step: null, threads: false, outcome: false, seen: true };
  const varied = new Set<Place>();
  const differs = (): boolean =>
    found.step !== null || found.threads || found.outcome || varied.size > 0 || 'printed' in found;

  const isQuick =
    passSeconds < QUICK_SECONDS && (observation.first.callSeconds ?? 0) < LONG_SECONDS;
  const stopAt = performance.now() + BUDGET_SECONDS * 1000;
  const wantsMore = (done: number): boolean => {
    // Only a rerun can tell chance, or what the first run left behind, from a probe's fault.
    if ((other || printed) && done === 0) return true;
    if (run.actual.effects || passSeconds > BUDGET_SECONDS) return false;
    if (sources.size === 0 && !threaded && !other && !differs())
      return done === 0 && project.language.seedsHashes === true && isQuick;
    return done < enough || (!onlyClock && done < RERUNS.most && performance.now() < stopAt);
  };
  const others: (Outcome | null)[] = other ? [other] : [];
  let done = 0;
  while (wantsMore(done)) {
    const again = await rerun(observation, ++done);
    const [first, second] = [run.actual.outcome, again.actual.outcome];
    // A rerun that was too slow says nothing about the call.
    if (second?.kind === 'timeout') break;
    others.push(second);
    const parting = partingOf(run, again);
    if (parting !== null) found.step = Math.min(parting, found.step ?? Infinity);
    const line = printedOtherwise(run, again.actual.output);
    if (line) found.printed = Math.min(line, found.printed ?? printed ?? Infinity);
    for (const place of recounted(run, again)) varied.add(place);
    if (run.question && !sameTasks(run, again)) found.threads = true;
    if (first && second && !endAlike(first, second, project.language.id)) {
      found.outcome = true;
      found.ending ||= first.kind !== second.kind || first.test !== second.test;
    }
  }
  if (found.outcome && other && other.kind !== run.actual.outcome?.kind) found.ending = true;

  // Too few runs cannot show where chance begins, or that it does not.
  const suspected = done < enough ? suspectedChance(run, draws) : undefined;
  if (!differs()) return suspected;
  if (suspected && isWholeScript(run.target)) found.printed = 1;
  if (run.question?.cut && !suspected) found.lines = [...varied].sort((a, b) => a - b);
  if (suspected?.step != null) found.step = Math.min(suspected.step, found.step ?? Infinity);
  if (threaded && (sources.size === 0 || found.threads)) sources.add('threads');
  const drawn = draws.length > 0 ? firstDraw(run, draws) : -1;
  if (drawn >= 0 && !suspected && !threaded && found.step === null && !found.ending)
    found.steady = steadyParts(run, [...sources], drawn, others);
  return { ...found, outcome: found.outcome || suspected !== undefined, sources: [...sources] };
}
