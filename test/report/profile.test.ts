import { readFileSync } from 'node:fs';
import type { Profiler } from 'node:inspector';
import path from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import * as z from 'zod';
import { npmPackages } from '../../scripts/tools/nodes';
import { RUN } from '../../src/check/kind';
import { runDocument } from '../../src/check/report/document';
import type { Frame } from '../../src/core/actual';
import { rankHotSpots } from '../../src/core/hot-spots';
import type { Run } from '../../src/core/run';
import { callTreeOf } from '../../src/core/stacks';
import { renderHtml } from '../../src/document/html';
import { formFor, formsOf } from '../../src/results/forms';
import { accessibilityFaults, openPage, textOf } from './browser';
import { traced, withActual, withAnswer } from './runs';

const SOURCE = `
  def main():
      return parse() + count()
  def parse():
      text = 'a' * 10
      return len(text)
  def count():
      return 1`;
const MARKUP = '<img src=x onerror=alert(1)>';

let bare: Run, run: Run;
beforeAll(async () => {
  bare = await traced({ 'a.py': SOURCE }, 'main()');
  const frames: Frame[] = [
    ...bare.sources[0]!.outline.functions.map(({ name, line }): Frame => ({
      kind: 'project',
      name,
      file: 'a.py',
      line,
    })),
    { kind: 'library', name: MARKUP, file: '/lib/text.py', line: 9 },
  ];
  const stacks = [
    { frames: [0, 2], seconds: 0.02 },
    { frames: [0, 1], seconds: 0.03 },
    { frames: [0, 1, 3], seconds: 0.05 },
  ];
  const seconds = Object.entries({ 4: 0.06, 5: 0.02, 7: 0.02 }).map(([line, cost]) => ({
    ...{ file: 'a.py', line: Number(line), cost },
  }));
  run = withActual(
    { ...bare, target: { ...bare.target, root: '/my project' } },
    {
      seconds: 0.1,
      notMeasured: {},
      callTree: callTreeOf({ frames, stacks }, seconds, bare.sources),
      ...rankHotSpots({ seconds, bytes: null }, bare.sources, null),
    },
  );
});

const saved = async <Content>(name: string, from = run): Promise<Content> =>
  JSON.parse(await formFor(formsOf(RUN), name)!.render(from)) as Content;

test('the flame graph marks the prediction, and zooms and goes to the source by mouse and keys', async () => {
  const judged = withAnswer(run, { hotFunctions: ['count', 'main', 'nothing'] });
  const page = await openPage(renderHtml(runDocument(judged)), { editor: true });
  const bars = (): Promise<string[]> => textOf(page, '.flame > button');
  const all = ['The whole call', '▲2 main', 'parse', MARKUP, '▲1 count'];
  expect(await bars()).toEqual(all);
  await page.locator('.flame > button', { hasText: 'parse' }).hover();
  expect(await textOf(page, '.flame-detail')).toEqual([
    'parse a.py:3 80 ms, 80% of the call · own time, from all callers: 80%',
  ]);
  for (const colorScheme of ['light', 'dark'] as const) {
    await page.emulateMedia({ colorScheme });
    expect(await accessibilityFaults(page)).toEqual([]);
  }

  await page.locator('.flame > button', { hasText: 'parse' }).click();
  expect(await bars()).toEqual(all.slice(0, 4));
  await page.locator('.flame-detail button').click();
  await page.keyboard.press('Shift+Tab');
  for (const key of ['Escape', 'ArrowDown', 'ArrowDown', 'ArrowRight', 'Control+Enter', 'Enter'])
    await page.keyboard.press(key);
  expect(await bars()).toEqual(['The whole call', '▲2 main', '▲1 count']);
  expect(await page.evaluate('posted.filter(({ type }) => type === "reveal")')).toEqual([
    { type: 'reveal', file: 'a.py', line: 3 },
    { type: 'reveal', file: 'a.py', line: 6 },
  ]);
});

test("a file for speedscope fits speedscope's own schema", async () => {
  const release = path.join(
    npmPackages('speedscope@1.25.0'),
    'node_modules/speedscope/dist/release',
  );
  const schema = readFileSync(path.join(release, 'file-format-schema.json'), 'utf8');
  const file = await saved('RUN.speedscope.JSON');
  z.fromJSONSchema(JSON.parse(schema) as object).parse(file);
  expect(file).toMatchObject({
    shared: {
      frames: expect.arrayContaining([{ name: 'parse', file: '/my project/a.py', line: 3 }]),
    },
    profiles: [
      {
        unit: 'seconds',
        endValue: expect.closeTo(0.1),
        samples: [
          [0, 1],
          [0, 1, 2],
          [0, 3],
        ],
      },
    ],
  });
});

test("a .cpuprofile has V8's addresses and line numbers, and the run's times", async () => {
  const { nodes, samples, timeDeltas, endTime } = await saved<Profiler.Profile>('run.cpuprofile');
  const named = (name: string) => nodes.find(({ callFrame }) => callFrame.functionName === name)!;
  const { id, callFrame, hitCount, positionTicks, children } = named('parse');
  expect([nodes[0], named('(root)').children, children]).toEqual([
    named('(root)'),
    [named('main').id],
    [named(MARKUP).id],
  ]);
  expect(callFrame).toMatchObject({ url: 'file:///my%20project/a.py', lineNumber: 2 });
  expect(samples!.filter((sample) => sample === id)).toHaveLength(hitCount!);
  expect([endTime / 1e6, (hitCount! * timeDeltas![1]!) / 1e6]).toEqual([
    expect.closeTo(0.1, 4),
    expect.closeTo(0.03, 4),
  ]);
  expect(positionTicks!.map(({ line, ticks }) => [line, ticks / hitCount!])).toEqual([
    [4, expect.closeTo(0.75)],
    [5, expect.closeTo(0.25)],
  ]);

  const onWindows = { ...run, target: { ...run.target, root: 'C:\\work' } };
  const { nodes: theirs } = await saved<Profiler.Profile>('run.cpuprofile', onWindows);
  expect(theirs[1]!.callFrame.url).toBe('file:///C:/work/a.py');
});

test.each(['a.cpuprofile', 'a.speedscope.json'])('a run with no profile gives no %s', (name) =>
  expect(saved(name, bare)).rejects.toMatchObject({ code: 'not-in-run' }),
);
