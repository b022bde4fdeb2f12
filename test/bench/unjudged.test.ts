import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { parse } from 'csv-parse/sync';
import { beforeAll, expect, test } from 'vitest';
import { devPython } from '../../scripts/tools/python';
import { exportExamples } from '../../src/bench/fine-tuning';
import type { Predicted } from '../../src/core/prediction';
import type { Run } from '../../src/core/run';
import { BENCHMARK } from '../../src/bench/kind';
import { terminalText } from '../../src/results/forms';
import { writeReports } from '../../src/bench/report/write';
import { openPage, textOf } from '../report/browser';
import {
  MISTAKEN,
  traced,
  UNLUCKY,
  withActual,
  withChance,
  withFigures,
  withNativeMemory,
} from '../report/runs';
import { chatServer } from '../support/chat-server';
import { foretrace } from '../support/cli';
import { TOTAL, TOTAL_STEPS } from '../support/total';
import { workspace } from '../support/workspace';
import { folderOf } from './folders';

const python = await devPython();
const RIGHT: Partial<Predicted> = { trace: TOTAL_STEPS, outcome: { kind: 'returned', value: '8' } };

let plain: Run, busy: Run;
beforeAll(async () => {
  plain = withFigures(await traced({ 'total.py': TOTAL }, 'total([-1, 4])'));
  busy = withActual(withNativeMemory(plain), {
    busy: { time: { waitedSeconds: 0, least: 0, most: 0.1 }, profile: true },
  });
});

test('what is not judged is in no average and is counted apart, and a mistake still counts', async () => {
  const folder = await folderOf({
    right: [plain, { ...RIGHT, peakBytes: 3.8e6, seconds: 0.1, hotLines: [7, 10, 3] }],
    unlucky: [withChance(plain), UNLUCKY],
    lucky: [withChance(plain), RIGHT],
    silent: [withChance(plain), null],
    'wrong before chance': [withChance(plain), { trace: MISTAKEN.trace }],
    busy: [busy, { ...RIGHT, peakBytes: 90e6, seconds: 0.01, hotLines: [3] }],
    'far too slow': [busy, { ...RIGHT, seconds: 10 }],
  });
  const summary = await writeReports(folder);
  expect(summary.models[0]).toMatchObject({
    unjudged: { trace: 3, outcome: 4, memory: 1, time: 1, hotLines: 2 },
    fair: { accMean: { value: 0.75 } },
    accMeanAtLeast: 0.75,
    outcome: { answers: 3, accuracy: { value: 1 } },
    memory: { all: { predicted: 1, logError: { value: 0 } } },
    time: { all: { predicted: 2, logError: { value: 1 }, withinTwofold: { value: 0.5 } } },
    hotSpots: { hotLines: { answers: 5 } },
  });
  expect(await terminalText(BENCHMARK, { summary }, { colour: false, width: 120 })).toMatch(
    /not judged, and in no average.*\nModel +Trace +Result +Memory +Time +Hot lines.*\nm · direct +3 +4 +1 +1 +2/,
  );

  const read = (name: string): string => readFileSync(folder.path(name), 'utf8');
  const rows = parse<Record<string, string>>(read('results.csv'), { columns: true, bom: true });
  expect(rows.find(({ id }) => id === 'unlucky')).toMatchObject({
    traceFair: '',
    outcomeCorrect: '',
    unjudged: 'trace outcome',
    unjudgedBecause: expect.stringContaining('randomness decides the result'),
  });
  expect(read('figures.csv')).toContain('m,direct,unjudged.trace,3,,');

  const page = await openPage(read('report.html'));
  expect((await textOf(page, '#unjudged tbody tr'))[0]).toContain('m · direct 3 4 1 1 2');
  await page.getByLabel('Verdict').selectOption('not judged');
  expect(await textOf(page, '#cases tbody th .link')).toEqual(['unlucky', 'lucky', 'silent']);
});

test('a call that is too small to judge is no hit within 2×', async () => {
  const tiny = withActual(plain, { peakBytes: 100, seconds: 1e-6 });
  const { models } = await writeReports(
    await folderOf({
      tiny: [tiny, { peakBytes: 5000, seconds: 9e-6 }],
      large: [plain, { peakBytes: 1e5, seconds: 1 }],
    }),
  );
  for (const { all } of [models[0]!.memory, models[0]!.time])
    expect(all).toMatchObject({ predicted: 2, judged: 1, withinTwofold: { value: 0 } });
});

test('fine-tuning data teaches no figure that cannot be judged', async () => {
  const suspected = withActual(plain, {
    chance: { ...withChance(plain).actual.chance!, seen: false },
  });
  const folder = await folderOf({
    plain: [plain, null],
    suspected: [suspected, null],
    busy: [busy, null],
  });
  const { files, leftOut, unjudged } = exportExamples(folder, workspace({}), 0);
  const answers = readFileSync(files.train.file, 'utf8').trim().split('\n');
  expect(
    answers.map((line) => Object.keys(JSON.parse(JSON.parse(line).messages[1].content)).join(' ')),
  ).toEqual([
    'trace outcome peakBytes seconds hotLines hotFunctions allocLines allocFunctions',
    'trace outcome allocLines allocFunctions',
  ]);
  expect([leftOut, unjudged]).toEqual([
    1,
    { trace: 1, outcome: 1, memory: 1, time: 1, hotLines: 1, hotFunctions: 1 },
  ]);
});

test('no model is asked about a call that never reached its target, and a fault of the machine is not kept', async () => {
  const suite = ['total([-1, 4])', 'len([])'].map((call) =>
    JSON.stringify({ id: call, file: 'total.py', call }),
  );
  const cwd = workspace({
    'total.py': TOTAL,
    'test_total.py':
      'import unittest\nclass T(unittest.TestCase):\n    def test_it(self):\n        pass\n',
    'suite.jsonl': suite.join('\n'),
  });
  const server = await chatServer(JSON.stringify(RIGHT));
  const bench = [
    'bench',
    'suite.jsonl',
    '--model',
    'm',
    '--base-url',
    server.baseUrl,
    '--no-cache',
    '--only',
    'trace',
    '--out',
    'out',
    '--json',
  ];
  const gone = path.join(cwd, 'gone');
  for (const command of [bench, ['suite', 'record', '.', '--out', 'recorded.jsonl']]) {
    const env = { TMPDIR: gone, TEMP: gone, TMP: gone };
    const { code, stdout, stderr } = await foretrace([...command, '--python', python], {
      cwd,
      env,
    });
    expect([code, stdout]).toEqual([2, '']);
    expect(stderr).toContain('temporary folder');
    expect(stderr).not.toContain('could be');
  }
  const runs = path.join(cwd, 'out/runs.jsonl');
  expect(existsSync(runs) ? readFileSync(runs, 'utf8') : '').toBe('');

  const { code, stdout } = await foretrace([...bench, '--python', python], { cwd });
  expect([code, server.requests.length]).toEqual([0, 1]);
  expect(JSON.parse(stdout)).toMatchObject({
    failedCases: 0,
    unreached: [{ id: 'len([])' }],
    models: [{ counts: { wanted: 1, notAsked: 0 }, unjudged: { trace: 1 }, accMeanAtLeast: 1 }, {}],
  });
});
