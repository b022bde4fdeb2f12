import path from 'node:path';
import type { ModelOptions } from '../api';
import { UNNAMED } from '../core/answer';
import { InputError } from '../core/errors';
import { LIMITS } from '../core/limits';
import { suppliedAsker, type Asker } from '../predict/asker';
import { askersFor } from '../predict/models';
import type { PromptStyle } from '../predict/prompt';
import { cancelSignal } from './exit';
import type { ModelFlags } from './flags';
import { readFileOrStdin } from './input';

export interface AskerFlags extends ModelFlags {
  prediction?: string[];
}

export interface PredictFlags extends AskerFlags {
  prompt: PromptStyle;
}

export function modelOptionsOf(flags: ModelFlags): ModelOptions {
  const { model: models, baseUrl, cache, maxTokens, reasoningEffort } = flags;
  return {
    ...{ models, baseUrl, cache, maxTokens, reasoningEffort },
    modelTimeoutSeconds: flags.modelTimeout,
    temperature: flags.temperature === 'default' ? null : flags.temperature,
  };
}

/** The models and replies that the flags name, checked before any code runs. */
export async function askersOf(flags: AskerFlags, style?: PromptStyle): Promise<Asker[]> {
  const options = { ...modelOptionsOf(flags), style, signal: cancelSignal() };
  const askers = await askersFor(flags.model ?? [], options);
  for (const file of new Set(flags.prediction)) {
    const reply = await readFileOrStdin(file, 'reply', LIMITS.replyBytes);
    askers.push(suppliedAsker(reply, file === '-' ? UNNAMED.supplied : path.basename(file)));
  }
  return askers;
}

/** For a command that has nothing to do without a prediction. */
export async function requireAskers(flags: PredictFlags): Promise<Asker[]> {
  const askers = await askersOf(flags, flags.prompt);
  if (askers.length > 0) return askers;
  throw new InputError(
    'bad-option',
    'There is nothing to predict with.',
    'Add --model NAME. --model baseline needs no key, and `foretrace run` only measures.',
  );
}
