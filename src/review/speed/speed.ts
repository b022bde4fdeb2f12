import { InputError } from '../../core/errors';
import { median } from '../../core/numbers';
import type { CallEntry, Entry } from '../../languages/project';
import type { Project } from '../../languages/target';
import type { PassRunner } from '../../observe/pass-runner';
import { ONE_CALL } from '../../observe/time';
import { onBothSides, SIDES, type Both, type Side, type Speed, type Timing } from '../format';
import { isNoisy, isSettled, speedOf, timingOf, type PairSamples } from './statistics';
import { timeInTurns, type Pair, type Rounds } from './turns';

/** Pairs of processes. Each case gets `fewest`, whatever the budget; `enough` will do if only first calls are unsure. */
const PAIRS = { fewest: 4, usual: 6, enough: 10 };
const MOST_ROUNDS: Rounds = { first: 6, steady: 12 };
/** How long one version's turns of one kind should take in one process. */
const TURNS_SECONDS = 0.1;
/** A very first call that is slower than later fresh ones by this much filled a library's cache. */
const COLD = { seconds: 0.001, share: 0.25 };

const PROMISING = 1.15;

const sliced = (samples: PairSamples, from: number, to?: number): PairSamples =>
  onBothSides((side) => samples[side].slice(from, to));

function speedFrom(pairs: readonly Pair[], remembers: boolean | null): Speed {
  const isCold = (side: Side): boolean => {
    const later = median(pairs.flatMap(({ first }) => first[side].slice(1)));
    return (
      median(pairs.map(({ first }) => first[side][0]!)) - later >
      Math.max(COLD.seconds, later * COLD.share)
    );
  };
  const cold = SIDES.some(isCold);
  const first = timingOf(
    pairs.map((pair) => (cold ? sliced(pair.first, 0, 1) : pair.first)),
    'first',
  );
  // The earlier warm turns ran while a compiler may still have been at work.
  const steady = timingOf(
    pairs.map((pair) => sliced(pair.steady, Math.floor(pair.steady.old.length / 3))),
    'steady',
  );
  const firstOnly = pairs.every((pair) => pair.steady === pair.first);
  return { ...speedOf(first, steady, pairs.length, remembers), ...(firstOnly && { firstOnly }) };
}

function isDecided({ verdict, first, steady, pairs, basis }: Speed): boolean {
  if (!isSettled(steady)) return false;
  const leansAgainst =
    steady.verdict !== 'no-clear-difference' && first.speedup > 1 !== steady.speedup > 1;
  const isFirstKnown =
    isSettled(first) ||
    (verdict === steady.verdict && verdict !== 'no-clear-difference' && !leansAgainst);
  return (
    isFirstKnown ||
    (pairs >= PAIRS.enough && !isPromising(first) && !(basis === 'first' && isNoisy(first)))
  );
}

/** Not clear yet, but it leans so far that more pairs may well make it so. */
const isPromising = ({ verdict, speedup }: Timing): boolean =>
  verdict === 'no-clear-difference' && Math.abs(Math.log(speedup)) > Math.log(PROMISING);

/** For a test, or a call that leaves work pending or loads only once: none has two first calls in a process. */
async function timeFirstCalls(
  projects: Both<Project>,
  entries: Both<Entry>,
  leader: Side,
  passes: PassRunner,
): Promise<Pair> {
  const samples: PairSamples = { old: [], new: [] };
  for (const side of leader === 'old' ? SIDES : SIDES.toReversed()) {
    const { sent } = await passes.run(projects[side], {
      pass: 'time',
      entry: entries[side],
      options: ONE_CALL,
      once: true,
    });
    const seconds = sent.time.at(-1)?.first[0];
    if (seconds === undefined)
      throw new InputError(
        'call-failed',
        `Nothing was timed in the ${side} version.`,
        `Name a function that the ${entries[side].kind} calls.`,
      );
    samples[side].push(Math.max(seconds, 1e-10));
  }
  return { first: samples, steady: samples, loadSeconds: null };
}

/** One case, ready to run in both versions. A test or a script runs `once` in each process. */
export type Workload = { projects: Both<Project> } & ({ calls: Both<CallEntry> } | { once: Entry });

interface Plan {
  /** About how long the slower version takes, with its set-up. */
  estimate: number;
  /** As for `speedOf`. */
  remembers: boolean | null;
}

/** Times one case, a pair of processes at a time. */
export class CaseTimer {
  /** Null until there are enough pairs. */
  speed: Speed | null = null;
  /** Why it could not be timed. */
  failure: InputError | undefined;
  private readonly pairs: Pair[] = [];
  private readonly rounds: Rounds;
  private readonly offset = Math.round(Math.random());

  constructor(
    private readonly workload: Workload,
    private readonly plan: Plan,
    private readonly passes: PassRunner,
  ) {
    const { estimate } = plan;
    const fitting = (most: number): number =>
      Math.max(1, Math.min(most, Math.floor(TURNS_SECONDS / estimate)));
    this.rounds = {
      first: fitting(MOST_ROUNDS.first),
      steady: Math.max(fitting(MOST_ROUNDS.steady), estimate < 3 * TURNS_SECONDS ? 3 : 1),
    };
  }

  get loads(): Both<number>[] {
    return this.pairs.flatMap(({ loadSeconds }) => loadSeconds ?? []);
  }

  /** Whether another pair is needed, or, while `hasTime`, could change the answer. */
  wantsMore(hasTime: boolean): boolean {
    const { speed, failure } = this;
    if (failure || speed === null) return !failure;
    return hasTime && (speed.pairs < PAIRS.usual || !isDecided(speed));
  }

  async timePair(): Promise<void> {
    const { workload, passes, pairs, rounds } = this;
    const leader = SIDES[(pairs.length + this.offset) % 2]!;
    const entries = onBothSides((side) =>
      'calls' in workload ? workload.calls[side] : workload.once,
    );
    try {
      pairs.push(
        'calls' in workload && !passes.leftWork && !passes.loadsOnce
          ? await timeInTurns(workload.projects, workload.calls, { rounds, leader }, passes)
          : await timeFirstCalls(workload.projects, entries, leader, passes),
      );
      if (pairs.length >= PAIRS.fewest) this.speed = speedFrom(pairs, this.plan.remembers);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      [this.speed, this.failure] = [null, error];
    }
  }
}

/**
 * The cases take turns until each is clear or the budget is spent. So a clear one leaves its time
 * to the others, and a burst of other work on the machine falls on few pairs of any one.
 */
export async function timeAll(
  timers: readonly Pick<CaseTimer, 'wantsMore' | 'timePair'>[],
  budgetSeconds: number,
  onPair: (index: number, round: number) => void,
): Promise<void> {
  const stopAt = performance.now() + budgetSeconds * 1000;
  const isOpen = (timer: (typeof timers)[number]): boolean =>
    timer.wantsMore(performance.now() < stopAt);
  for (let round = 1; timers.some(isOpen); round++) {
    for (const [index, timer] of timers.entries()) {
      if (!isOpen(timer)) continue;
      onPair(index, round);
      await timer.timePair();
    }
  }
}
