import type { Note } from '../../core/actual';
import { InputError } from '../../core/errors';
import { abbreviate, formatSeconds, plural } from '../../core/format';
import type { Syntax } from '../../languages/language';
import type { Trial } from '../../languages/trial';
import type { PassRunner } from '../../observe/pass-runner';
import {
  keyOf,
  onBothSides,
  SIDES,
  type Behaviour,
  type Finding,
  type Input,
  type Side,
} from '../format';
import type { Domain } from '../search/domain';
import { domainOf, planSearch, type Base } from '../search/plan';
import { unvariedIn } from '../search/unvaried';
import { smallInput } from '../search/variations';
import { SEARCH_INPUTS, type ReviewSpec } from '../spec';
import type { Versions } from '../versions/types';
import { comparedOnce } from '../workloads/found-tests';
import type { Acceptance } from './acceptance';
import type { Check } from './check';
import { Examiner, type Attempt, type Examined } from './examiner';
import { findingOf, loadFinding } from './finding';
import { notesOnGiven } from './given';
import { globalNotes } from './globals';
import { rulesFor } from './rules';
import { patienceFor, Search, type Found } from './search';
import type { Seed, Seeds } from './seeds';
import { shrink } from './smallest';
import { Tally } from './tally';
import { compareTest, type ComparedTest } from './tests';
import { DEFAULT_TOLERANCE } from './tolerance';
import { TrialRunner } from '../../observe/trials';
import { writtenOut } from './written-out';

const DEADLINES = { found: 2, varied: 0.1 };
/** The new version may need this long to import or compile something, however quick the original. */
const GIVEN_SECONDS = 10;
const MOST_WRITTEN_OUT = 4;

/** Compares what the two versions do: on the given calls, on what was found, then by search. */
export class BehaviourCheck implements Check {
  given: Examined[] = [];
  readonly remembers = new Map<number, boolean>();
  private readonly tally = new Tally();
  readonly reached = this.tally.reached;
  private readonly examiner: Examiner;
  private readonly acceptance: Acceptance;
  private readonly search: Search;
  private readonly tests: Behaviour['tests'] = [];
  private readonly givenTests = new Map<string, ComparedTest>();
  private readonly ownNotes: Note[] = [];

  constructor(
    private readonly spec: ReviewSpec,
    private readonly versions: Versions,
    private readonly syntax: Syntax,
    private readonly passes: PassRunner,
  ) {
    const runnerFor = (side: Side): TrialRunner => {
      const watched = {
        observe: spec.observe ?? [],
        files: [...versions.pairs.map(({ file }) => file[side]), ...versions.added],
      };
      return new TrialRunner(versions.projects[side], watched, passes);
    };
    const rules = rulesFor(spec, versions, syntax);
    this.acceptance = rules.acceptance;
    this.examiner = new Examiner(onBothSides(runnerFor), syntax.inputs, rules);
    this.search = new Search(this.examiner, this.tally, passes);
  }

  get varies(): boolean {
    return this.examiner.unstable.size > 0;
  }

  get runtime(): string | undefined {
    return this.examiner.runners.old.runtime;
  }

  loaded(side: Side): ReturnType<Check['loaded']> {
    return this.examiner.runners[side].sources;
  }

  async run(seeds: Seeds, proposed: () => Promise<Input[]>): Promise<Behaviour> {
    const finding = (await this.findByInputs(seeds, proposed)) ?? (await this.findByTests(seeds));
    const { tolerance = DEFAULT_TOLERANCE, seed = 0 } = this.spec;
    this.ownNotes.push(...this.acceptance.notes(finding));
    const { counts } = this.tally;
    return { finding, ...counts, ...this.acceptance.report, tests: this.tests, tolerance, seed };
  }

  notes(): Note[] {
    const notes = [...this.ownNotes, ...this.tally.notes()];
    const { unstable } = this.examiner;
    const places = [...unstable]
      .slice(0, 5)
      .map((place) => (place === 'ending' ? 'how it ends' : place))
      .join(', ');
    if (places)
      notes.unshift({
        code:
          unstable.has('result') || unstable.has('ending') ? 'result-varies' : 'not-deterministic',
        text: `Two runs of the original differ from each other in ${places}, so that was not compared.`,
      });
    const { unconfirmed } = this.search;
    if (unconfirmed > 0)
      notes.push({
        code: 'unconfirmed',
        text: `${plural(unconfirmed, 'input')} differed once, among others that did not when run again. These were left out.`,
      });
    return notes;
  }

  private async findByInputs(
    seeds: Seeds,
    proposed: () => Promise<Input[]>,
  ): Promise<Finding | null> {
    const { timeoutSeconds } = this.passes;
    this.passes.say('Comparing the given calls');
    const attempts = seeds.cases.flatMap(({ setup, call }): Attempt[] =>
      call === null
        ? []
        : [{ input: { setup, call }, after: [], guarded: false, seconds: timeoutSeconds }],
    );
    const old = await this.runGiven('old', attempts);
    for (const [at, { input }] of attempts.slice(0, old.length).entries())
      this.ownNotes.push(...notesOnGiven(input, old[at]!, this.syntax.inputs));
    for (const [at, attempt] of attempts.entries())
      attempt.seconds = patienceFor(
        old[at]!,
        Math.max(GIVEN_SECONDS, timeoutSeconds / 3),
        timeoutSeconds,
      );
    let next: Trial[];
    try {
      next = await this.runGiven('new', attempts);
    } catch (error) {
      if (error instanceof InputError) return loadFinding(this.versions, error.problem);
      throw error;
    }

    this.given = this.examiner.compare(attempts, { old, new: next });
    for (const test of seeds.cases.flatMap(({ test }) => test ?? [])) {
      this.passes.say(`Running ${test}`);
      this.givenTests.set(test, await compareTest(this.versions.projects, test, this.passes, true));
    }
    const repeats = await this.passes.mayRepeat();
    const modelInputs = proposed();
    let found: Found | undefined;
    for (let one of this.given) {
      const origin = seeds.cases[this.given.indexOf(one)]?.found?.origin ?? 'given';
      if (repeats && one.evidence.length > 0 && one.trials.new.ending !== 'timeout')
        one = await this.examiner.confirm(one);
      this.tally.add(one, origin);
      if (one.evidence.length === 0) continue;
      found = { ...one, origin };
      if (one.trials.new.ending === 'timeout' && !one.trials.new.message)
        this.ownNotes.push({
          code: 'call-stopped',
          text: `The new version was stopped after ${formatSeconds(one.seconds)} on ${abbreviate(one.input.call, 80)}, which the original ends in ${formatSeconds(one.trials.old.seconds)}. If it is only slow, raise the timeout.`,
        });
      break;
    }
    if (!repeats)
      return found ? findingOf(found, found, this.versions, this.syntax, this.passes) : null;
    for (const side of SIDES) {
      const ended = this.given
        .map(({ trials }) => trials[side])
        .filter(({ ending }) => ending !== 'timeout');
      const longest = Math.max(0, ...ended.map(({ seconds }) => seconds));
      this.examiner.runners[side].warmUpSeconds = Math.floor(30 * longest) / 10;
    }
    found ??= await this.lookFurther(seeds.found, modelInputs);
    if (found === undefined) return null;
    if (this.versions.isReplay)
      return findingOf(found, found, this.versions, this.syntax, this.passes);

    this.passes.say('Looking for the smallest input that differs');
    const examples = [...this.given, found].map(({ input }) => input);
    const domain = this.search.domain ?? domainOf(examples, this.versions, this.syntax);
    const shrunk = await shrink(found, this.examiner, domain);
    const smallest = shrunk === found ? found : await this.search.confirm(shrunk);
    const holds =
      smallest.evidence.length > 0 && smallest.trials.old.ending === shrunk.trials.old.ending;
    return findingOf(found, holds ? smallest : found, this.versions, this.syntax, this.passes);
  }

  /** One version at a time, since these may have side effects; and none after one that hangs. */
  private async runGiven(side: Side, attempts: Attempt[]): Promise<Trial[]> {
    const { examiner, passes } = this;
    // With only tests given, this still shows whether the version loads.
    if (attempts.length === 0) await examiner.runners[side].load();
    const trials: Trial[] = [];
    while (trials.length < attempts.length && trials.every(({ ending }) => ending !== 'timeout')) {
      const rest = attempts.slice(trials.length);
      trials.push(...(await examiner.run(side, rest, passes.timeoutSeconds)));
    }
    return trials;
  }

  private async lookFurther(
    seeds: Seed[],
    modelInputs: Promise<Input[]>,
  ): Promise<Found | undefined> {
    const { searchInputs = SEARCH_INPUTS } = this.spec;
    const quick = this.given.filter(({ trials }) => trials.old.seconds < DEADLINES.found / 2);
    // A second call in the same process shows a cache that hands back what has been used up.
    const twice = quick.flatMap(({ input }) =>
      [input, { ...input }].map((copy): Seed => ({ input: copy, origin: 'given' })),
    );
    const small = searchInputs > 0 ? this.smallGiven() : [];
    const seconds = Math.min(DEADLINES.found, this.passes.timeoutSeconds);
    const { examined, found } = await this.search.try(
      [...twice, ...small.map((input): Seed => ({ input, origin: 'search' })), ...seeds].map(
        (seed) => ({ ...seed, describes: searchInputs > 0 }),
      ),
      seconds,
      5 * seconds,
    );
    if (found) return found;
    for (const { input } of quick.slice(-1)) {
      const attempt = { input, guarded: true, seconds };
      this.ownNotes.push(
        ...(await globalNotes(attempt, this.versions.pairs[0]!, this.examiner, this.syntax)),
      );
    }
    for (const [at, first] of quick.entries()) {
      const again = examined[2 * at + 1]?.trials;
      if (again?.new.ending !== first.trials.new.ending) continue;
      const ranOtherLines = (side: Side): boolean =>
        JSON.stringify(again[side].lines) !== JSON.stringify(first.trials[side].lines);
      this.remembers.set(this.given.indexOf(first), SIDES.some(ranOtherLines));
    }

    // Heavy calls may have used up the time before the seeds, which the search starts from.
    const untried = seeds.filter((seed) => examined.every(({ input }) => input !== seed.input));
    const rest = await this.search.try(untried, seconds, 5 * seconds);
    if (rest.found) return rest.found;
    examined.push(...rest.examined);

    // A call that ran again warm is no longer slowed by what the process had to load.
    const valid = [...this.given, ...examined.filter(({ input }) => !small.includes(input))].filter(
      ({ trials: { old }, guarded }) =>
        old.ending === 'returned' || (old.ending === 'raised' && !guarded),
    );
    const written = this.writeOut(examined.filter(({ input }) => small.includes(input)));
    const bases = [...written, ...new Map(valid.map((one) => [keyOf(one.input), one])).values()];
    const fromModel = (await modelInputs).map((input): Seed => ({ input, origin: 'model' }));
    if (searchInputs + fromModel.length === 0) return undefined;
    const examples = bases.map(({ input }) => input);
    const domain = (this.search.domain = domainOf(examples, this.versions, this.syntax));
    const proposed = await this.search.try(fromModel, seconds, 5 * seconds);
    if (proposed.found) return proposed.found;
    bases.push(
      ...proposed.examined.filter(
        ({ input, trials }) =>
          trials.old.ending === 'returned' && domain.standingOf(input) === 'meant',
      ),
    );
    return this.vary(bases, domain);
  }

  private async vary(bases: Base[], domain: Domain): Promise<Found | undefined> {
    const { searchInputs: count = SEARCH_INPUTS, seed = 0 } = this.spec;
    const { search, syntax, versions, tally } = this;
    if (count > 0) {
      const code = {
        domain,
        syntax,
        versions,
        hasEffects: this.passes.effects.length > 0,
        loaded: (side: Side) => this.loaded(side),
      };
      const plan = planSearch(bases, { count, seed }, code);
      const { found, stoppedEarly } = await search.vary(plan, count, DEADLINES.varied);
      if (found) return found;
      if (stoppedEarly)
        this.ownNotes.push({
          code: 'search-cut',
          text: `The search ran out of time before it had tried ${plural(count, 'variation')}. Asking for more, with --search or foretrace.review.searchInputs, gives it longer.`,
        });
      tally.counts.unvaried = unvariedIn(
        bases.map(({ input }) => input),
        search.tried.flatMap(({ input, isTaken }) => (isTaken ? input : [])),
        domain.places,
      );
    }
    tally.counts.outside = await search.apart.confirmed();
    return undefined;
  }

  /** A small form of each given call, which is run to see the values that it computes. */
  private smallGiven(): Input[] {
    const small = this.given.map(({ input }) => smallInput(input, this.syntax.inputs));
    const distinct = new Map(small.map((input) => [keyOf(input), input]));
    return [...distinct.values()].slice(0, MOST_WRITTEN_OUT);
  }

  private writeOut(small: Examined[]): Base[] {
    if (small.length === 0) return [];
    const { language, file } = this.versions.projects.old;
    const functions = this.syntax.findFunctions(this.versions.pairs[0]!.text.old, file);
    const ownNames = new Set(functions.map(({ name }) => name.split('.')[0]!));
    const context = { syntax: this.syntax.inputs, language, ownNames };
    return small.flatMap((one) => writtenOut(one, context) ?? []).map((input) => ({ input }));
  }

  private async findByTests({ tests }: Seeds): Promise<Finding | null> {
    for (const id of tests) {
      const isGiven = this.givenTests.has(id);
      if (!isGiven && !(await this.passes.mayRepeat())) break;
      this.passes.say(`Running ${id}`);
      try {
        const { results, finding } =
          this.givenTests.get(id) ??
          (await comparedOnce(this.versions, id, () =>
            compareTest(this.versions.projects, id, this.passes, false),
          ));
        this.tests.push({ id, ...results });
        if (finding && !this.acceptance.accepts(finding.differences[0]!)) return finding;
        if (results.old !== 'passed' && isGiven)
          this.ownNotes.push({
            code: 'test-fails',
            text: `${id} does not pass in either version, so it may stop before it reaches the change.`,
          });
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        this.ownNotes.push({
          code: 'tests-not-run',
          text: `A test of the project was skipped. ${error.problem}`,
        });
      }
    }
    return null;
  }
}
