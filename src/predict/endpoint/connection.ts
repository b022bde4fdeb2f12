import type OpenAI from 'openai';
import { parseBaseUrl, parseKey, withVersion } from './address';
import type { Attempts } from './client';
import { explainFailure, Failure } from './failure';

export interface Endpoint {
  baseUrl: string;
  apiKey?: string | null;
}

const MOST_MOVES = 3;

/** One endpoint and its key. It remembers where on that host the API turned out to be. */
export class Connection {
  readonly key: string | null;
  url: URL;

  /** Throws `InputError` for a URL or key that cannot be used. */
  constructor(endpoint: Endpoint) {
    this.url = parseBaseUrl(endpoint.baseUrl);
    this.key = parseKey(endpoint.apiKey);
  }

  /**
   * Does `work`, and again if the API turns out to be elsewhere on this host, or if `adapt` has
   * changed the request so that it may pass. Rejects with `ChatError`.
   */
  async request<Result>(
    work: (client: OpenAI) => Promise<Result>,
    attempts: Attempts,
    adapt?: (failure: Failure) => boolean,
  ): Promise<Result> {
    const { withClient } = await import('./client');
    const { key, url: given } = this;
    const headers = { ...(key && { authorization: `Bearer ${key}` }), ...attempts.headers };
    let [url, moves] = [given, 0];
    let atGiven: Failure | undefined;
    for (;;) {
      try {
        const result = await withClient(url, { ...attempts, headers }, work);
        this.url = url;
        return result;
      } catch (failure) {
        attempts.signal.throwIfAborted();
        if (!(failure instanceof Failure)) throw failure;
        if (adapt?.(failure)) continue;
        const next = failure.isWrongPath ? withVersion(url) : failure.redirectFrom(url);
        if (next?.origin !== given.origin || moves++ === MOST_MOVES) {
          if (atGiven && failure.isWrongPath && !failure.isAboutModel)
            throw explainFailure(atGiven, given, key, attempts.deadline);
          throw explainFailure(failure, url, key, attempts.deadline);
        }
        if (failure.isWrongPath) atGiven ??= failure;
        url = next;
      }
    }
  }
}
