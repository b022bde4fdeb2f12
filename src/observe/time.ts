import type { Actual, Busy } from '../core/actual';
import { JUDGEABLE_SECONDS } from '../core/limits';
import { median, quantile, sum } from '../core/numbers';
import type { ProcessorUse } from '../languages/passes';
import type { MessagesOf } from '../languages/protocol';
import type { PassResult } from './pass';

/** Repeats get this many times the call's own length, within the bounds below. */
const REPEATS = 12;
const BUDGET_SECONDS = { least: 0.02, unknown: 0.2, most: 1.5 };
const MOST_NEW_PROCESSES = 5;
/** One timing of a call this long is as steady as the median of a short one's many. */
export const LONG_SECONDS = 0.4;
/** A smaller share of the call's time than this changes no verdict worth having. */
const LARGE_SHARE = 0.15;
/** Programs that share a processor share its caches too, so even the running time grows. */
const CROWDING = 1.6;

/** The options of a `time` pass that runs the call once, untouched. */
export const ONE_CALL = { budgetSeconds: 0 };

/** The wall times of first calls, each with how it used the processors if the system tells. */
export interface Times {
  first: { seconds: number; use?: ProcessorUse; yardstick?: number }[];
  steady: number[];
  newProcess: boolean;
  grew?: MessagesOf<'time'>['time']['grew'];
}

export function timeBudget(estimate: number | null): number {
  const { least, unknown, most } = BUDGET_SECONDS;
  return estimate === null ? unknown : Math.min(most, Math.max(least, estimate * REPEATS));
}

export function timesIn(result: PassResult<'time'>): Times | null {
  const found = result.sent.time.at(-1);
  if (found === undefined || found.first.length === 0) return null;
  const { use = [], yardsticks = [] } = found;
  const first = found.first.map((seconds, at) => ({
    seconds,
    use: use[at],
    yardstick: yardsticks[at],
  }));
  return { ...found, first };
}

/** Adds first calls in new processes, where one process could not repeat the call from fresh state. */
export async function withNewProcesses(
  times: Times,
  timeOneCall: () => Promise<PassResult<'time'>>,
): Promise<Times> {
  const first = [...times.first];
  const stopAt = performance.now() + BUDGET_SECONDS.most * 1000;
  const { seconds } = first[0]!;
  const anotherFits = (): boolean =>
    seconds < LONG_SECONDS && performance.now() + seconds * 1000 < stopAt;
  while (times.newProcess && first.length < MOST_NEW_PROCESSES && anotherFits()) {
    const again = timesIn(await timeOneCall())?.first[0];
    if (again === undefined) break;
    first.push(again);
  }
  return { ...times, first };
}

export interface Timing extends Pick<Actual, 'seconds' | 'steadySeconds' | 'timing'> {
  busy?: Busy['time'];
}

/**
 * The call's time, less what it spent waiting for a processor that other programs held.
 * `usesOthers`: the call is known to hand work to another process.
 */
export async function settleTime(
  { first, steady, newProcess }: Times,
  usesOthers: boolean,
  machineIsBusy: () => Promise<boolean>,
): Promise<Timing> {
  const timingOf = (times: number[]): Timing => ({
    seconds: median(times),
    steadySeconds: steady.length > 0 ? median(steady) : null,
    timing: {
      method: newProcess ? 'new-process' : 'same-process',
      repeats: times.length,
      low: quantile(times, 0.25),
      high: quantile(times, 0.75),
    },
  });
  const walls = first.map(({ seconds }) => seconds);
  const wall = median(walls);
  if (wall < JUDGEABLE_SECONDS) return timingOf(walls);
  const uses = first.flatMap(({ use }) => use ?? []);
  const unknown = { ...timingOf(walls), busy: { waitedSeconds: 0, least: 0, most: wall } };
  if (uses.length < first.length) return (await machineIsBusy()) ? unknown : timingOf(walls);

  const shareOf = (part: (use: ProcessorUse) => number): number => sum(uses.map(part)) / sum(walls);
  const helped = usesOthers || shareOf(({ ran, cpu }) => cpu - ran) > LARGE_SHARE / 3;
  const blocked = 1 - shareOf(({ ran, waited }) => ran + waited);
  // The calling thread stood still for another, whose own waiting nobody counted.
  if (helped && blocked > 2 * LARGE_SHARE)
    return (await machineIsBusy()) ? unknown : timingOf(walls);

  // A reading just outside the stopwatch can hold a wait that the call never saw.
  const own = walls.map((time, at) => (uses[at]!.waited < time ? time - uses[at]!.waited : time));
  const seconds = median(own);
  if (wall - seconds < wall * LARGE_SHARE) return timingOf(walls);
  // A call that waits for its own threads does so on any machine.
  if (helped && !(await machineIsBusy())) return timingOf(walls);
  const busy = { waitedSeconds: wall - seconds, least: seconds / CROWDING, most: wall };
  return { ...timingOf(own), busy };
}

/** What `seconds` would have been with its computing that much quicker, if that matters. */
export function atFullSpeed({ first }: Times, seconds: number, slowdown: number): number | null {
  const computing = Math.min(seconds, median(first.map(({ use }) => use?.cpu ?? seconds)));
  const lost = computing - computing / slowdown;
  return lost < seconds * LARGE_SHARE ? null : seconds - lost;
}
