/** A case's memory and hot lines in one version, measured as `check` measures them. */
import { callText } from '../../check/report/call';
import type { Note } from '../../core/actual';
import { isAboutTheCall } from '../../core/errors';
import { abbreviate } from '../../core/format';
import { peakOf } from '../../core/peak';
import { suspectedChance } from '../../observe/chance';
import { Observation } from '../../observe/observation';
import type { PassRunner } from '../../observe/pass-runner';
import { measureProfile, TOO_SHORT, type Profile } from '../../observe/profile';
import { measureMemory } from '../../observe/memory';
import { ONE_CALL } from '../../observe/time';
import type { Side } from '../format';
import type { Workload } from './speed';

export class Resources {
  private readonly observation: Observation;
  private readonly lost: Note[] = [];

  /** `varies`: two runs of the original have been seen to differ. */
  constructor(
    workload: Workload,
    private readonly side: Side,
    private readonly varies: boolean,
    passes: PassRunner,
  ) {
    const entry = 'calls' in workload ? workload.calls[side] : workload.once;
    this.observation = new Observation(workload.projects[side], entry, passes);
  }

  get notes(): Note[] {
    return [...this.observation.run.notes, ...this.lost];
  }

  /** The process's peak is null unless it is the figure. */
  async peaks(): Promise<{ peakBytes: number | null; processPeakBytes: number | null }> {
    await this.take('peak memory', measureMemory);
    const { actual } = this.observation.run;
    const peak = peakOf(actual);
    return { peakBytes: actual.peakBytes, processPeakBytes: peak?.ofProcess ? peak.bytes : null };
  }

  /** `seconds` is the call's own time, if that was measured. */
  profile(seconds: number | null): Promise<Profile | null> {
    this.observation.measured({ seconds });
    return this.take('time by line', measureProfile);
  }

  /** A figure that cannot be had costs only itself, and a note says why. */
  private async take<Found>(
    figure: string,
    measure: (observation: Observation) => Promise<Found | string>,
  ): Promise<Found | null> {
    const found = (await this.runUntouched()) ?? (await measure(this.observation));
    if (typeof found !== 'string') return found;
    const what = abbreviate(callText(this.observation.run.target), 60);
    const text = `The ${this.side} version's ${figure} on ${what} was not measured, because ${found}.`;
    if (found !== TOO_SHORT) this.lost.push({ code: 'not-measured', text });
    return null;
  }

  /** Finds the ending that each figure's pass must share, once. A string says why it could not. */
  private async runUntouched(): Promise<string | undefined> {
    const { observation } = this;
    if (observation.run.actual.outcome !== null) return undefined;
    try {
      await observation.firstPass('time', ONE_CALL);
    } catch (error) {
      if (isAboutTheCall(error)) return 'the call could not be run again';
      throw error;
    }
    const seen = { sources: [], step: null, threads: false, outcome: true, seen: true };
    observation.measured({
      chance: this.varies ? seen : suspectedChance(observation.run, observation.draws),
    });
    return undefined;
  }
}
