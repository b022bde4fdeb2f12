import { InputError } from '../../core/errors';
import { DEFAULTS } from '../../core/limits';
import type { Shake } from '../../core/variant';
import { MEASUREMENTS } from '../../core/vocabulary';
import { isModel, type Asker, type ModelAsker } from '../../predict/asker';
import type { Sampling } from '../../predict/sampling';
import { digestOf } from '../../host/digest';
import { Folder } from '../folder/folder';
import { PLAN_FORMAT, type Contestant, type Measuring, type Plan } from '../folder/plan';
import { BENCH_DEFAULTS, type PromptName, type Shard } from '../options';
import type { Suite } from '../suite/case';
import { askModels, estimateOf, wantedAnswers, type Asked, type AskOptions } from './ask';
import { measureCases, type MeasureOptions } from './measure';
import type { Tokens } from './tokens';

/** Its `Sampling` is what the models were made with. Answers given under other values are not used. */
export interface BenchOptions
  extends AskOptions, Sampling, Omit<MeasureOptions, 'dir'>, Partial<Measuring> {
  out: string;
  prompts?: readonly PromptName[];
  samples?: number;

  chunkSteps?: number;
  shakes?: readonly Shake[];
  shard?: Shard;
  /** Called once the ground truth is in, before any request. False sends none. */
  approve?: (estimate: Tokens) => boolean | Promise<boolean>;
}

export interface Benched extends Asked {
  estimate: Tokens;
  /** The models that use answers which 0.1.0 stored under their names, from an unknown endpoint. */
  inheritors: string[];
}

/**
 * Measures every case, and only then asks, so that a model on this machine slows no timed pass.
 * Work that the folder already holds is not done again. `finish` reads the folder at the end.
 */
export async function runBench<Result>(
  suite: Suite,
  askers: readonly Asker[],
  options: BenchOptions,
  finish: (folder: Folder, benched: Benched) => Result | Promise<Result>,
): Promise<Result> {
  if (askers.some(({ origin }) => origin === 'supplied')) {
    throw new InputError(
      'bad-model',
      'One supplied reply cannot answer a whole suite.',
      'Name a model, or score a file of replies with `foretrace score`.',
    );
  }
  // Every benchmark scores the baseline, whether or not it is named.
  const models = askers.filter(isModel);
  const plan = planOf(suite, models, options);
  const folder = await Folder.write(options.out, plan);
  try {
    const cases = plan.cases.map(([index]) => suite.cases[index]!);
    await measureCases(cases, folder, { ...options, dir: suite.dir });
    const wanted = wantedAnswers(folder);
    const estimate = estimateOf(wanted);
    const approved = wanted.length > 0 && ((await options.approve?.(estimate)) ?? true);
    const asked = await askModels(approved ? wanted : [], models, folder, options);
    return await finish(folder, { ...asked, estimate, inheritors: inheritorsIn(folder) });
  } finally {
    folder.close();
  }
}

function inheritorsIn(folder: Folder): string[] {
  const { cases, contestants } = folder.plan;
  const models = new Set<string>();
  for (const [, id] of contestants.length > 0 ? cases : []) {
    for (const slot of folder.slots(id, folder.truth(id)?.question ?? '')) {
      if (folder.inherited(slot)?.reply) models.add(slot.contestant.model);
    }
  }
  return [...models];
}

function planOf(suite: Suite, models: readonly ModelAsker[], options: BenchOptions): Plan {
  const { prompts = ['direct'], samples = 1, shakes = [] } = options;
  const measuring: Measuring = {
    only: options.only ?? [...MEASUREMENTS],
    ask: options.ask ?? DEFAULTS.ask,
    scope: options.scope ?? 'auto',
    maxSteps: options.maxSteps ?? BENCH_DEFAULTS.maxSteps,
    timeoutSeconds: options.timeoutSeconds ?? DEFAULTS.timeoutSeconds,
    maxMemoryBytes: options.maxMemoryBytes,
    recorder: options.recorder ?? 'probe',
  };
  const { index, count } = options.shard ?? { index: 1, count: 1 };
  if (!measuring.only.includes('trace') && (shakes.length > 0 || prompts.includes('chunked'))) {
    throw new InputError(
      'bad-option',
      'Variants and the chunked prompt need the trace, which is not being measured.',
      'Add trace to --only.',
    );
  }
  const contestants = models.flatMap(({ model, identity, address, sampling = options }) =>
    prompts.map((prompt): Contestant => ({
      model,
      prompt,
      temperature: sampling.temperature ?? null,
      maxTokens: sampling.maxTokens ?? null,
      chunkSteps: prompt === 'chunked' ? (options.chunkSteps ?? BENCH_DEFAULTS.chunkSteps) : null,
      identity: digestOf(identity),
      address,
      reasoningEffort: sampling.reasoningEffort,
    })),
  );
  const digest = suite.cases.reduce((before, each) => digestOf([before, each]), '');
  return {
    format: PLAN_FORMAT,
    suite: { name: suite.name, digest, cases: suite.cases.length },
    measuring,
    contestants,
    samples,
    shakes: [...shakes],
    // Dealt out in turn, so that every shard gets its share of each stretch of the suite.
    cases: suite.cases.flatMap(({ id }, at) => (at % count === index - 1 ? [[at, id]] : [])),
  };
}
