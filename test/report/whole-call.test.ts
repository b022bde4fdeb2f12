/** What each view says of a long call's counts, checkpoints and confidence. */
import { beforeEach, expect, test } from 'vitest';
import { addPredictions } from '../../src/check/check';
import { runDocument } from '../../src/check/report/document';
import { hoverText } from '../../src/check/report/overlay/hovers';
import { shortLabel, verdictLine } from '../../src/check/report/overlay/lens';
import { lineMarks } from '../../src/check/report/overlay/marks';
import { summaryLine } from '../../src/check/report/summary';
import { checkpointsOf } from '../../src/check/report/view/checkpoints';
import { factsByLine } from '../../src/check/report/view/facts';
import { renderPresentation } from '../../src/classroom/present';
import type { Run } from '../../src/core/run';
import { renderHtml } from '../../src/document/html';
import { renderMarkdown } from '../../src/document/markdown';
import { renderPlain } from '../../src/document/terminal';
import { suppliedAsker } from '../../src/predict/asker';
import { checked } from '../check/support';
import { DIGITS, driftingReply } from '../support/digits';
import { accessibilityFaults, openPage, textOf } from './browser';
import { notesOf } from './runs';

let measured: Run, run: Run;
const answered = (more?: object) =>
  addPredictions(measured, [suppliedAsker(driftingReply(more), 'm')]);
const deep = DIGITS.totalAt(10_000);

beforeEach(async () => {
  measured ??= await checked({ 'digits.py': DIGITS.py }, DIGITS.call, {
    only: ['trace'],
    checkpoints: true,
  });
  run ??= await answered();
});

test('the counts of a call that is still running are only those so far, and say so', async () => {
  const trace = { ...measured.actual.trace!, partial: true, running: true };
  const running = { ...measured, actual: { ...measured.actual, trace, outcome: null } };
  const reply = driftingReply({ counts: { 2: 1, 3: 60_001, 4: 2 } });
  const early = await addPredictions(running, [suppliedAsker(reply, 'm')]);
  const [prediction] = early.predictions;
  expect(summaryLine(early, prediction)).toMatch(/^✗ Wrong: counts on (\d) of \1 lines/);
  expect(renderPlain(runDocument(early))).toContain('lines, 2 not judged');
  const header = (shown: typeof prediction | null) =>
    lineMarks(early, shown, 'digits.py').find(({ line }) => line === 3)!;
  expect(notesOf(header(null))).toBe('30,001× so far');
  expect(header(prediction)).toMatchObject({
    verdict: 'agrees',
    after: [{ kind: 'mistake' }, { text: '30,001× so far' }],
  });
});

test('a count that is not judged says why, even beside one that is wrong', async () => {
  const trace = { ...measured.actual.trace!, partial: true };
  const stopped = { ...measured, actual: { ...measured.actual, trace } };
  const reply = driftingReply({ counts: { 2: 1, 3: 60_001, 4: 2 } });
  const mixed = await addPredictions(stopped, [suppliedAsker(reply, 'm')]);
  const [prediction] = mixed.predictions;
  expect(prediction!.scores.countsExact).toBe(false);
  const facts = factsByLine(mixed, prediction!, 'digits.py').get(3)!;
  expect(hoverText(mixed, prediction!, { facts })).toContain('recording stopped');
  expect(renderPlain(runDocument(mixed))).toContain(
    '2 lines not judged, because recording stopped',
  );
});

test("a lens has only those of a model's settings that tell it from the others", async () => {
  const names = ['m,temperature=1,max-tokens=5', 'm,temperature=1,max-tokens=9', 'n,temperature=1'];
  const askers = names.map((name) => suppliedAsker(driftingReply(), name));
  const several = await addPredictions(measured, askers);
  expect(several.predictions.map((each) => shortLabel(several, each))).toEqual([
    'm, max-tokens=5',
    'm, max-tokens=9',
    'n',
  ]);
});

test('the summary leads with the whole call, and never gives the first steps full marks', async () => {
  expect(verdictLine(run, run.predictions[0]!)).toBe(
    '✗ Wrong: counts on 2 of 6 lines, checkpoints at visit 10,000, result (90% sure) · ✓ Right: first 200 steps · m',
  );
  const old = await answered({ counts: undefined, checkpoints: undefined, confidence: undefined });
  expect(verdictLine(old, old.predictions[0]!)).toBe(
    '✗ Wrong: result · ✓ Right: first 200 steps · covers 200 of 110,003 steps · m',
  );
  const torn = await answered({
    counts: { 2: 1, 3: 30_001, 4: 2 },
    trace: [2, 3, 4, 5, 3, 4, 5, 3, 4],
  });
  expect(summaryLine(torn, torn.predictions[0])).toMatch(
    /first 200 steps at step 4 \(99% sure\) · contradicts itself$/,
  );
  expect(renderPlain(runDocument(torn))).toContain(
    'The answer contradicts itself: Its trace lists',
  );
  expect(
    lineMarks(torn, torn.predictions[0]!, 'digits.py').find(({ line }) => line === 4),
  ).toMatchObject({
    verdict: 'miscounted',
    divergence: 'here',
  });
});

test('each line is marked by its count in the whole call, and its hover has its checkpoints', () => {
  const prediction = run.predictions[0]!;
  const marks = lineMarks(run, prediction, 'digits.py');
  expect(marks.map((mark) => `${mark.line} ${mark.verdict} ${notesOf(mark)}`.trim())).toEqual([
    expect.stringMatching(/^1 null ✗ wrong and sure: result {2}.* returned \d+$/),
    '2 agrees',
    '3 agrees wrong: total at visit 10,000  30,001×',
    '4 agrees 30,000×',
    '5 close wrong: predicted 19,000×, ran 20,000×',
    '7 miscounted wrong: predicted 3,000×, ran 10,000×',
    '9 agrees',
    '12 outside 20,000×',
  ]);
  const facts = factsByLine(run, prediction, 'digits.py');
  const hover = (line: number): string =>
    hoverText(run, prediction, {
      facts: facts.get(line),
      checkpoints: line === 3 ? checkpointsOf(run, prediction) : [],
    }).replaceAll('&emsp;', '');
  expect(hover(5)).toContain('≈ Wrong: the count is 5% too low');
  expect(hover(5)).toContain('| Times run | 19,000× | 20,000× |');
  expect(hover(3)).toContain(`| ✗ total at visit 10,000 | 26000 | ${deep} |`);
  expect(hoverText(run, prediction, { isHeader: true })).toContain('✗ Result (90% sure)');
});

test('the terminal and Markdown have both tables', () => {
  const text = renderPlain(runDocument(run)).replace(/ +/g, ' ');
  expect(text).toContain('Right up to visit 1,000. First wrong at visit 10,000 to line 3.');
  expect(text).toContain(`10,000 ✗ predicted 26000, actual ${deep}`);
  expect(text).toContain('7 3,000 10,000 ≠ 3.3× too low total -= 1');
  expect(text).toContain('≈ 19,000 20,000 5 │');
  expect(text).toContain(
    `✗ wrong on 2 of 5 values (50% sure) total = 26000 total = ${deep} (at visit 10,000)`,
  );
  expect(text).toContain('✗ wrong on 2 of 6 lines (30% sure)');
  const markdown = renderMarkdown(runDocument(run));
  expect(markdown).toContain(`| 10,000 | ✗ predicted \`26000\`, actual \`${deep}\` |`);
  expect(markdown).toContain('| 3 | 30,001 | 30,001 | ✓ exact |');
});

test('on the page, each wrong checkpoint asks for the debugger at its own visit', async () => {
  const actions = [{ id: 'debug', label: 'Debug', needs: 'checkpoint' as const }];
  const page = await openPage(renderHtml(runDocument(run, { actions })), { editor: true });
  expect((await textOf(page, '.tile h3')).slice(0, 4)).toEqual([
    'Counts',
    'Checkpoints',
    'Result',
    'First 200 steps',
  ]);
  expect(await page.locator('.depths button', { hasText: 'Debug' }).count()).toBe(2);
  await page.getByLabel('Debug total at the last visit').click();
  expect(await page.evaluate('posted.findLast(({ type }) => type !== "width")')).toEqual({
    type: 'action',
    id: 'debug',
    tab: 0,
    item: 4,
  });
  expect(await accessibilityFaults(page)).toEqual([]);
});

test('a student answers the same questions, and is scored beside the model', async () => {
  const page = await openPage(renderPresentation(run, { start: 'quiz' }));
  await page.getByLabel('Line 3 for i in').fill('30,001');
  await page.getByLabel('Line 5 total').fill('lots');
  await page.getByLabel('total at visit 10', { exact: true }).fill(String(DIGITS.totalAt(10)));
  await page.getByLabel('total at visit 10,000').fill('never');
  await page.getByLabel('How sure of the checkpoints').selectOption({ label: '90% sure' });
  await page.getByRole('button', { name: 'On to the branches' }).click();
  expect(await textOf(page, '.problem')).toEqual(['Give a whole number, such as 12,000.']);
  await page.getByLabel('Line 5 total').fill('20000');
  await page.getByRole('button', { name: 'On to the branches' }).click();
  await page.getByRole('button', { name: 'Stop here and score' }).click();
  expect((await textOf(page, '#scoreboard tbody tr')).slice(0, 6)).toEqual([
    'Counts – unfinished, right on 2 lines ✗ wrong on 2 of 6 lines (30% sure)',
    'Line 3 ✓ 30,001 ✓ 30,001',
    'Line 5 ✓ 20,000 ≈ 19,000',
    'Checkpoints ✗ wrong on 1 of 2 values (90% sure) ✗ wrong on 2 of 5 values (50% sure)',
    `total at visit 10 ✓ ${DIGITS.totalAt(10)} ✓ ${DIGITS.totalAt(10)}`,
    'total at visit 10,000 ✗ never reached ✗ 26000',
  ]);
  expect(await textOf(page, '.notice.bad')).toEqual([
    'Wrong and sure. You were 90% sure of the checkpoints.',
  ]);
});
