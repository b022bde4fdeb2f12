/** Where a review's inputs come from: examples, benchmarks, tests, parameters and a model. */
import { projectTexts } from '../../check/offers/call-sites';
import { guessesFor } from '../../check/offers/find';
import { Search } from '../../check/offers/search';
import { runTests, type Recording } from '../../check/offers/tests';
import { InputError } from '../../core/errors';
import { interleaved } from '../../core/lists';
import type { FoundFunction, Syntax } from '../../languages/language';
import { projectOptionsIn } from '../../languages/target';
import { whyUnsupported } from '../../observe/pass';
import type { Seed } from '../behaviour/seeds';
import type { Input, Origin } from '../format';
import type { ReviewOptions, ReviewSpec } from '../spec';
import { once } from '../versions/shared';
import type { Versions } from '../versions/types';
import { entryFinder, isFair, type Entries, type Target } from './aim';
import { Candidates, type Candidate } from './candidates';
import { examplesOf } from './examples';
import { hasTestTime, inTestTime } from './found-tests';
import { proposedInputs } from './proposals';
import { OtherFiles } from './usages';

const MOST = { entries: 3, madeUp: 25, examples: 3, problems: 2 };
/** The costlier sources are used only while less of the change than this is reached. */
export const WELL_COVERED = 0.6;

/** A hash is free to have another value, so only its time is of interest. */
const HASHES = /^hash\([^()]*\)$|\.__hash__\(\)$/;

const seedsOf = (inputs: readonly Input[], origin: Origin): Seed[] =>
  inputs.map(({ setup, call }) => ({
    input: { setup, call: HASHES.test(call) ? `type(${call})` : call },
    origin,
  }));

export class Sources {
  readonly candidates: Candidates;
  private readonly recordings = new Map<string, Recording>();
  /** By function, why no made-up call works. Null if one does. */
  private readonly madeUp = new Map<string, string | null>();
  private readonly entriesOf: (target: Target) => Entries;
  private others: Promise<OtherFiles> | undefined;
  private texts: Promise<string[]> | undefined;

  constructor(
    private readonly spec: ReviewSpec,
    private readonly versions: Versions,
    private readonly syntax: Syntax,
    private readonly options: ReviewOptions,
  ) {
    this.candidates = new Candidates(versions, options, isFair(versions.pairs[0]!, syntax));
    this.entriesOf = entryFinder(versions.pairs[0]!, syntax);
  }

  /** From the cheapest source on, until the change is reached. `isTimed`: one that grows is needed. */
  async gather(target: Target, isTimed: boolean): Promise<void> {
    const { candidates, syntax, options, spec } = this;
    options.onProgress?.(`Looking for calls that reach ${target.name}`);
    const project = this.versions.projects.old;
    const others = await (this.others ??= once(this.versions, 'old', ['files', project.file], () =>
      OtherFiles.read(project, syntax, options.signal),
    ));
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
    const [nearest, ...further] = near;
    const hasOwnInput = candidates.reaching(target).some(({ origin }) => origin !== 'benchmark');
    if (nearest && (isTimed || lacks(1) || !hasOwnInput)) await this.makeUp(nearest);
    for (const entry of further)
      if (isDirect ? isUnreached() : lacks(WELL_COVERED)) await this.makeUp(entry);
    if (lacks(WELL_COVERED)) {
      const hidden = new Set(entries.private.map(({ name }) => name));
      const names = others.leadingTo([target.name]).filter((name) => !hidden.has(name));
      await written(entries.public, names);
    }
    const mayRecord = withTests && (isUnreached() || hasTestTime(this.versions));
    if (nearest && mayRecord && lacks(WELL_COVERED)) await this.record(nearest);
    if (isUnreached()) await written(entries.private);
    for (const entry of entries.private.slice(0, MOST.entries)) {
      if (isUnreached() && withTests) await this.record(entry);
      if (isUnreached()) await this.makeUp(entry);
    }
  }

  /** What the model proposes, as far as it reaches the target. */
  async propose(target: Target): Promise<Candidate[]> {
    const { candidates, versions, syntax, options } = this;
    const known = candidates
      .reaching(target)
      .slice(0, MOST.examples)
      .map(({ input }) => input);
    const all = this.entriesOf(target);
    const entries = (all.public.length > 0 ? all.public : all.private).slice(0, MOST.entries);
    const inputs = await proposedInputs({ target, entries, known }, versions, syntax, options);
    await candidates.try(seedsOf(inputs, 'model'));
    return candidates.reaching(target).filter(({ origin }) => origin === 'model');
  }

  /**
   * When no call passed the guard: the examples that act outside their process, which are the
   * project's own, or else a test's id. Rejects with `InputError` if there is neither.
   */
  async lastResort(targets: readonly Target[], advice: string): Promise<Seed[] | string> {
    const { obstacles, blocked } = this.candidates;
    const actsAsItLoads = obstacles.old?.code === 'unsupported';
    const entries = targets.flatMap((one) => this.entriesOf(one).public.slice(0, 1));
    const acting = actsAsItLoads
      ? seedsOf(
          entries.flatMap((one) => examplesOf(one, this.syntax)),
          'example',
        )
      : blocked.filter(({ origin }) => origin === 'example');
    if (acting.length > 0) return acting.slice(0, MOST.examples);
    const recordings = [...this.recordings.values()];
    for (const recording of recordings) {
      const test = (await recording.asCall())?.test;
      if (test) return test;
    }
    if (obstacles.old && !actsAsItLoads) throw obstacles.old;
    const names = targets.map(({ name }) => name).join(', ');
    const problems = obstacles.old
      ? [obstacles.old.problem]
      : [...this.madeUp.values(), ...recordings.flatMap(({ tests }) => tests.problems)];
    const lead = names
      ? `No call or test was found that runs ${names}.`
      : 'There is no function to call.';
    throw new InputError(
      'no-workload',
      [lead, ...problems.filter(Boolean).slice(0, MOST.problems)].join(' '),
      `Add an example or a test that reaches it, or give a call (--call EXPR), a test (--test ID) or --script.${advice}`,
    );
  }

  private async makeUp(entry: FoundFunction): Promise<void> {
    if (this.madeUp.has(entry.name)) return;
    const { candidates, options } = this;
    const project = this.versions.projects.old;
    const explore = async (): Promise<{ working: Input[]; problem: string | null }> => {
      const texts = await (this.texts ??= projectTexts(project, options.signal));
      const guesses = guessesFor(project, this.syntax, entry, texts);
      const search = new Search(entry, candidates.calls.old, options.onProgress);
      const best = guesses && (await search.explore(guesses));
      const working = search.working.slice(0, MOST.madeUp);
      return { working, problem: guesses && !best ? search.problem : null };
    };
    const found = await candidates.attempt('old', () =>
      once(this.versions, 'old', ['made-up', project.file, entry.name], explore),
    );
    this.madeUp.set(entry.name, found?.problem ?? null);
    await candidates.try(seedsOf(found?.working ?? [], 'made-up'));
  }

  private async record(entry: FoundFunction): Promise<void> {
    const project = this.versions.projects.old;
    if (this.recordings.has(entry.name) || whyUnsupported(project.language, 'extract')) return;
    const { file, overrides } = project;
    const spec = { ...projectOptionsIn(this.spec), file, overrides };
    const recording = await once(this.versions, 'old', ['recorded', file, entry.name], () =>
      inTestTime(this.versions, () => runTests(spec, project, entry, this.options)),
    );
    this.recordings.set(entry.name, recording);
    await this.candidates.try(seedsOf(recording.calls, 'test'));
  }
}
