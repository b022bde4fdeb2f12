import { createHash } from 'node:crypto';
import { copyFileSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { judge } from '../../src/core/judge';
import { cacheDir } from '../../src/host/locations';
import { fewestTokens, predict } from '../../src/predict/predict';
import { askersFor } from '../../src/predict/models';
import { openAiChat } from '../../src/predict/openai-chat';
import { buildPrompt } from '../../src/predict/prompt';
import { suggestCalls } from '../../src/predict/suggest-calls';
import { BASELINE, modelAsker, suppliedAsker } from '../../src/predict/asker';
import { chatServer, delta, events, respond, streamed, type Script } from '../support/chat-server';
import { workspace } from '../support/workspace';
import { RIGHT, searchRun } from './sample-run';

async function ask(server: { baseUrl: string }, { sample = 0, ...options } = {}, model = 'm') {
  const [asker] = await askersFor([model], { baseUrl: server.baseUrl, ...options });
  return predict({ ...asker, sample }, await searchRun());
}

beforeEach(() => void vi.stubEnv('FORETRACE_CACHE_DIR', workspace({})));
afterEach(() => vi.unstubAllEnvs());

describe("a model's answer", () => {
  it('keeps the prompt, the reply and all of the reasoning', async () => {
    const content = `<think>{"trace": [5]}</think>${RIGHT}`;
    const server = await chatServer(
      events([delta({ reasoning: 'hm' }), delta({ content }, 'stop')]),
    );
    const answer = await ask(server, { style: 'cot' });
    expect(answer).toMatchObject({
      origin: 'model',
      error: null,
      prompt: server.requests[0]!.prompt,
      promptStyle: 'cot',
      reply: content,
      reasoning: 'hm\n\n{"trace": [5]}',
      predicted: { trace: [2, 3, 2, 3, 4] },
    });
  });

  it('that the budget cut is marked as cut, not as wrong', async () => {
    const answer = await ask(
      await chatServer(streamed('{"trace": [2, 3, 2', { finish: 'length' })),
    );
    expect(answer.warnings[0]).toContain('token budget ran out');
    expect(judge(await searchRun(), answer)).toMatchObject({
      predicted: { trace: [2, 3], traceCut: true },
      scores: { traceExact: null },
    });
  });

  it.each<[Script, string, string]>([
    [streamed('', { finish: 'length' }), 'unreadable', 'budget ran out before any prediction'],
    [streamed('<think>[2, 3]', { finish: 'length' }), 'unreadable', 'budget ran out'],
    [streamed('', { finish: 'content_filter' }), 'unreadable', 'content filter'],
    ['', 'unreadable', 'an empty reply'],
    ['<think>[2]</think>', 'unreadable', 'reasoning but no answer'],
    ['I cannot run code.', 'unreadable', 'no prediction that can be read'],
    [respond(401, { error: 'Who?' }), 'endpoint', 'answered 401: Who?'],
  ])('that failed says why (%#)', async (script, errorKind, error) => {
    expect(await ask(await chatServer(script))).toMatchObject({
      predicted: null,
      errorKind,
      error: expect.stringContaining(error),
    });
  });

  it('warns when the server counts far fewer tokens than were sent, and only then', async () => {
    const fewest = fewestTokens(buildPrompt(await searchRun(), 'direct').text);
    const counting = (promptTokens: number) => chatServer(streamed(RIGHT, { promptTokens }));
    expect((await ask(await counting(256))).warnings[0]).toContain('may have cut the prompt');
    expect((await ask(await counting(fewest))).warnings).toEqual([]);
    expect((await ask(await counting(0))).warnings).toEqual([]);
  });

  it("warns when the model only repeats the prompt's example", async () => {
    const server = await chatServer(({ prompt }) => /\{"trace".*/.exec(prompt)![0]);
    expect((await ask(server)).warnings).toEqual([expect.stringContaining('worked example')]);
  });

  it('rejects only when it is cancelled', async () => {
    const cancel = new AbortController();
    const [asker] = await askersFor(['m'], await chatServer(() => cancel.abort()));
    const answer = predict(asker, await searchRun(), { signal: cancel.signal });
    await expect(answer).rejects.toMatchObject({ name: 'AbortError' });
  });
});

describe('the cache', () => {
  const entry = () => path.join(cacheDir('replies'), readdirSync(cacheDir('replies'))[0]!);

  it('answers the same question again, and no other', async () => {
    const server = await chatServer(RIGHT);
    const first = await ask(server, { env: { FORETRACE_API_KEY: 'secret-key' } });
    expect(readFileSync(entry(), 'utf8')).not.toContain('secret-key');
    expect(await ask(server)).toEqual({ ...first, cached: true });
    const others = [
      await ask(server, { cache: false }),
      await ask(server, { style: 'cot' }),
      await ask(server, { sample: 1 }),
      await ask(server, {}, 'other'),
      await ask(await chatServer(RIGHT)),
    ];
    expect(others.filter(({ cached }) => cached)).toEqual([]);
  });

  it.each<[string, Script]>([
    ['an error', respond(400, {})],
    ['a reply that the budget cut', streamed(RIGHT, { finish: 'length' })],
    ['a broken stream', events([delta({ content: RIGHT })])],
    ['an elided trace', '[2, 3, ...]'],
    ['an unreadable reply', 'No.'],
    ['a reply to a cut prompt', streamed(RIGHT, { promptTokens: 512 })],
  ])('does not keep %s', async (_, script) => {
    const server = await chatServer(script, RIGHT);
    await ask(server);
    expect(await ask(server)).toMatchObject({ cached: false, reply: RIGHT });
  });

  it('reads an entry of format 1, and asks again for a damaged one', async () => {
    const server = await chatServer(RIGHT);
    await ask(server);
    copyFileSync(path.join(__dirname, '../fixtures/formats/cached-reply-1.json'), entry());
    expect(await ask(server)).toMatchObject({ cached: true, predicted: { trace: [2, 5] } });
    writeFileSync(entry(), '{"format": 1, "re');
    expect(await ask(server)).toMatchObject({ cached: false, reply: RIGHT });
  });

  it('names an entry as 0.1.0 did', async () => {
    const server = await chatServer(RIGHT);
    const { prompt } = await ask(server);
    const identity = JSON.stringify([server.baseUrl, 'm', 0, null]);
    const key = JSON.stringify([identity, 0, [{ role: 'user', content: prompt }]]);
    expect(path.basename(entry(), '.json')).toBe(createHash('sha256').update(key).digest('hex'));
  });

  it('costs no reply when it cannot be written', async () => {
    vi.stubEnv('FORETRACE_CACHE_DIR', path.join(workspace({ file: '' }), 'file'));
    expect(await ask(await chatServer(RIGHT))).toMatchObject({ error: null, reply: RIGHT });
  });
});

describe('an answer from no endpoint', () => {
  const supplied = async (text: string) => predict(suppliedAsker(text, 'me'), await searchRun());

  it('is labelled as the baseline', async () => {
    const answer = await predict(BASELINE, await searchRun());
    expect(answer).toMatchObject({ origin: 'baseline', predicted: { trace: expect.any(Array) } });
  });

  it("is never the prompt's own example", async () => {
    const { text } = buildPrompt(await searchRun(), 'direct');
    expect((await supplied(text)).error).toContain('This is the prompt');
    expect((await supplied(`${text}\n\n[2, 5]`)).predicted).toMatchObject({
      trace: [2, 5],
      outcome: null,
    });
  });

  it('is refused past 4 MB', () => {
    expect(() => suppliedAsker('é'.repeat(2_000_001), 'me')).toThrow('limit of 4 MB');
  });
});

describe('suggested calls', () => {
  const wanted = {
    source: 'def f(n):\n    pass\n',
    file: 'm.py',
    functionName: 'f',
    language: 'python',
  };
  const chatWith = async (reply: string) => {
    const server = await chatServer(reply);
    return { server, chat: modelAsker(openAiChat({ baseUrl: server.baseUrl, model: 'm' })) };
  };

  it('are the whole ones outside the reasoning, each once', async () => {
    const { chat } = await chatWith(
      '<think>{"call": "draft()"}</think>[{"size": "small", "setup": null, "call": "f(1)"}, {"call": "f(1)"},' +
        '{"size": "large", "setup": "n = 9\nm = {\\"a\\": 1}", "call": "f(n)"}, {"call": "f(2',
    );
    expect(await suggestCalls(chat, wanted, {})).toEqual([
      { size: 'small', setup: '', call: 'f(1)' },
      { size: 'large', setup: 'n = 9\nm = {"a": 1}', call: 'f(n)' },
    ]);
  });

  it('for a large file show the model its top and the function', async () => {
    const { chat, server } = await chatWith('No.');
    const source = `import os\n${'x = 1\n'.repeat(20_000)}${wanted.source}`;
    await expect(suggestCalls(chat, { ...wanted, source }, {})).rejects.toThrow(
      'suggested no call',
    );
    expect(server.requests[0]!.prompt).toMatch(/import os[^]{0,33000}def f\(n\)/);
  });
});
