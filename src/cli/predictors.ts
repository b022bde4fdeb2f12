import path from 'node:path';
import { InputError } from '../core/errors';
import { LIMITS } from '../core/limits';
import { predictorFor } from '../predict/models';
import type { Predictor } from '../predict/predictor';
import { suppliedPredictor } from '../predict/supplied';
import { cancelSignal } from './exit';
import type { ModelFlags } from './flags';
import { readFileOrStdin } from './input';

export interface PredictorFlags extends ModelFlags {
  prediction?: string[];
  prompt: 'direct' | 'cot';
}

/** All that the flags ask to predict with, checked before any code runs. */
export async function predictorsOf(flags: PredictorFlags, sample?: number): Promise<Predictor[]> {
  const { baseUrl, cache, prompt: style, modelTimeout: timeoutSeconds } = flags;
  const predictors: Predictor[] = [];
  for (const spec of new Set(flags.model)) {
    predictors.push(
      await predictorFor(spec, {
        baseUrl,
        cache,
        style,
        sample,
        timeoutSeconds,
        signal: cancelSignal(),
      }),
    );
  }
  for (const file of new Set(flags.prediction)) {
    const reply = await readFileOrStdin(file, 'reply', LIMITS.replyBytes);
    predictors.push(
      suppliedPredictor(reply, file === '-' ? 'supplied reply' : path.basename(file)),
    );
  }
  if (predictors.length > 0) return predictors;
  throw new InputError(
    'bad-option',
    'There is nothing to predict with.',
    'Add --model NAME. --model baseline needs no key, and `foretrace run` only measures.',
  );
}
