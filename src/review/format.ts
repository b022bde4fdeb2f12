import * as z from 'zod';
import { Note } from '../core/actual';
import { joinArguments } from '../core/script';

/** What `compare --json` prints and a saved review holds. What was not measured is null. */

export const REVIEW_FORMAT = 1;

export const Verdict = z.enum([
  'faster',
  'slower',
  'no-clear-difference',
  'depends',
  'behaviour-changed',
]);
export type Verdict = z.infer<typeof Verdict>;

export const both = <Schema extends z.ZodType>(schema: Schema): z.ZodObject<Record<Side, Schema>> =>
  z.object({ old: schema, new: schema });
export interface Both<Value> {
  old: Value;
  new: Value;
}
export const SIDES = ['old', 'new'] as const;
export type Side = (typeof SIDES)[number];
export const onBothSides = <Value>(valueOf: (side: Side) => Value): Both<Value> => ({
  old: valueOf('old'),
  new: valueOf('new'),
});

export async function onBothAtOnce<Value>(
  work: (side: Side) => Promise<Value>,
): Promise<Both<Value>> {
  const running = onBothSides(work);
  // Neither may outlive the other's failure.
  await Promise.allSettled([running.old, running.new]);
  return { old: await running.old, new: await running.new };
}

/** `setup` is empty when there is none. */
export const Input = z.object({ setup: z.string(), call: z.string() });
export type Input = z.infer<typeof Input>;
export const keyOf = ({ setup, call }: Input): string => `${setup}\n${call}`;

export const Origin = z.enum([
  'given',
  'example',
  'test',
  'model',
  'search',
  'benchmark',
  'made-up',
]);
export type Origin = z.infer<typeof Origin>;

export const Difference = z.object({
  /** `ending`: one returns, raises, hangs or crashes, and the other does not do the same. */
  kind: z.enum([
    'result',
    'ending',
    'mutation',
    'sharing',
    'output',
    'observed',
    'load',
    'test',
    'file',
    'pending',
  ]),
  /** An expression such as `result[2].name`, a stream, a file or a test. */
  where: z.string(),
  old: z.string(),
  new: z.string(),
  /** What to accept it by. A version that does not load has none. */
  id: z.string().optional(),
  /** If `id` holds for one input only: what accepts any difference there, on every input. */
  pattern: z.string().optional(),
});
export type Difference = z.infer<typeof Difference>;

export const Finding = z.object({
  /** The smallest input found. Null when the new version does not load, or fails a test. */
  input: Input.nullable(),
  /** Calls that must come first in the same process, for a fault in a cache or other state. */
  earlier: z.array(Input),
  /** The input that first showed a difference, and where that came from. */
  foundWith: Input.nullable(),
  origin: Origin.nullable(),
  /** The main one first. */
  differences: z.array(Difference).min(1),
  /** A test that was seen to pass on the original, and to fail on the new version. */
  test: z.string().nullable(),
});
export type Finding = z.infer<typeof Finding>;

const TestResult = z.enum(['passed', 'failed', 'error', 'timeout', 'crashed']);
export type TestResult = z.infer<typeof TestResult>;

/** A difference on an input outside the declared and observed types. It never decides the verdict. */
export const Outside = z.object({
  input: Input,
  difference: Difference,
  /** Such as `None in xs`. */
  what: z.string(),
  /** The original seems to take any value there, so a caller may well pass this one. */
  likely: z.boolean(),
});
export type Outside = z.infer<typeof Outside>;

export const Behaviour = z.object({
  finding: Finding.nullable(),
  /** Distinct inputs that the original accepts, by where they came from. */
  valid: z.partialRecord(Origin, z.number()),
  validInputs: z.number(),
  /** Inputs on which the original raises or does not end. They never decide the verdict. */
  rejectedInputs: z.number(),
  /** On how many of those the new version does something else, and the shortest of them. */
  rejectedDiffering: z.number(),
  rejectedExample: z.object({ input: Input, difference: Difference }).nullable(),
  /** Present once a search has found no other difference, as is `unvaried`. */
  outside: z.array(Outside).optional(),
  /** The parameters that had one value in all valid inputs, each as `top(reverse)`. */
  unvaried: z.array(z.string()).optional(),
  tests: z.array(both(TestResult).extend({ id: z.string() })),
  /** For each accepted identity or pattern that was met: the first difference that it matched. */
  accepted: z
    .array(
      z.object({
        by: z.string(),
        reason: z.string().optional(),
        input: Input.nullable(),
        difference: Difference,
      }),
    )
    .optional(),
  /** Present for a script: the files that either version wrote, which were compared too. */
  written: z.array(z.string()).optional(),
  tolerance: z.number(),
  seed: z.number(),
});
export type Behaviour = z.infer<typeof Behaviour>;

/** Old time over new, with its 95% confidence interval. */
export const Ratio = z.object({ speedup: z.number(), low: z.number(), high: z.number() });
export type Ratio = z.infer<typeof Ratio>;

export const Timing = Ratio.extend({
  seconds: both(z.number()),
  verdict: z.enum(['faster', 'slower', 'no-clear-difference']),
});
export type Timing = z.infer<typeof Timing>;

/** One call, at one size. */
export const Case = z.object({
  setup: z.string(),
  call: z.string().nullable(),
  test: z.string().nullable(),
  /** In place of both: the original's file as the main program. */
  script: z
    .object({ file: z.string(), args: z.array(z.string()), cwd: z.string().optional() })
    .optional(),
  size: z.object({ name: z.string(), value: z.number() }).nullable(),
  /** For a call that the review found. `share`: of a version's time, that on the changed lines. */
  found: z
    .object({ origin: Origin, grown: z.boolean().optional(), share: z.number().optional() })
    .optional(),
  speed: z
    .object({
      /** `warm-only`: faster once warm, and not on a first call. `mixed`: one faster, one slower. */
      verdict: z.enum(['faster', 'slower', 'no-clear-difference', 'warm-only', 'mixed']),
      first: Timing,
      steady: Timing,
      /** No warm call could be timed, so `steady` is from the first calls too. */
      firstOnly: z.boolean().optional(),
      /** Which of the two is the case's speed-up. */
      basis: z.enum(['first', 'steady']),
      /** How many pairs of processes were timed. */
      pairs: z.number(),
    })
    .nullable(),
  peakBytes: both(z.number().nullable()),
  /** For a version whose process's peak is far above `peakBytes`, and so is its figure. */
  processPeakBytes: both(z.number().nullable()).optional(),
});
export type Case = z.infer<typeof Case>;

/** What it runs, as the user would write it. */
export const caseText = ({ call, test, script }: Pick<Case, 'call' | 'test' | 'script'>): string =>
  script ? joinArguments([script.file, ...script.args]) : (call ?? test ?? '');

/** The peaks that are shown and compared. */
export const peaksOf = ({ peakBytes, processPeakBytes }: Case): Both<number | null> =>
  onBothSides((side) => processPeakBytes?.[side] ?? peakBytes[side]);

export type Speed = NonNullable<Case['speed']>;

/** `constant + factor × f(size)`. */
export const Fit = z.object({
  order: z.enum(['1', 'log n', 'n', 'n log n', 'n^2', 'n^3', '2^n']),
  constant: z.number(),
  factor: z.number(),
});
export type Fit = z.infer<typeof Fit>;

/** One call over all sizes. */
export const Growth = z.object({
  /** Indexes into `cases`, from the smallest size. */
  cases: z.array(z.number()),
  basis: z.enum(['first', 'steady']),
  time: both(Fit.nullable()),
  memory: both(Fit.nullable()),
  /** Where the faster version changes, if each is clearly faster somewhere. */
  crossover: z.object({ size: z.number(), fasterAbove: z.enum(SIDES) }).nullable(),
});
export type Growth = z.infer<typeof Growth>;

/** What a model said before anything was measured. */
export const Claim = z.object({
  model: z.string(),
  error: z.string().nullable(),
  speedup: z.number().nullable(),
  /** New peak over old. */
  memoryRatio: z.number().nullable(),
  sameBehaviour: z.boolean().nullable(),
  reason: z.string().nullable(),
  /** Inputs that it thought might differ. */
  inputs: z.array(Input),
  prompt: z.string().nullable(),
  reply: z.string().nullable(),
});
export type Claim = z.infer<typeof Claim>;

export const Heat = z.array(z.object({ line: z.number(), seconds: z.number() }));
export type Heat = z.infer<typeof Heat>;

export const ChangedFile = z.object({
  /** Relative to the project's root. */
  file: both(z.string()),
  text: both(z.string()),
  functions: z.array(z.string()),
  /** Changed statements of the new text that no valid input ran. Null if that is not known. */
  unreached: z.array(z.number()).nullable(),
  /** Each line's own time in the case `heatCase`. */
  heat: both(Heat.nullable()),
});
export type ChangedFile = z.infer<typeof ChangedFile>;

export const Review = z.object({
  format: z.literal(REVIEW_FORMAT),
  kind: z.literal('review'),
  createdAt: z.string(),
  verdict: Verdict,
  /** Old time over new: the geometric mean over the cases. */
  speedup: z.number().nullable(),
  interval: z.object({ low: z.number(), high: z.number() }).nullable(),
  /** New peak over old, in the case that needs the most. Null if both are under the floor, or `missesMemory`. */
  memoryRatio: z.number().nullable(),
  language: z.string(),
  root: z.string(),
  /** What to call each version: `HEAD`, `working copy`, a file's name. */
  labels: both(z.string()),
  runtime: z.object({ version: z.string(), machine: z.string(), memoryFloorBytes: z.number() }),
  /** The file under review first, then the other changed files that it loads. */
  files: z.array(ChangedFile).min(1),
  /** Against a ref: the changed functions, in any file, that no input ran. */
  notReviewed: z.array(z.object({ file: z.string(), name: z.string() })).optional(),
  behaviour: Behaviour,
  cases: z.array(Case),
  /** An index into `cases`, and each version's whole time in its profile. */
  heatCase: z.object({ index: z.number(), seconds: both(z.number().nullable()) }).nullable(),
  growth: z.array(Growth),
  claims: z.array(Claim),
  notes: z.array(Note),
});
export type Review = z.infer<typeof Review>;

/** Whether a version's peak leaves out much of its memory, so that the two cannot be compared. */
export const missesMemory = (notes: readonly Note[]): boolean =>
  notes.some(({ code }) => code === 'memory-left-out');
