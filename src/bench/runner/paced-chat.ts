import { setTimeout as sleep } from 'node:timers/promises';
import pLimit, { type LimitFunction } from 'p-limit';
import type { ModelAsker } from '../../predict/asker';
import { ChatError, type AskContext, type ChatMessage, type ChatReply } from '../../predict/chat';
import { tokensUsed, type Tokens } from './tokens';

export interface Pace {
  concurrency: number;
  requestsPerMinute?: number;
  onSpent: (tokens: Tokens) => void;
}

/** After this many failures in a row, the endpoint is taken to be down. */
const FAILURES_IN_A_ROW = 8;
const SUCCESSES_TO_WIDEN = 10;
/** These say something about one request, and nothing about the next. */
const ONE_OFF = new Set(['prompt-too-long', 'too-large', 'timeout']);

/** Half a reply would count against the model, and would never be asked for again. */
function brokenOff(partial: ChatReply): ChatError {
  const problem = 'The connection broke before the reply ended.';
  return Object.assign(new ChatError('server', problem, 'Try again.'), { partial });
}

/** A model that is asked no faster than it allows: a rate limit holds back every request. */
export class PacedChat {
  /** The model, held to this pace. A cached reply does not wait. */
  readonly asker: ModelAsker;
  lastError: string | null = null;
  /** There is no use in asking more. */
  isDown = false;
  private readonly limit: LimitFunction;
  private notBefore = 0;
  private failures = 0;
  private successes = 0;

  constructor(
    private readonly chat: ModelAsker,
    private readonly pace: Pace,
  ) {
    this.asker = { ...chat, complete: (messages, context) => this.complete(messages, context) };
    this.limit = pLimit(pace.concurrency);
  }

  complete(messages: readonly ChatMessage[], context: AskContext): Promise<ChatReply> {
    return this.limit(async () => {
      await this.waitForTurn(context.signal);
      try {
        const onRateLimit = (seconds: number): void => this.slowDown(seconds);
        const reply = await this.chat.complete(messages, { ...context, onRateLimit });
        if (reply.finish === 'interrupted') throw brokenOff(reply);
        this.succeeded(tokensUsed(messages, reply));
        return reply;
      } catch (error) {
        if (error instanceof ChatError) this.failed(error, messages);
        throw error;
      }
    });
  }

  private async waitForTurn(signal?: AbortSignal): Promise<void> {
    for (let wait; (wait = this.notBefore - performance.now()) > 0;) {
      await sleep(wait, undefined, { signal });
    }
    this.notBefore = performance.now() + 60_000 / (this.pace.requestsPerMinute ?? Infinity);
  }

  private slowDown(seconds: number): void {
    this.notBefore = Math.max(this.notBefore, performance.now() + seconds * 1000);
    this.limit.concurrency = Math.ceil(this.limit.concurrency / 2);
    this.successes = 0;
  }

  private succeeded(tokens: Tokens): void {
    this.pace.onSpent(tokens);
    this.failures = 0;
    if (++this.successes % SUCCESSES_TO_WIDEN > 0) return;
    this.limit.concurrency = Math.min(this.limit.concurrency + 1, this.pace.concurrency);
  }

  private failed(error: ChatError, messages: readonly ChatMessage[]): void {
    if (error.partial) this.pace.onSpent(tokensUsed(messages, error.partial));
    this.lastError = error.message;
    if (!ONE_OFF.has(error.kind) && ++this.failures >= FAILURES_IN_A_ROW) this.isDown = true;
  }
}
