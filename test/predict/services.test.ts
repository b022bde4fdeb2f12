/** What particular services need. The errors have the shapes that their makers document. */
import { afterEach, expect, test, vi } from 'vitest';
import { tokensText } from '../../src/check/report/summary';
import type { ModelAsker } from '../../src/predict/asker';
import { Dialect } from '../../src/predict/endpoint/dialect';
import { proxyFor } from '../../src/predict/endpoint/proxy';
import { askersFor, type ModelOptions } from '../../src/predict/models';
import { presetNamed } from '../../src/predict/presets';
import { advisesAgainstZero } from '../../src/predict/sampling';
import { chatServer, delta, events, respond, type Script } from '../support/chat-server';

const HELLO = [{ role: 'user', content: 'hello' }] as const;

async function served(scripts: Script[], model = 'm', options: ModelOptions = {}) {
  const { baseUrl, requests } = await chatServer(...scripts);
  const [asker] = (await askersFor([model], { baseUrl, env: {}, ...options })) as ModelAsker[];
  return { asker, requests, ask: (context = {}) => asker.complete(HELLO, context) };
}

afterEach(() => vi.unstubAllEnvs());

test("a model's own settings win over the command's, and are part of its name", async () => {
  const name = 'm:7b,reasoning-effort=high,temperature=default';
  const { asker, ask, requests } = await served(['hi'], name, { temperature: 1, maxTokens: 50 });
  await ask();
  expect(asker.model).toBe(name);
  expect(requests[0].body).toMatchObject({
    model: 'm:7b',
    reasoning_effort: 'high',
    max_tokens: 50,
  });
  expect(requests[0].body).not.toHaveProperty('temperature');
  await expect(served([], 'm,effort=high')).rejects.toThrow('"effort=high" is not a setting for m');
  await expect(served([], 'm,max-tokens=0')).rejects.toThrow('is not a setting');
});

test('temperature is left to the server where the maker advises against 0', async () => {
  const left = ['google/gemini-3.1-pro-preview', 'qwen3:8b', 'Qwen/Qwen3.5-9B', 'deepseek-r1:7b'];
  const zero = ['gemini-2.5-pro', 'qwen2.5-coder:3b', 'Qwen-7B-Chat', 'gpt-4.1'];
  expect([...left, ...zero].filter(advisesAgainstZero)).toEqual(left);
  for (const temperature of [undefined, 0]) {
    const { ask, requests } = await served(['hi'], 'qwen3:8b', { temperature });
    await ask();
    expect(requests[0].body.temperature).toBe(temperature);
  }
});

test('each service gets the effort in its own form', () => {
  const first = (id: string) => Dialect.first({ reasoningEffort: 'low' }, 0, presetNamed(id));
  expect(first('gemini').body('m', HELLO).reasoning_effort).toBe('low');
  expect(first('openrouter').body('m', HELLO).reasoning).toEqual({ effort: 'low' });
  expect(first('lmstudio').api).toBe('responses');
  expect(first('anthropic').warnings).toEqual([expect.stringContaining('ignores')]);
});

test('a setting that the user gave is dropped with a warning, and ours without', async () => {
  const refuses = (param: string) => respond(400, { error: { message: `No ${param}.`, param } });
  const scripts = [refuses('temperature'), refuses('reasoning_effort'), 'hi'];
  const { ask } = await served(scripts, 'm,reasoning-effort=max');
  expect((await ask()).warnings).toEqual([expect.stringContaining('refused reasoning_effort')]);
});

const USAGE = {
  input_tokens: 9,
  output_tokens: 70,
  output_tokens_details: { reasoning_tokens: 64 },
};
const OUTPUT = [{ type: 'message', content: [{ type: 'output_text', text: '[2, 3]' }] }];

test.each([
  [
    404,
    { message: 'This model is only supported in v1/responses and not in v1/chat/completions.' },
  ],
  [
    404,
    {
      message:
        'This is not a chat model and thus not supported in the v1/chat/completions endpoint.',
    },
  ],
  [400, { code: 'OperationNotSupported', message: 'The chatCompletion operation does not work.' }],
])(
  'a model that answers %i to a chat is asked through the Responses API',
  async (status, error) => {
    const reply = events([
      { type: 'response.created', response: { status: 'in_progress', error: null } },
      ...['[2,', ' 3]'].map((piece) => ({ type: 'response.output_text.delta', delta: piece })),
      {
        type: 'response.completed',
        response: { status: 'completed', output: OUTPUT, usage: USAGE },
      },
    ]);
    const noTemperature = respond(400, {
      error: { message: 'Unsupported.', param: 'temperature' },
    });
    const scripts = [respond(status, { error }), noTemperature, reply];
    const { ask, requests } = await served(scripts, 'm,max-tokens=99,reasoning-effort=low');
    await ask();
    const { text, finish, usage } = await ask();
    expect([text, finish]).toEqual(['[2, 3]', 'stop']);
    expect(tokensText([{ usage, cached: false }])).toBe('Tokens: 9 in, 70 out (64 of reasoning).');
    expect(requests).toHaveLength(4);
    expect([requests[3].path, requests[3].body]).toEqual([
      '/v1/responses',
      {
        model: 'm',
        input: HELLO,
        store: false,
        stream: true,
        max_output_tokens: 99,
        reasoning: { effort: 'low' },
      },
    ]);
  },
);

test('a response may come whole, run out of tokens, or fail', async () => {
  const cut = {
    status: 'incomplete',
    incomplete_details: { reason: 'max_output_tokens' },
    output: OUTPUT,
  };
  const failed = { status: 'failed', error: { code: 'server_error', message: 'It broke.' } };
  const { ask } = await served([
    respond(404, { error: { message: 'Use the Responses API.' } }),
    respond(200, cut),
    events([{ type: 'response.failed', response: failed }]),
  ]);
  expect(await ask()).toMatchObject({ text: '[2, 3]', finish: 'length' });
  await expect(ask()).rejects.toThrow('answered with an error: It broke');
});

test("Gemini's wait is read from the body, and its thinking from the total", async () => {
  const limited = (retryDelay: string) =>
    respond(429, [{ error: { code: 429, message: 'Quota.', details: [{ retryDelay }] } }]);
  const usage = { prompt_tokens: 5, completion_tokens: 2, total_tokens: 107 };
  const reply = events([{ ...delta({ content: 'hi' }, 'stop'), usage }, '[DONE]']);
  const { ask } = await served([limited('0.05s'), reply, limited('900s')]);
  const onRateLimit = vi.fn();
  expect((await ask({ onRateLimit })).usage).toEqual({
    promptTokens: 5,
    replyTokens: 102,
    reasoningTokens: 100,
  });
  expect(onRateLimit.mock.calls).toEqual([[0.05]]);
  await expect(ask()).rejects.toThrow('a wait of 900 s');
});

test("OpenRouter's 402 is met with the limit that the credit allows", async () => {
  const poor = (tokens: number) =>
    respond(402, {
      error: { code: 402, message: `Fewer max_tokens. You can only afford ${tokens}.` },
    });
  const { ask, requests } = await served([poor(10_000), 'hi', poor(30)]);
  expect((await ask()).warnings).toEqual([expect.stringContaining('limited to 9,000 tokens')]);
  await expect(ask()).rejects.toThrow("Check the account's credit");
  expect(requests.map(({ body }) => body.max_tokens)).toEqual([undefined, 9000, undefined]);
});

test.each([
  [400, { provider_name: 'Acme', raw: '{"error": {"message": "Too hot"}}' }, '(Acme: Too hot)'],
  [403, { provider_name: 'Acme', reasons: ['violence'] }, '(Acme: violence). Try another model.'],
])("OpenRouter's metadata is shown for a %i", async (code, metadata, shown) => {
  const { ask } = await served([
    respond(code, { error: { code, message: 'Provider error', metadata } }),
  ]);
  await expect(ask()).rejects.toThrow(shown);
});

test('a proxy is used as the environment says, but never for this machine', async () => {
  const proxy = await chatServer('through');
  for (const name of ['http_proxy', 'https_proxy']) vi.stubEnv(name, proxy.origin);
  vi.stubEnv('no_proxy', '.inner.invalid');
  const hosts = ['https://a.invalid', 'https://a.inner.invalid', 'http://localhost:11434'];
  expect(hosts.map((url) => proxyFor(new URL(url)) !== undefined)).toEqual([true, false, false]);
  const { ask } = await served([], 'm', { baseUrl: 'http://a.invalid/v1' });
  expect((await ask()).text).toBe('through');
  expect(proxy.requests[0].path).toBe('http://a.invalid/v1/chat/completions');
  vi.stubEnv('https_proxy', 'socks5://a.invalid');
  expect(() => proxyFor(new URL(hosts[0]))).toThrow('not an http:// or https:// URL');
});
