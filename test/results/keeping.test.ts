import { expect, test } from 'vitest';
import { predict } from '../../src/api';
import { openedRun } from '../../src/check/opened-run';
import { readRun } from '../../src/check/run-file';
import type { Run } from '../../src/core/run';
import { modelAsker } from '../../src/predict/asker';
import { openAiChat } from '../../src/predict/openai-chat';
import { chatServer, delta, events, respond } from '../support/chat-server';
import { fixture } from './support';

const saved = (): Run => ({ ...readRun(fixture('run-1.ftrace')), predictions: [] });
const replied = (run: Run, model: string, reply: string) =>
  predict(run, { models: [{ model, reply }] });
const replies = ({ predictions }: Run) => predictions.map(({ model, reply }) => [model, reply]);

test('a new answer takes the place of the one of its name', async () => {
  const both = await replied(await replied(saved(), 'a', '[2]'), 'b', '[3]');
  expect(replies(await replied(both, 'a', '[4]'))).toEqual([
    ['a', '[4]'],
    ['b', '[3]'],
  ]);
});

test.each([
  ['a refusal', respond(400, 'Not now'), 'Not now'],
  ['an unreadable reply', 'No idea.', 'holds no prediction'],
  ['a broken connection', events([delta({ content: '{"trace": [2, 3, ' })]), 'connection broke'],
])('%s leaves the earlier answer, which says so', async (_, script, cause) => {
  const before = await replied(saved(), 'a', '[2]');
  const { baseUrl } = await chatServer(script);
  const chat = openAiChat({ baseUrl, apiKey: null, model: 'a', label: 'a' });
  const after = await predict(before, { models: [modelAsker(chat, { cache: false })] });
  expect(after.predictions).toEqual([
    { ...before.predictions[0], warnings: [expect.stringContaining(cause)] },
  ]);
});

test("an opened run has the history's predictions too, and stays a stranger's", async () => {
  const file = await replied(saved(), 'a', '[2]');
  const first = openedRun(file, () => undefined);
  const kept = await replied(await replied(first, 'a', '[3]'), 'b', '[4]');
  const again = openedRun(file, () => kept);
  expect(replies(again)).toEqual(replies(kept));
  expect(again.imported).toBe(true);
});

test("a file with the id of the user's own run neither changes it nor passes for it", () => {
  const own = saved();
  const keptAs = (id: string) => (id === own.id ? own : undefined);
  const runtime = { ...own.runtime, executable: 'another' };
  expect(openedRun({ ...own, runtime }, keptAs)).toEqual(own);
  const other = openedRun({ ...own, createdAt: '2001-01-01T00:00:00Z' }, keptAs);
  expect(other.id).not.toBe(own.id);
  expect(other.imported).toBe(true);
});
