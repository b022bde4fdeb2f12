import { InputError, messageOf } from '../core/errors';
import { formatBytes } from '../core/format';
import { LIMITS } from '../core/limits';
import { cacheEntry } from './cache';
import { ChatError, isFinished, type AskContext, type Chat, type ChatReply } from './chat';
import type { PromptStyle } from './prompt';

/** Where replies come from. Checks, reviews, studies and benchmarks all take a list of these. */
export type Asker = ModelAsker | SuppliedAsker | typeof BASELINE;

export interface ModelAsker extends Chat {
  readonly origin: 'model';
  /** False neither reads nor writes the cache. */
  readonly cache: boolean;
  /** How it is asked about a run. */
  readonly style: PromptStyle;
  /** Each number is asked and cached apart, for a second opinion from the same model. */
  readonly sample?: number;
}

/** A reply that was given elsewhere, such as in a chat window. It is read as a model's would be. */
export interface SuppliedAsker {
  readonly origin: 'supplied';
  readonly model: string;
  readonly reply: string;
  /** The part of the reply to read, if not all of it. */
  readonly answer?: string;
  /** What it replies to, if that is known. */
  readonly prompt?: string;
}

/** A guess with no model: for a run from the code's structure, for a review that nothing changes. */
export const BASELINE = { origin: 'baseline', model: 'baseline' } as const;

export const modelAsker = (
  chat: Chat,
  { cache = true, style = 'direct' }: Partial<Pick<ModelAsker, 'cache' | 'style'>> = {},
): ModelAsker => ({ ...chat, origin: 'model', cache, style });

export function suppliedAsker(reply: string, model: string): SuppliedAsker {
  if (Buffer.byteLength(reply) <= LIMITS.replyBytes) return { origin: 'supplied', model, reply };
  throw new InputError(
    'too-large',
    `The reply is over the limit of ${formatBytes(LIMITS.replyBytes)}.`,
    'Keep only its answer.',
  );
}

export const isModel = (asker: Asker): asker is ModelAsker => asker.origin === 'model';

/** After a failure, `reply` is what had arrived by then. */
export type Response =
  | { error: null; reply: ChatReply; cached: boolean }
  | { error: string; reply: ChatReply | null; cached: false };

/**
 * Every request to a model goes through here. A finished reply is cached if `isWorthKeeping`, and
 * without that test the cache is not used. It rejects only when the signal aborts.
 */
export async function ask(
  asker: ModelAsker,
  prompt: string,
  context: AskContext,
  isWorthKeeping?: (reply: ChatReply) => boolean,
): Promise<Response> {
  context.signal?.throwIfAborted();
  const onProgress = (status: string): void => context.onProgress?.(`${asker.model}: ${status}`);
  onProgress('asking');
  const messages = [{ role: 'user', content: prompt } as const];
  const key = [asker.identity, asker.sample ?? 0, messages];
  const entry = asker.cache && isWorthKeeping ? cacheEntry(key) : null;
  const kept = entry?.load();
  if (kept) return { error: null, reply: kept, cached: true };
  try {
    const reply = await asker.complete(messages, { ...context, onProgress });
    if (entry && isFinished(reply) && isWorthKeeping?.(reply)) entry.store(reply);
    return { error: null, reply, cached: false };
  } catch (error) {
    context.signal?.throwIfAborted();
    const reply = error instanceof ChatError ? error.partial : null;
    return { error: messageOf(error), reply, cached: false };
  }
}

/** A new reply, for work that cannot go on without one. Rejects with `InputError`. */
export async function requireReply(
  asker: ModelAsker,
  prompt: string,
  context: AskContext,
): Promise<ChatReply> {
  const response = await ask(asker, prompt, context);
  if (response.error !== null) throw new InputError('bad-reply', response.error);
  return response.reply;
}
