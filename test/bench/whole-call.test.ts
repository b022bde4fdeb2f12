import { readFileSync } from 'node:fs';
import { parse } from 'csv-parse/sync';
import { beforeAll, expect, test } from 'vitest';
import { summarise } from '../../src/bench/figures/summary';
import { exportExamples } from '../../src/bench/fine-tuning';
import { askInChunks } from '../../src/bench/prompts/chunked';
import { statefulPrompt } from '../../src/bench/prompts/stateful';
import { writeReports } from '../../src/bench/report/write';
import { trueReply } from '../../src/bench/true-answer';
import { answerFrom, NOTHING_PREDICTED } from '../../src/core/answer';
import type { Predicted } from '../../src/core/prediction';
import type { Run } from '../../src/core/run';
import { whatIsKnown } from '../../src/predict/prompt/known';
import { openPage, textOf } from '../report/browser';
import { traced, withActual } from '../report/runs';
import { workspace } from '../support/workspace';
import { folderOf } from './folders';

const SOURCE = 'def total(n):\n    t = 0\n    for i in range(n):\n        t += i\n    return t\n';

let run: Run, unsure: Run, truth: Partial<Predicted>;
beforeAll(async () => {
  run = await traced({ 'total.py': SOURCE }, 'total(150)', { checkpoints: true });
  truth = trueReply(run);
  // The value at visit 10 could not be read, and chance decides that at visit 100.
  const [a, b, ...rest] = run.actual.checkpoints!;
  unsure = withActual(run, {
    checkpoints: [
      { ...a!, state: 'unread', value: null, reason: 'it has no value there' },
      { ...b!, chance: { sources: ['random'], seen: true } },
      ...rest,
    ],
  });
});

test('one changed count or value is wrong, at its own depth, and confidence is scored', async () => {
  const counts = { ...truth.counts, 4: 1509 };
  const checkpoints = { ...truth.checkpoints, b: '1' };
  const folder = await folderOf({
    right: [run, { ...truth, confidence: { counts: 0.9, outcome: 0.5 } }],
    count: [run, { ...truth, counts, confidence: { counts: 0.8 } }],
    value: [run, { ...truth, checkpoints, confidence: { checkpoints: 0.1 } }],
  });
  const [model] = (await writeReports(folder)).models;
  const near = (value: number) => ({ value: expect.closeTo(value) });
  expect(model).toMatchObject({
    fair: { accMean: { value: 1 } },
    // One of four lines is tenfold off, in one of three answers.
    lineCounts: { answers: 3, exact: near(2 / 3), logError: near(1 / 12) },
    checkpoints: { judged: 9, right: near(8 / 9) },
    allRight: { bySteps: [{ judged: 0 }, { name: '101–1,000', right: near(1 / 3) }, {}, {}, {}] },
    calibration: {
      claims: 4,
      brier: near((0.01 + 0.25 + 0.64 + 0.01) / 4),
      wrongAndSure: near(1 / 4),
      wrongWhenSure: near(1 / 2),
    },
  });
  const byVisit = model!.checkpoints.byVisit.map(({ right }) => right?.value);
  expect(byVisit).toEqual([1, 2 / 3, 1, undefined, undefined]);
  expect(model!.calibration.bins.map(({ claims }) => claims)).toEqual([1, 0, 1, 0, 2]);

  const read = (name: string): string => readFileSync(folder.path(name), 'utf8');
  const rows = parse<Record<string, string>>(read('results.csv'), { columns: true, bom: true });
  expect(rows.find(({ id }) => id === 'count')).toMatchObject({
    ...{ callSteps: '303', countsExact: 'false', checkpointsRight: '1' },
    ...{ allRight: 'false', wrongAndSure: 'true' },
  });
  expect(read('figures.csv')).toContain('m,direct,checkpoints.byVisit.1–10.right,1,');

  const page = await openPage(read('report.html'));
  await page.locator('#calibration svg').waitFor();
  await page.getByLabel('Verdict').selectOption('any mistake');
  expect(await textOf(page, '#cases tbody th .link')).toEqual(['count', 'value']);
  await page.getByLabel('Verdict').selectOption('wrong and sure');
  expect(await textOf(page, '#cases tbody th .link')).toEqual(['count']);
});

test('silence is wrong only where the question was asked and can be judged', async () => {
  const { trace, outcome } = truth;
  const asked = { shown: whatIsKnown(run).shown };
  const figures = async (cases: Parameters<typeof folderOf>[0]) =>
    (await summarise(await folderOf(cases))).models[0];
  expect(await figures({ silent: [unsure, { trace, outcome }, asked] })).toMatchObject({
    lineCounts: { answers: 1, exact: { value: 0 }, logError: null },
    checkpoints: { judged: 1, unjudged: 2, right: { value: 0 } },
    allRight: { right: { value: 0 } },
  });
  expect(await figures({ 'from 0.1.0': [run, { trace, outcome }] })).toMatchObject({
    lineCounts: { answers: 0, exact: null },
    checkpoints: { judged: 0, right: null },
    allRight: { right: { value: 1 } },
  });
});

test('the export teaches counts, and only the checkpoints that can be judged', async () => {
  const { files } = exportExamples(await folderOf({ one: [unsure, null] }), workspace({}), 0);
  const answer = JSON.parse(JSON.parse(readFileSync(files.train.file, 'utf8')).messages[1].content);
  expect(answer.counts).toEqual({ 2: 1, 3: 151, 4: 150, 5: 1 });
  expect(answer.checkpoints).toEqual({ c: null, d: null, e: '11175' });
});

test("the stateful and chunked prompts ask about the whole call, and the last part's answer is kept", async () => {
  const prompts = [statefulPrompt(run).text];
  const { predicted } = await askInChunks(run, 100, async ({ text }) => {
    const isFirst = prompts.push(text) === 2;
    const part = isFirst
      ? { trace: truth.trace!.slice(0, 100) }
      : { ...truth, trace: truth.trace!.slice(100) };
    const predicted = { ...NOTHING_PREDICTED, ...part };
    return answerFrom({ model: 'm', origin: 'model', predicted, reply: '{"state": "i = 49"}' });
  });
  expect(predicted).toMatchObject(truth);
  expect(prompts).toHaveLength(3);
  for (const text of prompts) expect(text).toMatch(/"counts":[^]*"checkpoints":[^]*"confidence":/);
});
