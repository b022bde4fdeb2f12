/** The rankings by time and by allocation. Their two passes may end in either order. */
import { rankHotSpots, type LineCost } from '../core/hot-spots';
import { JUDGEABLE_SECONDS } from '../core/limits';
import { passWithinBudget } from './budget';
import { addSources, ifPossible, trusted } from './figure-pass';
import type { Observation } from './observation';
import { measureProfile, TOO_SHORT } from './profile';

export class HotSpots {
  private readonly costs: Parameters<typeof rankHotSpots>[0] = { seconds: null, bytes: null };
  private tooShort = false;

  constructor(private readonly observation: Observation) {}

  /** A string says why there is no ranking by time. */
  async measureTime(): Promise<string | void> {
    const profile = await measureProfile(this.observation);
    this.tooShort = profile === TOO_SHORT;
    if (typeof profile === 'string') return profile;
    this.costs.seconds = profile.lines;
    this.rank();
  }

  /** `profiled` ends once the time has been shared out, which tells whether the call is too short. */
  async measureAllocation(profiled: Promise<void>): Promise<void> {
    const { observation } = this;
    if ((observation.run.actual.seconds ?? 0) < JUDGEABLE_SECONDS) await profiled;
    const bytes = this.tooShort ? TOO_SHORT : await bytesByLine(observation);
    if (typeof bytes === 'string') observation.notMeasured('allocation', bytes);
    else this.costs.bytes = bytes;
    this.rank();
    observation.publish();
  }

  private rank(): void {
    const { sources, actual } = this.observation.run;
    this.observation.measured(rankHotSpots(this.costs, sources, actual.trace));
  }
}

function bytesByLine(observation: Observation): Promise<LineCost[] | string> {
  return ifPossible(observation, 'allocation', async () => {
    const result = await passWithinBudget(observation, 'allocation');
    const allocation = trusted(observation, result, result.sent.allocation);
    if (typeof allocation === 'string') return allocation;
    observation.sampled('allocation', allocation.sampled);
    const lines = allocation.lines.map(({ bytes, ...at }) => ({ ...at, cost: bytes }));
    addSources(observation, result, lines);
    return lines;
  });
}
