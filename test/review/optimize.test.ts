import path from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { optimize } from '../../src/api';
import { RUN } from '../../src/check/kind';
import type { Run } from '../../src/core/run';
import { modelAsker } from '../../src/predict/asker';
import { openAiChat } from '../../src/predict/openai-chat';
import { readStored } from '../../src/results/stored';
import type { Review } from '../../src/review/format';
import { REVIEW } from '../../src/review/kind';
import type { OptimizeOptions } from '../../src/review/model/candidates';
import { tryCandidates } from '../../src/review/model/optimize';
import { chatServer, respond, type Script } from '../support/chat-server';
import { workspace } from '../support/workspace';

const fixture = (name: string) => path.join(__dirname, '../fixtures/formats', name);
const block = (code: string) => `\`\`\`python\n${code}\n\`\`\`\n`;
const version = (value: number) => block(`def total(items):\n    return ${value}`);
const askerAt = (baseUrl: string) => modelAsker(openAiChat({ baseUrl, model: 'm' }));

let [run, saved]: [Run?, Review?] = [];
beforeAll(() => {
  [run, saved] = [
    readStored(fixture('run-1.ftrace'), RUN),
    readStored(fixture('review-1.ftreview'), REVIEW),
  ];
});

/** No code runs: the number that a version returns stands for its speed-up. */
async function tried(replies: Script[], options: Partial<OptimizeOptions> = {}) {
  const server = await chatServer(...replies);
  const ran: number[] = [];
  const result = await tryCandidates(
    askerAt(server.baseUrl),
    { run: run!, name: 'total' },
    ({ text }) => {
      const speedup = Number(/return (\d+)/.exec(text!)![1]);
      ran.push(speedup);
      const verdict = speedup > 1 ? 'faster' : 'no-clear-difference';
      const interval = { low: speedup, high: speedup };
      return Promise.resolve({
        ...saved!,
        cases: saved!.cases.slice(-1),
        notes: [],
        growth: [],
        verdict,
        speedup,
        interval,
      });
    },
    { candidates: replies.length, confirmRun: () => Promise.resolve(true), ...options },
  );
  const outcomes = result.candidates.map(({ outcome }) => outcome);
  return { ...result, outcomes, ran, prompts: server.requests.map(({ prompt }) => prompt) };
}

test('each measurement and refusal goes back to the model, and the fastest that passed is best', async () => {
  const replies = [
    version(1),
    'Use a set.',
    block('def total(:'),
    version(30),
    version(30),
    version(4),
  ];
  const { outcomes, best, stopped, ran, prompts } = await tried(replies);
  expect(outcomes).toEqual(['not-faster', 'no-code', 'no-code', 'passed', 'repeated', 'passed']);
  expect([best, stopped, ran]).toEqual([3, null, [1, 30, 4]]);
  expect(prompts[0]).not.toContain('Your version');
  expect(prompts[5]).toMatch(
    /version 1:[^]*return 1\n[^]*No clear difference[^]*gives no changed version of total[^]*does not parse[^]*Faster: 30×[^]*same as version 4[^]*faster than all/,
  );
});

test('a version that is declined does not run, and no other is asked for', async () => {
  const confirmRun = (_: string, index: number) => Promise.resolve(index === 0);
  const { outcomes, best, ran, prompts } = await tried([2, 3, 4].map(version), { confirmRun });
  expect([outcomes, best, ran, prompts.length]).toEqual([['passed', 'not-run'], 0, [2], 2]);
});

test('Cancel and a failing endpoint keep what was tried', async () => {
  const controller = new AbortController();
  const cancel = () => controller.abort();
  expect(await tried([version(2), cancel], { signal: controller.signal })).toMatchObject({
    outcomes: ['passed'],
    best: 0,
    stopped: 'It was cancelled.',
  });
  const refusal = respond(400, { error: { message: 'No more' } });
  expect(await tried([version(2), refusal])).toMatchObject({
    best: 0,
    stopped: expect.stringContaining('No more'),
  });
  await expect(tried([refusal])).rejects.toMatchObject({ code: 'bad-reply' });
});

test('nothing is sent if sending is declined', async () =>
  expect(await tried([version(2)], { confirmSend: () => Promise.resolve(false) })).toMatchObject({
    candidates: [],
    prompts: [],
  }));

test('a real counterexample goes back with no secret in it, and the code has no placeholder', async () => {
  const source = (secret: string, body: string) =>
    `def f(n):\n    return dict(password="${secret}")["password"] + ${body}\n`;
  const top = 'MAIL = "private-unused"\n';
  const file = path.join(workspace({ 'a.py': top + source('private-used', 'str(n)') }), 'a.py');
  const server = await chatServer(
    `${block(source('<secret-1>', 'str(math.sqrt(n))'))}It needs:\n${block('import math')}{"speedup": 2}`,
    'I give up.',
  );
  const { candidates, best } = await optimize(
    { file, function: 'f', call: 'f(4)', searchInputs: 0, findTests: false },
    { models: [askerAt(server.baseUrl)], candidates: 2, confirmRun: () => Promise.resolve(true) },
  );
  expect(best).toBeNull();
  expect(candidates[0]).toMatchObject({
    outcome: 'behaviour-changed',
    text: `${top}\nimport math\n${source('private-used', 'str(math.sqrt(n))')}`,
    review: { claims: [{ model: 'm', speedup: 2 }] },
  });
  const prompts = server.requests.map(({ prompt }) => prompt);
  expect(prompts.join()).not.toContain('private-');
  expect(prompts[1]).toMatch(
    /differs on:\n```\nf\((\d)\)[^]*original '<secret>\1'; yours '<secret>\d\.0'/,
  );
});
