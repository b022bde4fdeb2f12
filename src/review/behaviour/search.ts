import { formatCount } from '../../core/format';
import type { Trial } from '../../languages/trial';
import type { PassRunner } from '../../observe/pass-runner';
import type { Input, Origin } from '../format';
import type { InputMaker } from '../search/inputs';
import type { Attempt, Examined, Examiner } from './examiner';
import type { Seed } from './seeds';
import { findHistory } from './smallest';
import { isValid, type Tally } from './tally';

export interface Found extends Examined {
  origin: Origin;
}

/** For each thousand inputs. Only slow or endless calls use it up. */
const BUDGET_SECONDS = 10;
const BATCH = { inputs: 250, edges: 200, seconds: 2 };
/** The new version is said not to end only if it takes this long, and this many times the original. */
const PATIENCE = { seconds: 3, factor: 200 };
const MOST_CONFIRMATIONS = 12;
const MOST_HISTORIES = 3;
/** A call that a large number has made this much longer grows with it, and gets no larger one. */
const GROWN_SECONDS = 0.002;

/** How long the new version gets for an input that the original has run. */
export const patienceFor = (old: Trial, least: number, most: number): number =>
  Math.min(most, Math.max(least, Math.ceil(PATIENCE.factor * old.seconds)));

/** Tries inputs that the user did not give. A difference counts only once it has been confirmed. */
export class Search {
  /** Inputs that differed once, and could be neither confirmed nor cleared. */
  unconfirmed = 0;
  private confirmations = 0;
  private histories = 0;

  constructor(
    private readonly examiner: Examiner,
    private readonly tally: Tally,
    private readonly passes: PassRunner,
  ) {}

  /** Runs the seeds one after another in one process, so that a fault in a cache shows too. */
  async try(
    seeds: readonly Seed[],
    seconds: number,
    budget = BATCH.seconds,
  ): Promise<{ examined: Examined[]; found?: Found }> {
    if (seeds.length === 0) return { examined: [] };
    const attempts = seeds.map(({ input }): Attempt => ({ input, guarded: true, seconds }));
    const examined = await this.examiner.examine(attempts, budget);
    const originOf = (one: Examined): Origin =>
      seeds.find(({ input }) => input === one.input)!.origin;
    const isSuspect = (one: Examined): boolean =>
      one.evidence.length > 0 && isValid(one, originOf(one));
    for (const one of examined) if (!isSuspect(one)) this.tally.add(one, originOf(one));

    // One that hangs is the slowest to confirm, so any other comes first.
    const hangs = (one: Examined): number => Number(one.trials.new.ending === 'timeout');
    for (const suspect of examined.filter(isSuspect).sort((a, b) => hangs(a) - hangs(b))) {
      let again = this.examiner.compareAgain(suspect);
      if (isSuspect(again) && this.confirmations++ >= MOST_CONFIRMATIONS) {
        this.unconfirmed++;
        continue;
      }
      const confirms = isSuspect(again);
      if (confirms) again = await this.confirm(suspect);
      if (confirms && !isSuspect(again) && !hangs(suspect) && this.histories < MOST_HISTORIES) {
        const before = examined
          .slice(0, examined.indexOf(suspect))
          .filter(({ trials }) => trials.old.ending === 'returned');
        again =
          (await this.withHistory(
            suspect,
            before.map(({ input }) => input),
          )) ?? again;
      }
      this.tally.add(again, originOf(suspect));
      if (isSuspect(again)) return { examined, found: { ...again, origin: originOf(suspect) } };
    }
    return { examined };
  }

  confirm(suspect: Examined): Promise<Examined> {
    const seconds = patienceFor(suspect.trials.old, PATIENCE.seconds, this.passes.timeoutSeconds);
    return this.examiner.confirm({ ...suspect, seconds });
  }

  private async withHistory(suspect: Examined, before: Input[]): Promise<Examined | undefined> {
    const still = this.examiner.compareAgain(suspect);
    if (before.length === 0 || still.evidence.length === 0) return undefined;
    this.histories++;
    const found = await findHistory(suspect, before, this.examiner);
    return found && this.confirm(found);
  }

  /** `seconds`: each input's deadline. `stoppedEarly`: time ran out before `count` inputs had run. */
  async vary(
    maker: InputMaker,
    count: number,
    seconds: number,
  ): Promise<{ found?: Found; stoppedEarly: boolean }> {
    const stopAt = performance.now() + BUDGET_SECONDS * Math.max(1000, count);
    const paths = new Set<string>();
    let [tried, waiting] = [0, [] as Input[]];
    while (tried < count) {
      if (performance.now() > stopAt) return { stoppedEarly: true };
      this.passes.say(`Searching for a difference: ${formatCount(tried)} inputs so far`);
      const inputs = [
        ...waiting,
        ...maker.next(Math.min(BATCH.inputs, count - tried) - waiting.length, BATCH.edges),
      ];
      if (inputs.length === 0) break;
      const { examined, found } = await this.try(
        inputs.map((input) => ({ input, origin: 'search' })),
        seconds,
      );
      if (found) return { found, stoppedEarly: false };
      for (const { input, trials } of examined) {
        const { ending, result, lines } = trials.old;
        // A rare answer, such as `true` among many `false`, is as worth following as a new branch.
        const path = JSON.stringify([
          lines,
          trials.new.lines,
          typeof result === 'string' && result.slice(0, 2),
        ]);
        if (ending === 'returned' && !paths.has(path)) maker.keep(input);
        if (ending === 'returned') paths.add(path);
      }
      [tried, waiting] = [tried + examined.length, inputs.slice(examined.length)];
    }
    return {
      found: count > 0 ? await this.climb(maker.ladders(), seconds) : undefined,
      stoppedEarly: false,
    };
  }

  private async climb(ladders: Input[][], seconds: number): Promise<Found | undefined> {
    // The two lowest rungs are safe for any call, and the first shows what it costs anyway.
    const usual = new Map<Input[], number>();
    for (let rung = 0; ladders.length > 0; rung += rung === 0 ? 2 : 1) {
      const steps = ladders.flatMap((ladder) =>
        ladder.slice(rung, Math.max(2, rung + 1)).map((input) => ({ ladder, input })),
      );
      const { examined, found } = await this.try(
        steps.map(({ input }) => ({ input, origin: 'search' })),
        seconds,
      );
      if (found) return found;
      const goesOn = new Map<Input[], boolean>();
      for (const [at, { trials }] of examined.entries()) {
        const { ladder } = steps[at]!;
        const taken = Math.max(trials.old.seconds, trials.new.seconds);
        usual.set(ladder, usual.get(ladder) ?? Math.min(taken, GROWN_SECONDS * 2));
        goesOn.set(
          ladder,
          trials.old.ending === 'returned' && taken < usual.get(ladder)! + GROWN_SECONDS,
        );
      }
      ladders = ladders.filter((ladder) => goesOn.get(ladder));
    }
    return undefined;
  }
}
