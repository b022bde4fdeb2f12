/** Time, memory and hot spots, each from a pass of its own. */
import { formatSeconds } from '../core/format';
import { rankHotSpots, type LineCost } from '../core/hot-spots';
import type { Measurement } from '../core/vocabulary';
import { budgetFor } from './budget';
import { addSources, ifPossible, trusted } from './figure-pass';
import { machineIsBusy } from './load';
import { measureMemory, usedChild } from './memory';
import type { Observation } from './observation';
import type { PassResult } from './pass';
import { measureProfile, TOO_SHORT, type Profile } from './profile';
import { ONE_CALL, settleTime, timesIn, withNewProcesses } from './time';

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
