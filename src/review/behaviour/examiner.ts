import type { InputSyntax } from '../../languages/inputs';
import type { Trial, TrialRequest } from '../../languages/trial';
import { onBothAtOnce, SIDES, type Both, type Input, type Side } from '../format';
import { compareTrials, type Comparison } from './differences';
import { FILE_NAMES } from './effect-evidence';
import type { Evidence } from './evidence';
import { identify, subjectOf } from './identity';
import { keeping, operandsOf, type Operand } from './operands';
import type { ReviewRules } from './rules';
import { generalPlace } from './spots';
import type { TrialRunner } from '../../observe/trials';

/** An input to run in both versions. */
export interface Attempt {
  input: Input;
  /** Inputs to run just before it, from fresh state. Without this, it takes the state as it is. */
  after?: readonly Input[];
  /** The file's own variables, to be compared as the set-up's are. */
  globals?: readonly string[];
  /** Its arguments and variables are too large to be read back. */
  resultOnly?: boolean;
  /** It is to be shown as it is: a smaller one would be harder to read, or would fail by chance. */
  isWhole?: boolean;
  /** Its set-up keeps the result of the same call. */
  isRepeat?: boolean;
  /** The classes of its objects are wanted. */
  describes?: boolean;
  guarded: boolean;
  /** It runs in an empty temporary folder, where it may write. */
  elsewhere?: boolean;
  seconds: number;
}

export interface Examined extends Attempt, Comparison {
  trials: Both<Trial>;
  operands: Operand[];
  /** The original raised on purpose. */
  isRefused: boolean;
}

/** A cache may rightly be dropped, or share what only its own class reads. */
const isHarmlessInRepeat = ({ kind, expectations, place }: Evidence): boolean =>
  kind === 'sharing' && (expectations[0]?.kind !== 'separate' || /\._/.test(place));

/** Runs inputs in both versions, and says how they differ. */
export class Examiner {
  /** Where the original has been seen to differ from itself. Nothing there is compared. */
  readonly unstable = new Set<string>();
  /** Whether an input that may not write here has run in an empty folder. Unknown until one is tried. */
  private runsElsewhere: boolean | undefined;
  private readonly parsed = new WeakMap<Input, ReturnType<Examiner['partsOf']>>();

  constructor(
    readonly runners: Both<TrialRunner>,
    private readonly syntax: InputSyntax,
    private readonly rules: ReviewRules,
  ) {}

  /**
   * As many of the attempts, from the first, as both versions ran within the budget. One that was
   * stopped from writing a file runs again in an empty folder, so that its files are compared too.
   */
  async examine(attempts: readonly Attempt[], budgetSeconds: number): Promise<Examined[]> {
    const examined = await this.runBoth(attempts, budgetSeconds);
    const stopped = examined.filter(
      ({ trials, elsewhere }) => !elsewhere && SIDES.some((side) => trials[side].triedToWrite),
    );
    if (stopped.length === 0 || this.runsElsewhere === false) return examined;
    const moved = stopped.map((one): Attempt => ({ ...one, elsewhere: true }));
    const again = await this.runBoth(moved, budgetSeconds);
    const better = new Map(
      again.flatMap((one, at) =>
        one.trials.old.ending === 'returned' ? [[stopped[at], one]] : [],
      ),
    );
    this.runsElsewhere ??= better.size > 0;
    return examined.map((one) => better.get(one) ?? one);
  }

  private async runBoth(attempts: readonly Attempt[], budgetSeconds: number): Promise<Examined[]> {
    const trials = await onBothAtOnce((side) => this.run(side, attempts, budgetSeconds));
    return this.compare(attempts, trials);
  }

  compare(attempts: readonly Attempt[], trials: Both<Trial[]>): Examined[] {
    return attempts.slice(0, Math.min(trials.old.length, trials.new.length)).map((attempt, at) => {
      const both = { old: trials.old[at]!, new: trials.new[at]! };
      const { operands } = this.partsOf(attempt.input);
      const { acceptance, isOrdered, isRefused: refuses, ...rules } = this.rules;
      const { evidence, remarks } = compareTrials(both, ['', ...operands.map(({ name }) => name)], {
        ...rules,
        isOrdered: isOrdered && ((keys) => isOrdered(both.old, keys)),
        listsAll: acceptance?.isEmpty === false,
      });
      const stable = evidence
        .filter(({ place }) => !this.unstable.has(generalPlace(place)))
        .filter((one) => !attempt.isRepeat || !isHarmlessInRepeat(one));
      const isRefused = refuses?.(both) === true;
      const open = this.unaccepted(stable, attempt, both.old.ending === 'returned' || isRefused);
      return { ...attempt, trials: both, operands, evidence: open, remarks, isRefused };
    });
  }

  /** Gives each its identity, and leaves out those that are accepted. */
  private unaccepted(
    evidence: Evidence[],
    { input, guarded }: Attempt,
    counts: boolean,
  ): Evidence[] {
    if (evidence.length === 0) return evidence;
    const { acceptance, ownNames = new Set<string>() } = this.rules;
    const subject = subjectOf(input, ownNames);
    return evidence
      .map((one) => {
        // A call that is to be timed must not pass under an exception accepted for other inputs.
        const isOwn = !guarded && one.kind === 'ending';
        const change = isOwn ? { ...one.change, scope: 'input' as const } : one.change;
        return { ...one, ...identify(change, subject, input) };
      })
      .filter((one) => !acceptance?.accepts(one, input, !guarded || counts));
  }

  /** Compares the same trials, less the places that have since proved unstable. */
  compareAgain(one: Examined): Examined {
    return this.compare([one], { old: [one.trials.old], new: [one.trials.new] })[0]!;
  }

  /**
   * Runs one attempt again in new processes: the original, the new version, and the original once
   * more, so that a clock, an address or an unseeded choice is not taken for a change.
   */
  async confirm(attempt: Attempt): Promise<Examined> {
    const attempts = [{ ...attempt, after: attempt.after ?? [] }];
    const once = (side: Side): Promise<Trial[]> => this.run(side, attempts, Infinity);
    const [old, next] = [await once('old'), await once('new')];
    if (this.compare(attempts, { old, new: next })[0]!.evidence.length > 0) {
      const [itself] = this.compare(attempts, { old, new: await once('old') });
      // A stalled machine can make any call late once.
      if (itself!.trials.new.ending !== 'timeout' && old[0]!.ending !== 'timeout')
        itself!.evidence.forEach(({ place }) => this.unstable.add(generalPlace(place)));
    }
    const [confirmed] = this.compare(attempts, { old, new: next });
    return (await this.onlySkipsWriting(confirmed!)) ? { ...confirmed!, evidence: [] } : confirmed!;
  }

  /** Whether a version left a file alone only because the other had just written it. */
  private async onlySkipsWriting(one: Examined): Promise<boolean> {
    const { evidence, elsewhere } = one;
    if (elsewhere || evidence.length === 0 || evidence.some(({ place }) => place !== FILE_NAMES))
      return false;
    const [again] = await this.runBoth([{ ...one, guarded: true, elsewhere: true }], Infinity);
    const written = again!.trials.old.files.map(({ name }) => name);
    return again!.evidence.length === 0 && evidence.every(({ where }) => written.includes(where));
  }

  /** The trial of each attempt's own input. */
  async run(side: Side, attempts: readonly Attempt[], budgetSeconds: number): Promise<Trial[]> {
    const requests: TrialRequest[] = [];
    const ends = attempts.map(
      ({
        input: last,
        after,
        globals = [],
        guarded,
        elsewhere,
        seconds,
        resultOnly,
        describes,
      }) => {
        for (const [at, input] of [...(after ?? []), last].entries()) {
          const { variables = [], operands = [] } = resultOnly ? {} : this.partsOf(input);
          requests.push({
            setup: input.setup,
            call: keeping(input.call, operands),
            variables: [...variables, ...globals],
            fresh: at === 0 && after !== undefined,
            guarded,
            elsewhere,
            describes,
            seconds,
          });
        }
        return requests.length - 1;
      },
    );
    const budget = Math.min(budgetSeconds, Number.MAX_SAFE_INTEGER);
    const trials = await this.runners[side].run(requests, budget);
    return ends.flatMap((end) => trials.slice(end, end + 1));
  }

  private partsOf(input: Input): { variables: string[]; operands: Operand[] } {
    if (!this.parsed.has(input)) {
      const variables = input.setup === '' ? [] : this.syntax.findAssigned(input.setup);
      this.parsed.set(input, { variables, operands: operandsOf(input, variables, this.syntax) });
    }
    return this.parsed.get(input)!;
  }
}
