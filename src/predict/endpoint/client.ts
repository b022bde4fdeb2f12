import { createInterface } from 'node:readline';
import { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import fetch, { Response, type RequestInit } from 'node-fetch';
import { APIConnectionError, APIError, OpenAI, type ClientOptions } from 'openai';
import { version } from '../../../package.json';
import { messageOf } from '../../core/errors';
import type { AskContext } from '../chat';
import { shownUrl } from './address';
import { Failure, retryAfterSeconds } from './failure';
import { proxyFor } from './proxy';

const MAX_ERROR_BYTES = 500_000;

export interface Attempts extends AskContext {
  signal: AbortSignal;
  /** As `Date.now()`. No retry waits past it. */
  deadline: number;
  retries: number;
  headers?: Record<string, string>;
}

/** Says what the SDK is about to wait for, and keeps it from a retry that cannot help. */
async function onRefusal(response: Response, attempts: Attempts): Promise<Response> {
  const { status, headers } = response;
  const body = await response.text().catch(messageOf);
  const failure = Failure.ofResponse(status, body, headers);
  const wait = retryAfterSeconds(failure);
  const isLate = Date.now() + (wait ?? 0) * 1000 >= attempts.deadline;
  if (isLate || attempts.retries === 0 || (failure.reason ?? 'rate') !== 'rate') {
    headers.set('x-should-retry', 'false');
  } else if (status === 429 || status >= 500) {
    if (status === 429) attempts.onRateLimit?.(wait ?? 1);
    const cause = status === 429 ? 'rate limited' : 'the server failed';
    attempts.onProgress?.(`${cause}, trying again${wait ? ` in ${Math.ceil(wait)} s` : ''}`);
    // The SDK's own wait cannot be cancelled, so a server's long one is sat out here.
    if (wait) await sleep(wait * 1000, undefined, { signal: attempts.signal });
    if (wait) headers.set('retry-after-ms', '1');
  }
  // The SDK keeps only a body's `error`, and many servers put the cause elsewhere.
  return new Response(JSON.stringify({ error: { body } }), { status, headers });
}

/**
 * The SDK cannot read a proxy's filler, and reads on past `[DONE]` without saying that it came.
 * So this drops the one, and turns the other into a last event.
 */
async function* tidied(input: Readable): AsyncGenerator<string> {
  // Hanging up is an error on the stream, which may come when nothing reads it any more.
  for await (const line of createInterface({ input, crlfDelay: Infinity }).on('error', () => {})) {
    if (/^data:\s*\[DONE\]/.test(line)) return void (yield 'data: {"done":true}\n\n');
    if (!/^(:|data:\s*$)/.test(line)) yield `${line}\n`;
  }
  yield '\n';
}

/** Does `work` with OpenAI's client, which sends, retries and reads. Its errors become `Failure`s. */
export async function withClient<Result>(
  url: URL,
  attempts: Attempts,
  work: (client: OpenAI) => Promise<Result>,
): Promise<Result> {
  // These replace the SDK's headers, some of which come from the environment.
  const headers = {
    accept: 'application/json',
    'content-type': 'application/json',
    'user-agent': `foretrace/${version}`,
    ...attempts.headers,
  };
  const proxy = proxyFor(url);
  let sent = 0;
  // Node's own `fetch` gives up after 300 s of silence, and inside VS Code that cannot be changed.
  const send = async (to: string, init: RequestInit): Promise<Response> => {
    const retries = attempts.retries - sent++;
    const response = await fetch(to, {
      ...init,
      headers,
      agent: proxy?.agent,
      redirect: 'manual',
      size: MAX_ERROR_BYTES,
    });
    if (!response.ok) return onRefusal(response, { ...attempts, retries });
    const body = Readable.from(tidied(response.body as Readable), { objectMode: false });
    return new Response(body, { headers: response.headers });
  };
  const client = new OpenAI({
    baseURL: shownUrl(url),
    defaultQuery: Object.fromEntries(url.searchParams),
    apiKey: 'unused',
    fetch: send as unknown as ClientOptions['fetch'],
    maxRetries: attempts.retries,
    timeout: 2 ** 31 - 1,
    logLevel: 'off',
  });
  try {
    return await work(client);
  } catch (error) {
    if (error instanceof APIConnectionError)
      throw Failure.ofNetwork(error.cause ?? error, proxy?.host);
    if (!(error instanceof APIError) || attempts.signal.aborted) throw error;
    const { status, error: said, headers } = error as APIError<number | undefined, Headers>;
    // With no status, it came as an event in the stream.
    throw status === undefined
      ? Failure.ofResponse(200, JSON.stringify({ error: said }))
      : Failure.ofResponse(status, (said as { body: string }).body, headers);
  }
}
