/** Which of a call's passes may run side by side. */
import { availableParallelism, freemem } from 'node:os';
import { isAboutTheCall } from '../core/errors';
import { sum } from '../core/numbers';
import { usedChild } from './memory';
import { defaultMaxMemory } from './memory-watch';
import type { Observation } from './observation';
import type { Schedule } from './pass-runner';
import { Scheduler } from './scheduler';
import type { Times } from './time';

/** A probe's own records can make a process this many times larger. */
const GROWTH = 4;
/** A call that uses less of a processor than this mostly waits. With more than `SEVERAL`, it uses several. */
const [WAITS, SEVERAL] = [0.25, 1.25];
/** Another process's start-up would take a large part of a shorter call's samples. */
const SAMPLED_BESIDE_SECONDS = 0.25;

export interface Sharing {
  /** How many passes may run at once. */
  passes: number;
  /** Whether the profile may be one of them. Its shares hold only while it has a core to itself. */
  withProfile: boolean;
}

const ONE_BY_ONE: Sharing = { passes: 1, withProfile: false };

export interface Appetite {
  /** The call has side effects or may have, or starts other processes. */
  reachesOut: boolean;
  /** How many processors it keeps busy. */
  cores: number;
  /** The most that its process has been seen to hold. */
  bytes: number;
  /** Null unless it was timed on an idle machine. */
  seconds: number | null;
}

export function sharingOf(call: Appetite, machine: { cores: number; bytes: number }): Sharing {
  if (call.reachesOut) return ONE_BY_ONE;
  const long = (call.seconds ?? 0) >= SAMPLED_BESIDE_SECONDS;
  const byCores = long && call.cores < WAITS ? machine.cores / WAITS : machine.cores;
  const passes = Math.floor(Math.min(byCores, machine.bytes / (call.bytes * GROWTH)));
  return passes > 1 ? { passes, withProfile: long && call.cores < SEVERAL } : ONE_BY_ONE;
}

function sharingFor(observation: Observation, times: Times | null): Sharing {
  const { run, passes, first } = observation;
  if (passes.isScheduled) return ONE_BY_ONE;
  const { seconds, busy, trace } = run.actual;
  const { first: calls = [] } = times ?? {};
  const threaded = (trace?.threadPaths.length ?? 0) > 0;
  const cores =
    calls.length > 0 && calls.every(({ use }) => use)
      ? sum(calls.map(({ use }) => use!.cpu)) / sum(calls.map((call) => call.seconds))
      : Number(threaded) + 1;
  const { maxMemoryBytes = defaultMaxMemory() } = passes.options;
  return sharingOf(
    {
      reachesOut: passes.effects.length > 0 || passes.leftWork || usedChild(observation),
      cores,
      bytes: first.highestBytes,
      seconds: busy ? null : seconds,
    },
    { cores: availableParallelism(), bytes: Math.min(freemem(), maxMemoryBytes) },
  );
}

/** Schedules the passes that follow the timing. `times` is from the time pass, if that has run. */
export function sideBySide(observation: Observation, times: Times | null): Schedule {
  const { passes, withProfile } = sharingFor(observation, times);
  const scheduler = new Scheduler(passes);
  let shares = passes > 1;
  return async (pass, start) => {
    if (shares && (pass !== 'profile' || withProfile)) {
      // Two runs can still get in each other's way, as over a fixed name in the temporary folder.
      try {
        const result = await scheduler.take('shared', start);
        if (result.stopped || observation.whyDistorted(result) === undefined) return result;
      } catch (error) {
        if (!isAboutTheCall(error)) throw error;
      }
      shares = false;
    }
    return scheduler.take('alone', start);
  };
}
