import * as z from 'zod';
import { Note } from '../../core/actual';
import { both, Review, Verdict } from '../format';

/** What `review --json` prints and a saved change set holds. Paths are from `root`. */

export const CHANGES_FORMAT = 1;

export const FunctionVerdict = z.enum([...Verdict.options, 'not-reviewed']);
export type FunctionVerdict = z.infer<typeof FunctionVerdict>;

/** Counted from 1, with both ends. */
export const Lines = z.object({ start: z.number(), end: z.number() });
export type Lines = z.infer<typeof Lines>;

export const ReviewedFunction = z.object({
  /** As it is called in the new version, unless it was deleted. */
  file: z.string(),
  name: z.string(),
  /** `statement`: code outside any function, such as a constant. `file`: a whole file. */
  kind: z.enum(['function', 'statement', 'file']),
  change: z.enum(['edited', 'added', 'removed', 'renamed']),
  /** Where it stands in each version that has it. */
  lines: both(Lines.nullable()),
  /** From its first changed line to its last, in the new file. Null if there is no such file. */
  changedLines: Lines.nullable(),
  verdict: FunctionVerdict,
  /** Old time over new. */
  speedup: z.number().nullable(),
  /** Why it was not reviewed, how it differs, or what else the verdict rests on. */
  reason: z.string().nullable(),
  /** What would help, if it was not reviewed. */
  nextStep: z.string().nullable(),
  /** What `nextStep` asks for, where it names the command line's way to do that. */
  remedy: z.enum(['give-call', 'measure', 'run-script', 'run-cell']).optional(),
  /** The functions through which it was reviewed. Empty if it was called itself. */
  through: z.array(z.string()),
  /** An index into `reviews`. Several functions may share one. */
  review: z.number().nullable(),
});
export type ReviewedFunction = z.infer<typeof ReviewedFunction>;

/** A changed file, or a part of one, that needs no verdict. */
export const Skipped = z.object({
  file: z.string(),
  name: z.string().nullable(),
  /** `same-code`: only comments, layout or types changed. `unused`: only names that no code uses. */
  why: z.enum(['same-code', 'unused', 'test', 'tooling', 'not-code', 'not-chosen']),
});
export type Skipped = z.infer<typeof Skipped>;

export const Changes = z.object({
  format: z.literal(CHANGES_FORMAT),
  kind: z.literal('changes'),
  createdAt: z.string(),
  verdict: z.enum([...Verdict.options, 'incomplete']),
  /** The geometric mean over all cases that were timed. Null if behaviour changed. */
  speedup: z.number().nullable(),
  interval: z.object({ low: z.number(), high: z.number() }).nullable(),
  /** The repository's top folder. */
  root: z.string(),
  labels: both(z.string()),
  /** The new one is null for the working copy. */
  commits: z.object({ old: z.string(), new: z.string().nullable() }),
  /** By file, and then by line. */
  functions: z.array(ReviewedFunction),
  /** Both texts of the source files in `functions`. That of a file which one version lacks is empty. */
  files: z.array(z.object({ file: both(z.string()), text: both(z.string()) })),
  skipped: z.array(Skipped),
  /** The paths in each are from its own `root`, which is its project's. */
  reviews: z.array(Review),
  notes: z.array(Note),
});
export type Changes = z.infer<typeof Changes>;
