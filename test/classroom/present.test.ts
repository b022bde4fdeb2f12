import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { beforeAll, expect, test } from 'vitest';
import { check } from '../../src/check/check';
import type { Run } from '../../src/core/run';
import { renderForClass, renderPresentation, type Presentation } from '../../src/classroom/present';
import { notebook } from '../notebooks/support';
import { accessibilityFaults, focusedKey, openPage, textOf } from '../report/browser';
import { hostile, MISTAKEN, traced, withAnswer, withFigures } from '../report/runs';
import { TOTAL, TOTAL_STEPS } from '../support/total';
import { foretrace } from '../support/cli';
import { workspace } from '../support/workspace';

let small: Run, run: Run;
beforeAll(async () => {
  small = await traced({ 'total.py': TOTAL }, 'total([-1, 4])');
  run = withAnswer(withFigures(small), MISTAKEN);
});

test('the exported page steps through both traces with the network off', async () => {
  const cwd = workspace({ 'my run.ftrace': JSON.stringify(run) });
  expect((await foretrace(['present', 'my run.ftrace'], { cwd })).code).toBe(0);
  const page = await openPage(readFileSync(path.join(cwd, 'my run.class.html'), 'utf8'), {
    viewport: { width: 1920, height: 1080 },
  });
  await page.getByRole('button', { name: 'Step through it' }).click();
  expect(await textOf(page, '.ribbon tr')).toEqual([
    '◇ Predicted 2 3 4 7 10 3 4 7 10 3 8',
    '➜ Actual ?',
  ]);
  expect(await textOf(page, '.aside tbody tr')).toEqual([
    'Result 8 ?',
    'Peak memory 100 kB ?',
    'Time not predicted ?',
    'Hot line line 3 ?',
  ]);
  expect(
    await page.locator('.board').evaluate((board) => parseFloat(getComputedStyle(board).fontSize)),
  ).toBeGreaterThanOrEqual(28);

  for (const key of ['ArrowRight', 'PageDown', ' ']) await page.keyboard.press(key);
  expect(await textOf(page, '.caption')).toEqual([
    'Step 3: line 4 ✓ As predicted Which line runs next?',
  ]);
  await page.keyboard.press('ArrowRight');
  expect((await textOf(page, '.caption'))[0]).toContain(
    'First divergence at step 4: wrong branch The reply expected line 7.',
  );
  expect(await textOf(page, '.board :is(.here, .guessed) .text')).toEqual([
    'continue',
    'n += double(x)',
  ]);
  expect(await accessibilityFaults(page)).toEqual([]);
  await page.keyboard.press('ArrowLeft');
  expect((await textOf(page, '.ribbon tr'))[1]).toBe('➜ Actual 2 3 4 ?');

  for (const key of ['r', 'ArrowRight', 'ArrowRight']) await page.keyboard.press(key);
  expect(await textOf(page, '.caption')).toEqual(['Peak memory 3.8 MB ✗ wrong, 38× too low']);
  await page.keyboard.press('End');
  expect((await textOf(page, '.ribbon tr'))[1]).toBe('➜ Actual 2 3 4 5 3 4 7 10 3 8');
  expect((await textOf(page, '.caption'))[0]).toContain('✗ Wrong: trace at step 4');
  expect(await textOf(page, '.aside tbody tr')).toContainEqual(
    expect.stringMatching(/^Peak memory 100 kB ✗.* 3\.8 MB$/),
  );
  expect(await textOf(page, '.inputs')).toEqual(['Arguments at entry items = [-1, 4]']);

  await page.keyboard.press('Home');
  for (const name of ['Larger', 'Back']) {
    await page.getByRole('button', { name }).click();
    await page.keyboard.press(' ');
  }
  expect(await textOf(page, '.caption h2')).toEqual(['Step 1: line 2']);
  // A button that the keyboard reached is still pressed with Space.
  for (const key of ['Tab', 'Shift+Tab', ' ']) await page.keyboard.press(key);
  expect(await textOf(page, '.caption h2')).toEqual(['The prediction']);
});

test("a cell's quiz takes the lines of other cells from the keyboard, and is scored", async () => {
  const cells = ['def double(x):\n    return 2 * x', 'double(4)'];
  const file = path.join(workspace({ 'n.ipynb': notebook(cells) }), 'n.ipynb');
  const cell = await check({ file, cell: 2 }, [], { only: ['trace'] });
  const page = await openPage(renderPresentation(cell));
  await page.getByRole('button', { name: 'Predict it yourself' }).click();
  const typed = page.getByLabel('Line numbers to add');
  await typed.fill('1 2');
  await typed.press('Enter');
  expect(await typed.evaluate((input: HTMLInputElement) => input.validationMessage)).toBe(
    'For a line of another file, write cell1:2, or click it.',
  );
  await typed.fill('1 cell1:2');
  await page.getByLabel('Value').fill('8');
  await page.getByRole('button', { name: 'Score my prediction' }).click();
  expect((await textOf(page, '#scoreboard tbody')).join()).toMatch(/Trace ✓.*Result ✓ right/);
});

test('a student lists the lines by pointer and keyboard, undoes a mistake, and is scored beside the reply', async () => {
  const page = await openPage(renderPresentation(run));
  await page.getByRole('button', { name: 'Predict it yourself' }).click();
  await page.locator('[data-step="2"]').click();
  for (const key of ['ArrowDown', 'Enter', 'ArrowDown', 'Enter', 'Enter', 'Backspace'])
    await page.keyboard.press(key);
  await page.getByLabel('Line numbers to add').fill('5 3, 4 7 10 3 8 8');
  await page.keyboard.press('Enter');
  await page.getByRole('button', { name: 'Undo' }).click();
  expect(await textOf(page, '.trail')).toEqual(['2 3 4 5 3 4 7 10 3 8']);

  await page.getByLabel('Value').fill('6');
  await page.getByLabel('Peak memory').fill('3');
  await page.getByLabel('Hot line').selectOption('line 7: n += double(x)');
  await page.getByRole('button', { name: 'Score my prediction' }).click();
  expect(await focusedKey(page)).toBe('memory');
  expect(await textOf(page, '.problem')).toEqual([
    'Give a number and a unit, such as 200 B or 1.5 MB.',
  ]);
  expect(await accessibilityFaults(page)).toEqual([]);
  await page.getByLabel('Peak memory').fill('3 MB');
  await page.getByRole('button', { name: 'Score my prediction' }).click();
  expect(await textOf(page, '#scoreboard tr')).toEqual([
    'You reply.json (supplied reply)',
    'First divergence none step 4',
    'Trace ✓ right ✗ wrong at step 4',
    'Result ✗ wrong ✓ right',
    'Peak memory ✓ right, within 2× ✗ wrong, 38× too low',
    'Hot line ✓ right ✗ wrong',
  ]);
});

test('lines that are typed but not entered are handed in too', async () => {
  const page = await openPage(renderPresentation(run, { start: 'quiz' }));
  const score = page.getByRole('button', { name: 'Score my prediction' });
  await page.getByLabel('Line numbers to add').fill('2 3 99');
  await score.click();
  expect(await focusedKey(page)).toBe('typed');
  await page.getByLabel('Line numbers to add').fill('2 3 4 5 3 4 7 10 3 8');
  await score.click();
  expect(await textOf(page, '#scoreboard tr')).toContain('Trace ✓ right ✗ wrong at step 4');
});

test('at the branches, each answer is told at once and the path goes on from the truth', async () => {
  const page = await openPage(renderPresentation(run, { start: 'quiz' }), { colorScheme: 'dark' });
  await page.getByRole('button', { name: 'Branches only' }).click();
  await page.getByRole('button', { name: 'On to the branches' }).click();
  expect(await textOf(page, '.trail')).toEqual(['2 3 ?']);
  expect(await textOf(page, '.panel p')).toEqual([expect.stringMatching(/^Branch 1 of 5: /)]);
  for (const line of [4, 5, 8]) await page.locator(`[data-step="${line}"]`).click();
  await page.reload();
  expect((await textOf(page, '.panel p'))[0]).toMatch(/^One of the last 3 of 5 branches: /);
  expect(await textOf(page, '.notice')).toEqual([
    '✗ Wrong. After line 3 came line 4; you said line 8.',
  ]);
  expect(await textOf(page, '.trail')).toEqual(['2 3 4 5 3 4 ?']);
  expect(await accessibilityFaults(page)).toEqual([]);
  for (const line of [7, 8]) await page.locator(`[data-step="${line}"]`).click();
  await page.getByRole('button', { name: 'See my score' }).click();
  expect((await textOf(page, '#scoreboard tr')).slice(1, 3)).toEqual([
    'Branches ✗ wrong on 1, right on 4 of 5 ✗ wrong on 1, right on 4 of 5',
    'First divergence step 6 step 4',
  ]);
});

test('on a phone, lines are large enough to tap, and the whole score is in sight', async () => {
  const cut = withAnswer(
    run,
    { trace: [2, 3, 4, 5], traceCut: true },
    { model: 'a-model-with-a-long-name:70b-instruct' },
  );
  const phone = { viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true };
  const page = await openPage(renderPresentation(cut, { start: 'quiz' }), phone);
  const boxes = (selector: string) =>
    page
      .locator(selector)
      .evaluateAll((all) => all.map((each) => each.getBoundingClientRect().toJSON() as DOMRect));
  await page.getByRole('button', { name: 'Branches only' }).tap();
  await page.getByLabel('Peak memory').fill('3 MB');
  await page.getByRole('button', { name: 'On to the branches' }).tap();
  expect((await boxes('button.row')).map(({ height }) => height >= 44)).toEqual(
    Array(7).fill(true),
  );
  for (const line of [4, 5, 4]) await page.locator(`[data-step="${line}"]`).tap();
  expect((await boxes('.feedback'))[0]!.bottom).toBeLessThanOrEqual(640);
  await page.getByRole('button', { name: 'Stop here and score' }).tap();
  expect((await textOf(page, '#scoreboard tbody tr')).slice(0, 2)).toEqual([
    'Branches: the first 3 of 5 ✓ right on 3 of 3 ✗ wrong on 1, right on 2 of 3 – right on 2 of 3 (1 not answered)',
    'First divergence not known: stopped after 6 steps step 4 not known: cut off after 4 steps',
  ]);
  const clipped = await page
    .locator('html, #scoreboard :is(.scroller, th, td)')
    .evaluateAll((all) =>
      all.filter((each) => each.scrollWidth > each.clientWidth).map((each) => each.tagName),
    );
  expect([clipped, await page.evaluate('innerWidth')]).toEqual([[], 360]);
});

test.each(['allowed', 'refused'])(
  'answers outlast a reload where storage is %s, until the next student starts again',
  async (storage) => {
    const page = await openPage(renderPresentation(run));
    if (storage === 'refused') {
      await page.addInitScript(`Object.defineProperty(window, 'sessionStorage', {
        get() { throw new DOMException('Access is denied.', 'SecurityError'); } });`);
      await page.reload();
    }
    const [value, typed] = [page.getByLabel('Value'), page.getByLabel('Line numbers to add')];
    const answers = async () => [
      ...(await textOf(page, '.trail')),
      await typed.inputValue(),
      await value.inputValue(),
    ];
    const press = (name: string) => page.getByRole('button', { name, exact: true }).click();
    await page.getByRole('button', { name: 'Predict it yourself' }).click();
    await page.locator('[data-step="2"]').click();
    await typed.fill('3 4');
    await value.fill('8');
    await page.reload();
    await press('Start again');
    await press('Keep them');
    expect(await answers()).toEqual(['2', '3 4', '8']);

    const file = fileURLToPath(page.url());
    writeFileSync(file, renderPresentation({ ...run, id: 'another' }, { start: 'quiz' }));
    await page.reload();
    expect(await answers()).toEqual(['No steps yet', '', '']);

    await value.fill('6');
    await press('Start again');
    await press('Erase');
    expect(await value.inputValue()).toBe('');
    await page.reload();
    expect(await answers()).toEqual(['No steps yet', '', '']);
  },
);

test('in the editor, a restored panel has the last answers, and a new one has none', async () => {
  const page = await openPage(renderPresentation(run, { start: 'quiz' }), { editor: true });
  const value = page.getByLabel('Value');
  await value.fill('6');
  await page.reload();
  expect(await value.inputValue()).toBe('');
  await value.fill('8');
  // The editor's own copy is from before that answer.
  await page.addInitScript(`window.acquireVsCodeApi = () =>
    ({ postMessage() {}, getState: () => ({ subject: '${run.id}' }), setState() {} });`);
  await page.reload();
  expect(await value.inputValue()).toBe('8');
});

test("a page for a class opens on the prediction asked for, and holds the teacher's answer only if that is it", async () => {
  const own = withAnswer(small, { trace: TOTAL_STEPS }, { model: 'You', origin: 'person' });
  const taught = withAnswer(withAnswer(own, MISTAKEN), { trace: [2] }, { model: 'second' });
  const namesIn = (html: string) => {
    const view = JSON.parse(/id="view"[^>]*>(.*?)<\/script>/.exec(html)![1]!) as Presentation;
    const names = view.run.predictions.map(({ model }) => model);
    return `${names[view.prediction]} of ${names.join(', ')}`;
  };
  expect(
    [undefined, ...taught.predictions].map((shown) => namesIn(renderForClass(taught, shown))),
  ).toEqual([
    'reply.json of reply.json, second',
    'You of You, reply.json, second',
    'reply.json of reply.json, second',
    'second of reply.json, second',
  ]);

  const guessed = withAnswer(own, { trace: [2] }, { model: 'baseline', origin: 'baseline' });
  expect(namesIn(renderForClass(withAnswer(guessed, MISTAKEN)))).toBe(
    'reply.json of baseline, reply.json',
  );

  const cwd = workspace({ 'a.ftrace': JSON.stringify(taught) });
  const present = (name: string) =>
    foretrace(['present', 'a.ftrace', '--prediction', name], { cwd });
  expect(await present('third')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('"reply.json" and "second"'),
  });
  await present('second');
  expect(namesIn(readFileSync(path.join(cwd, 'a.class.html'), 'utf8'))).toBe(
    'second of reply.json, second',
  );
});

test('before the student hands in, the page is the same whatever really happened', async () => {
  const other = withAnswer(await traced({ 'total.py': TOTAL }, 'total([])'), { trace: [2] });
  const disguised = {
    ...other,
    target: run.target,
    actual: { ...other.actual, arguments: run.actual.arguments },
  };
  const [first, second] = await Promise.all(
    [run, disguised].map(async (each) =>
      (await openPage(renderPresentation(each, { start: 'quiz' }))).locator('main').innerHTML(),
    ),
  );
  expect(first).toContain('Which lines run');
  expect(second).toBe(first);
});

test('hostile text stays text on every screen', async () => {
  const page = await openPage(renderPresentation(hostile(small), { start: 'slides' }));
  const check = async () => {
    expect(await page.locator('main').textContent()).toContain('</script><img src=x');
    expect(await page.locator('main').textContent()).not.toMatch(/[^\P{Cc}\n\t]|\u202e/u);
    expect(await page.locator('main :is(img, a, script)').count()).toBe(0);
  };
  for (const key of ['d', 'ArrowRight', 'ArrowRight', 'End'])
    await page.keyboard.press(key).then(check);
  for (const name of ['Menu', 'Predict it yourself', 'Score my prediction'])
    await page.getByRole('button', { name }).click().then(check);
});

test('present refuses a run with no trace, and replaces no file unasked', async () => {
  const cwd = workspace({
    'a.ftrace': JSON.stringify(run),
    'a.class.html': 'mine',
    'untraced.ftrace': JSON.stringify({
      ...small,
      question: null,
      actual: { ...small.actual, trace: null },
    }),
  });
  const [exists, untraced, wrongKind] = await Promise.all(
    [['a.ftrace'], ['untraced.ftrace'], ['a.ftrace', '--out', 'a.ftrace']].map((args) =>
      foretrace(['present', ...args], { cwd }),
    ),
  );
  expect(exists).toMatchObject({ code: 2, stderr: expect.stringContaining('name it with --out') });
  expect(untraced).toMatchObject({ code: 2, stderr: expect.stringContaining('has no trace') });
  expect(wrongKind).toMatchObject({ code: 2, stderr: expect.stringContaining('.html') });
  expect(readFileSync(path.join(cwd, 'a.class.html'), 'utf8')).toBe('mine');
  expect(existsSync(path.join(cwd, 'untraced.class.html'))).toBe(false);
});

test("a long call's count that cannot be read is marked, and is scored once it is mended", async () => {
  const long = await traced({ 'total.py': TOTAL }, 'total([1] * 300)');
  const page = await openPage(renderPresentation(long, { start: 'quiz' }));
  await page.getByRole('button', { name: 'Every line' }).click();
  const score = page.getByRole('button', { name: 'Score my prediction' });
  const count = page.getByLabel(/^Line 3/);
  await count.fill('many');
  await score.click();
  const problem = `#${await count.getAttribute('aria-describedby')}`;
  expect(await textOf(page, problem)).toEqual(['Give a whole number, such as 12,000.']);
  await count.fill('301');
  await score.click();
  expect((await textOf(page, '#scoreboard tr')).join()).toContain('Line 3 ✓ 301');
});
