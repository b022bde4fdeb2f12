import * as z from 'zod';
import { SHAKES } from '../../core/variant';

/** What the page tells the editor about the case that is open. */
export const BenchMessage = z.object({
  type: z.enum(['case-opened', 'show-case']),
  id: z.string(),
  variant: z.enum(SHAKES).nullable(),
  prediction: z.number(),
});
export type BenchMessage = z.infer<typeof BenchMessage>;
