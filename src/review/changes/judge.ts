/** Gives each change the evidence that it is judged on: its own review, or one that runs it. */
import { isAboutTheCall, type InputError } from '../../core/errors';
import { lastName } from '../../core/scope';
import { namesIn } from '../../core/words';
import { causesOf, failsToLoad } from './blame';
import { changedLinesOf, goesWith, isPrivate, oldName, type Change } from './changed';
import { isImplicit } from './parts';
import type { Depth, Entry, Outcome, Reviewer } from './reviewer';
import type { User, Users } from './users';

/** What a change's verdict rests on. */
export type Evidence =
  /** `unsure`: the difference stays whichever one change is taken out. */
  | { kind: 'cause'; outcome: Outcome; with: Change[]; unsure: boolean }
  /** `hidden`: a difference in a private function, which its callers do not show. */
  | { kind: 'clean'; outcome: Outcome; through: Entry[]; hidden?: Outcome }
  | { kind: 'none'; error?: InputError; callers: User[] };

const MOST = { callers: 3, attempts: 6, rounds: 4 };

const isClean = ({ review }: Outcome): boolean => review.behaviour.finding === null;
const entryOf = ({ file, part, change }: User): Entry => ({
  file,
  name: change?.name ?? part.name,
  change,
});

/** Whether a call of it can be written that means the same in both versions. */
export const isCallable = ({ kind, change, parts }: Change): boolean =>
  kind === 'function' &&
  (change === 'edited' || change === 'renamed') &&
  parts.old[0]!.kind === 'function';

/** The changed lines of the new version that the review is known not to have run. */
export function unreachedIn(change: Change, { review, without }: Outcome): number[] {
  const file = review.files.find(({ text }) => text.new === change.file.text.new);
  const changed = changedLinesOf(change);
  return without.some((one) => one.file === change.file)
    ? []
    : (file?.unreached ?? []).filter((line) => changed.includes(line));
}

export function ranNoneOf(change: Change, outcome: Outcome): boolean {
  const { length } = changedLinesOf(change);
  return length > 0 && unreachedIn(change, outcome).length === length;
}

export class Judge {
  /** Each change that was seen to cause a difference. */
  readonly causes = new Map<Change, Evidence & { kind: 'cause' }>();
  /** Nothing runs beside these, so every later review does without them. */
  private readonly unloadable: Change[] = [];
  private readonly judged = new Map<Change, Evidence>();
  private readonly blamed = new Map<Outcome, Change[]>();
  private readonly unexplained = new Set<Outcome>();
  /** The entries that the user gave. */
  private readonly given: Entry[] = [];

  constructor(
    private readonly all: readonly Change[],
    private readonly users: Users,
    private readonly reviewer: Reviewer,
  ) {}

  /** What is wrong with these is the user's to mend, so it rejects. */
  async runGiven(entry: Entry): Promise<void> {
    this.given.push(entry);
    this.record(await this.examine(entry, entry.change, 'full'));
  }

  async judge(change: Change): Promise<Evidence> {
    const known = this.causes.get(change) ?? this.judged.get(change);
    if (known) return known;
    this.judged.set(change, await this.evidenceFor(change));
    return this.judged.get(change)!;
  }

  private async evidenceFor(change: Change): Promise<Evidence> {
    const named = this.given.find((entry) => entry.change === change);
    const given = this.reviewer.outcomes.findLast(
      (one) =>
        isClean(one) &&
        (named ? one.entry === named : one.entry.given && this.shows(one, change, [])),
    );
    if (given && this.shows(given, change, []))
      return { kind: 'clean', outcome: given, through: named ? [] : [given.entry] };

    if (change.change === 'added' || change.change === 'removed') return this.withUsers(change);

    const hides = isPrivate(change);
    const direct = hides || change.change === 'renamed' ? await this.users.of(change) : [];
    // What a helper takes and gives is free to change with all of its callers.
    const isInner = hides && direct.length > 0 && direct.every((user) => user.change);
    if (isInner || !isCallable(change)) {
      const shared = await this.throughCallers(change);
      if (shared.kind !== 'none' || !isCallable(change)) return shared;
    }

    const entry = { file: change.file, name: change.name, change };
    let found: Outcome[];
    try {
      found = await this.examine(entry, change, 'full');
    } catch (error) {
      if (!isAboutTheCall(error) || error.code === 'bad-option') throw error;
      const shared = await this.throughCallers(change);
      return shared.kind === 'none' ? { ...shared, error } : shared;
    }
    const own = found.at(-1)!;
    if (!isClean(own) && hides && this.isOwnForm(own, change)) {
      const shared = await this.throughCallers(change);
      if (shared.kind === 'cause') return shared;
      if (shared.kind === 'clean' && unreachedIn(change, shared.outcome).length === 0)
        return { ...shared, hidden: own };
    }
    this.record(found);
    if (!isClean(own)) return this.causes.get(change) ?? this.causeOf(change, own, []);
    // A caller may have been left with the old name.
    if (change.change === 'renamed' && direct.some((user) => !user.change))
      await this.throughCallers(change);
    return (
      this.causes.get(change) ??
      (this.shows(own, change, [])
        ? { kind: 'clean', outcome: own, through: [] }
        : this.throughCallers(change))
    );
  }

  /** It differs on a call of its own that is nothing special, as when it returns a set for a list. */
  private isOwnForm(outcome: Outcome, change: Change): boolean {
    const { input, origin } = outcome.review.behaviour.finding!;
    return (
      origin !== 'search' &&
      input !== null &&
      namesIn(input.call).includes(lastName(oldName(change)))
    );
  }

  /** Whether a review ran the change. Only a function's lines are seen to run. */
  private shows(outcome: Outcome, change: Change, direct: readonly User[]): boolean {
    const { entry, ran, without, entryRan, review } = outcome;
    if (without.includes(change)) return false;
    if (ran.has(change)) return true;
    // A function that is compiled, or that has moved to another file, leaves no lines here.
    if (entry.change === change)
      return review.cases.some(({ call }) =>
        namesIn(call ?? '').includes(lastName(oldName(change))),
      );
    if (change.parts.new.some(({ kind }) => kind === 'function')) return false;
    if (entry.given?.script && entry.file === change.file) return true;
    return direct.some(
      (user) =>
        (user.change?.kind === 'function' && ran.has(user.change)) ||
        (entryRan && user.file === entry.file && user.part.name === entry.name),
    );
  }

  /** What is added or removed is a part of the change to the functions that use it. */
  private async withUsers(change: Change): Promise<Evidence> {
    const callers = await this.users.callersOf(change, true);
    const theirs = new Map<Change, Evidence>();
    const changed = callers.flatMap((user) => user.change ?? []);
    const functions = changed.filter(isCallable);
    for (const user of functions.length > 0 ? functions : changed)
      theirs.set(user, await this.judge(user));
    // A function that stays as it was may have lost it, or may now come to it.
    const own = await this.throughCallers(
      change,
      callers.filter((user) => !user.change),
    );
    if (own.kind === 'cause') return own;
    const isGone = change.change === 'removed';
    for (const [user, evidence] of theirs) {
      if (
        evidence.kind === 'cause' &&
        !failsToLoad(evidence.outcome) &&
        own.kind === 'none' &&
        (isGone || evidence.outcome.ran.has(change))
      )
        return { ...evidence, with: [user] };
    }
    const clean = [...theirs.values()].find((evidence) => evidence.kind === 'clean');
    if (own.kind === 'clean') return own;
    return isGone && clean
      ? { kind: 'clean', outcome: clean.outcome, through: [clean.outcome.entry] }
      : { ...own, callers };
  }

  private async throughCallers(change: Change, wanted?: User[]): Promise<Evidence> {
    const callers = wanted ?? (await this.users.callersOf(change));
    const direct = await this.users.of(change);
    const near = [...direct, ...callers];
    const showing = (): Outcome[] =>
      this.reviewer.outcomes.filter((one) => isClean(one) && this.shows(one, change, near));
    let [error, attempts]: [InputError | undefined, number] = [undefined, 0];
    for (const caller of callers) {
      if (this.causes.has(change) || attempts === MOST.attempts) break;
      const seen = showing();
      const isDirect = direct.some(({ part }) => part === caller.part);
      const isEnough =
        seen.length >= MOST.callers ||
        (!isDirect && seen.some((one) => standsFor(one, caller, change))) ||
        (seen.length > 0 && (caller.part.isPrivate || isOfClass(change, caller)));
      if (isEnough || (caller.change && this.causes.has(caller.change))) continue;
      attempts++;
      try {
        const depth = seen.length === 0 || caller.change ? 'full' : 'behaviour';
        this.record(await this.examine(entryOf(caller), change, depth));
      } catch (thrown) {
        if (!isAboutTheCall(thrown) || thrown.code === 'bad-option') throw thrown;
        error ??= thrown;
      }
    }
    const [cause, seen] = [this.causes.get(change), showing()];
    if (cause) return cause;
    if (seen.length === 0) return { kind: 'none', error, callers };
    const rank = (one: Outcome): number =>
      unreachedIn(change, one).length * 2 + Number(one.review.speedup === null);
    const [outcome] = seen.toSorted((a, b) => rank(a) - rank(b));
    return {
      kind: 'clean',
      outcome: outcome!,
      through: [...new Set([outcome!, ...seen].map(({ entry }) => entry))],
    };
  }

  /**
   * Reviews an entry, and again without each other change that causes a difference, until nothing
   * differs or `subject` is a cause. The last outcome is the one that speaks of the subject.
   */
  private async examine(
    entry: Entry,
    subject: Change | undefined,
    depth: Depth,
  ): Promise<Outcome[]> {
    const found: Outcome[] = [];
    let without = this.unloadable.filter(({ file }) => goesWith(file, entry.file));
    while (found.length < MOST.rounds) {
      const outcome = await this.reviewer.run(entry, without, depth);
      found.push(outcome);
      if (isClean(outcome)) break;
      if (!this.blamed.has(outcome)) {
        const causes = await causesOf(
          outcome,
          this.all,
          new Set(this.causes.keys()),
          this.reviewer,
        );
        if (causes.length === 0) this.unexplained.add(outcome);
        const own = entry.change ?? subject;
        const ran = [...outcome.ran];
        this.blamed.set(
          outcome,
          causes.length > 0 ? causes : own ? [own] : ran.length > 0 ? ran : entry.file.changes,
        );
      }
      const causes = this.blamed.get(outcome)!;
      if (causes.length === 0 || causes.some((one) => one === subject || one === entry.change))
        break;
      without = [...without, ...causes];
    }
    return found;
  }

  private record(found: readonly Outcome[]): void {
    for (const outcome of found) {
      const causes = this.blamed.get(outcome) ?? [];
      for (const change of causes.filter((one) => !this.causes.has(one))) {
        this.causeOf(
          change,
          outcome,
          causes.filter((one) => one !== change),
        );
        if (failsToLoad(outcome)) this.unloadable.push(change);
      }
    }
  }

  private causeOf(change: Change, outcome: Outcome, others: Change[]): Evidence {
    const evidence = {
      kind: 'cause' as const,
      outcome,
      with: others,
      unsure: this.unexplained.has(outcome),
    };
    this.causes.set(change, evidence);
    return evidence;
  }
}

/** A private function is reviewed through its callers, so its review is also theirs of what it runs. */
function standsFor(outcome: Outcome, { file, part }: User, change: Change): boolean {
  const helper = outcome.entry.change;
  return (
    helper?.file === file &&
    isPrivate(helper) &&
    part.uses.has(helper.name) &&
    !ranNoneOf(change, outcome)
  );
}

/** All methods of a class count as users of its slots or its operators, so one of them will do. */
const isOfClass = ({ name }: Change, { part }: User): boolean =>
  part.name.startsWith(`${name}.`) ||
  (isImplicit(name) && part.name.split('.')[0] === name.split('.')[0]);
