import type { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import type OpenAI from 'openai';
import { ChatError, type AskContext } from '../chat';
import { parseBaseUrl, parseKey, withVersion } from './address';
import { explainFailure, Failure, isTransient, retryAfterSeconds } from './failure';

export interface Endpoint {
  baseUrl: string;
  apiKey?: string | null;
}

export interface Attempts extends AskContext {
  signal: AbortSignal;
  /** As `Date.now()`. No wait reaches past it. */
  deadline: number;
  retries: number;
  /** Changes the request so that it may pass, and says whether it did. */
  adapt?: (failure: Failure) => boolean;
  /** False once a part of the reply has been shown, which another attempt would repeat. */
  mayRepeat?: () => boolean;
}

const FIRST_WAIT_SECONDS = 0.5;

/** One endpoint and its key. It remembers where on that host the API turned out to be. */
export class Connection {
  readonly key: string | null;
  url: URL;

  /** Throws `InputError` for a URL or key that cannot be used. */
  constructor(endpoint: Endpoint) {
    this.url = parseBaseUrl(endpoint.baseUrl);
    this.key = parseKey(endpoint.apiKey);
  }

  /** Sends a request and reads its response, again while that may help. Rejects with `ChatError`. */
  async request<Result>(
    send: (client: OpenAI) => Promise<Response>,
    read: (body: Readable) => Promise<Result>,
    attempts: Attempts,
    headers: Record<string, string> = {},
  ): Promise<Result> {
    const { attempt } = await import('./client');
    const all = { ...(this.key && { authorization: `Bearer ${this.key}` }), ...headers };
    const given = this.url;
    let [url, retries] = [given, 0];
    let atGiven: Failure | undefined;
    for (;;) {
      try {
        const result = await read(await attempt(url, all, send));
        this.url = url;
        return result;
      } catch (failure) {
        attempts.signal.throwIfAborted();
        if (!(failure instanceof Failure)) throw failure;
        if (attempts.mayRepeat?.() === false) throw this.explain(failure, url);
        if (attempts.adapt?.(failure)) continue;
        const versioned = failure.isWrongPath && withVersion(url);
        if (versioned) {
          [url, atGiven] = [versioned, failure];
        } else if (isTransient(failure) && retries < attempts.retries) {
          await this.waitToRetry(failure, retries++, attempts);
        } else {
          const noBetter = atGiven && failure.isWrongPath && !failure.isAboutModel;
          throw noBetter ? this.explain(atGiven!, given) : this.explain(failure, url);
        }
      }
    }
  }

  private async waitToRetry(failure: Failure, retries: number, attempts: Attempts): Promise<void> {
    const asked = retryAfterSeconds(failure);
    // Jitter keeps parallel requests from all coming back at once.
    const seconds = asked ?? FIRST_WAIT_SECONDS * 2 ** retries * (1 - Math.random() / 4);
    if (Date.now() + seconds * 1000 >= attempts.deadline) {
      const error = this.explain(failure, this.url);
      if (asked === null) throw error;
      const wait = `It asks for a wait of ${Math.ceil(asked)} s, which is past the model timeout.`;
      throw new ChatError(error.kind, `${error.problem} ${wait}`, error.nextStep);
    }
    if (failure.status === 429) attempts.onRateLimit?.(seconds);
    const cause = failure.status === 429 ? 'rate limited' : 'the server failed';
    attempts.onProgress?.(`${cause}, trying again in ${Math.ceil(seconds)} s`);
    await sleep(seconds * 1000, undefined, { signal: attempts.signal });
  }

  private explain(failure: Failure, url: URL): ChatError {
    return explainFailure(failure, url, this.key);
  }
}
