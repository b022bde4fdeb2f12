import * as z from 'zod';
import { AMOUNTS, fieldsOf, FIGURE_IDS, FUNCTION_RANKINGS, LINE_RANKINGS } from './figures';
import { Judgement, Scores, Unjudged } from './judgement';
import { recordOf } from './lists';
import { StepSchema } from './schemas';

export const PredictedOutcome = z.object({
  kind: z.enum(['returned', 'raised', 'timeout', 'crashed']),
  value: z.string().optional(),
  exception: z.string().optional(),
  message: z.string().optional(),
  test: z.enum(['passed', 'failed', 'error']).optional(),
});
export type PredictedOutcome = z.infer<typeof PredictedOutcome>;

/** A reply, as read. What it did not say is null. */
export const Predicted = z.object({
  trace: z.array(StepSchema).nullable(),
  /** The list was broken off or had an ellipsis: `trace` is the part before that. */
  traceCut: z.boolean(),
  threads: z.array(z.array(StepSchema)).nullable(),
  outcome: PredictedOutcome.nullable(),
  // A file may be older than a figure.
  /** By line, written as a step is. */
  counts: z.record(z.string(), z.number()).nullable().default(null),
  /** By id: a literal, or null for a visit that never comes. */
  checkpoints: z.record(z.string(), z.string().nullable()).nullable().default(null),
  /** What a script prints. */
  stdout: z.string().nullable().default(null),
  /** The field was broken off, so what it leaves out is not answered. */
  countsCut: z.boolean().optional(),
  checkpointsCut: z.boolean().optional(),
  /** By figure: the probability that the answer is right. */
  confidence: z.partialRecord(z.enum(FIGURE_IDS), z.number()).nullable().default(null),
  ...recordOf(fieldsOf(AMOUNTS), z.number().nullable().default(null)),
  ...recordOf(fieldsOf(LINE_RANKINGS), z.array(StepSchema).nullable().default(null)),
  ...recordOf(fieldsOf(FUNCTION_RANKINGS), z.array(z.string()).nullable().default(null)),
});
export type Predicted = z.infer<typeof Predicted>;

export const PredictedField = Predicted.keyof().exclude([
  'traceCut',
  'countsCut',
  'checkpointsCut',
]);
export type PredictedField = z.infer<typeof PredictedField>;

export const Usage = z.object({
  promptTokens: z.number(),
  replyTokens: z.number(),
  /** The part of `replyTokens` that went to reasoning, if the server tells. */
  reasoningTokens: z.number().optional(),
});

/** What a prompt showed and left out. Each `what` continues "It may depend on …". */
export const Shown = z.object({
  /** The lines that it showed whole. */
  lines: z.array(
    z.object({ file: z.string(), ranges: z.array(z.tuple([z.number(), z.number()])) }),
  ),
  /** The names in the code whose values it did not give. `open(` stands for a call of `open`. */
  unknown: z.array(z.object({ name: z.string(), what: z.string() })),
  /** Present if the call or test draws on something that it did not give. */
  input: z.object({ what: z.string(), sizeKnown: z.boolean() }).optional(),
  /** Present if a module that a script imports prints as it loads, in code that it did not show. */
  printing: z.string().optional(),
  /** The target function's arguments that it gave in full. */
  inFull: z.array(z.string()),
});
export type Shown = z.infer<typeof Shown>;

/** What an asker gave, before it is judged. */
export const Answer = z.object({
  model: z.string(),
  /** `supplied`: a reply from a file or the clipboard. `baseline` and `person` are no model. */
  origin: z.enum(['model', 'supplied', 'baseline', 'person']),
  /** The cause and the next step. Null unless `predicted` is null. */
  error: z.string().nullable(),
  /** `endpoint`: no reply came. `unreadable`: one came, with no field in it. */
  errorKind: z.enum(['endpoint', 'unreadable']).nullable(),
  /** The text that was sent, and its style, such as `direct` or `cot`. */
  prompt: z.string().nullable(),
  promptStyle: z.string().nullable(),
  /** Absent for `baseline` and a person, who had no prompt, and from what 0.1.0 saved. */
  shown: Shown.optional(),
  reply: z.string().nullable(),
  reasoning: z.string().nullable(),
  predicted: Predicted.nullable(),
  /** The connection broke during the reply, so `predicted` is only what had come. */
  interrupted: z.boolean().optional(),
  /** What the reply gave for a field and was not understood. Of a trace, that may be its end. */
  unread: z.array(z.object({ field: PredictedField, text: z.string() })).optional(),
  /** Such as a cut input, or a server that dropped part of the prompt. */
  warnings: z.array(z.string()),
  cached: z.boolean(),
  usage: Usage.nullable(),
});
export type Answer = z.infer<typeof Answer>;

/** Every score is null, and so is `judgement`, when nothing was predicted. */
export const Prediction = Answer.extend({
  scores: Scores,
  judgement: Judgement.nullable(),
  /** Absent from runs that 0.1.0 saved. */
  unjudged: Unjudged.optional(),
});
export type Prediction = z.infer<typeof Prediction>;
