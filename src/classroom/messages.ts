/** What the page of a presentation tells the editor. The page imports only the types. */
import * as z from 'zod';
import { AMOUNTS, FIGURE_IDS, idsOf } from '../core/figures';
import { recordOf } from '../core/lists';
import { StepSchema } from '../core/schemas';

/** As typed. An empty text is no guess. */
const Attempt = z.object({
  mode: z.enum(['lines', 'branches']),
  /** In `lines` mode, the trace. */
  steps: z.array(StepSchema),
  /** In `branches` mode, the answer to each branch so far; null is "no more steps". */
  picks: z.array(StepSchema.nullable()),
  ending: z.enum(['returned', 'raised', 'timeout', 'passed', 'failed', 'error']),
  result: z.string(),
  /** What a script prints. */
  stdout: z.string().optional(),
  ...recordOf(idsOf(AMOUNTS), z.string()),
  hotLine: StepSchema.nullable(),
  /** By line, and by id. */
  counts: z.record(z.string(), z.string()),
  checkpoints: z.record(z.string(), z.string()),
  confidence: z.partialRecord(z.enum(FIGURE_IDS), z.number().min(0).max(1).optional()),
});
export type Attempt = z.infer<typeof Attempt>;

export const PresentMessage = z.discriminatedUnion('type', [
  z.object({ type: z.enum(['ready', 'again']) }),
  /** `prediction` is the one that the slides show. */
  z.object({ type: z.literal('export'), prediction: z.int() }),
  z.object({ type: z.literal('reveal'), file: z.string(), line: z.int().min(1) }),
  z.object({ type: z.literal('attempt'), attempt: Attempt }),
]);
export type PresentMessage = z.infer<typeof PresentMessage>;
