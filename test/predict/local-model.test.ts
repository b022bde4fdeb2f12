import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest';
import { smallModel } from '../../scripts/tools/model';
import { LOCAL_CACHE } from '../../scripts/tools/model-runtime';
import type { Chat } from '../../src/predict/chat';
import { askersFor } from '../../src/predict/models';
import { workspace } from '../support/workspace';

const user = (content: string) => [{ role: 'user' as const, content }];
const capital = (country: string, city: string) => [
  ...user(`What is the capital of ${country}? Answer in one word.`),
  { role: 'assistant' as const, content: `${city}.` },
];
const env = { FORETRACE_ALLOW_DOWNLOAD: '1' };

describe('a real model, in a process of its own', () => {
  let chat: Chat;
  beforeAll(async () => {
    vi.stubEnv('FORETRACE_CACHE_DIR', LOCAL_CACHE);
    [chat] = await askersFor([`local:${await smallModel()}`], { env, maxTokens: 16 });
  });
  afterAll(() => vi.unstubAllEnvs());

  it('answers questions in turn, and says how each answer ended', async () => {
    const [short, long] = await Promise.all([
      chat.complete(
        [...capital('Spain', 'Madrid'), ...capital('Japan', 'Tokyo'), capital('Italy', '')[0]!],
        {},
      ),
      chat.complete(user('What is the capital of France? Tell me all about it.'), {}),
    ]);
    expect(chat.model).toBe('local:SmolLM2-135M-Instruct.gguf');
    expect(short).toMatchObject({ text: expect.stringMatching(/Rome/), finish: 'stop' });
    expect(long.text).toContain('Paris');
    expect(long).toMatchObject({ finish: 'length', usage: { replyTokens: 16 } });
  });

  it('can be cancelled as it answers', async () => {
    const cancel = new AbortController();
    const onProgress = (status: string) => status.startsWith('answering') && cancel.abort();
    const reply = chat.complete(user('Write a long story.'), { signal: cancel.signal, onProgress });
    await expect(reply).rejects.toMatchObject({ name: 'AbortError' });
  });

  it.skipIf(process.platform === 'win32')('fails alone when its process dies', async () => {
    const reply = chat.complete(user('Write a long story.'), {
      onProgress(status) {
        if (status !== 'reading the prompt') return;
        const own = execFileSync('pgrep', ['-P', String(process.pid), '-f', 'local-model.js']);
        process.kill(Number(own), 'SIGKILL');
      },
    });
    await expect(reply).rejects.toThrow("The local model's process stopped (SIGKILL)");
  });

  it('refuses a prompt that it would have to cut', async () => {
    await expect(chat.complete(user('1 '.repeat(5000)), {})).rejects.toThrow('context holds 8,192');
  });

  it('that is damaged gives an error, not a crash', async () => {
    const file = path.join(workspace({ 'm.gguf': 'GGUF\x03\0\0\0' }), 'm.gguf');
    const [damaged] = await askersFor([`local:${file}`], { env });
    await expect(damaged.complete(user('Hello'), {})).rejects.toThrow('the file is whole');
  });
});
