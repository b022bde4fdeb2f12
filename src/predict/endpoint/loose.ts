/** Servers differ in small ways, so a field of another shape is read as absent. */
import * as z from 'zod';

export const optional = <Schema extends z.ZodType>(
  schema: Schema,
): z.ZodCatch<z.ZodOptional<Schema>> => schema.optional().catch(undefined);

export const text = optional(z.string());
