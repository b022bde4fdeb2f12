import { formatCount } from '../../core/format';
import type { Trial } from '../../languages/trial';
import type { PassRunner } from '../../observe/pass-runner';
import type { Input, Origin } from '../format';
import type { Domain } from '../search/domain';
import type { Plan } from '../search/plan';
import type { Probe } from '../search/widenings';
import { Apart } from './apart';
import type { Attempt, Examined, Examiner } from './examiner';
import type { Seed } from './seeds';
import { findHistory } from './smallest';
import { isValid, type Tally } from './tally';
import { valueText } from './value-text';

export interface Found extends Examined {
  origin: Origin;
}

interface Wanted extends Seed, Partial<Pick<Attempt, 'seconds' | 'resultOnly'>> {
  /** It is tried besides the variations, and says nothing if the original does not take it. */
  isExtra?: boolean;
  probe?: Probe;
}

/** For each thousand inputs. Only slow or endless calls use it up. */
const BUDGET_SECONDS = 10;
const BATCH = { inputs: 250, planned: { first: 220, later: 150 }, seconds: 2 };
/** The new version is said not to end only if it takes this long, and this many times the original. */
const PATIENCE = { seconds: 3, factor: 200 };
const MOST_CONFIRMATIONS = 12;
const MOST_HISTORIES = 3;
/** Values of other types come this early, so that a slow call gets some too. */
const BEFORE_STRANGERS = 40;
const OUTCOME_CHARS = 2000;

/** How long the new version gets for an input that the original has run. */
export const patienceFor = (old: Trial, least: number, most: number): number =>
  Math.min(most, Math.max(least, Math.ceil(PATIENCE.factor * old.seconds)));

const isTaken = ({ trials }: Examined): boolean => trials.old.ending === 'returned';

/** Tries inputs that the user did not give. A difference counts only once it has been confirmed. */
export class Search {
  /** Inputs that differed once, and could be neither confirmed nor cleared. */
  unconfirmed = 0;
  /** Once it is known, a made-up input that is outside it decides nothing. */
  domain: Domain | undefined;
  readonly apart: Apart;
  /** The inputs on which the original returned, and that count. */
  readonly taken: Input[] = [];
  private confirmations = 0;
  private histories = 0;

  constructor(
    private readonly examiner: Examiner,
    private readonly tally: Tally,
    private readonly passes: PassRunner,
  ) {
    this.apart = new Apart(examiner);
  }

  /** Runs the seeds one after another in one process, so that a fault in a cache shows too. */
  async try(
    seeds: readonly Wanted[],
    seconds: number,
    budget = BATCH.seconds,
  ): Promise<{ examined: Examined[]; found?: Found }> {
    if (seeds.length === 0) return { examined: [] };
    const attempts = seeds.map(({ input, seconds: own = seconds, resultOnly }): Attempt => ({
      ...{ input, resultOnly },
      guarded: true,
      seconds: own,
    }));
    const examined = await this.examiner.examine(attempts, budget);
    for (const [at, one] of examined.entries()) this.noteProbe(seeds[at]!, one, examined[at - 1]);
    const counted = examined.filter((one, at) => this.counts(seeds[at]!, one));
    this.taken.push(...counted.filter(isTaken).map(({ input }) => input));
    const originOf = (one: Examined): Origin =>
      seeds.find(({ input }) => input === one.input)!.origin;
    const isSuspect = (one: Examined): boolean =>
      one.evidence.length > 0 && isValid(one, originOf(one));
    for (const one of counted) if (!isSuspect(one)) this.tally.add(one, originOf(one));

    // One that hangs is the slowest to confirm, so any other comes first.
    const hangs = (one: Examined): number => Number(one.trials.new.ending === 'timeout');
    for (const suspect of counted.filter(isSuspect).sort((a, b) => hangs(a) - hangs(b))) {
      let again = this.examiner.compareAgain(suspect);
      if (isSuspect(again) && this.confirmations++ >= MOST_CONFIRMATIONS) {
        this.unconfirmed++;
        continue;
      }
      const confirms = isSuspect(again);
      if (confirms) again = await this.confirm(suspect);
      if (confirms && !isSuspect(again) && !hangs(suspect) && this.histories < MOST_HISTORIES) {
        const before = counted.slice(0, counted.indexOf(suspect)).filter(isTaken);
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

  /** `before` ran just before it. */
  private noteProbe({ probe }: Wanted, one: Examined, before: Examined | undefined): void {
    if (probe === undefined) return;
    const holds =
      probe.asks === 'iterates'
        ? before?.input === probe.like && outcomeOf(before.trials.old) === outcomeOf(one.trials.old)
        : probe.asks === 'spares' || one.evidence.length === 0;
    this.domain?.noteTrial(probe.asks, probe.id, isTaken(one) && holds);
  }

  /** Whether it is tallied, and may decide the verdict. A difference that may not is kept apart. */
  private counts({ origin, isExtra, resultOnly }: Wanted, one: Examined): boolean {
    // Being slow on a long input is for the timing to show.
    if (isExtra && (!isTaken(one) || (resultOnly && one.trials.new.ending === 'timeout')))
      return false;
    const isMadeUp = origin === 'search' || origin === 'model';
    if (!this.domain || !isMadeUp || !(isExtra || one.evidence.length > 0)) return true;
    const standing = this.domain.standingOf(one.input);
    if (typeof standing === 'string') return standing !== 'moot';
    this.apart.add(one, standing);
    return false;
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
    { maker, probes, strangers, ladders }: Plan,
    count: number,
    seconds: number,
  ): Promise<{ found?: Found; stoppedEarly: boolean }> {
    const stopAt = performance.now() + BUDGET_SECONDS * Math.max(1000, count);
    const varied = (input: Input): Wanted => ({ input, origin: 'search' });
    const extra = (input: Input): Wanted => ({ ...varied(input), isExtra: true });
    const first = maker.next(Math.min(BATCH.inputs, count), BATCH.planned.first).map(varied);
    let waiting = [
      ...probes.flatMap((probe) => [
        ...('like' in probe ? [extra(probe.like)] : []),
        { ...extra(probe.input), probe },
      ]),
      ...first.toSpliced(BEFORE_STRANGERS, 0, ...strangers.map(extra)),
    ];
    let [tried, stoppedEarly, rungs] = [0, false, [] as Wanted[]];
    while (waiting.length + rungs.length > 0) {
      this.passes.say(`Searching for a difference: ${formatCount(tried)} inputs so far`);
      const { examined, found } = await this.try([...waiting, ...rungs], seconds);
      if (found) return { found, stoppedEarly: false };
      for (const [at, { input, trials }] of examined.entries()) {
        const wanted = waiting[at];
        if (wanted === undefined) ladders.forEach((ladder) => ladder.note(input, trials));
        else if (wanted.probe === undefined) maker.learn(input, trials);
        if (wanted && !wanted.isExtra) tried++;
      }
      stoppedEarly ||= tried < count && performance.now() > stopAt;
      waiting = stoppedEarly ? [] : waiting.slice(examined.length);
      const room =
        Math.min(BATCH.inputs, count - tried) - waiting.filter(({ isExtra }) => !isExtra).length;
      if (room > 0 && !stoppedEarly)
        waiting.push(...maker.next(room, BATCH.planned.later).map(varied));
      // Each batch takes the ladders one step further, so that they need few processes of their own.
      rungs = ladders
        .flatMap(({ step }) => step)
        // No variation stands in for a long input, so those run even when time is up.
        .filter(({ length }) => length !== undefined || !stoppedEarly)
        .map(({ input, length, seconds }) => {
          const isLong = length !== undefined;
          return { ...varied(input), seconds, isExtra: isLong, resultOnly: isLong };
        });
    }
    return { stoppedEarly };
  }
}

/** What a trial shows of the original, without its arguments. */
const outcomeOf = ({ ending, result, nodes, stdout, lines }: Trial): string =>
  JSON.stringify([ending, valueText(result ?? '', nodes, OUTCOME_CHARS).text, stdout, lines]);
