import path from 'node:path';
import { expect, test, vi } from 'vitest';
import { devPython } from '../../scripts/tools/python';
import { waysToGrow } from '../../src/check/size/ways';
import type { Run } from '../../src/core/run';
import { languageOf } from '../../src/languages/registry';
import { suppliedAsker, type Asker } from '../../src/predict/asker';
import { findCliff } from '../../src/study/cliff';
import { smallestFailure } from '../../src/study/failure';
import { studyView } from '../../src/study/report/document';
import { workspace } from '../support/workspace';

/** A script sees the run, which no real asker does. */
type Scripted = Asker & { script: (run: Run) => string };
const scripted = (script: Scripted['script']): Scripted => ({ ...suppliedAsker('', 's'), script });
vi.mock(import('../../src/predict/predict'), async (original) => {
  const { predict } = await original();
  return {
    predict: (asker: Asker, run: Run) =>
      predict(suppliedAsker((asker as Scripted).script(run), asker.model), run),
  };
});

const SOURCE = `
  def above(limit, items):
      found = 0
      for item in items:
          if item > limit:
              found += 1
      return found
`;
const spec = (call: string) => ({
  file: path.join(workspace({ 'm.py': SOURCE }), 'm.py'),
  call,
  runtimes: { python: devPython() },
});
const truth = ({ question }: Run): string => JSON.stringify({ trace: question!.steps });
const SEARCH = { name: 'n', values: [] };

test('the size is found in the call, and the smallest call that is refused', async () => {
  const refuses = scripted((run) => (run.question!.steps.length > 30 ? 'Too long.' : truth(run)));
  const cliff = await findCliff(spec('above(4, [3, 9, 1])'), SEARCH, [refuses]);
  const { notes, models } = studyView(cliff);
  const { run } = smallestFailure(cliff)!;
  expect(notes[0]).toBe('n is the length of what was [3, 9, 1].');
  expect(models[0].finding).toMatch(/^It is right up to .* it gave no readable answer\.$/);
  expect(run.target.call).toMatch(/^above\(4, \[[\d, ]+\]\)$/);
  expect(run.question!.steps.length).toBeGreaterThan(30);
  expect(run.question!.steps.length).toBeLessThan(42);
});

test('breaking off is a failure, and Cancel keeps the sizes that were answered', async () => {
  const cancel = new AbortController();
  const tires = scripted((run) =>
    run.question!.steps.length > 10 ? truth(run).slice(0, 30) : truth(run),
  );
  const cliff = await findCliff(
    spec('above(0, range(n))'),
    { name: 'n', values: [1, 9, 20] },
    [tires],
    {
      signal: cancel.signal,
      onProgress: (status) => status.startsWith('n = 20') && cancel.abort(),
    },
  );
  expect(cliff.stopped).toBe('It was cancelled at n = 20.');
  expect(studyView(cliff).models[0].finding).toMatch(
    /At n = 9 \(29 steps\) it broke off after \d+ of/,
  );
});

test('a search keeps to its budget, and says so', async () => {
  const cliff = await findCliff(spec('above(0, range(n))'), SEARCH, [scripted(truth)], {
    requests: 2,
  });
  expect([cliff.points.length, cliff.stopped]).toEqual([2, 'The budget of 2 requests ran out.']);
});

test.each(['a.py', 'a.js'])('a longer literal in %s stays sorted and distinct', async (file) => {
  const { inputs } = await languageOf(file).syntax();
  const itemsAt = (call: string, size: number): number[] =>
    JSON.parse(waysToGrow({ setup: '', call }, inputs)[0].at(size)!.call.slice(2, -1));
  for (const size of [1, 4, 17, 300]) {
    const rising = itemsAt('f([1, 3, 5])', size);
    expect(rising).toEqual([...new Set(rising)].sort((a, b) => a - b));
    expect(rising).toHaveLength(size);
    expect(itemsAt('f([1, 0, 1, 1])', size).every((item) => item >= 0 && item <= 1)).toBe(true);
  }
});
