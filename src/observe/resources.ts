/** Time, memory and hot spots, each from a pass of its own. */
import { formatSeconds } from '../core/format';
import type { Measurement } from '../core/vocabulary';
import { realPath } from '../host/files';
import { ifPossible } from './figure-pass';
import { HotSpots } from './hot-spots';
import { measureMemory, usedChild } from './memory';
import type { Observation } from './observation';
import { slowdownOf } from './yardstick';
import type { PassResult } from './pass';
import { sideBySide } from './sharing';
import { atFullSpeed, ONE_CALL, settleTime, timesIn, withNewProcesses } from './time';

/**
 * Times the call alone, and then takes the other figures side by side where that is safe, with
 * `others` last. It publishes after each. `timed` is the time pass, if it has been run already.
 */
export async function measureResources(
  observation: Observation,
  only: readonly Measurement[],
  timed: PassResult<'time'> | string,
  others: readonly (() => Promise<unknown>)[],
): Promise<void> {
  const times = typeof timed === 'string' ? null : timesIn(timed);
  observation.untouchedSeconds = times?.first[0]!.seconds ?? null;
  const take = async (figure: Measurement, measure: () => Promise<unknown>): Promise<void> => {
    if (!only.includes(figure)) return;
    const found = await measure();
    if (typeof found === 'string') observation.notMeasured(figure, found);
    observation.publish();
  };
  await take('time', () => ifPossible(observation, 'time', () => measureTime(observation, timed)));

  observation.passes.order = sideBySide(observation, times);
  const spots = new HotSpots(observation);
  const profiled = take('profile', () => spots.measureTime());
  // In this order, the pass that may have to run alone and the longest one begin first.
  const results = await Promise.allSettled([
    profiled,
    take('memory', () => measureMemory(observation, times?.grew)),
    only.includes('profile') && spots.measureAllocation(profiled),
    ...others.map((measure) => measure()),
  ]);
  for (const result of results) if (result.status === 'rejected') throw result.reason;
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
    observation.passes.machineIsBusy(),
  );
  const yardsticks = times.first.flatMap(({ yardstick }) => yardstick || []);
  // Two builds of one version can differ in speed.
  const runtime = `${observation.run.runtime.version} ${realPath(observation.project.executable)}`;
  const slowdown = slowdownOf(yardsticks, runtime);
  const fullSpeedSeconds = atFullSpeed(times, timing.seconds!, slowdown);
  observation.measured({
    ...timing,
    ...(busy && { busy: { time: busy } }),
    ...(fullSpeedSeconds !== null && { fullSpeedSeconds }),
  });
  if (busy === undefined) return;
  const text =
    busy.least === 0
      ? 'The time includes waiting for a processor, which could not be taken off.'
      : `The call took ${formatSeconds(busy.most)}, and the ${formatSeconds(busy.waitedSeconds)} that it waited for a processor was taken off.`;
  observation.note({ code: 'busy-machine', text: `The machine was busy. ${text}` });
}
