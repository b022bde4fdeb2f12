/** Time, memory and hot spots, each from a pass of its own. */
import { formatBytes, formatSeconds } from '../core/format';
import { rankHotSpots, type LineCost } from '../core/hot-spots';
import { JUDGEABLE_SECONDS } from '../core/limits';
import type { Measurement } from '../core/vocabulary';
import { budgetFor } from './budget';
import { machineIsBusy } from './load';
import type { Observation } from './observation';
import { whyUnsupported, type AnyPassResult, type PassResult } from './pass';
import { ONE_CALL, settleTime, timesIn, withNewProcesses } from './time';
import { sourcesOf } from './trace';

/** A child process that grows by less than this changes no verdict. */
const CHILD_SLACK = { share: 0.6, bytes: 8_000_000 };
/** A run that takes this much longer than it could was held up for a large part of its time. */
const HELD_UP = 1.5;
export const TOO_SHORT = 'the call is too short to rank';

/** Each line's own time, and the whole call's. */
export interface Profile {
  seconds: number;
  lines: LineCost[];
}

/** Publishes after each figure. `timed` is the time pass, if it has been run already. */
export async function measureResources(
  observation: Observation,
  only: readonly Measurement[],
  timed: PassResult<'time'> | string,
): Promise<void> {
  const figures = [
    [
      'time',
      'Timing the call',
      () => ifPossible(observation, 'time', () => measureTime(observation, timed)),
    ],
    ['memory', 'Measuring memory', () => measureMemory(observation)],
    ['profile', 'Finding hot spots', () => measureHotSpots(observation)],
  ] as const;
  for (const [figure, status, measure] of figures) {
    if (!only.includes(figure)) continue;
    observation.passes.say(status);
    const found = await measure();
    if (typeof found === 'string') observation.notMeasured(figure, found);
    observation.publish();
  }
}

/** Runs `measure`, which needs `pass`, if that is possible and worth it. A string says why not. */
async function ifPossible<Found>(
  observation: Observation,
  pass: Measurement | 'allocation',
  measure: () => Promise<Found | string>,
): Promise<Found | string> {
  const reason = whyUnsupported(observation.project.language, pass) ?? observation.whyUnfinished();
  return reason ?? observation.orReason(measure);
}

/** The last of a pass's messages, if the pass has a right to its figure. A string says why not. */
function trusted<Found>(
  observation: Observation,
  result: AnyPassResult,
  sent: Found[],
): Found | string {
  const missing = {
    timeout: 'measuring it took too long',
    crashed: 'the process crashed',
    done: 'the probe could not measure it',
  };
  return observation.whyDistorted(result) ?? sent.at(-1) ?? missing[result.ended];
}

const usedChild = ({ run }: Observation): boolean =>
  run.notes.some(({ code }) => code === 'child-process');

async function measureTime(
  observation: Observation,
  timed: PassResult<'time'> | string,
): Promise<string | void> {
  if (typeof timed === 'string') return timed;
  let times = timesIn(timed);
  const distorted = observation.whyDistorted(timed);
  if (distorted !== undefined || times === null) return distorted ?? 'the timed call did not end';
  if (!observation.passes.sparing)
    times = await withNewProcesses(times, () => observation.pass('time', ONE_CALL));
  const { effects = [] } = observation.run.actual;
  const usesOthers = usedChild(observation) || effects.some(({ kind }) => kind !== 'write');
  const { busy, ...timing } = await settleTime(times, usesOthers, () =>
    machineIsBusy(observation.passes.options.signal),
  );
  observation.measured({ ...timing, ...(busy && { busy: { time: busy } }) });
  if (busy === undefined) return;
  const text =
    busy.least === 0
      ? 'The time includes waiting for a processor, which could not be taken off.'
      : `The call took ${formatSeconds(busy.most)}, and the ${formatSeconds(busy.waitedSeconds)} that it waited for a processor was taken off.`;
  observation.note({ code: 'busy-machine', text: `The machine was busy. ${text}` });
}

/** The call's peak, which also goes into the run. A string says why there is none. */
export function measureMemory(observation: Observation): Promise<number | string> {
  return ifPossible(observation, 'memory', async () => {
    const result = await observation.pass('memory', budgetFor(observation, 'memory'));
    const found = trusted(observation, result, result.sent.memory);
    if (typeof found === 'string') return found;
    const { peakBytes, residentBytes, pid } = found;
    const children = result.childBytes(pid) ?? (usedChild(observation) ? null : 0);
    const processPeakBytes =
      residentBytes === null || children === null ? null : Math.max(0, residentBytes) + children;
    observation.measured({ peakBytes, processPeakBytes, memoryCurve: found.curve });
    observation.sampled('memory', found.sampled);
    if (children !== null && children > peakBytes * CHILD_SLACK.share + CHILD_SLACK.bytes) {
      const text = `Its child processes took about ${formatBytes(children)}, which the peak shown leaves out.`;
      observation.note({ code: 'native-memory', text });
    }
    return peakBytes;
  });
}

/** A sampler counts a wait for a processor as time on whichever line was held up. */
async function noteBusyProfile(observation: Observation, profiledSeconds: number): Promise<void> {
  const { busy, seconds } = observation.run.actual;
  const time = busy?.time;
  const wasBusy = time && (time.least === 0 || time.most > seconds! * HELD_UP);
  const slow = seconds === null || profiledSeconds > seconds * HELD_UP;
  if (wasBusy || (slow && (await machineIsBusy(observation.passes.options.signal))))
    observation.measured({ busy: { ...busy, profile: true } });
}

/** Takes in the files that these lines are in, so that they can be ranked and shown. */
function addSources(observation: Observation, result: AnyPassResult, lines: LineCost[]): void {
  const { sources } = observation.run;
  const known = new Set(sources.map(({ file }) => file));
  const files = lines.filter(({ file, cost }) => cost > 0 && !known.has(file));
  const [own, ...added] = sourcesOf(result, sources[0]!, new Set(files.map(({ file }) => file)));
  observation.change({ sources: [own!, ...sources.slice(1), ...added] });
}

/** Shares out the run's time among its lines. A string says why that could not be done. */
export function measureProfile(observation: Observation): Promise<Profile | string> {
  return ifPossible(observation, 'profile', async () => {
    const timed = observation.run.actual.seconds;
    if (timed !== null && timed < JUDGEABLE_SECONDS) return TOO_SHORT;
    const result = await observation.pass('profile', { seconds: timed });
    const profile = trusted(observation, result, result.sent.profile);
    if (typeof profile === 'string') return profile;
    const seconds = timed ?? profile.seconds;
    if (seconds < JUDGEABLE_SECONDS) return TOO_SHORT;
    await noteBusyProfile(observation, profile.seconds);
    // The profiled run is a little slower than the timed one; its shares are what it knows.
    const scale = profile.seconds > 0 ? seconds / profile.seconds : 1;
    const lines = profile.lines.map(({ seconds, ...at }) => ({ ...at, cost: seconds * scale }));
    addSources(observation, result, lines);
    return { seconds, lines };
  });
}

function measureAllocation(observation: Observation): Promise<LineCost[] | string> {
  return ifPossible(observation, 'allocation', async () => {
    const result = await observation.pass('allocation', budgetFor(observation, 'allocation'));
    const allocation = trusted(observation, result, result.sent.allocation);
    if (typeof allocation === 'string') return allocation;
    observation.sampled('allocation', allocation.sampled);
    const lines = allocation.lines.map(({ bytes, ...at }) => ({ ...at, cost: bytes }));
    addSources(observation, result, lines);
    return lines;
  });
}

async function measureHotSpots(observation: Observation): Promise<Profile | string> {
  const profile = await measureProfile(observation);
  const seconds = typeof profile === 'string' ? null : profile.lines;
  const rank = (bytes: LineCost[] | null): void => {
    const { sources, actual } = observation.run;
    observation.measured(rankHotSpots({ seconds, bytes }, sources, actual.trace));
    observation.publish();
  };
  if (seconds !== null) rank(null);
  const bytes = profile === TOO_SHORT ? TOO_SHORT : await measureAllocation(observation);
  if (typeof bytes === 'string') observation.notMeasured('allocation', bytes);
  else rank(bytes);
  return profile;
}
