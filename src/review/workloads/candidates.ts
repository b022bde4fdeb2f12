/** Tries found inputs in both versions, under the guard, to see what each reaches of the change. */
import { GuardedCalls } from '../../check/offers/guarded';
import { isAboutTheCall, type InputError } from '../../core/errors';
import type { Trial } from '../../languages/trial';
import type { RunOptions } from '../../observe/pass-runner';
import type { Seed } from '../behaviour/seeds';
import {
  keyOf,
  onBothSides,
  SIDES,
  type Both,
  type Input,
  type Origin,
  type Side,
} from '../format';
import { markedIn } from '../versions/changes';
import type { Versions } from '../versions/types';
import { isIn, type Target } from './aim';

/** A made-up input can reach odd corners, so its lines count for less. */
const MADE_UP = 0.7;

/** An input that the original returns on. It has no trial in a new version that does not load. */
export interface Candidate extends Seed {
  trials: { old: Trial; new: Trial | undefined };
}

const BATCH_SECONDS = 6;
/** Of inputs that reach as much, the one most like real use is taken. */
const PREFERRED: Origin[] = ['benchmark', 'example', 'test', 'model', 'made-up'];

export class Candidates {
  readonly calls: Both<GuardedCalls>;
  /** Why a version cannot run any call. */
  readonly obstacles: Partial<Both<InputError>> = {};
  /** Those on which the original did not end, and those that the guard stopped. */
  readonly endless: Seed[] = [];
  readonly blocked: Seed[] = [];
  private readonly all: Candidate[] = [];
  private readonly seen = new Set<string>();

  constructor(
    private readonly versions: Versions,
    options: RunOptions,
    private readonly isFair: (input: Input) => boolean,
  ) {
    this.calls = onBothSides(
      (side) =>
        new GuardedCalls(
          versions.projects[side],
          options,
          versions.pairs.map(({ file }) => file[side]),
        ),
    );
  }

  /** Undefined if that version cannot run calls. */
  async attempt<Result>(side: Side, run: () => Promise<Result>): Promise<Result | undefined> {
    if (this.obstacles[side]) return undefined;
    try {
      return await run();
    } catch (error) {
      if (!isAboutTheCall(error)) throw error;
      return void (this.obstacles[side] = error);
    }
  }

  async try(seeds: readonly Seed[]): Promise<void> {
    const unseen = seeds.filter(
      ({ input }) =>
        this.isFair(input) && !this.seen.has(keyOf(input)) && this.seen.add(keyOf(input)),
    );
    const run = (side: Side, some: readonly Seed[]): Promise<Trial[] | undefined> =>
      this.attempt(side, () =>
        this.calls[side].run(
          some.map(({ input }) => input),
          BATCH_SECONDS,
        ),
      );
    const returned = ((await run('old', unseen)) ?? []).flatMap((old, at) => {
      const seed = unseen[at]!;
      if (old.ending === 'timeout') this.endless.push(seed);
      if (old.ending === 'blocked') this.blocked.push(seed);
      return old.ending === 'returned' ? { ...seed, old } : [];
    });
    const next = await run('new', returned);
    for (const [at, { old, ...seed }] of returned.slice(0, next?.length).entries()) {
      const trial = next?.[at];
      // An import in its set-up can bring the original's file into the new version.
      const [first] = this.versions.pairs;
      const strays =
        first!.file.old !== first!.file.new &&
        trial?.ending === 'returned' &&
        !trial.lines[first!.file.new]?.length;
      if (trial?.ending === 'blocked') this.blocked.push(seed);
      else if (!strays) this.all.push({ ...seed, trials: { old, new: trial } });
    }
  }

  /** The first lines of the target's statements that changed, as far as its file has loaded. */
  changedIn(target: Target, side: Side): number[] {
    const source = this.calls[side].runner.sources.get(target.pair.file[side]);
    const lines = [...target.lines[side]];
    return markedIn(source)
      .filter(({ line, headerEnd }) => lines.some((one) => one >= line && one <= headerEnd))
      .map(({ line }) => line);
  }

  /** Counts the target's lines that a trial ran. A changed one outweighs all that are not. */
  counter(target: Target, side: Side): (trial: Trial | undefined) => number {
    const changed = new Set(this.changedIn(target, side));
    return (trial) => {
      const ran = (trial?.lines[target.pair.file[side]] ?? []).filter((line) =>
        isIn(target, side, line),
      );
      return ran.filter((line) => changed.has(line)).length + Number(ran.length > 0) / 10;
    };
  }

  /** Those that run the target, from the one that runs most of its change. */
  reaching(target: Target): Candidate[] {
    const counters = onBothSides((side) => this.counter(target, side));
    const rank = ({ origin }: Candidate): number => PREFERRED.indexOf(origin);
    return this.all
      .map((one) => {
        const count = counters.old(one.trials.old) + counters.new(one.trials.new);
        return { one, count: count * (one.origin === 'made-up' ? MADE_UP : 1) };
      })
      .filter(({ count }) => count > 0)
      .sort((a, b) => b.count - a.count || rank(a.one) - rank(b.one))
      .map(({ one }) => one);
  }

  /** The share of the target's changed statements that some input ran. */
  coverageOf(target: Target): number {
    const reaching = this.reaching(target);
    const ran = SIDES.flatMap((side) =>
      this.changedIn(target, side).map((line) =>
        reaching.some(({ trials }) => trials[side]?.lines[target.pair.file[side]]?.includes(line)),
      ),
    );
    return ran.length > 0 ? ran.filter(Boolean).length / ran.length : Math.sign(reaching.length);
  }
}
