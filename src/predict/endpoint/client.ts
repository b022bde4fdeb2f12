import type { Readable } from 'node:stream';
import fetch, { type RequestInit, type Response } from 'node-fetch';
import { APIConnectionError, APIError, OpenAI, type ClientOptions } from 'openai';
import { version } from '../../../package.json';
import { shownUrl } from './address';
import { Failure } from './failure';

const MAX_REDIRECTS = 3;
const MAX_ERROR_BYTES = 500_000;

class Client extends OpenAI {
  // The SDK's own keeps only an `error` field, and many servers put the cause elsewhere.
  protected override makeStatusError(status: number, json: object, text = '', head: Headers) {
    return new APIError(status, { body: json ?? text }, undefined, head);
  }
}

/**
 * Follows a redirect only within one origin. Node's own `fetch` gives up after 300 s of silence,
 * and inside VS Code its time limits cannot be changed without losing the editor's proxy.
 */
async function fetchWithin(url: URL, init: RequestInit, redirects = 0): Promise<Response> {
  const response = await fetch(url, {
    ...init,
    redirect: 'manual',
    compress: false,
    size: MAX_ERROR_BYTES,
  });
  const location = response.headers.get('location');
  const moved = [301, 302, 307, 308].includes(response.status) && location !== null;
  const next = moved && URL.canParse(location, url) ? new URL(location, url) : null;
  if (next?.origin !== url.origin || redirects === MAX_REDIRECTS) return response;
  response.body?.resume();
  return fetchWithin(next, init, redirects + 1);
}

/** Makes one attempt, and gives the body of its response. Rejects with a `Failure`. */
export async function attempt(
  url: URL,
  given: Record<string, string>,
  send: (client: OpenAI) => Promise<globalThis.Response>,
): Promise<Readable> {
  // These replace the SDK's headers, some of which come from the environment.
  const headers = {
    accept: 'application/json',
    'content-type': 'application/json',
    'user-agent': `foretrace/${version}`,
    ...given,
  };
  const transport = (to: string, init: RequestInit): Promise<Response> =>
    fetchWithin(new URL(to), { ...init, headers });
  const client = new Client({
    baseURL: shownUrl(url),
    defaultQuery: Object.fromEntries(url.searchParams),
    apiKey: 'unused',
    fetch: transport as unknown as ClientOptions['fetch'],
    // The SDK's wait before a retry cannot be cancelled, and lasts as long as a server asks.
    maxRetries: 0,
    timeout: 2 ** 31 - 1,
    logLevel: 'off',
  });
  try {
    return (await send(client)).body as unknown as Readable;
  } catch (error) {
    if (error instanceof APIConnectionError) throw Failure.ofNetwork(error.cause ?? error);
    if (!(error instanceof APIError) || typeof error.status !== 'number') throw error;
    const { body } = error.error as { body: unknown };
    throw Failure.ofResponse(error.status, body, error.headers as Headers);
  }
}
