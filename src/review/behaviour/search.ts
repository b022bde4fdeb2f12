import { formatCount } from '../../core/format';
import type { Trial } from '../../languages/trial';
import type { PassRunner } from '../../observe/pass-runner';
import type { Input, Origin } from '../format';
import type { Domain } from '../search/domain';
import type { Memory, Tried } from '../search/memory';
import type { Plan } from '../search/plan';
import type { Probe } from '../search/widenings';
import { Apart } from './apart';
import type { Attempt, Examined, Examiner } from './examiner';
import type { Seed } from './seeds';
import { findHistory } from './smallest';
import { differs, type Tally } from './tally';
import { valueText } from './value-text';

export interface Found extends Examined {
  origin: Origin;
}

interface Wanted extends Seed, Partial<Omit<Attempt, 'input'>> {
  /** It is tried besides the variations, and says nothing if the original does not take it. */
  isExtra?: boolean;
  /** It runs only for what it may leave behind. */
  isLead?: boolean;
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
/** The arguments of a longer input are never read back. */
const LONGEST_READ = 2000;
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
  /** The inputs that count, and that the original took or refused on purpose. */
  readonly tried: (Tried & { isTaken: boolean })[] = [];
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
    const attempts = seeds.map((seed): Attempt => ({
      ...seed,
      guarded: true,
      seconds: seed.seconds ?? seconds,
    }));
    const examined = await this.examiner.examine(attempts, budget);
    for (const [at, one] of examined.entries()) this.noteProbe(seeds[at]!, one, examined[at - 1]);
    const counted = examined.filter((one, at) => this.counts(seeds[at]!, one));
    for (const one of counted) this.note(one);
    const originOf = (one: Examined): Origin =>
      seeds.find(({ input }) => input === one.input)!.origin;
    const isSuspect = (one: Examined): boolean => differs(one, originOf(one));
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
        const before = examined
          .slice(0, examined.indexOf(suspect))
          .filter((one, at) => (seeds[at]!.isLead ? !one.evidence.length : counted.includes(one)))
          .filter(isTaken);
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

  private note(one: Examined): void {
    const { input, trials, isRefused, isWhole } = one;
    this.apart.noteMeant(trials.old);
    if (isWhole || !(isTaken(one) || isRefused)) return;
    const route = JSON.stringify([isRefused, trials.old.lines, trials.new.lines]);
    const hasParts = typeof trials.new.result === 'number';
    this.tried.push({ input, route, hasParts, isTaken: isTaken(one) });
  }

  /** `before` ran just before it. */
  private noteProbe({ probe }: Wanted, one: Examined, before: Examined | undefined): void {
    if (probe === undefined) return;
    const holds =
      probe.asks === 'iterates'
        ? before?.input === probe.like && outcomeOf(before.trials.old) === outcomeOf(one.trials.old)
        : probe.asks === 'spares' || one.evidence.length === 0;
    this.domain?.noteTrial(probe.asks, probe.id, isTaken(one) && holds);
    if (probe.asks !== 'open' || !this.domain) return;
    const { result = '', nodes } = one.trials.old;
    const { opaqueShown } = this.domain.places.syntax.specials;
    const isPassed = valueText(result, nodes, OUTCOME_CHARS).text.includes(opaqueShown);
    this.domain.noteTrial('takes', probe.id, isTaken(one));
    this.domain.noteTrial('passes', probe.id, isPassed);
  }

  /** Whether it is tallied, and may decide the verdict. A difference that may not is kept apart. */
  private counts({ origin, isExtra, isLead, isWhole }: Wanted, one: Examined): boolean {
    if (isLead || (isExtra && !isTaken(one) && !one.isRefused)) return false;
    // Being slow on a long input is for the timing to show.
    if (isWhole && (one.isRefused || one.trials.new.ending === 'timeout')) return false;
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
    { maker, probes, strangers, composed, ladders, isCommand, memory }: Plan,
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
      ...composed.map((input) => ({ ...extra(input), isWhole: true })),
    ];
    let [tried, stoppedEarly, rungs] = [0, false, [] as Wanted[]];
    while (waiting.length + rungs.length > 0) {
      this.passes.say(`Searching for a difference: ${formatCount(tried)} inputs so far`);
      const { examined, found } = await this.try([...waiting, ...rungs], seconds);
      if (found) return { found, stoppedEarly: false };
      for (const [at, { input, trials }] of examined.entries()) {
        const wanted = waiting[at];
        if (wanted === undefined) ladders.forEach((ladder) => ladder.note(input, trials));
        else if (!wanted.probe && !wanted.isWhole) maker.learn(input, trials, wanted.isExtra);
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
          const resultOnly = isLong && (!isCommand || length > LONGEST_READ);
          return { ...varied(input), seconds, isExtra: isLong, isWhole: isLong, resultOnly };
        });
    }
    const found =
      (memory && (await this.trySequels(memory, seconds))) ??
      (stoppedEarly ? undefined : await this.tryHandled());
    return { found, stoppedEarly };
  }

  private async trySequels(memory: Memory, seconds: number): Promise<Found | undefined> {
    // Inputs that differed only after some unknown other may have used these up.
    [this.confirmations, this.histories] = [0, 0];
    const wanted = memory
      .sequels(this.tried)
      .flatMap(({ leads, ...last }): Wanted[] => [
        ...leads.map((input): Wanted => ({ input, origin: 'search', isLead: true })),
        { ...last, origin: 'search', isExtra: true },
      ]);
    return (await this.try(wanted, seconds, 2 * BATCH.seconds)).found;
  }

  /** A value of another type counts after all, if the original has a statement just for it. */
  private async tryHandled(): Promise<Found | undefined> {
    const handled = this.apart.handled();
    const again = handled && (await this.confirm(handled));
    if (!again || !differs(again, 'search')) return undefined;
    this.tally.add(again, 'search');
    return { ...again, origin: 'search' };
  }
}

/** What a trial shows of the original, without its arguments. */
const outcomeOf = ({ ending, result, nodes, stdout, lines }: Trial): string =>
  JSON.stringify([ending, valueText(result ?? '', nodes, OUTCOME_CHARS).text, stdout, lines]);
