import { afterEach, describe, expect, it, vi } from 'vitest';
import { ChatError } from '../../src/predict/chat';
import { listModels, openAiChat, type OpenAiChatOptions } from '../../src/predict/openai-chat';
import type { AskContext } from '../../src/predict/chat';
import {
  chatServer,
  delta,
  events,
  respond,
  streamed,
  withModels,
  type Script,
} from '../support/chat-server';

const HELLO = [{ role: 'user', content: 'hello' }] as const;
const KEY = 'sk-foretrace-test-key';
const AT_ONCE = { 'retry-after': '0' };

const ask = (baseUrl: string, options: Partial<OpenAiChatOptions> = {}, context: AskContext = {}) =>
  openAiChat({ baseUrl, model: 'm', ...options }).complete(HELLO, context);

async function failureOf(reply: Promise<unknown>): Promise<ChatError> {
  const error = await reply.catch((caught) => caught);
  expect(error).toBeInstanceOf(ChatError);
  return error as ChatError;
}

afterEach(() => vi.unstubAllEnvs());

describe('a request', () => {
  it('is streamed, asks for no JSON mode, and sends little', async () => {
    const server = await chatServer(streamed('é → 🙂 done', { promptTokens: 7 }));
    expect(await ask(server.baseUrl)).toEqual({
      text: 'é → 🙂 done',
      reasoning: null,
      finish: 'stop',
      usage: { promptTokens: 7, replyTokens: 4 },
    });
    expect(server.requests.map(({ path, body }) => [path, body])).toEqual([
      [
        '/v1/chat/completions',
        {
          model: 'm',
          messages: HELLO,
          temperature: 0,
          stream: true,
          stream_options: { include_usage: true },
        },
      ],
    ]);
  });

  it('carries the given key and nothing from the environment', async () => {
    for (const name of ['API_KEY', 'ADMIN_KEY', 'ORG_ID', 'PROJECT_ID'])
      vi.stubEnv(`OPENAI_${name}`, 'from-env');
    vi.stubEnv('OPENAI_CUSTOM_HEADERS', 'X-Extra: from-env\nAuthorization: Bearer from-env');
    const server = await chatServer('ok');
    await ask(server.baseUrl);
    await ask(server.baseUrl, { apiKey: ` ${KEY}\n` });
    expect(server.requests.map(({ headers }) => headers.authorization)).toEqual([
      undefined,
      `Bearer ${KEY}`,
    ]);
    expect(JSON.stringify(server.requests)).not.toContain('from-env');
  });

  it('follows a redirect on its own origin', async () => {
    const server = await chatServer(
      respond(308, '', { location: '/new/v1/chat/completions' }),
      'ok',
    );
    expect((await ask(server.baseUrl)).text).toBe('ok');
    expect(server.requests[1]).toMatchObject({ path: '/new/v1/chat/completions', prompt: 'hello' });
  });

  it('sends nothing to another origin that it is redirected to, and names it', async () => {
    const other = await chatServer('ok');
    const server = await chatServer(
      respond(307, '', { location: `${other.baseUrl}/chat/completions` }),
    );
    const error = await failureOf(ask(server.baseUrl, { apiKey: KEY }));
    expect(error.message).toContain(`redirects to ${other.baseUrl},`);
    expect(other.requests).toEqual([]);
  });
});

describe('a refused parameter', () => {
  it.each([
    ['temperature', { error: { message: "Unsupported value: 'temperature' does not support 0" } }],
    ['temperature', { error: { message: 'Unsupported value', param: 'temperature' } }],
    ['stream_options', { detail: [{ loc: ['body', 'stream_options'], msg: 'Extra inputs' }] }],
    ['stream_options', [{ error: { message: 'Unknown name "stream_options"' } }]],
  ])('%s is dropped, and stays dropped', async (name, refusal) => {
    const server = await chatServer((request, response) =>
      name in request.body ? respond(400, refusal)(request, response) : 'ok',
    );
    const chat = openAiChat({ baseUrl: server.baseUrl, model: 'm' });
    expect((await chat.complete(HELLO, {})).text).toBe('ok');
    await chat.complete(HELLO, {});
    expect(server.requests.map(({ body }) => name in body)).toEqual([true, false, false]);
  });

  it('max_tokens is renamed', async () => {
    const refusal = { error: { message: "Use 'max_completion_tokens' instead of 'max_tokens'." } };
    const server = await chatServer(respond(400, refusal), 'ok');
    await ask(server.baseUrl, { maxTokens: 99 });
    expect(server.requests[1]!.body).toMatchObject({ max_completion_tokens: 99 });
    expect(server.requests[1]!.body).not.toHaveProperty('max_tokens');
  });

  it('stream is dropped, and the whole reply is read', async () => {
    const server = await chatServer(
      respond(400, { error: { message: 'You must be verified to stream this model.' } }),
      respond(200, { choices: [{ message: { content: 'ok' }, finish_reason: 'stop' }] }),
    );
    expect((await ask(server.baseUrl)).text).toBe('ok');
    expect(Object.keys(server.requests[1]!.body)).toEqual(['model', 'messages', 'temperature']);
  });

  it('does not lead to endless attempts when every one is refused', async () => {
    const server = await chatServer(respond(400, { error: 'temperature stream max_tokens' }));
    expect((await failureOf(ask(server.baseUrl, { maxTokens: 9 }))).kind).toBe('refused');
    expect(server.requests).toHaveLength(4);
  });
});

describe('a response', () => {
  it.each([
    { reasoning: 'hm' },
    { reasoning_content: 'hm' },
    { reasoning: 'hm', reasoning_content: 'hm' },
    { content: [{ type: 'thinking', thinking: [{ type: 'text', text: 'hm' }] }] },
  ])('keeps the reasoning of %j apart', async (fields) => {
    const server = await chatServer(events([delta(fields), delta({ content: 'ok' }, 'stop')]));
    expect(await ask(server.baseUrl)).toMatchObject({ text: 'ok', reasoning: 'hm' });
  });

  it('may have comments, empty chunks, CRLF and characters split between packets', async () => {
    const body = Buffer.from(
      [
        ': wait',
        'data: {"choices":[]}',
        'data:',
        `data:${JSON.stringify(delta({ content: '🙂' }, 'stop'))}`,
        'data: {"choices":null}',
      ].join('\r\n\r\n'),
    );
    const server = await chatServer(async (_, response) => {
      for (const byte of body) await new Promise((sent) => response.write(Buffer.of(byte), sent));
      response.end();
    });
    expect(await ask(server.baseUrl)).toMatchObject({ text: '🙂', finish: 'stop' });
  });

  it('may be a whole reply that follows comments', async () => {
    const whole = JSON.stringify({ choices: [{ message: { content: 'ok' } }] });
    const server = await chatServer(respond(200, `: wait\n\n: wait\n\n${whole}`));
    expect((await ask(server.baseUrl)).text).toBe('ok');
  });

  it('ends at [DONE], though the connection stays open', async () => {
    const server = await chatServer(events([delta({ content: 'ok' }), '[DONE]'], { open: true }));
    expect(await ask(server.baseUrl)).toMatchObject({ text: 'ok', finish: null });
    await server.requests[0]!.closed;
  });

  it.each<[string, Script]>([
    ['ends', events([delta({ content: '[2, 3' })])],
    ['ends inside an event', events([delta({ content: '[2, 3' }), '{"choi'])],
    [
      'is reset',
      (request, response) => {
        events([delta({ content: '[2, 3' })], { open: true })(request, response);
        response.write('\n', () => response.socket!.end());
      },
    ],
  ])('is marked as interrupted when its stream %s early', async (_, script) => {
    const server = await chatServer(script);
    expect(await ask(server.baseUrl)).toMatchObject({ text: '[2, 3', finish: 'interrupted' });
    expect(server.requests).toHaveLength(1);
  });

  it.each<[string, Script, string, RegExp]>([
    [
      'an error under 200',
      respond(200, { error: { message: 'GPU fell over' } }),
      'server',
      /with an error: GPU fell over\./,
    ],
    [
      'an error event',
      events([{ error: { code: 402, message: 'Pay up' } }]),
      'refused',
      /Pay up.*credit/,
    ],
    ['no choices', respond(200, { id: 'x' }), 'bad-response', /no reply in its response/],
    ['only empty choices', events([{ choices: [] }, '[DONE]']), 'bad-response', /no choices/],
    ['no body', respond(204, ''), 'bad-response', /no reply/],
    [
      'HTML',
      respond(200, '<html><title>Sign in</title></html>'),
      'bad-response',
      /web page.*Sign in.*base URL/,
    ],
    [
      'a wrong key',
      respond(401, { error: { message: `Bad key ${KEY}` } }),
      'unauthorized',
      /Bad key \[key\]\. Check the API key/,
    ],
    [
      'an unknown model',
      respond(404, { error: 'model "m" not found' }),
      'not-found',
      /Check the model's name/,
    ],
    [
      'a long prompt',
      respond(400, { message: 'exceeds the context size' }),
      'prompt-too-long',
      /larger context/,
    ],
    [
      'a code for a long prompt, whatever its words',
      respond(400, {
        error: { message: 'Zu lang for this API key', code: 'context_length_exceeded' },
      }),
      'prompt-too-long',
      /larger context/,
    ],
    [
      'a code for an unknown model',
      respond(400, { error: { message: 'Unbekannt', code: 'model_not_found' } }),
      'not-found',
      /Check the model's name/,
    ],
    [
      'a status for a long prompt, whatever its words',
      respond(413, { error: 'Too much for this API key' }),
      'prompt-too-long',
      /larger context/,
    ],
    [
      'no credit',
      respond(429, { error: { message: 'Quota', code: 'insufficient_quota' } }),
      'refused',
      /credit/,
    ],
  ])('with %s is a clear error, and is not tried again', async (_, script, kind, message) => {
    const server = await chatServer(script);
    const error = await failureOf(ask(server.baseUrl, { apiKey: KEY }));
    expect([error.kind, server.requests.length]).toEqual([kind, 1]);
    expect(error.message).toMatch(message);
  });

  it('keeps the text that came before an error, and does not repeat it', async () => {
    const failing = events([
      delta({ content: '[2, 3' }),
      { error: { code: 503, message: 'gone' } },
    ]);
    const server = await chatServer(failing);
    expect((await failureOf(ask(server.baseUrl))).partial?.text).toBe('[2, 3');
    expect(server.requests).toHaveLength(1);
  });

  it('is dropped once it passes 4 MB', async () => {
    const piece = delta({ content: 'x'.repeat(100_000) });
    const server = await chatServer(events(Array(45).fill(piece), { open: true }));
    expect((await failureOf(ask(server.baseUrl))).kind).toBe('too-large');
    await server.requests[0]!.closed;
  });

  it('with an error body that never ends is still an error', async () => {
    const server = await chatServer(
      (_, response) => void response.writeHead(400).write('x'.repeat(1e6)),
    );
    expect((await failureOf(ask(server.baseUrl))).message.length).toBeLessThan(600);
  });
});

describe('waiting', () => {
  it('tries again after a rate limit, a server error and a reset, and says so', async () => {
    const server = await chatServer(
      (_, response) => void response.destroy(),
      respond(429, {}, AT_ONCE),
      respond(503, '<html>', AT_ONCE),
      'ok',
    );
    const progress: string[] = [];
    const onRateLimit = vi.fn();
    await ask(server.baseUrl, {}, { onProgress: (status) => progress.push(status), onRateLimit });
    expect(onRateLimit.mock.calls).toEqual([[0]]);
    expect(progress).toEqual([
      'waiting for the model',
      'rate limited, trying again',
      'the server failed, trying again',
      'answering, 2 characters',
    ]);
  });

  it('gives up after three more attempts', async () => {
    const server = await chatServer(respond(500, { error: 'boom' }, AT_ONCE));
    expect((await failureOf(ask(server.baseUrl))).message).toContain('answered 500: boom.');
    expect(server.requests).toHaveLength(4);
  });

  it.each(['86400', 'Fri, 01 Jan 2100 00:00:00 GMT'])(
    'does not wait for a Retry-After of %s',
    async (after) => {
      const server = await chatServer(
        respond(429, { error: 'Slow down' }, { 'retry-after': after }),
      );
      const error = await failureOf(ask(server.baseUrl));
      expect(error.kind).toBe('rate-limited');
      expect(error.message).toMatch(/wait of \d+ s, which is past the model timeout/);
    },
  );

  it.each<[string, Script]>([
    ['sends no headers', () => {}],
    ['stalls', events([delta({ content: '[2,' })], { open: true })],
  ])('ends at the deadline when the server %s', async (_, script) => {
    const server = await chatServer(script);
    const error = await failureOf(ask(server.baseUrl, { timeoutSeconds: 0.3 }));
    expect(error.message).toContain('did not finish within 0.3 s');
    await server.requests[0]?.closed;
  });

  it.each<[string, Script]>([
    ['answering', events([delta({ content: '[2,' })], { open: true })],
    ['rate limited', respond(429, {}, { 'retry-after': '200' })],
  ])('is cancelled while %s, and hangs up', async (stage, script) => {
    const server = await chatServer(script);
    const cancel = new AbortController();
    const onProgress = (status: string) => status.startsWith(stage) && cancel.abort();
    const reply = ask(server.baseUrl, {}, { signal: cancel.signal, onProgress });
    await expect(reply).rejects.toMatchObject({ name: 'AbortError' });
    await server.requests[0]!.closed;
  });

  it('leaves no timer behind when it is cancelled in a long wait', async () => {
    const server = await chatServer(respond(429, {}, { 'retry-after': '200' }));
    const timers = vi.spyOn(globalThis, 'setTimeout');
    const signal = AbortSignal.timeout(1000);
    await expect(ask(server.baseUrl, {}, { signal })).rejects.toThrow();
    expect(timers.mock.calls.filter(([, ms]) => ms === 200_000)).toEqual([]);
    timers.mockRestore();
  });

  it('names the address when nothing listens there', async () => {
    const server = await chatServer('ok');
    await server.close();
    const error = await failureOf(ask(server.baseUrl));
    expect(error.kind).toBe('unreachable');
    expect(error.message).toContain(`Cannot reach ${server.baseUrl}: connect ECONNREFUSED`);
  });
});

describe('a base URL', () => {
  const onlyAtV1 =
    (elsewhere: Exclude<Script, string>, there: Script = 'ok'): Script =>
    (request, response) => {
      const script = request.path.startsWith('/v1/chat/completions') ? there : elsewhere;
      return typeof script === 'string' ? script : script(request, response);
    };

  it.each([
    '/v1/',
    '/v1//',
    '/v1/chat/completions',
    '/v1/chat/completions/',
    '',
    '/',
    '/chat/completions',
    '/v1 ',
  ])('may end in "%s"', async (ending) => {
    const server = await chatServer(onlyAtV1(respond(404, '404 page not found')));
    expect((await ask(server.origin + ending)).text).toBe('ok');
  });

  it.each([
    ['a web page', respond(200, '<!doctype html>')],
    ['an error under 200', respond(200, { error: 'Unexpected endpoint or method.' })],
  ])('may lack /v1 when the root answers with %s', async (_, atRoot) => {
    const server = await chatServer(onlyAtV1(atRoot));
    expect((await ask(server.origin)).text).toBe('ok');
  });

  it('that lacks /v1 does not hide that the model is unknown', async () => {
    const server = await chatServer(
      onlyAtV1(respond(404, ''), respond(404, { error: 'no such model' })),
    );
    expect((await failureOf(ask(server.origin))).nextStep).toBe("Check the model's name.");
  });

  it('with a wrong path gets the likely one in its error', async () => {
    const server = await chatServer(onlyAtV1(respond(404, '')));
    expect((await failureOf(ask(`${server.origin}/api/chat`))).nextStep).toContain(server.baseUrl);
  });

  it('keeps its query for the server, and out of errors', async () => {
    const server = await chatServer(respond(400, {}));
    const error = await failureOf(ask(`${server.baseUrl}/chat/completions?api-version=1`));
    expect(server.requests[0]!.path).toBe('/v1/chat/completions?api-version=1');
    expect(error.message).not.toContain('api-version');
  });

  it('keeps its query out of the error when nothing listens', async () => {
    const server = await chatServer('ok');
    await server.close();
    expect((await failureOf(ask(`${server.baseUrl}?token=a b`))).message).not.toContain('token');
  });

  it('says to use http for a server with no TLS', async () => {
    const server = await chatServer('ok');
    const error = await failureOf(ask(server.baseUrl.replace('http', 'https')));
    expect(error.nextStep).toContain(`use ${server.origin}`);
  });
});

describe("a server's model list", () => {
  it('is sorted, and has only chat models', async () => {
    const server = await chatServer(withModels(['qwen:7b', 'nomic-embed-text', 'llama3'], 'ok'));
    expect(await listModels({ baseUrl: server.baseUrl, apiKey: KEY })).toEqual([
      'llama3',
      'qwen:7b',
    ]);
    expect(server.requests[0]).toMatchObject({
      path: '/v1/models',
      headers: { authorization: `Bearer ${KEY}` },
    });
  });

  it.each([
    [{ data: null }, []],
    [[{ id: 'a' }], ['a']],
  ])('may come as %j', async (body, names) => {
    expect(await listModels(await chatServer(respond(200, body)))).toEqual(names);
  });

  it('that needs a key says so', async () => {
    const server = await chatServer(respond(401, { error: 'Unauthorized' }));
    expect((await failureOf(listModels(server))).nextStep).toContain('No key was sent');
  });
});
