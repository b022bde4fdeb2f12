/** Finds what to run, for a review that was given no call and no test. */
import type { Note } from '../../core/actual';
import { abbreviate, formatSeconds } from '../../core/format';
import { groupBy, interleaved } from '../../core/lists';
import { MEASUREMENTS } from '../../core/vocabulary';
import type { Syntax } from '../../languages/language';
import { PassRunner } from '../../observe/pass-runner';
import type { Seed, Seeds } from '../behaviour/seeds';
import { keyOf, type Input } from '../format';
import type { ReviewOptions, ReviewSpec } from '../spec';
import { unshared } from '../versions/shared';
import type { Versions } from '../versions/types';
import { changedTargets, targetsOf, type Target } from './aim';
import type { Candidate } from './candidates';
import { firstToDiffer } from './differs';
import { Grower, growingSeconds, MEASURABLE } from './grow';
import { Sources, WELL_COVERED } from './sources';

export interface Workloads {
  cases: Seeds['cases'];
  /** More inputs that reach the change, for the search to vary. */
  found: Seed[];
  /** Inputs on which the original does not end. */
  endless: Input[];
  notes: Note[];
}

const MOST = { targets: 8, grown: 3, seeds: 20, skipped: 3 };

/** One from each source in turn, since inputs from one source tend to be alike. */
const varied = (reaching: readonly Candidate[]): Candidate[] =>
  interleaved([...groupBy(reaching, ({ origin }) => origin).values()]);

const isMadeUp = ({ origin }: Seed): boolean => origin === 'made-up';
const isBenchmark = ({ origin }: Seed): boolean => origin === 'benchmark';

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
  const isTimed = only.some((measurement) => measurement !== 'trace');
  const targets = targetsOf(versions.pairs, syntax, spec.function).slice(0, MOST.targets);
  const sources = new Sources(spec, versions, syntax, options);
  const { candidates } = sources;
  const passes = new PassRunner(options);
  const cases = new Map<string, Seeds['cases'][number]>();
  const chosen: Candidate[] = [];
  const notes: Note[] = [];
  const add = (seed: Seed, more = {}): unknown => cases.set(keyOf(seed.input), caseOf(seed, more));
  const realFor = (target: Target): Candidate[] =>
    candidates
      .reaching(target)
      .filter((one) => !isMadeUp(one))
      .slice(0, MOST.seeds);
  const time = versions.shared?.time.growing ?? unshared(growingSeconds(options));
  const seconds = time.seconds / Math.min(targets.length, MOST.grown);

  for (const named of targets) {
    // A helper's change is measured by the call that was chosen for its caller.
    const [top] = candidates.reaching(named);
    if (top && chosen.includes(top) && candidates.coverageOf(named) >= WELL_COVERED) continue;
    await sources.gather(named, isTimed);
    // A function that did not change is only the way to one that did.
    const behind = named.isChanged ? [] : changedTargets(versions.pairs, syntax);
    const target = behind.find((one) => candidates.reaching(one).length > 0) ?? named;
    const [first] = candidates.reaching(target);
    const grows = isTimed && chosen.length < MOST.grown;
    const likely = grows && first ? [...new Set([...realFor(target), first])] : [];
    const differing = await firstToDiffer(likely, spec, versions, syntax, passes);
    if (differing) {
      add(differing);
      break;
    }
    const grower = new Grower(target, candidates, versions, syntax, passes);
    const growing = (from: Candidate[]) =>
      time.spend(() =>
        candidates.attempt('old', () => grower.best(grows ? varied(from) : [], seconds)),
      );
    let sized = await growing(candidates.reaching(target));
    const { ranOut } = grower;
    const isMeasurable = (): boolean => (sized?.onLines ?? 0) >= MEASURABLE;
    if (candidates.reaching(target).length === 0 || (grows && !isMeasurable()))
      sized = await growing(await sources.propose(target));
    const [small] = candidates.reaching(target);
    if (small === undefined) continue;
    chosen.push(isMeasurable() ? sized!.candidate : small);
    // A fixed cost for each call shows only on a small input.
    if (!isMeasurable()) add(small);
    if (ranOut && !isMeasurable()) {
      const text = `After ${formatSeconds(seconds)}, no call had been found on which the change to ${target.name} takes a measurable part of the time. Give one, or allow longer: review that function alone, or raise the timeout.`;
      notes.push({ code: 'growing-cut', text });
    }
    if (sized && (isMeasurable() || sized.inTarget >= MEASURABLE)) {
      const { input, candidate, onLines } = sized;
      add(
        { ...candidate, input },
        { grown: keyOf(input) !== keyOf(candidate.input), share: onLines },
      );
    }
  }

  const endless = candidates.endless.filter(
    ({ origin }) => origin === 'example' || origin === 'benchmark',
  );
  if (endless.length > 0) {
    const calls = endless.slice(0, MOST.skipped).map(({ input }) => abbreviate(input.call, 60));
    const text = `Skipped, because the original did not end soon: ${calls.join(', ')}.`;
    notes.push({ code: 'input-skipped', text });
  }
  const real = targets.flatMap(realFor);
  // A benchmark often hides its input, and then gives the search nothing to vary.
  const madeUp = chosen.some(isBenchmark)
    ? targets.flatMap((one) => candidates.reaching(one).find(isMadeUp) ?? [])
    : [];
  const seeds = [...new Set([...chosen, ...real, ...madeUp])]
    .filter((one) => !isBenchmark(one) || !cases.has(keyOf(one.input)))
    .sort((a, b) => Number(isBenchmark(a)) - Number(isBenchmark(b)));
  const last = cases.size > 0 ? [] : await sources.lastResort(targets, advice);
  return {
    cases:
      typeof last === 'string'
        ? [{ setup: '', call: null, test: last, size: null }]
        : [...cases.values(), ...last.map((seed) => caseOf(seed))],
    found: seeds.map(({ input, origin }) => ({ input, origin })),
    endless: candidates.endless.map(({ input }) => input),
    notes,
  };
}
