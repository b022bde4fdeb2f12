/** Where the call's time goes. */
import type { LineCost } from '../core/hot-spots';
import { JUDGEABLE_SECONDS } from '../core/limits';
import { sum } from '../core/numbers';
import { callTreeOf } from '../core/stacks';
import type { MessagesOf } from '../languages/protocol';
import { fillsCache, withMoreSamples } from './cold-profile';
import { addSources, ifPossible, trusted } from './figure-pass';
import type { Observation } from './observation';
import type { PassResult } from './pass';

/** A run that takes this much longer than it could was held up for a large part of its time. */
const HELD_UP = 1.5;
/** With fewer, chance would decide which line is the hottest. */
const LEAST_SAMPLES = 20;
/** How much slower or faster computing may be while it is sampled. */
const MOST_DISTORTION = 3;
/** Beside the call itself, the pass may need this long for repeats and for its report. */
const SPARE_SECONDS = 6;
export const TOO_SHORT = 'the call is too short to rank';

/** Each line's own time, and the whole call's. */
export interface Profile {
  seconds: number;
  lines: LineCost[];
}

/** A sampler counts a wait for a processor as time on whichever line was held up. */
async function noteBusyProfile(observation: Observation, profiledSeconds: number): Promise<void> {
  const { busy, seconds } = observation.run.actual;
  const time = busy?.time;
  const wasBusy = time && (time.least === 0 || time.most > seconds! * HELD_UP);
  const slow = seconds === null || profiledSeconds > seconds * HELD_UP;
  if (wasBusy || (slow && (await observation.passes.machineIsBusy())))
    observation.measured({ busy: { ...busy, profile: true } });
}

/**
 * Scales the sampled lines to the `seconds` that the untouched call took. Sampling slows
 * computing but not a sleep, so the computing makes up the difference, as far as it plausibly can.
 */
export function scaledTo(
  seconds: number,
  profile: Pick<MessagesOf<'profile'>['profile'], 'seconds' | 'lines'>,
): LineCost[] {
  const waited = sum(profile.lines.map((line) => line.waited ?? 0));
  const worked = Math.max(0, profile.seconds - waited);
  const fitting = worked > 0 ? (seconds - waited) / worked : 1;
  const pace = Math.min(MOST_DISTORTION, Math.max(1 / MOST_DISTORTION, fitting));
  const scale = seconds / (waited + worked * pace) || 0;
  return profile.lines.map(({ file, line, seconds: own, waited: idle = 0 }) => ({
    file,
    line,
    cost: (idle + (own - idle) * pace) * scale,
  }));
}

/** Two standard errors of the gap between the two hottest lines, as a share of all the time. */
export function leadError(lines: readonly LineCost[], samples: number): number {
  const costs = lines.map(({ cost }) => cost).sort((a, b) => b - a);
  const [first = 0, second = 0] = costs.slice(0, 2).map((cost) => cost / (sum(costs) || 1));
  return 2 * Math.sqrt((first + second - (first - second) ** 2) / samples);
}

/** Shares out the run's time among its lines and stacks. A string says why that could not be done. */
export function measureProfile(observation: Observation): Promise<Profile | string> {
  return ifPossible(observation, 'profile', async () => {
    const timed = observation.seconds;
    if (timed !== null && timed < JUDGEABLE_SECONDS) return TOO_SHORT;
    // The call is known to end, so the sampler's cost must not count against its timeout.
    const known = timed ?? observation.first.callSeconds ?? 0;
    const timeoutSeconds = Math.max(
      observation.passes.timeoutSeconds,
      known * MOST_DISTORTION + SPARE_SECONDS,
    );
    const isCold = fillsCache(observation);
    const results: PassResult<'profile'>[] = [];
    const sample = async (): Promise<MessagesOf<'profile'>['profile'] | string> => {
      const how = { timeoutSeconds, ...(isCold && { once: true }) };
      const result = await observation.pass('profile', { seconds: timed }, how);
      results.push(result);
      return trusted(observation, result, result.sent.profile);
    };
    const first = await sample();
    if (typeof first === 'string') return first;
    const profile =
      isCold && !observation.passes.sparing ? await withMoreSamples(first, sample) : first;
    const seconds = timed ?? profile.seconds;
    if (seconds < JUDGEABLE_SECONDS || (profile.samples ?? Infinity) < LEAST_SAMPLES)
      return TOO_SHORT;
    const lines = scaledTo(seconds, profile);
    if (!lines.some(({ cost }) => cost > 0) && observation.run.actual.trace?.projectSteps !== 0)
      return "no sample fell on the project's lines";
    await noteBusyProfile(observation, profile.seconds);
    if (profile.samples && lines.length > 0)
      observation.sampled('profile', { error: leadError(lines, profile.samples) });
    const source = results.flatMap(({ sent }) => sent.source);
    addSources(observation, { sent: { ...results[0]!.sent, source } }, lines);
    if (profile.stacks && lines.length > 0)
      observation.measured({
        callTree: callTreeOf(profile.stacks, lines, observation.run.sources),
      });
    return { seconds, lines };
  });
}
