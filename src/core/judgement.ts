import * as z from 'zod';
import { AMOUNTS, FIGURE_IDS, idsOf, RANKINGS } from './figures';
import { recordOf } from './lists';
import { StepSchema } from './schemas';

const maybe = z.number().nullable();

/** Null where a thing was not predicted, not measured, or cannot be judged. */
export const Scores = z.object({
  traceExact: z.boolean().nullable(),
  traceExactStrict: z.boolean().nullable(),
  traceSimilarity: maybe,
  /** Index into `question.steps`; its length when the prediction runs on past the end. */
  firstDivergence: maybe,
  /** Whether the other threads' traces match, in any order. */
  threadsExact: z.boolean().nullable(),
  countsExact: z.boolean().nullable().default(null),
  /** The mean absolute error of log10(1 + count), over the lines that either side names. */
  countsLogError: maybe.default(null),
  /** The share that is right, without those that both sides say are never reached. */
  checkpointsRight: maybe.default(null),
  outcomeCorrect: z.boolean().nullable(),
  stdoutExact: z.boolean().nullable().default(null),
  /** The first line of a script's output that is wrong, from 1. */
  stdoutFirstDifference: maybe.default(null),
  rightByWrongPath: z.boolean().nullable(),
  hotLineCorrect: z.boolean().nullable(),
  // For an amount, log10 of predicted over actual, both raised to its quantity's floor. For a
  // ranking, NDCG@5 with the measured value as gain. A file may be older than a figure.
  ...recordOf(
    [...AMOUNTS, ...RANKINGS].map(({ scores }) => scores[0]),
    maybe.default(null),
  ),
});
export type Scores = z.infer<typeof Scores>;

/**
 * Why each figure that could not fairly be judged was not, as words that continue "Not judged,
 * because …". Such a figure has null scores, and is in no average.
 */
export const Unjudged = z.partialRecord(z.enum(FIGURE_IDS), z.string());
export type Unjudged = z.infer<typeof Unjudged>;

export const Notation = z.enum([
  'not-code',
  'function-header',
  'clause-keyword',
  'continuation-line',
  'still-running',
  'last-loop-test',
  /** A step in code that the question's scope steps over. */
  'outside-scope',
]);
export type Notation = z.infer<typeof Notation>;

/** One row of the two traces side by side. */
export const AlignedStep = z.object({
  /**
   * `missed` ran but was not predicted, and `extra` the reverse. `forgiven` is notation on either
   * side. `unanswered` ran after a cut reply broke off. `not-judged` is on one side only, in a
   * trace that could not fairly be judged.
   */
  kind: z.enum(['match', 'missed', 'extra', 'forgiven', 'unanswered', 'not-judged']),
  step: StepSchema,
  /** Index into `question.steps`. */
  actual: maybe,
  /** Index into `predicted.trace`. */
  predicted: maybe,
  notation: Notation.optional(),
});
export type AlignedStep = z.infer<typeof AlignedStep>;

export const DivergenceKind = z.enum([
  'wrong-branch',
  'loop-left-early',
  'loop-ran-on',
  'statement-skipped',
  'condition-skipped',
  'call-not-entered',
  'wrong-recursion-depth',
  'wrong-method',
  'missed-exception',
  'never-exits',
  'impossible-line',
  'empty',
]);
export type DivergenceKind = z.infer<typeof DivergenceKind>;

export const Divergence = z.object({
  /** As `scores.firstDivergence`. */
  index: z.number(),
  kind: DivergenceKind,
  /** What ran, or null if the call had ended. */
  actual: StepSchema.nullable(),
  /** What the prediction had, or null if it had ended. */
  expected: StepSchema.nullable(),
  /** The line that carries the marker: the test that decided it, if there is one. */
  marker: StepSchema,
  /** Sentences of plain text, in runs; a run with `code` is the program's text or values. */
  explanation: z.array(z.object({ text: z.string(), code: z.boolean() })),
});
export type Divergence = z.infer<typeof Divergence>;

export const LineVerdict = z.object({
  file: z.string(),
  line: z.number(),
  /** `outside`: it ran, but only outside the steps that were asked and answered. */
  verdict: z.enum([
    'agrees',
    'count-differs',
    'never-ran',
    'not-predicted',
    'outside',
    'not-judged',
  ]),
  /** Both within the steps asked, with notation forgiven. */
  predictedHits: z.number(),
  askedHits: z.number(),
  /** In the whole call, on all threads. */
  totalHits: z.number(),
});
export type LineVerdict = z.infer<typeof LineVerdict>;

/** For `not-judged`, the prediction's `unjudged` has the reason. */
const unjudged = ['not-predicted', 'not-measured', 'not-judged'] as const;

export const AmountVerdict = z.object({
  verdict: z.enum(['right', 'too-low', 'too-high', 'too-small', ...unjudged]),
  /** The larger over the smaller, so at least 1. Null unless right, too low or too high. */
  factor: maybe,
});
export type AmountVerdict = z.infer<typeof AmountVerdict>;

export const RankingVerdict = z.object({
  verdict: z.enum(['right', 'wrong', 'too-small', ...unjudged]),
  /** Recall@5: whether the hottest item is among the first five predicted. */
  recall: z.boolean().nullable(),
  /** For each predicted item, its index in the measured ranking, or null if it is not there. */
  ranks: z.array(maybe),
});
export type RankingVerdict = z.infer<typeof RankingVerdict>;

export const TraceVerdict = z.object({
  /** `cut`: the reply broke off, and was right until then. */
  verdict: z.enum(['right', 'wrong', 'cut', 'not-judged']),
  /** `matched` of the `asked` steps are in the alignment; `extra` more were predicted. */
  matched: z.number(),
  asked: z.number(),
  extra: z.number(),
  alignment: z.array(AlignedStep),
  /** Also null when only another thread's trace is wrong. */
  divergence: Divergence.nullable(),
  lines: z.array(LineVerdict),
});
export type TraceVerdict = z.infer<typeof TraceVerdict>;

/** A line in scope that ran, or was said to. */
export const CountedLine = z.object({
  file: z.string(),
  line: z.number(),
  /** `close`: wrong, but within 10%. `unanswered`: the reply broke off before it. */
  verdict: z.enum(['right', 'close', 'wrong', 'unanswered', 'not-judged']),
  /** 0 for a line that was left out, and null if it is unanswered. */
  predicted: maybe,
  actual: z.number(),
  /** Why it is right, though the two numbers differ. */
  notation: Notation.optional(),
  /** Why it is not judged. */
  reason: z.string().optional(),
});
export type CountedLine = z.infer<typeof CountedLine>;

export const CountsVerdict = z.object({
  /** `cut`: the reply broke off, and was right until then. */
  verdict: z.enum(['right', 'wrong', 'cut', ...unjudged]),
  lines: z.array(CountedLine),
});
export type CountsVerdict = z.infer<typeof CountsVerdict>;

export const CheckpointVerdict = z.object({
  id: z.string(),
  /** `unreached`: the visit never comes, and no value was given. It is in no score. */
  verdict: z.enum(['right', 'wrong', 'unreached', 'unanswered', 'not-judged']),
  /** Continues "Not judged, because …". */
  reason: z.string().optional(),
});
export type CheckpointVerdict = z.infer<typeof CheckpointVerdict>;

export const CheckpointsVerdict = z.object({
  /** `not-scored`: none has a value to compare. */
  verdict: z.enum(['right', 'wrong', 'cut', 'not-scored', ...unjudged]),
  /** `right` of the `judged` ones, which are those that are right or wrong. */
  right: z.number(),
  judged: z.number(),
  /** In the order of `question.checkpoints`. Empty unless both predicted and measured. */
  items: z.array(CheckpointVerdict),
});
export type CheckpointsVerdict = z.infer<typeof CheckpointsVerdict>;

export const PrintedVerdict = z.object({
  /** `cut`: the answer has an ellipsis, and was right until then. */
  verdict: z.enum(['right', 'wrong', 'cut', ...unjudged]),
  /** The first line at which the two differ, from 1. */
  line: maybe,
});
export type PrintedVerdict = z.infer<typeof PrintedVerdict>;

/** A sentence on how an answer disagrees with itself. */
export const Contradiction = z.object({ figure: z.enum(FIGURE_IDS), text: z.string() });
export type Contradiction = z.infer<typeof Contradiction>;

/** The reasons behind the scores. */
export const Judgement = z.object({
  trace: TraceVerdict.nullable(),
  counts: CountsVerdict.default({ verdict: 'not-predicted', lines: [] }),
  checkpoints: CheckpointsVerdict.default({
    verdict: 'not-predicted',
    right: 0,
    judged: 0,
    items: [],
  }),
  /** `not-scored`: the value is cut or has no literal, so both texts are only shown. */
  outcome: z.enum(['right', 'wrong', 'not-scored', ...unjudged]),
  stdout: PrintedVerdict.default({ verdict: 'not-predicted', line: null }),
  ...recordOf(idsOf(AMOUNTS), AmountVerdict.default({ verdict: 'not-predicted', factor: null })),
  ...recordOf(
    idsOf(RANKINGS),
    RankingVerdict.default({ verdict: 'not-predicted', recall: null, ranks: [] }),
  ),
  /** The figures whose answer stands in the prompt, each with where: "a doctest shows it". */
  given: z.partialRecord(z.enum(FIGURE_IDS), z.string()).optional(),
  /** Absent if there are none. */
  contradictions: z.array(Contradiction).optional(),
});
export type Judgement = z.infer<typeof Judgement>;
