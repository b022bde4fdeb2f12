import { messageOf } from '../core/errors';
import { formatCount } from '../core/format';
import { answerFrom } from '../core/answer';
import type { Answer } from '../core/prediction';
import { completeCached, isFinished, type CacheOptions } from './cache';
import { ChatError, type Chat, type ChatMessage, type ChatReply } from './chat';
import type { PredictContext, Predictor } from './predictor';
import { buildPrompt, type Prompt, type PromptStyle } from './prompt';
import { readReply, type ReadReply } from './reply';

export interface ChatPredictorOptions extends CacheOptions {
  style: PromptStyle;
}

export function chatPredictor(chat: Chat, options: ChatPredictorOptions): Predictor {
  return {
    model: chat.model,
    sharesMachine: chat.sharesMachine,
    predict: async (run, context) =>
      askModel(chat, buildPrompt(run, options.style), options, context),
  };
}

/** No model has a smaller context, so a lower count is a proxy's placeholder. */
const SMALLEST_CONTEXT_TOKENS = 500;

/** Sends one prompt and reads the reply. It rejects only when the signal aborts. */
export async function askModel(
  chat: Chat,
  prompt: Prompt,
  options: CacheOptions,
  context: PredictContext,
): Promise<Answer> {
  const asked = {
    model: chat.model,
    origin: 'model',
    prompt: prompt.text,
    promptStyle: prompt.style,
    shown: prompt.shown,
    warnings: prompt.warnings,
  } as const;
  const messages: ChatMessage[] = [{ role: 'user', content: prompt.text }];
  const isWorthKeeping = (reply: ChatReply): boolean => {
    // The user will mend the server's context and ask again.
    const seen = tokensSeenOfCutPrompt(prompt.text, reply);
    if (seen !== null && seen >= SMALLEST_CONTEXT_TOKENS) return false;
    return readReply(reply.text).predicted?.traceCut === false;
  };
  try {
    const keeping = { ...options, isWorthKeeping };
    const { reply, cached } = await completeCached(chat, messages, keeping, context);
    const read = readReply(reply.text, { brokenOff: !isFinished(reply) });
    return answerFrom({
      ...asked,
      reply: reply.text,
      reasoning: [reply.reasoning, read.reasoning].filter(Boolean).join('\n\n') || null,
      predicted: read.predicted,
      unread: read.unread,
      ...(read.predicted === null && {
        error: whyUnreadable(reply, read),
        errorKind: 'unreadable',
      }),
      warnings: [...prompt.warnings, ...replyWarnings(prompt.text, reply, read)],
      cached,
      usage: reply.usage,
    });
  } catch (error) {
    context.signal?.throwIfAborted();
    const partial = error instanceof ChatError ? error.partial : null;
    return answerFrom({
      ...asked,
      error: messageOf(error),
      errorKind: 'endpoint',
      reply: partial?.text || null,
      reasoning: partial?.reasoning ?? null,
    });
  }
}

const ENDINGS = {
  length: [
    "The model's token budget ran out",
    'Give the server a larger context or output limit, or ask for fewer steps.',
  ],
  filtered: ["The endpoint's content filter stopped the reply", 'Try another model.'],
  interrupted: ['The connection broke', 'Try again.'],
} as const;

const endingOf = ({ finish }: ChatReply) => (finish && finish !== 'stop' ? ENDINGS[finish] : null);

function whyUnreadable(reply: ChatReply, read: ReadReply): string {
  const ending = endingOf(reply);
  if (ending) return `${ending[0]} before any prediction came. ${ending[1]}`;
  if (read.answer.trim() !== '') {
    return 'The reply holds no prediction that can be read. Try again, or use a stronger model.';
  }
  const what = reply.reasoning || read.reasoning ? 'reasoning but no answer' : 'an empty reply';
  return `The model sent ${what}. Try again, or use another model.`;
}

function replyWarnings(prompt: string, reply: ChatReply, read: ReadReply): string[] {
  const warnings = [...read.warnings];
  const ending = endingOf(reply);
  if (ending && read.predicted) {
    warnings.push(`${ending[0]}, so only what came before that is judged. ${ending[1]}`);
  }
  const trace = read.predicted?.trace ?? [];
  if (trace.length > 0 && prompt.includes(`{"trace": [${trace.join(', ')}], "outcome"`)) {
    warnings.push("The predicted trace is the same as the one in the prompt's worked example.");
  }
  const seen = tokensSeenOfCutPrompt(prompt, reply);
  if (seen !== null) {
    warnings.push(
      `The server counted ${formatCount(seen)} tokens in a prompt of about ${formatCount(fewestTokens(prompt))} or more, so it may have cut the prompt. ` +
        'Give it a larger context (for Ollama, OLLAMA_CONTEXT_LENGTH).',
    );
  }
  return warnings;
}

/** Tokenizers split text at about these places before anything else, so none needs far fewer. */
export function fewestTokens(text: string): number {
  return text.match(/[^\s\p{L}\p{N}]?\p{L}+|\p{N}{1,3}|[^\s\p{L}\p{N}]+/gu)?.length ?? 0;
}

function tokensSeenOfCutPrompt(prompt: string, { usage }: ChatReply): number | null {
  const seen = usage?.promptTokens ?? 0;
  return seen > 0 && seen < 0.9 * fewestTokens(prompt) ? seen : null;
}
