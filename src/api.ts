/**
 * What the editor, the command line, agents and other people's programs call: see docs/api.md.
 * Each function loads its code on first use, and rejects with `InputError` for bad input.
 */
import type { PublicFunction } from './api/arguments';
import type * as Options from './api/options';
import type { Summary } from './bench/figures/summary';
import { BENCH_DEFAULTS } from './bench/options';
import type { Recorded } from './bench/record/record';
import type { Benched } from './bench/runner/bench';
import type { FunctionSpec } from './check/offers/find';
import type { FoundCall, FoundCalls, LargerCall } from './check/offers/found';
import type { Note } from './core/actual';
import { hasEntry } from './core/invocation';
import type { Run } from './core/run';
import type { TargetSpec } from './languages/target';
import type { Asker } from './predict/asker';
import type { Changes } from './review/changes/format';
import type { ChangesSpec } from './review/changes/spec';
import type { Review } from './review/format';
import type { Candidate, Optimization, OptimizeSpec } from './review/model/candidates';
import type { ReviewSpec } from './review/spec';
import type { Cliff, Shaking } from './study/study';

export type * from './api/options';
export { InputError, type ErrorCode } from './core/errors';
export type { Prediction } from './core/prediction';
export type { Asker, Cliff, Recorded, Review, ReviewSpec, Run, Shaking, TargetSpec };
export type { Changes, ChangesSpec, FoundCall, FoundCalls, FunctionSpec, LargerCall };
export type { Candidate, Optimization, OptimizeSpec };
export type Benchmark = Summary & Benched;

/** Checks the arguments and finds the models, before any code runs. */
async function begin(
  name: PublicFunction,
  first: object,
  options: Omit<Options.PredictOptions, 'onProgress' | 'onUpdate'>,
): Promise<Asker[]> {
  (await import('./api/arguments')).checkArguments(name, { ...first, options });
  const { models = [], prompt: style } = options;
  if (models.length === 0) return [];
  const { askersFor } = await import('./predict/models');
  const { suppliedAsker } = await import('./predict/asker');
  const given = models.map((one) =>
    typeof one === 'string' || 'origin' in one ? one : suppliedAsker(one.reply, one.model),
  );
  return askersFor(given, { ...options, style });
}

/** Finds a call for a spec that names only a function, and makes it larger if that is asked for. */
async function withCall(
  spec: TargetSpec,
  options: Options.CheckOptions,
): Promise<{ spec: TargetSpec; notes: Note[] }> {
  if (!options.larger && (spec.function === undefined || hasEntry(spec)))
    return { spec, notes: [] };
  return (await import('./check/offers/choose')).chooseCall(spec, options);
}

/** Measures one call or test, and judges what each model predicts. With no model, it only measures. */
export async function check(given: TargetSpec, options: Options.CheckOptions = {}): Promise<Run> {
  const askers = await begin('check', { spec: given }, options);
  const { spec, notes } = await withCall(given, options);
  const run = await (options.values
    ? (await import('./check/record')).checkAndRecord(spec, askers, options)
    : (await import('./check/check')).check(spec, askers, options));
  return { ...run, notes: [...notes, ...run.notes] };
}

/** Finds a small call of a function that works, by trying many under a guard. It asks no model. */
export async function findCalls(
  spec: FunctionSpec,
  options: Options.FindOptions = {},
): Promise<FoundCalls> {
  await begin('findCalls', { spec }, options);
  return (await import('./check/offers/find')).findCalls(spec, options);
}

/** Makes a call's inputs larger, until its time and its memory can be judged. */
export async function enlarge(
  spec: TargetSpec,
  options: Options.EnlargeOptions = {},
): Promise<LargerCall> {
  await begin('enlarge', { spec }, options);
  return (await import('./check/offers/enlarge')).enlarge(spec, options);
}

/** The run, with the predictions of more models. Nothing is measured again. */
export async function predict(run: Run, options: Options.PredictOptions): Promise<Run> {
  const askers = await begin('predict', { run }, options);
  return (await import('./check/check')).addPredictions(run, askers, options);
}

/** Compares two versions: their behaviour first and, if that holds, their time and memory. */
export async function review(
  spec: ReviewSpec,
  options: Options.ReviewOptions = {},
): Promise<Review> {
  const askers = await begin('review', { spec }, options);
  return (await import('./review/review')).review(spec, { ...options, askers });
}

/** Reviews every function that changed in a git repository, and gives each a verdict of its own. */
export async function reviewChanges(
  spec: ChangesSpec = {},
  options: Options.ChangesOptions = {},
): Promise<Changes> {
  const askers = await begin('reviewChanges', { spec }, options);
  return (await import('./review/changes/changes')).reviewChanges(spec, { ...options, askers });
}

/** Has the first model try faster versions of a function, reviews each, and names the best. No file is changed. */
export async function optimize(
  given: OptimizeSpec,
  options: Options.OptimizeOptions,
): Promise<Optimization> {
  const askers = await begin('optimize', { spec: given }, options);
  const { spec } = await withCall(given, { ...options, larger: !hasEntry(given) });
  return (await import('./review/model/optimize')).optimize(
    { ...given, ...spec, function: spec.function ?? given.function },
    askers,
    options,
  );
}

/** Asks about a call at several sizes, to find the smallest at which each model fails. */
export async function cliff(given: TargetSpec, options: Options.CliffOptions): Promise<Cliff> {
  const askers = await begin('cliff', { spec: given }, options);
  const { spec } = await withCall(given, options);
  const { name = 'n', values = [] } = options.sizes ?? {};
  return (await import('./study/cliff')).findCliff(spec, { name, values }, askers, options);
}

/** Asks about a call again after each change to the code that keeps what it does. */
export async function shake(given: TargetSpec, options: Options.ShakeOptions): Promise<Shaking> {
  const askers = await begin('shake', { spec: given }, options);
  const { spec } = await withCall(given, options);
  return (await import('./study/shake-it')).shakeIt(spec, askers, options);
}

/** Makes a suite from the calls that a project's tests make, and writes it to `out`. */
export async function record(project: string, options: Options.RecordOptions): Promise<Recorded> {
  (await import('./api/arguments')).checkArguments('record', { project, options });
  return (await import('./bench/record/record')).recordSuite(project, options);
}

/** Scores the models on a suite's file, `builtin`, `builtin:quick` or `builtin:hard`. Its work stays in `out`. */
export async function bench(suite: string, given: Options.BenchOptions): Promise<Benchmark> {
  const usual = (given?.samples ?? 1) > 1 ? BENCH_DEFAULTS.samplingTemperature : undefined;
  const temperature = given?.temperature === undefined ? usual : given.temperature;
  const options = { ...given, temperature };
  const askers = await begin('bench', { suite }, options);
  const { loadSuite } = await import('./bench/suite/suite-file');
  const { runBench } = await import('./bench/runner/bench');
  const { writeReports } = await import('./bench/report/write');
  return runBench(loadSuite(suite, options), askers, options, async (folder, benched) => ({
    ...(await writeReports(folder, options)),
    ...benched,
  }));
}
