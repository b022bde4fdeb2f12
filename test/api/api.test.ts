import path from 'node:path';
import { expect, test } from 'vitest';
import { bench, check, cliff, InputError, predict, record, review, shake } from '../../src/api';
import { chatServer } from '../support/chat-server';
import { foretrace } from '../support/cli';
import { TOTAL, TOTAL_STEPS } from '../support/total';
import { workspace } from '../support/workspace';

const call = 'total([-1, 4])';
const fileOf = () => path.join(workspace({ 'sums.py': TOTAL }), 'sums.py');
const RIGHT = JSON.stringify({ trace: TOTAL_STEPS });

test('check gives the run that --json prints', async () => {
  const file = fileOf();
  const run = await check({ file, call }, { models: ['baseline'], only: ['trace'] });
  const flags = ['--call', call, '--model', 'baseline', '--only', 'trace', '--json'];
  const printed = JSON.parse((await foretrace(['check', file, ...flags])).stdout);
  expect({ ...run, id: printed.id, createdAt: printed.createdAt }).toEqual(printed);
  expect(run.actual.trace?.lines).toEqual(TOTAL_STEPS);
});

test('predict asks an endpoint, or scores a supplied reply, about a finished run', async () => {
  const { baseUrl, requests } = await chatServer(RIGHT);
  const run = await predict(await check({ file: fileOf(), call }, { only: ['trace'] }), {
    models: ['scripted', { model: 'mine', reply: '{"trace": [2, 8]}' }],
    ...{ baseUrl, prompt: 'cot', cache: false },
  });
  const said = run.predictions.map(({ model, origin, scores }) => [
    model,
    origin,
    scores.traceExact,
  ]);
  expect(said).toEqual([
    ['scripted', 'model', true],
    ['mine', 'supplied', false],
  ]);
  expect(requests).toHaveLength(1);
});

test('bench gives the figures, and keeps its work in the folder', async () => {
  const line = { id: 'a', file: 'sums.py', language: 'python', call };
  const dir = workspace({ 'sums.py': TOTAL, 'suite.jsonl': JSON.stringify(line) });
  const { baseUrl, requests } = await chatServer(RIGHT);
  const options = { out: path.join(dir, 'out'), models: ['scripted'], baseUrl, cache: false };
  const again = () => bench(path.join(dir, 'suite.jsonl'), { ...options, only: ['trace'] });
  const { models, spent } = await again();
  expect([models[0].model, models[0].fair.accHard?.value, spent.requests]).toEqual([
    'scripted',
    1,
    1,
  ]);
  await again();
  expect(requests).toHaveLength(1);
});

test('cliff and shake give a study of the sizes and changes that are asked for', async () => {
  const [file, models] = [fileOf(), ['baseline']];
  const { points } = await cliff(
    { file, call: 'total([1] * n)' },
    { models, sizes: { values: [2] } },
  );
  expect(points.map(({ size, run }) => [size, run.predictions[0].model])).toEqual([
    [2, 'baseline'],
  ]);
  const { variants } = await shake({ file, call }, { models, shakes: ['rename'] });
  expect(variants.map(({ kind }) => kind)).toEqual(['rename']);
});

test.each([
  ['bad-option', 'options.models', () => cliff({ file: 'a.py', call }, { models: [] })],
  [
    'bad-option',
    'options.shakes.0',
    () => shake({ file: 'a.py', call }, { models: ['baseline'], shakes: ['x'] }),
  ],
  ['bad-option', 'options.out', () => record('.', {})],
  ['not-found', 'not a folder', () => record('nosuch', { out: 'suite.jsonl' })],
  ['bad-option', 'Unrecognized key: "model"', () => check({ file: 'a.py', call }, { model: 'x' })],
  ['bad-option', 'options.only.0', () => check({ file: 'a.py', call }, { only: ['speed'] })],
  ['bad-option', 'its spec', () => check('a.py')],
  ['bad-option', 'spec.calls.0', () => review({ file: 'a.py', ref: 'HEAD', calls: [call] })],
  ['bad-option', 'options.out', () => bench('builtin')],
  [
    'bad-option',
    'options.shard',
    () => bench('builtin', { out: 'x', shard: { index: 3, count: 2 } }),
  ],
  ['bad-model', 'nosuch', () => check({ file: 'a.py', call }, { models: ['nosuch'] })],
  ['not-found', 'nosuch.py', () => check({ file: 'nosuch.py', call })],
])('bad input rejects with the code %s, and names %s', async (code, named, start) => {
  const error = await start().catch((thrown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  expect(error).toMatchObject({ code, message: expect.stringContaining(named) });
});
