import * as z from 'zod';
import { PRESETS } from '../../predict/presets';
import { Sampling } from '../../predict/sampling';

const NEED_NO_NAME = ['baseline', 'local', 'chat'];

/** The setting `foretrace.models`. */
export const ModelChoices = z
  .array(
    z
      .object({
        provider: z.enum([...NEED_NO_NAME, 'vscode', 'custom', ...PRESETS.map(({ id }) => id)]),
        model: z.string().min(1).optional(),
        baseUrl: z.string().optional(),
        ...Sampling.shape,
      })
      .refine(
        ({ provider, model }) => NEED_NO_NAME.includes(provider) || model,
        'expected a "model"',
      ),
  )
  .min(1);
