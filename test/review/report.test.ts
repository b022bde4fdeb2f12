import { readFileSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import axe from 'axe-core';
import MarkdownIt from 'markdown-it';
import { expect, onTestFinished, test } from 'vitest';
import { launchBrowser } from '../../scripts/tools/browser';
import { unreachedIn } from '../../src/review/changed-files';
import { reviewDocument } from '../../src/review/report/document';
import { renderHtml } from '../../src/document/html';
import { renderMarkdown } from '../../src/document/markdown';
import { diffMarks } from '../../src/review/report/marks';
import { reviewSummary } from '../../src/review/report/summary';
import { renderTerminal } from '../../src/document/terminal';
import { claimLine, claimRows, headline, memoryText } from '../../src/review/report/words';
import type { Review } from '../../src/review/format';
import { parseStored, readStored } from '../../src/results/stored';
import { REVIEW } from '../../src/review/kind';
import { workspace } from '../support/workspace';

const FIXTURE = path.join(__dirname, '../fixtures/formats/review-1.ftreview');
const saved = readStored(FIXTURE, REVIEW);
const HOSTILE = '<img src=x>`|[a](b)\x1b[31m';
const hostile: Review = {
  ...saved,
  verdict: 'behaviour-changed',
  labels: { old: HOSTILE, new: HOSTILE },
  notes: [{ code: 'any', text: HOSTILE }],
  behaviour: {
    ...saved.behaviour,
    finding: {
      input: { setup: HOSTILE, call: HOSTILE },
      earlier: [],
      foundWith: null,
      origin: 'search',
      differences: [{ kind: 'result', where: HOSTILE, old: HOSTILE, new: HOSTILE }],
      test: `\`\`\`\n${HOSTILE}`,
    },
  },
};

test('a review saved in format 1 opens, and a damaged one is refused', () => {
  expect(headline(saved)).toBe(
    'It depends: slower below about n = 5,000, faster above, over 52× the memory',
  );
  const text = readFileSync(FIXTURE, 'utf8');
  expect(() => parseStored(text.slice(0, 500), 'a', REVIEW)).toThrow(/not whole JSON/);
  expect(() => parseStored(JSON.stringify({ ...saved, cases: [] }), 'a', REVIEW)).toThrow(
    /a case that it lacks/,
  );
});

test('a claim stands beside the truth, and gets no credit for a gain that is not there', () => {
  const cases = [{ ...saved.cases[0], peakBytes: { old: 1e6, new: 4e6 } }];
  const gain: Review = {
    ...saved,
    cases,
    verdict: 'faster',
    speedup: 1.3,
    interval: { low: 1.2, high: 1.4 },
    memoryRatio: 4,
  };
  const none: Review = {
    ...gain,
    verdict: 'no-clear-difference',
    speedup: 1,
    interval: { low: 0.98, high: 1.02 },
  };
  const [claim] = saved.claims;
  expect(claimLine(claim, gain)).toBe('claimed 10×, measured 1.30× (1.20 to 1.40), 4× the memory');
  const judged = (speedup: number, review: Review) =>
    claimRows({ ...claim, speedup }, review)[1][3].text;
  expect([judged(10, gain), judged(1.5, gain), judged(1.5, none), judged(1, none)]).toEqual([
    '7.7× too high',
    'within 2×',
    'it is not faster',
    'within 2×',
  ]);
});

test('a review that timed nothing says so in every form, and never that there is no difference', () => {
  const untimed: Review = {
    ...saved,
    verdict: 'no-clear-difference',
    speedup: null,
    interval: null,
    growth: [],
    cases: saved.cases.map((one) => ({ ...one, speed: null })),
  };
  for (const text of [
    headline(untimed),
    reviewSummary(untimed),
    renderMarkdown(reviewDocument(untimed)),
    renderHtml(reviewDocument(untimed)).match(/"headline":.*?}/)![0],
    renderTerminal(reviewDocument(untimed), { colour: false, width: 100 }),
    diffMarks(untimed, untimed.files[0], 'new', 1)[0].text,
  ]) {
    expect(text).toContain('Speed not measured');
    expect(text).not.toMatch(/no.clear.difference/i);
  }
});

test('every text form lists the same unreached lines, and keeps the reason for a claim', () => {
  const unreached = Array.from({ length: 23 }, (_, at) => at + 1);
  const review = { ...saved, files: [{ ...saved.files[0], unreached }] };
  const doc = reviewDocument(review);
  for (const text of [
    renderTerminal(doc, { colour: false, width: 100 }),
    renderMarkdown(doc),
    reviewSummary(review),
  ]) {
    expect(text).toMatch(/No input reached 23 changed lines[^]*\.py:20.*\n.*and 3 more/);
    expect(text).toContain('A table replaces the inner loop.');
  }
});

test('a peak under the floor is never called about the same as one above it', () => {
  const cases = [{ ...saved.cases[0], peakBytes: { old: 4000, new: 10_800 } }];
  expect(memoryText({ ...saved, cases, memoryRatio: 1.08 })).toBe('over 1.1× the memory');
});

test('text from a program stays text in Markdown and in a terminal', () => {
  expect(
    new MarkdownIt({ html: true }).render(renderMarkdown(reviewDocument(hostile))),
  ).not.toMatch(/<img|<a /);
  expect(renderTerminal(reviewDocument(hostile), { colour: false, width: 60 })).not.toContain(
    '\x1b',
  );
});

test('the page plots both versions, keeps text as text, and passes an accessibility check', async () => {
  const root = workspace({
    'saved.html': renderHtml(reviewDocument(saved)),
    'hostile.html': renderHtml(reviewDocument(hostile)),
  });
  const browser = await launchBrowser();
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  await page.goto(pathToFileURL(path.join(root, 'saved.html')).href);
  await page.getByText('crossover ≈ 5,000').waitFor();
  expect(await page.locator('.chart circle').count()).toBe(12);
  expect(await page.locator('.diff .old .chip.hot').count()).toBeGreaterThan(0);
  expect(await page.locator('.diff .new .chip.hot').count()).toBeGreaterThan(0);
  for (const colorScheme of ['light', 'dark'] as const) {
    await page.emulateMedia({ colorScheme });
    const found = await page.evaluate<axe.AxeResults>(`${axe.source};axe.run()`);
    expect(found.violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`)).toEqual([]);
  }
  await page.goto(pathToFileURL(path.join(root, 'hostile.html')).href);
  await page.getByText('As a test').waitFor();
  expect(await page.locator('img, a').count()).toBe(0);
});

test('in the diff editor, the verdict is not put on the last line of the function before', () => {
  const text = `def e():\n    pass\n\ndef f(${'argument, '.repeat(9)}):\n    pass\n`;
  const file = { ...saved.files[0], text: { old: text, new: text }, unreached: [] };
  expect(diffMarks(saved, file, 'new', 4)[0]!.line).toBe(3);
});

test('in the diff editor, the verdict leaves a long header for a short line, where it can be seen', () => {
  const text = `x = 1\ndef f(${'argument, '.repeat(9)}):\n    y = 12345\n    pass\n`;
  const marks = diffMarks(
    saved,
    { ...saved.files[0], text: { old: text, new: text }, unreached: [3] },
    'new',
    2,
  );
  expect(marks.map(({ line, text }) => `${line} ${text.slice(0, 12)}`)).toEqual([
    '1 ≠ It depends',
    '5 6.98 ms, slo',
    '3 not reached',
  ]);
});

test('a change at the end of a statement of 50,000 lines is found to be unreached', () => {
  const table = (last: number) => `def f():\n  return [\n${'1,\n'.repeat(50_000)}${last}]\n`;
  const pair = { file: { old: 'a.py', new: 'a.py' }, text: { old: table(1), new: table(2) } };
  const statements = [{ kind: 'return', owner: 0, line: 2, headerEnd: 50_003 }];
  expect(unreachedIn(pair, { outline: { statements } }, new Set())).toEqual([2]);
});
