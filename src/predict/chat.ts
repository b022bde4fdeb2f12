import * as z from 'zod';
import { formatBytes, formatCount } from '../core/format';
import { LIMITS } from '../core/limits';
import { Usage } from '../core/prediction';
import type { Sampling } from './sampling';

export interface AskContext {
  signal?: AbortSignal;
  /** A few words on how far the answer is, such as "thinking, 1,200 characters". */
  onProgress?: (status: string) => void;
  /** The endpoint answered 429, and this request now waits that long. Others should too. */
  onRateLimit?: (seconds: number) => void;
}

/** There is no system role, because `vscode.lm` and some chat templates have none. */
export interface ChatMessage {
  role: 'user' | 'assistant';
  content: string;
}

export const ChatReply = z.object({
  text: z.string(),
  /** Reasoning that came apart from `text`. Reasoning inside `text` is left there. */
  reasoning: z.string().nullable(),
  /** `length`: the token budget ran out. `interrupted`: the stream broke. Null if not reported. */
  finish: z.enum(['stop', 'length', 'filtered', 'interrupted']).nullable(),
  usage: Usage.nullable(),
  /** How the request differed from what the user asked for. */
  warnings: z.array(z.string()).optional(),
});
export type ChatReply = z.infer<typeof ChatReply>;

/** Whether the model ended the reply itself, as far as the provider can tell. */
export const isFinished = ({ finish }: ChatReply): boolean => finish === 'stop' || finish === null;

/** A language model, wherever it runs. */
export interface Chat {
  /** The name that users see. */
  readonly model: string;
  /** For the cache: all that decides the reply, besides the messages. Never holds a key. */
  readonly identity: string;
  /** Its settings, as they are sent. */
  readonly sampling?: Sampling;
  /** Where prompts go, for the user to read. Absent if the model runs inside Foretrace. */
  readonly address?: string;
  /** It computes on this machine, so a call that is timed meanwhile would look slower. */
  readonly sharesMachine?: boolean;
  /** Rejects with a `ChatError`, or with the signal's reason once it aborts. */
  complete(messages: readonly ChatMessage[], context: AskContext): Promise<ChatReply>;
}

export type ChatErrorKind =
  | 'unreachable'
  | 'unauthorized'
  | 'not-found'
  | 'rate-limited'
  | 'prompt-too-long'
  | 'refused'
  | 'server'
  | 'bad-response'
  | 'timeout'
  | 'too-large';

/** Why no reply came. It costs the user one prediction, never the measurement. */
export class ChatError extends Error {
  override readonly name = 'ChatError';
  /** What had arrived before the failure. */
  partial: ChatReply | null = null;

  constructor(
    readonly kind: ChatErrorKind,
    readonly problem: string,
    readonly nextStep: string,
  ) {
    super(`${problem} ${nextStep}`);
  }
}

const replyTooLarge = (): ChatError =>
  new ChatError(
    'too-large',
    `The reply passed the limit of ${formatBytes(LIMITS.replyBytes)}.`,
    'The model may be repeating itself: ask for fewer steps, or try another model.',
  );

/** What a provider writes a reply into, piece by piece. */
export interface ReplySink {
  /** Aborts on cancel, at the deadline, and when the reply grows too large. */
  readonly signal: AbortSignal;
  /** As `Date.now()`. */
  readonly deadline: number;
  readonly isEmpty: () => boolean;
  readonly write: (part: 'text' | 'reasoning', piece: string) => void;
}

export type ReplyEnd = Pick<ChatReply, 'finish' | 'usage' | 'warnings'>;

const PROGRESS_INTERVAL_MS = 200;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/**
 * Gives any provider the same deadline, size limit, progress and cancel. It settles as soon as
 * the sink's signal aborts, even if `produce` never does.
 */
export async function collectReply(
  timeoutSeconds: number,
  context: AskContext,
  produce: (sink: ReplySink) => Promise<ReplyEnd>,
): Promise<ChatReply> {
  context.signal?.throwIfAborted();
  const stop = new AbortController();
  const cancel = (): void => stop.abort(context.signal?.reason);
  context.signal?.addEventListener('abort', cancel);
  const wait = Math.min(timeoutSeconds * 1000, LONGEST_TIMER_MS);
  const timer = setTimeout(() => stop.abort(timedOut(timeoutSeconds)), wait);

  const parts = { text: '', reasoning: '' };
  let [bytes, reportedAt] = [0, 0];
  const reply = (end: ReplyEnd): ChatReply => ({
    ...end,
    text: parts.text,
    reasoning: parts.reasoning || null,
  });
  const write: ReplySink['write'] = (part, piece) => {
    if (piece === '' || stop.signal.aborted) return;
    bytes += Buffer.byteLength(piece);
    if (bytes > LIMITS.replyBytes) return stop.abort(replyTooLarge());
    parts[part] += piece;
    if (Date.now() - reportedAt < PROGRESS_INTERVAL_MS) return;
    reportedAt = Date.now();
    const doing = part === 'text' ? 'answering' : 'thinking';
    context.onProgress?.(`${doing}, ${formatCount(parts[part].length)} characters`);
  };

  try {
    const stopped = new Promise<never>((_, reject) => {
      stop.signal.addEventListener('abort', () => reject(stop.signal.reason as Error));
    });
    const deadline = Date.now() + wait;
    const sink = { signal: stop.signal, deadline, isEmpty: () => bytes === 0, write };
    const end = await Promise.race([stopped, produce(sink)]);
    stop.signal.throwIfAborted();
    return reply(end);
  } catch (caught) {
    const error: unknown = stop.signal.aborted ? stop.signal.reason : caught;
    if (error instanceof ChatError && bytes > 0) {
      error.partial = reply({ finish: 'interrupted', usage: null });
    }
    throw error;
  } finally {
    clearTimeout(timer);
    context.signal?.removeEventListener('abort', cancel);
  }
}

function timedOut(seconds: number): ChatError {
  return new ChatError(
    'timeout',
    `The model did not finish within ${seconds} s.`,
    'Raise the model timeout (--model-timeout), ask for fewer steps, or use a faster model.',
  );
}
