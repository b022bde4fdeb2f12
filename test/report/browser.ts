import { readFileSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Browser, BrowserContextOptions, Page } from 'playwright-core';
import { expect, onTestFinished } from 'vitest';
import { launchBrowser } from '../../scripts/tools/browser';
import { afterFile } from '../support/after-file';
import { workspace } from '../support/workspace';

let browser: Promise<Browser> | undefined;

/** One browser serves a file's tests. */
function sharedBrowser(): Promise<Browser> {
  if (browser !== undefined) return browser;
  const launched = (browser = launchBrowser());
  afterFile.push(async () => {
    browser = undefined;
    await (await launched).close();
  });
  return launched;
}

/**
 * Opens a page from a file with the network off. The test fails if the page asks for anything,
 * throws, opens a dialog or breaks its own policy. With `editor`, the page finds a host, and what
 * it posts is in `window.posted`.
 */
export async function openPage(
  html: string,
  { editor = false, ...options }: BrowserContextOptions & { editor?: boolean } = {},
): Promise<Page> {
  const url = pathToFileURL(path.join(workspace({ 'page.html': html }), 'page.html')).href;
  const context = await (await sharedBrowser()).newContext({ offline: true, ...options });
  const page = await context.newPage();
  const problems: string[] = [];
  page.setDefaultTimeout(20_000);
  page.on(
    'request',
    (request) => request.url() !== url && problems.push(`asked for ${request.url()}`),
  );
  page.on('pageerror', (error) => problems.push(String(error)));
  page.on('console', (message) => problems.push(message.text()));
  page.on('dialog', (dialog) => void (problems.push('a dialog'), dialog.dismiss()));
  onTestFinished(async () => {
    await context.close();
    expect(problems).toEqual([]);
  });
  if (editor) {
    await page.addInitScript(`window.posted = [];
      window.acquireVsCodeApi = () => ({ postMessage: (m) => posted.push(m), getState() {}, setState() {} });`);
  }
  await page.goto(url);
  return page;
}

/** What axe finds wrong, by rule and element. */
export async function accessibilityFaults(page: Page): Promise<string[]> {
  if (!(await page.evaluate('"axe" in window'))) {
    await page.evaluate(readFileSync(require.resolve('axe-core/axe.min.js'), 'utf8'));
  }
  return page.evaluate(`axe.run({ preload: false, resultTypes: ['violations'] }).then(({ violations }) =>
    violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => id + ': ' + html.slice(0, 120))))`);
}

export const textOf = async (page: Page, selector: string): Promise<string[]> =>
  (await page.locator(selector).allInnerTexts()).map((text) => text.replace(/\s+/g, ' ').trim());

export const focusedKey = (page: Page): Promise<string | undefined> =>
  page.evaluate(() => (document.activeElement as HTMLElement).dataset.key);
