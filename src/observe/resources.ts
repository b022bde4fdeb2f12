/** Time, memory and hot spots, each from a pass of its own. */
import { formatBytes, formatSeconds } from '../core/format';
import { rankHotSpots, type LineCost } from '../core/hot-spots';
import { JUDGEABLE_SECONDS } from '../core/limits';
import type { Measurement } from '../core/vocabulary';
import type { ProfileOptions } from '../languages/protocol';
import { machineIsBusy } from './load';
import { orReason, unfinished } from './measure';
import type { Observation } from './observation';
import { lastMessage, type PassResult } from './pass';
import { settleTime, timesIn, withNewProcesses } from './time';
import { sourcesOf } from './trace';

/** A child process that grows by less than this changes no verdict. */
const CHILD_SLACK = { share: 0.6, bytes: 8_000_000 };
/** A run that takes this much longer than it could was held up for a large part of its time. */
const HELD_UP = 1.5;

/** Publishes after each figure. `timed` is the time pass, if it has been run already. */
export async function measureResources(
  observation: Observation,
  only: readonly Measurement[],
  timed: PassResult | string,
): Promise<void> {
  const passes = [
    ['time', 'Timing the call', () => measureTime(observation, timed)],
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

function whyMissing(result: PassResult): string {
  if (result.ended === 'timeout') return 'measuring it took too long';
  return result.ended === 'crashed' ? 'the process crashed' : 'the probe could not measure it';
}

const usedChild = ({ run }: Observation): boolean =>
  run.notes.some(({ code }) => code === 'child-process');

async function measureTime(
  observation: Observation,
  timed: PassResult | string,
): Promise<string | void> {
  if (typeof timed === 'string') return timed;
  let times = timesIn(timed);
  const distorted = observation.whyDistorted(timed);
  if (distorted !== undefined || times === null) return distorted ?? 'the timed call did not end';
  if (!observation.sparing)
    times = await withNewProcesses(times, (options) => observation.pass('time', options));
  const { effects = [] } = observation.run.actual;
  const usesOthers = usedChild(observation) || effects.some(({ kind }) => kind !== 'write');
  const { busy, ...timing } = await settleTime(times, usesOthers, () =>
    machineIsBusy(observation.options.signal),
  );
  observation.measured({ ...timing, ...(busy && { busy: { time: busy } }) });
  if (busy === undefined) return;
  const text =
    busy.least === 0
      ? 'The time includes waiting for a processor, which could not be taken off.'
      : `The call took ${formatSeconds(busy.most)}, and the ${formatSeconds(busy.waitedSeconds)} that it waited for a processor was taken off.`;
  observation.note({ code: 'busy-machine', text: `The machine was busy. ${text}` });
}

async function measureMemory(observation: Observation): Promise<string | void> {
  const result = await observation.pass('memory');
  const found = lastMessage(result, 'memory');
  const distorted = observation.whyDistorted(result);
  if (distorted !== undefined || found === undefined) return distorted ?? whyMissing(result);
  const { peakBytes, residentBytes } = found;
  const children = result.childBytes ?? (usedChild(observation) ? null : 0);
  const processPeakBytes =
    residentBytes === null || children === null ? null : Math.max(0, residentBytes) + children;
  observation.measured({ peakBytes, processPeakBytes });
  if (children !== null && children > peakBytes * CHILD_SLACK.share + CHILD_SLACK.bytes) {
    const text = `Its child processes took about ${formatBytes(children)}, which the peak shown leaves out.`;
    observation.note({ code: 'native-memory', text });
  }
}

/** A sampler counts a wait for a processor as time on whichever line was held up. */
async function noteBusyProfile(observation: Observation, profiledSeconds: number): Promise<void> {
  const { busy, seconds } = observation.run.actual;
  const time = busy?.time;
  const wasBusy = time && (time.least === 0 || time.most > seconds! * HELD_UP);
  const slow = seconds === null || profiledSeconds > seconds * HELD_UP;
  if (wasBusy || (slow && (await machineIsBusy(observation.options.signal))))
    observation.measured({ busy: { ...busy, profile: true } });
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
  const distorted = observation.whyDistorted(timed);
  const profile = distorted === undefined ? lastMessage(timed, 'profile') : undefined;
  if (profile !== undefined) {
    if ((seconds ?? profile.seconds) < JUDGEABLE_SECONDS) return tooShort;
    await noteBusyProfile(observation, profile.seconds);
    // The profiled run is a little slower than the timed one; its shares are what it knows.
    const scale = seconds !== null && profile.seconds > 0 ? seconds / profile.seconds : 1;
    costs.seconds = profile.lines.map((line) => ({ ...line, cost: line.seconds * scale }));
    rank(timed, costs.seconds);
    observation.publish();
  }

  const reason = await orReason(observation, async () => {
    const weighed = await observation.pass('allocation', options);
    const allocation = lastMessage(weighed, 'allocation');
    const why = observation.whyDistorted(weighed);
    if (why !== undefined || allocation === undefined) return why ?? whyMissing(weighed);
    costs.bytes = allocation.lines.map((line) => ({ ...line, cost: line.bytes }));
    rank(weighed, costs.bytes);
  });
  if (reason !== undefined) observation.notMeasured('allocation', reason);
  if (profile === undefined) return distorted ?? whyMissing(timed);
}
