/** Finds what to run, for a review that was given no call and no test. */
import { projectTexts } from '../../check/offers/call-sites';
import { guessesFor } from '../../check/offers/find';
import { Search } from '../../check/offers/search';
import { runTests } from '../../check/offers/tests';
import type { Note } from '../../core/actual';
import { InputError } from '../../core/errors';
import { abbreviate } from '../../core/format';
import { groupBy, interleaved } from '../../core/lists';
import { MEASUREMENTS } from '../../core/vocabulary';
import type { FoundFunction, Syntax } from '../../languages/language';
import { projectOptionsIn } from '../../languages/target';
import { whyUnsupported } from '../../observe/pass';
import { PassRunner } from '../../observe/pass-runner';
import type { Seed, Seeds } from '../behaviour/seeds';
import { keyOf, type Input, type Origin } from '../format';
import type { ReviewOptions, ReviewSpec } from '../spec';
import type { Versions } from '../versions/types';
import { changedTargets, entryFinder, targetsOf, type Entries, type Target } from './aim';
import { Candidates, type Candidate } from './candidates';
import { examplesOf } from './examples';
import { Grower, MEASURABLE } from './grow';
import { proposedInputs } from './proposals';
import { OtherFiles } from './usages';

export interface Workloads {
  cases: Seeds['cases'];
  /** More inputs that reach the change, for the search to vary. */
  found: Seed[];
  /** Inputs on which the original does not end. */
  endless: Input[];
  notes: Note[];
}

const MOST = { targets: 8, grown: 3, entries: 3, madeUp: 25, seeds: 20, examples: 3 };
/** For growing, shared among the targets: this many times the timeout of one call. */
const GROWING_TIMEOUTS = 1.5;
/** Running tests is costly, so their calls are recorded only while less of the change is reached. */
const WELL_COVERED = 0.6;

const seedsOf = (inputs: readonly Input[], origin: Origin): Seed[] =>
  inputs.map(({ setup, call }) => ({ input: { setup, call }, origin }));

class Finder {
  readonly candidates: Candidates;
  /** Tests that pass and reach an entry, and why others did not run. */
  readonly tests: string[] = [];
  readonly problems = new Set<string>();
  readonly entriesOf: (target: Target) => Entries;
  private readonly done = { madeUp: new Set<string>(), recorded: new Set<string>() };
  private others: Promise<OtherFiles> | undefined;
  private texts: Promise<string[]> | undefined;

  constructor(
    private readonly spec: ReviewSpec,
    private readonly versions: Versions,
    private readonly syntax: Syntax,
    private readonly options: ReviewOptions,
  ) {
    this.candidates = new Candidates(versions, options);
    this.entriesOf = entryFinder(versions.pairs[0]!, syntax);
  }

  /** From the cheapest source on, until the change is reached. `isTimed`: one that grows is needed. */
  async gather(target: Target, isTimed: boolean): Promise<void> {
    const { candidates, syntax, options, spec } = this;
    options.onProgress?.(`Looking for calls that reach ${target.name}`);
    const project = this.versions.projects.old;
    const others = await (this.others ??= OtherFiles.read(project, syntax, options.signal));
    const entries = this.entriesOf(target);
    const near = entries.public.slice(0, MOST.entries);
    const lacks = (share: number): boolean => candidates.coverageOf(target) < share;
    const isUnreached = (): boolean => candidates.reaching(target).length === 0;
    const withTests = spec.findTests !== false;
    const written = (functions: FoundFunction[], names = functions.map(({ name }) => name)) =>
      candidates.try([
        ...seedsOf(interleaved(functions.map((one) => examplesOf(one, syntax))), 'example'),
        ...others.usagesOf(names, withTests),
      ]);

    const isDirect = near[0]?.name === target.name;
    await written(isDirect ? near.slice(0, 1) : entries.public);
    for (const [at, entry] of near.entries())
      if (at === 0 ? isTimed || lacks(1) : lacks(isDirect ? Number.MIN_VALUE : WELL_COVERED))
        await this.makeUp(entry);
    if (lacks(WELL_COVERED)) {
      const hidden = new Set(entries.private.map(({ name }) => name));
      const names = others.leadingTo([target.name]).filter((name) => !hidden.has(name));
      await written(entries.public, names);
    }
    for (const entry of withTests ? near.slice(0, 1) : []) if (lacks(WELL_COVERED)) await this.record(entry);
    if (isUnreached()) await written(entries.private);
    for (const entry of entries.private.slice(0, MOST.entries)) {
      if (isUnreached() && withTests) await this.record(entry);
      if (isUnreached()) await this.makeUp(entry);
    }
  }

  /** What the model proposes, as far as it reaches the target. */
  async propose(target: Target): Promise<Candidate[]> {
    const { candidates, versions, syntax, options } = this;
    const known = candidates.reaching(target).slice(0, MOST.examples).map(({ input }) => input);
    const all = this.entriesOf(target);
    const entries = (all.public.length > 0 ? all.public : all.private).slice(0, MOST.entries);
    const inputs = await proposedInputs({ target, entries, known }, versions, syntax, options);
    await candidates.try(seedsOf(inputs, 'model'));
    return candidates.reaching(target).filter(({ origin }) => origin === 'model');
  }

  private async makeUp(entry: FoundFunction): Promise<void> {
    if (this.done.madeUp.has(entry.name)) return;
    this.done.madeUp.add(entry.name);
    const { candidates, options } = this;
    const project = this.versions.projects.old;
    const texts = await (this.texts ??= projectTexts(project, options.signal));
    const guesses = guessesFor(project, this.syntax, entry, texts);
    const search = new Search(entry, candidates.calls.old, options.onProgress);
    if (guesses && !(await candidates.attempt('old', () => search.explore(guesses))))
      return void this.problems.add(search.problem);
    await candidates.try(seedsOf(search.working.slice(0, MOST.madeUp), 'made-up'));
  }

  private async record(entry: FoundFunction): Promise<void> {
    const project = this.versions.projects.old;
    if (this.done.recorded.has(entry.name) || whyUnsupported(project.language, 'extract')) return;
    this.done.recorded.add(entry.name);
    const { file, overrides } = project;
    const spec = { ...projectOptionsIn(this.spec), file, overrides };
    const { calls, passing, tests } = await runTests(spec, project, entry, this.options);
    this.tests.push(...passing);
    for (const problem of tests.problems) this.problems.add(problem);
    await this.candidates.try(seedsOf(calls, 'test'));
  }
}

/** One from each source in turn, since inputs from one source tend to be alike. */
const varied = (reaching: readonly Candidate[]): Candidate[] =>
  interleaved([...groupBy(reaching, ({ origin }) => origin).values()]);

const caseOf = ({ input, origin }: Seed, more = {}): Seeds['cases'][number] => ({
  ...input,
  ...{ test: null, size: null, found: { origin, ...more } },
});

/** Rejects with `InputError` if it finds none. `advice` is added to that error's next step. */
export async function findWorkloads(
  spec: ReviewSpec,
  versions: Versions,
  syntax: Syntax,
  options: ReviewOptions,
  advice = '',
): Promise<Workloads> {
  const { only = MEASUREMENTS } = options;
  const isTimed = only.length > 0;
  const targets = targetsOf(versions.pairs, syntax, spec.function).slice(0, MOST.targets);
  const finder = new Finder(spec, versions, syntax, options);
  const { candidates } = finder;
  const passes = new PassRunner(options);
  const cases = new Map<string, Seeds['cases'][number]>();
  const chosen: Candidate[] = [];
  const notes: Note[] = [];
  const add = (seed: Seed, more = {}): unknown => cases.set(keyOf(seed.input), caseOf(seed, more));

  for (const named of targets) {
    // A helper's change is measured by the call that was chosen for its caller.
    const [top] = candidates.reaching(named);
    if (top && chosen.includes(top) && candidates.coverageOf(named) >= WELL_COVERED) continue;
    await finder.gather(named, isTimed);
    // A function that did not change is only the way to one that did.
    const behind = named.isChanged ? [] : changedTargets(versions.pairs, syntax);
    const target = behind.find((one) => candidates.reaching(one).length > 0) ?? named;
    const grows = isTimed && chosen.length < MOST.grown;
    const grower = new Grower(target, candidates, versions, syntax, passes);
    const seconds = (GROWING_TIMEOUTS * passes.timeoutSeconds) / Math.min(targets.length, MOST.grown);
    const growing = (from: Candidate[]) =>
      candidates.attempt('old', () => grower.best(grows ? varied(from) : [], seconds));
    let sized = await growing(candidates.reaching(target));
    const isMeasurable = (): boolean => (sized?.onLines ?? 0) >= MEASURABLE;
    if (candidates.reaching(target).length === 0 || (grows && !isMeasurable()))
      sized = await growing(await finder.propose(target));
    const [small] = candidates.reaching(target);
    if (small === undefined) continue;
    chosen.push(isMeasurable() ? sized!.candidate : small);
    // A fixed cost for each call shows only on a small input.
    if (!isMeasurable()) add(small);
    if (sized && (isMeasurable() || sized.inTarget >= MEASURABLE)) {
      const { input, candidate, onLines } = sized;
      add({ ...candidate, input }, { grown: keyOf(input) !== keyOf(candidate.input), share: onLines });
    }
  }

  const endless = candidates.endless.filter(({ origin }) => origin === 'example' || origin === 'benchmark');
  if (endless.length > 0) {
    const calls = endless.slice(0, MOST.examples).map(({ input }) => abbreviate(input.call, 60));
    const text = `Skipped, because the original did not end soon: ${calls.join(', ')}.`;
    notes.push({ code: 'input-skipped', text });
  }
  const real = targets.flatMap((target) =>
    candidates.reaching(target).filter(({ origin }) => origin !== 'made-up').slice(0, MOST.seeds),
  );
  return {
    cases: cases.size > 0 ? [...cases.values()] : await lastResort(finder, targets, advice),
    found: [...chosen, ...real].map(({ input, origin }) => ({ input, origin })),
    endless: candidates.endless.map(({ input }) => input),
    notes,
  };

  /** An example that acts outside its process is the project's own, and so may run as a given call does. */
  async function lastResort(
    { tests, problems, entriesOf }: Finder,
    all: Target[],
    more: string,
  ): Promise<Seeds['cases']> {
    const obstacle = candidates.obstacles.old;
    const acting =
      obstacle?.code === 'unsupported'
        ? all.flatMap((one) => entriesOf(one).public.slice(0, 1)).flatMap((one) => seedsOf(examplesOf(one, syntax), 'example'))
        : candidates.blocked.filter(({ origin }) => origin === 'example');
    if (acting.length > 0) return acting.slice(0, MOST.examples).map((seed) => caseOf(seed));
    if (tests[0] !== undefined) return [{ setup: '', call: null, test: tests[0], size: null }];
    if (obstacle && obstacle.code !== 'unsupported') throw obstacle;
    const names = all.map(({ name }) => name).join(', ');
    const why = obstacle ? [obstacle.problem] : [...problems].slice(0, 2);
    throw new InputError(
      'no-workload',
      [names ? `No call or test was found that runs ${names}.` : 'There is no function to call.', ...why].join(' '),
      `Add an example or a test that reaches it, or give a call (--call EXPR), a test (--test ID) or --script.${more}`,
    );
  }
}
