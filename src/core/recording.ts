import * as z from 'zod';
import { WholeNumbers } from './schemas';

/** A value as it was at one moment. Equal values are stored once and shared by index. */
export const RecordedValue = z.object({
  text: z.string(),
  type: z.string(),
  /** Items or fields, as a name and an index into `values`. */
  children: z.array(z.tuple([z.string(), z.number()])).optional(),
  /** How many more children there were. */
  more: z.number().optional(),
  /** The length of a string whose text is cut short. */
  length: z.number().optional(),
  /** Which operators it obeys, where `type` does not say. Each language has its own words. */
  like: z.string().optional(),
});
export type RecordedValue = z.infer<typeof RecordedValue>;

/** Later steps that were recorded in a row, around a checkpoint's visit. */
export const RecordedWindow = z.object({
  /** How many steps the calling thread took before the first of them. */
  step: z.int().min(0),
  /** Each line that has checkpoints, as a `Place`, and its visits before then. */
  visits: z.array(z.tuple([z.number(), z.number()])),
  places: WholeNumbers,
  stepFrames: WholeNumbers,
});
export type RecordedWindow = z.infer<typeof RecordedWindow>;

/** The calling thread's steps with their variables, for replay in the debugger. */
export const Recording = z.object({
  /** The `Place` of each recorded step: the first steps of `trace.path`. */
  places: WholeNumbers,
  /** The frame of each step, as an index into `frames`. */
  stepFrames: WholeNumbers,
  /** In order. Absent if none were asked for. */
  windows: z.array(RecordedWindow).optional(),
  /** One for each call, and for each resuming of a generator or coroutine. */
  frames: z.array(
    z.object({
      name: z.string(),
      /** The frame that called it, and the `Place` that this caller was at. */
      caller: z.number().nullable(),
      calledFrom: z.number().nullable(),
      /** The frame whose variables are its module's globals. That one takes no step. */
      globals: z.number().optional(),
    }),
  ),
  names: z.array(z.string()),
  values: z.array(RecordedValue),
  /**
   * Flat groups of four, in step order: step, frame, index into `names`, and 1 + index into
   * `values` (0 once unbound). Each holds from just before that step runs.
   */
  changes: WholeNumbers,
  /** What the program wrote before that step began. */
  output: z.array(
    z.object({ step: z.number(), stream: z.enum(['stdout', 'stderr']), text: z.string() }),
  ),
});
export type Recording = z.infer<typeof Recording>;
