import path from 'node:path';
import type { ModelOptions as ApiOptions } from '../api';
import { UNNAMED } from '../core/answer';
import { InputError } from '../core/errors';
import { LIMITS } from '../core/limits';
import { suppliedAsker, type Asker } from '../predict/asker';
import { askersFor, type ModelOptions } from '../predict/models';
import type { Sampling } from '../predict/sampling';
import { cancelSignal } from './exit';
import type { ModelFlags } from './flags';
import { readFileOrStdin } from './input';

export interface AskerFlags extends ModelFlags {
  prediction?: string[];
}

export interface PredictFlags extends AskerFlags {
  prompt: ModelOptions['style'];
}

function samplingOf({ temperature, maxTokens, reasoningEffort }: ModelFlags): Sampling {
  return {
    temperature: temperature === 'default' ? null : temperature,
    maxTokens,
    reasoningEffort,
  };
}

export function modelOptionsOf(flags: ModelFlags): ApiOptions {
  const { model: models, baseUrl, cache, modelTimeout: modelTimeoutSeconds } = flags;
  return { models, baseUrl, cache, modelTimeoutSeconds, ...samplingOf(flags) };
}

/** The models and replies that the flags name, checked before any code runs. */
export async function askersOf(flags: AskerFlags, more: ModelOptions = {}): Promise<Asker[]> {
  const { model = [], baseUrl, cache, modelTimeout: timeoutSeconds } = flags;
  const options = {
    baseUrl,
    cache,
    timeoutSeconds,
    signal: cancelSignal(),
    ...samplingOf(flags),
    ...more,
  };
  const askers = await askersFor(model, options);
  for (const file of new Set(flags.prediction)) {
    const reply = await readFileOrStdin(file, 'reply', LIMITS.replyBytes);
    askers.push(suppliedAsker(reply, file === '-' ? UNNAMED.supplied : path.basename(file)));
  }
  return askers;
}

/** For a command that has nothing to do without a prediction. */
export async function requireAskers(flags: PredictFlags): Promise<Asker[]> {
  const askers = await askersOf(flags, { style: flags.prompt });
  if (askers.length > 0) return askers;
  throw new InputError(
    'bad-option',
    'There is nothing to predict with.',
    'Add --model NAME. --model baseline needs no key, and `foretrace run` only measures.',
  );
}
