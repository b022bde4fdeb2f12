import type { Page } from 'playwright-core';
import { beforeAll, expect, test } from 'vitest';
import type { Run } from '../../src/core/run';
import { runDocument } from '../../src/check/report/document';
import { renderHtml } from '../../src/document/html';
import { accessibilityFaults, focusedKey, openPage, textOf } from './browser';
import { hostile, MISTAKEN, traced, withActual, withAnswer, withFigures } from './runs';
import { TOTAL, TOTAL_STEPS } from '../support/total';

let small: Run, run: Run, judged: Run;
beforeAll(async () => {
  small = await traced({ 'total.py': TOTAL }, 'total([-1, 4])');
  run = withFigures(small);
  judged = withAnswer(
    withAnswer(run, MISTAKEN, { reply: 'the reply' }),
    { trace: TOTAL_STEPS },
    { model: 'right.json' },
  );
});

const send = (page: Page, message: unknown) =>
  page.evaluate(
    (data) => void window.dispatchEvent(new MessageEvent('message', { data })),
    message,
  );

test('the report shows verdicts, the divergence and charts with no network, in light and dark', async () => {
  const page = await openPage(renderHtml(runDocument(judged)));
  expect(await textOf(page, '.tile .verdict')).toEqual([
    '✗ wrong at step 4',
    '✓ right',
    '✗ wrong, 38× too low',
    '✗ wrong',
  ]);
  await page.getByText('Not judged: time (not predicted)').click();
  await expect.poll(() => textOf(page, 'details .verdict')).toEqual(['– not predicted']);
  expect(await textOf(page, '#divergence tr')).toEqual([
    'Predicted 2 3 4 7 10 3 4 7 10 3 8',
    'Actual 2 3 4 5 3 4 7 10 3 8',
  ]);
  expect(await textOf(page, '.listing tr.bad')).toEqual(['+ ran but not predicted 5 continue 0 1']);
  await page.locator('#amounts svg', { hasText: '38× too low' }).waitFor();
  expect(await textOf(page, '#hot-spots h3')).toHaveLength(4);
  expect(await accessibilityFaults(page)).toEqual([]);
  await page.emulateMedia({ colorScheme: 'dark' });
  expect(await accessibilityFaults(page)).toEqual([]);

  await page.setViewportSize({ width: 360, height: 700 });
  await expect.poll(() => page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
});

test('the keyboard switches predictions, opens a folded loop and goes to a line', async () => {
  const loop = await traced({ 'total.py': TOTAL }, 'total(range(30))');
  const page = await openPage(
    renderHtml(
      runDocument(withAnswer(withAnswer(loop, MISTAKEN), { trace: loop.question!.steps })),
    ),
  );
  await page.keyboard.press('Tab');
  await page.keyboard.press('ArrowRight');
  expect(await focusedKey(page)).toBe('tab 1');
  expect(await textOf(page, '.tile .verdict')).toContain('✓ right');
  expect(await page.locator('#divergence').count()).toBe(0);

  await page.getByRole('button', { name: '28 more passes like the one above' }).press('Enter');
  expect(await page.locator('.steps tbody tr').count()).toBe(123);
  expect(await focusedKey(page)).toBe('step 5');
  await page.keyboard.press('ArrowDown');
  await page.keyboard.press('Enter');
  expect(await focusedKey(page)).toBe('line total.py:4');
});

test('in the editor, updates keep the place and the focus, and clicks reach the host', async () => {
  const actions = [
    { id: 'again', label: 'Run again' },
    { id: 'save', label: 'Save' },
    { id: 'debug', label: 'Debug first divergence', needs: 'divergence' as const },
  ];
  const page = await openPage(
    renderHtml(runDocument(withActual(small, { notMeasured: {} }), { actions })),
    {
      editor: true,
      viewport: { width: 900, height: 300 },
    },
  );
  expect(await textOf(page, '[role=status]')).toEqual(['Measuring…']);
  expect(await page.getByText('Debug first divergence').count()).toBe(0);
  const top = async () => (await page.locator('#source').boundingBox())!.y;
  await page.locator('#source').evaluate((source) => source.scrollIntoView());
  await page.locator('[data-key="line total.py:3"]').focus();
  const before = await top();

  await send(page, { type: 'view', view: runDocument(judged, { actions }) });
  expect(await textOf(page, '[role=status]')).toEqual(['']);
  expect(Math.abs((await top()) - before)).toBeLessThan(2);
  expect(await focusedKey(page)).toBe('line total.py:3');

  await page.keyboard.press('Enter');
  expect(await textOf(page, '.lead .button:visible')).toEqual([
    'Debug first divergence',
    'More actions',
  ]);
  await page.getByText('Debug first divergence').click();
  await page.getByText('More actions').press('Enter');
  expect(await accessibilityFaults(page)).toEqual([]);
  for (const key of ['Tab', 'ArrowDown', 'Enter']) await page.keyboard.press(key);
  expect(await page.getByText('Save').isVisible()).toBe(false);
  await page.getByRole('tab').last().click();
  expect(await page.evaluate('posted.filter(({ type }) => type !== "width")')).toEqual([
    { type: 'ready' },
    { type: 'reveal', file: 'total.py', line: 3 },
    { type: 'action', id: 'debug', tab: 0 },
    { type: 'action', id: 'save', tab: 0 },
    { type: 'select', tab: 1 },
  ]);
});

test('hostile text stays text, under a policy that allows only the page’s own script', async () => {
  const html = renderHtml(runDocument(hostile(small)));
  const page = await openPage(html);
  for (const tab of await page.getByRole('tab').all()) {
    await tab.click();
    await page.evaluate(() =>
      document.querySelectorAll('details').forEach((details) => (details.open = true)),
    );
    await page.locator('[aria-label="Prompt"] pre').waitFor();
    const text = (await page.locator('main').textContent())!;
    expect(text).toContain('</script><img src=x onerror=alert(1)>');
    expect(text).not.toMatch(/[^\P{Cc}\n\t]|\u202e/u);
    expect(await page.locator('main :is(img, a, script)').count()).toBe(0);
  }
  expect(/Content-Security-Policy" content="(.*?)"/.exec(html)![1]).toMatch(
    /^default-src 'none'; script-src 'sha256-[^ ]+'; style-src 'sha256-[^ ]+';/,
  );
});
