import path from 'node:path';
import { BASELINE } from '../../src/predict/asker';
import type { Run } from '../../src/core/run';
import { runDocument } from '../../src/check/report/document';
import { renderHtml } from '../../src/document/html';
import { renderPresentation } from '../../src/classroom/present';
import { check } from '../../src/check/check';
import { launchBrowser } from '../tools/browser';
import { devPython } from '../tools/python';
import type { BenchRow } from './row';
import { medianSeconds } from './timing';

const SOURCE = `def evens(n):
    count = 0
    for i in range(n):
        if i % 2 == 0:
            count += 1
    return count
`;

function runOf(steps: number): Promise<Run> {
  const file = path.resolve('examples/reported.py');
  const spec = { file, call: `evens(${steps / 2.5})`, overrides: { [file]: SOURCE } };
  return check({ ...spec, runtimes: { python: devPython() } }, [BASELINE], {
    only: ['trace'],
  });
}

export async function bench(): Promise<BenchRow[]> {
  const [long, short] = [await runOf(1_000_000), await runOf(1_000)];
  const browser = await launchBrowser();
  const open = (run: Run) => async (): Promise<void> => {
    const page = await browser.newPage();
    await page.setContent(renderHtml(runDocument(run)));
    await page.locator('#traces svg').waitFor();
    await page.close();
  };
  const times = await medianSeconds({ long: open(long), short: open(short) }, 5).finally(() =>
    browser.close(),
  );
  const size = (run: Run): number => Buffer.byteLength(renderPresentation(run));
  const peer = 'The same for a thousand steps';
  return [
    {
      work: 'Writing and opening the report of a million steps',
      ours: times.long,
      peer,
      theirs: times.short,
      unit: 'seconds',
      goal: 1.5,
    },
    {
      work: 'The page for a class, from a million steps',
      ours: size(long),
      peer,
      theirs: size(short),
      unit: 'bytes',
      goal: 1.1,
    },
  ];
}
