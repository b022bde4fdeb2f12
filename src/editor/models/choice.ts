import path from 'node:path';
import type * as z from 'zod';
import type { ModelChoices } from './setting';

/** One entry of the setting `foretrace.models`. */
export type ModelChoice = z.infer<typeof ModelChoices>[number];

export const BASELINE: ModelChoice = { provider: 'baseline' };
export const LOCAL: ModelChoice = { provider: 'local' };
export const CHAT_WINDOW: ModelChoice = { provider: 'chat' };

/** As its predictions are named. */
export function nameOf({ provider, model }: ModelChoice): string {
  if (provider === 'chat') return model ?? 'chat window';
  if (model === undefined) return provider;
  if (provider === 'local') return `local:${path.basename(model)}`;
  return provider === 'custom' ? model : `${provider}:${model}`;
}

export const isSameModel = (a: ModelChoice, b: ModelChoice): boolean =>
  (['provider', 'model', 'baseUrl', 'temperature', 'maxTokens', 'reasoningEffort'] as const).every(
    (field) => a[field] === b[field],
  );

export const distinct = (choices: readonly ModelChoice[]): ModelChoice[] =>
  choices.filter((a, index) => choices.findIndex((b) => isSameModel(a, b)) === index);
