/** Where the call's time goes. */
import type { LineCost } from '../core/hot-spots';
import { JUDGEABLE_SECONDS } from '../core/limits';
import { addSources, ifPossible, trusted } from './figure-pass';
import type { Observation } from './observation';

/** A run that takes this much longer than it could was held up for a large part of its time. */
const HELD_UP = 1.5;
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
