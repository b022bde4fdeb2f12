import * as z from 'zod';
import { PRESETS } from '../../predict/presets';
import { Sampling } from '../../predict/sampling';

/** The setting `foretrace.models`. */
export const ModelChoices = z
  .array(
    z
      .object({
        provider: z.enum(['baseline', 'vscode', 'custom', ...PRESETS.map(({ id }) => id)]),
        model: z.string().min(1).optional(),
        baseUrl: z.string().optional(),
        ...Sampling.shape,
      })
      .refine(({ provider, model }) => provider === 'baseline' || model, 'expected a "model"'),
  )
  .min(1);
