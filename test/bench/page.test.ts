import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { launchBrowser } from '../../scripts/tools/browser';
import { foretrace } from '../support/cli';
import { workspace } from '../support/workspace';

test('the report loads nothing, keeps text as text, and opens a case in one click', async () => {
  const file = path.join(workspace({}), 'report.html');
  await foretrace(['score', path.join(__dirname, '../fixtures/formats/bench-1'), '--out', file]);
  const browser = await launchBrowser();
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  const events: string[] = [];
  page.on('request', (request) => events.push(request.url()));
  page.on('pageerror', (error) => events.push(error.message));
  await page.goto(pathToFileURL(file).href);
  expect(await page.locator('#leaderboard tbody').innerText()).toMatch(/scripted · direct\s+50.0%/);

  await page.locator('.errors').getByRole('button', { name: 'loop left early' }).click();
  expect(await page.locator('#cases tbody th .link').allInnerTexts()).toEqual(['<b>two</b>']);
  await page.locator('#cases tbody th .link').click();
  await page.getByText('First divergence').first().waitFor();
  expect(await page.locator('h1').innerText()).toBe('total(2)');
  await page.goBack();
  await page.locator('#leaderboard').waitFor();
  expect(events).toEqual([pathToFileURL(file).href]);

  await page.goForward();
  await page.reload();
  await expect
    .poll(() => page.locator('h1').allInnerTexts(), { timeout: 20_000 })
    .toEqual(['total(2)']);
  for (const link of [0, 1]) {
    await page.getByRole('button', { name: 'All cases' }).click();
    await page.waitForFunction('history.state === null');
    expect(await page.locator('#leaderboard').count()).toBe(1);
    await page.locator('#cases tbody th .link').nth(link).click();
  }
});
