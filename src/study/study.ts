import * as z from 'zod';
import { Run } from '../core/run';
import { SHAKES } from '../core/variant';

export const STUDY_FORMAT = 1;

/** One call at growing sizes. Each run has a prediction from every model, in the same order. */
export const Cliff = z.object({
  format: z.literal(STUDY_FORMAT),
  kind: z.literal('cliff'),
  /** The variable that holds the size. */
  name: z.string(),
  /** The most steps asked at any size. */
  cap: z.number(),
  /** Present if Foretrace chose the sizes. `what` continues "n is …", and is empty if the call names it. */
  search: z.object({ what: z.string(), requests: z.number(), mostSteps: z.number() }).optional(),
  /** The smallest first. */
  points: z.array(z.object({ size: z.number(), run: Run })).min(1),
  /** Why the later sizes are missing, if any are. */
  stopped: z.string().nullable(),
});
export type Cliff = z.infer<typeof Cliff>;

const kind = z.enum(SHAKES);

/** One call, asked about again after changes that keep what it does. */
export const Shaking = z.object({
  format: z.literal(STUDY_FORMAT),
  kind: z.literal('shake'),
  seed: z.number(),
  original: Run,
  /** The same code and prompt, sampled again: how much a prediction moves by chance alone. */
  control: Run,
  /** `lines[n]` is where the original's line n is in the variant. */
  variants: z.array(z.object({ kind, run: Run, lines: z.array(z.number()) })),
  skipped: z.array(z.object({ kind, skipped: z.string() })),
});
export type Shaking = z.infer<typeof Shaking>;

/** What an `.ftstudy` file holds: whole runs, so that it opens with no interpreter and no model. */
export const Study = z.discriminatedUnion('kind', [Cliff, Shaking]);
export type Study = z.infer<typeof Study>;

export function runsOf(study: Study): Run[] {
  if (study.kind === 'cliff') return study.points.map(({ run }) => run);
  return [study.original, study.control, ...study.variants.map(({ run }) => run)];
}

/** The call that a study began with. A search may then have asked about smaller ones. */
export const givenRun = (study: Study): Run =>
  runsOf(study).reduce((first, run) => (run.createdAt < first.createdAt ? run : first));
