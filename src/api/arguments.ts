/** Checks the arguments of the public functions, whose callers may have no type checker. */
import * as z from 'zod';
import { LARGEST_SIZE, PROMPTS } from '../bench/options';
import { InputError } from '../core/errors';
import { Invocation, Loading } from '../core/invocation';
import { LIMITS } from '../core/limits';
import type { Sizes } from '../core/sizes';
import { SHAKES } from '../core/variant';
import { MEASUREMENTS, SCOPES } from '../core/vocabulary';
import type { TargetSpec } from '../languages/target';
import { Sampling } from '../predict/sampling';
import type { ChangesSpec } from '../review/changes/spec';
import { MOST_CANDIDATES, type OptimizeSpec } from '../review/model/candidates';
import type { ReviewSpec } from '../review/spec';
import type * as Options from './options';

/** A schema for every field of `Value`, and for no other. */
const fieldsOf = <Value>(
  shape: Record<keyof Value, z.ZodType>,
  ...required: (keyof Value & string)[]
): z.ZodType =>
  z.strictObject(
    Object.fromEntries(
      Object.entries<z.ZodType>(shape).map(([name, schema]) => [
        name,
        required.some((one) => one === name) ? schema : schema.optional(),
      ]),
    ),
  );

const [text, flag, amount] = [z.string(), z.boolean(), z.number().positive()];
const [texts, whole, count, callback] = [
  z.array(text),
  z.int().min(0),
  z.int().min(1),
  z.function(),
];
const runtimes = z.record(text, text.optional());
const project = { ...Loading.shape, runtimes };
const code = {
  ...project,
  file: text,
  function: text,
  stdin: text,
  overrides: z.record(text, text),
};

const watching = { signal: z.instanceof(AbortSignal), onProgress: callback };
const asking = {
  ...watching,
  ...Sampling.shape,
  models: z.array(
    z.union([text, z.object({ model: text, reply: text }), z.object({ origin: text })]),
  ),
  baseUrl: text,
  modelTimeoutSeconds: amount,
  cache: flag,
};
const predicting = { ...asking, prompt: z.enum(['direct', 'cot']), onUpdate: callback };
const limits = { timeoutSeconds: amount, maxMemoryBytes: amount };
const running = { ...limits, confirmRepeat: callback };
const measuring = { ...running, only: z.array(z.enum(MEASUREMENTS)) };
const tracing = {
  ask: count.max(LIMITS.ask),
  maxSteps: count.max(LIMITS.maxSteps),
  scope: z.enum(['auto', ...SCOPES]),
  recorder: z.enum(['probe', 'dap']),
};

const checking = {
  ...{ ...predicting, ...measuring, ...tracing },
  ...{ explain: flag, checkpoints: flag, adapterFolder: text },
};
const studying = { ...checking, models: asking.models.min(1) };
const [seed, shakes] = [z.int(), z.array(z.enum(SHAKES))];
const spec = fieldsOf<TargetSpec>({ ...code, ...Invocation.shape, realDatabase: flag }, 'file');

const rules = {
  ...{ ignoreFields: texts, observe: texts, findTests: flag, seed, searchInputs: whole },
  ...{ accept: z.array(text.trim().min(1)), tolerance: z.number().min(0), budget: amount },
};
const comparing = {
  ...{ ...project, ...rules, function: text, stdin: text, overrides: code.overrides, ref: text },
  ...{ tests: texts, script: flag, args: texts, cwd: text, cell: count },
  calls: z.array(z.object({ call: text, setup: text.optional() })),
  sizes: z.object({ name: text, values: z.array(z.number()).min(1) }),
};
const reviewing = { ...asking, ...measuring, confirmSend: callback };

const ARGUMENTS = {
  check: {
    spec,
    options: fieldsOf<Options.CheckOptions>({ ...checking, values: flag, larger: flag }),
  },
  findCalls: {
    spec: spec.and(z.object({ function: text })),
    options: fieldsOf<Options.FindOptions>({
      ...{ ...watching, ...limits, run: flag },
      tests: z.enum(['never', 'if-needed', 'always']),
    }),
  },
  enlarge: { spec, options: fieldsOf<Options.EnlargeOptions>({ ...watching, ...limits }) },
  predict: {
    run: z.object({ format: count }),
    options: fieldsOf<Options.PredictOptions>(predicting),
  },
  review: {
    spec: fieldsOf<ReviewSpec>(
      { ...comparing, file: text, newFile: text, newText: text, newLabel: text },
      'file',
    ),
    options: fieldsOf<Options.ReviewOptions>(reviewing),
  },
  reviewChanges: {
    spec: fieldsOf<ChangesSpec>({
      ...comparing,
      repository: text,
      base: text,
      head: text,
      paths: texts,
    }),
    options: fieldsOf<Options.ChangesOptions>({ ...reviewing, onUpdate: callback }),
  },
  optimize: {
    spec: fieldsOf<OptimizeSpec>({ ...code, ...Invocation.shape, ...rules }, 'file', 'function'),
    options: fieldsOf<Options.OptimizeOptions>(
      {
        ...{ ...reviewing, confirmRun: callback },
        ...{ candidates: count.max(MOST_CANDIDATES), onCandidates: callback },
      },
      'models',
      'confirmRun',
    ),
  },
  cliff: {
    spec,
    options: fieldsOf<Options.CliffOptions>(
      {
        ...studying,
        requests: count,
        sizes: fieldsOf<Sizes>({ name: text, values: z.array(whole) }),
      },
      'models',
    ),
  },
  shake: { spec, options: fieldsOf<Options.ShakeOptions>({ ...studying, seed, shakes }, 'models') },
  record: {
    project: text,
    options: fieldsOf<Options.RecordOptions>(
      {
        ...{ ...watching, ...running, ...project, out: text, seed, jobs: count },
        ...{ calls: whole, tests: whole, perFunction: count, seconds: amount },
      },
      'out',
    ),
  },
  bench: {
    suite: text,
    options: fieldsOf<Options.BenchOptions>(
      {
        ...{ ...asking, ...measuring, ...tracing, ...project, out: text, approve: callback },
        ...{ samples: count.max(1000), chunkSteps: count, concurrency: count, jobs: count },
        ...{ requestsPerMinute: amount, budgetTokens: amount, seed, shakes },
        sizes: z.array(count.max(LARGEST_SIZE)),
        prompts: z.array(z.enum(PROMPTS)),
        shard: z
          .object({ index: count, count })
          .refine((one) => one.index <= one.count, 'past the last'),
      },
      'out',
    ),
  },
};

export type PublicFunction = keyof typeof ARGUMENTS;

export function checkArguments(name: PublicFunction, given: object): void {
  // Compiling a schema costs more than its one use does.
  const issue = z.object(ARGUMENTS[name]).safeParse(given, { jitless: true }).error?.issues[0];
  if (issue === undefined) return;
  throw new InputError(
    'bad-option',
    `${name}() cannot use its ${issue.path.join('.')} (${issue.message}).`,
    'docs/api.md lists what it takes.',
  );
}
