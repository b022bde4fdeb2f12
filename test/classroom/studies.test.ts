import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test, vi } from 'vitest';
import { devPython } from '../../scripts/tools/python';
import { findCliff } from '../../src/study/cliff';
import { galleryFile, lessons, recordedRun, recordingFile } from '../../src/classroom/gallery';
import { repliesView } from '../../src/classroom/recorded-replies';
import { shakeIt } from '../../src/study/shake-it';
import { readStored } from '../../src/results/stored';
import { STUDY } from '../../src/study/kind';
import type { Run } from '../../src/core/run';
import type { Step } from '../../src/core/step';
import { SHAKES } from '../../src/core/variant';
import { modelAsker, suppliedAsker, type Asker } from '../../src/predict/asker';
import { terminalText } from '../../src/results/forms';
import { curveOf } from '../../src/study/report/cliff-view';
import { studyView } from '../../src/study/report/document';
import { check } from '../../src/check/check';
import { shake } from '../../src/check/shake';
import { withLaterFigures } from '../results/support';
import { foretrace } from '../support/cli';
import { workspace } from '../support/workspace';

const FILES = {
  'count.py': `
    def count_even(limit, *, start=0):
        """Counts."""
        found = 0
        for number in range(start, limit):
            if number % 2 == 0:
                found += 1
        return f"{found}"
  `,
  'count.ts': `
    export function countEven(limit: number, { start = 0 } = {}) {
      let found = 0;
      for (let number = start; number < limit; number++) {
        if (number % 2 === 0) {
          found += 1;
        }
      }
      return { found };
    }
  `,
};

const specOf = (file: string, call: string, files: Record<string, string> = FILES) => ({
  file: path.join(workspace(files), file),
  call,
  runtimes: { python: devPython() },
});

/** A script sees the run, which no real asker does. */
type Scripted = Asker & { trace?: (run: Run) => Step[] };
const scripted = (trace: Scripted['trace']): Scripted => ({
  ...suppliedAsker('', 'scripted'),
  trace,
});
vi.mock(import('../../src/predict/predict'), async (original) => {
  const { predict } = await original();
  return {
    predict: (asker: Scripted, run: Run) =>
      predict(
        asker.trace
          ? suppliedAsker(JSON.stringify({ trace: asker.trace(run) }), asker.model)
          : asker,
        run,
      ),
  };
});

test('the cliff is where a trace stops being right, and the cap is marked', async () => {
  const tires = scripted(({ question }) => question!.steps.slice(0, 10));
  const cliff = await findCliff(
    specOf('count.py', 'count_even(n)'),
    { name: 'n', values: [1, 2, 4, 50] },
    [tires],
    { ask: 40 },
  );
  const { models, notes } = studyView(cliff);
  expect(curveOf(cliff, 0).map(({ asked, reached, capped }) => [asked, reached, capped])).toEqual([
    [6, 6, false],
    [8, 8, false],
    [13, 10, false],
    [40, 10, true],
  ]);
  expect(models[0].finding).toBe(
    'It is right up to n = 2 (8 steps). At n = 4 (13 steps) it got the trace wrong.',
  );
  expect(notes).toEqual(['From n = 50, only the first 40 steps were asked for in order.']);
});

test.each([
  ['count.py', 'count_even(3, start=1)'],
  ['count.ts', 'countEven(3)'],
])('every shake of %s changes its text and keeps its behaviour', async (file, call) => {
  const run = await check(specOf(file, call), [], { only: ['trace'] });
  const texts: Record<string, string> = {};
  for (const kind of SHAKES) {
    const shaken = await shake(run, kind, 1);
    if ('skipped' in shaken) expect.fail(`${kind}: ${shaken.skipped}`);
    expect(shaken.run.actual.outcome).toEqual(run.actual.outcome);
    texts[kind] = shaken.run.sources[0].text;
  }
  expect(texts.rename).not.toMatch(/count_?even|limit/i);
  expect(texts['misleading-comments']).toMatch(/This loop/);
  expect(new Set([run.sources[0].text, ...Object.values(texts)]).size).toBe(5);
});

test('a shake that alters behaviour is left out', async () => {
  const run = await check(
    specOf('a.py', 'names(1)', { 'a.py': 'def names(first):\n    return list(locals())\n' }),
    [],
    { only: ['trace'] },
  );
  expect(await shake(run, 'rename', 1)).toEqual({
    kind: 'rename',
    skipped: 'the change altered what the call does',
  });
});

test('only a prediction that changed counts as moved, wherever its lines went', async () => {
  const gullible = scripted(({ question, sources }) =>
    question!.steps.filter(
      (line) =>
        !(
          sources[0].text.includes('#') &&
          /found \+=/.test(sources[0].text.split('\n')[Number(line) - 1])
        ),
    ),
  );
  const shaking = await shakeIt(specOf('count.py', 'count_even(3)'), [gullible]);
  const [{ finding }] = studyView(shaking).models;
  expect(finding).toBe(
    'The prediction moved under 1 of 4 changes. Asked again with no change, it stayed the same.',
  );
  const lines = (await terminalText(STUDY, shaking)).split('\n');
  const moved = lines.filter((line) => /↕ \d/.test(line)).map((line) => line.trim().split(/ {2,}/));
  expect(moved).toEqual([['6', 'found += 1', '2', '2', '2', '2', '2', '↕ 0', '2']]);
});

test.each([
  ['cliff', ['--call', 'count_even(n)', '--size', 'n=1,3'], 'Steps asked'],
  ['shake', ['--call', 'count_even(2)', '--change', 'reformat'], 'Another layout'],
])('%s saves whole, and is shown again with no source', async (command, args, shown) => {
  const cwd = workspace(FILES);
  const first = await foretrace(
    [command, 'count.py', ...args, '--model', 'baseline', '--out', 'a.ftstudy'],
    { cwd },
  );
  expect(first).toMatchObject({ code: 0, stdout: expect.stringContaining(shown) });
  const elsewhere = workspace({ 'a.ftstudy': readFileSync(path.join(cwd, 'a.ftstudy')) });
  expect((await foretrace(['show', 'a.ftstudy'], { cwd: elsewhere })).stdout).toBe(first.stdout);
});

test('a call that does not use the size is refused', async () => {
  const { code, stderr } = await foretrace(
    ['cliff', 'count.py', '--call', 'count_even(3)', '--size', 'n=1,2', '--model', 'baseline'],
    { cwd: workspace(FILES) },
  );
  expect([code, stderr]).toEqual([2, expect.stringContaining('Put n where the size goes')]);
});

test('a mistake in the call ends a study before any model is asked', async () => {
  const complete = vi.fn();
  const never = modelAsker({ model: 'never', identity: 'never', complete });
  const problem = /the call raised NameError: name 'first' is not defined\./;
  const spec = specOf('count.py', 'count_even(first + n)');
  await expect(findCliff(spec, { name: 'n', values: [1, 2] }, [never])).rejects.toThrow(problem);
  await expect(shakeIt(spec, [never])).rejects.toThrow(problem);
  expect(complete).not.toHaveBeenCalled();
});

test.each(['cliff-1.ftstudy', 'shake-1.ftstudy'])('%s opens whole', (name) => {
  const file = path.join(__dirname, '../fixtures/formats', name);
  expect(readStored(file, STUDY)).toEqual(withLaterFigures(readFileSync(file, 'utf8')));
});

test.each(lessons())('the recording of $file is of that program and call', (lesson) => {
  const { sources, target, predictions, actual } = recordedRun(lesson);
  expect([sources[0].text, target.call]).toEqual([
    readFileSync(galleryFile(lesson.file), 'utf8'),
    lesson.call,
  ]);
  expect(actual.outcome?.kind).toBe('returned');
  expect(predictions[0]).toMatchObject({ model: 'a large chat model', origin: 'supplied' });
  for (const { prompt } of predictions) expect(prompt).toContain(`predict ${lesson.call}`);
  expect(readFileSync(recordingFile(lesson), 'utf8')).not.toMatch(/\/(tmp|home|root|Users)\//);
});

test("the gallery says what the lessons' texts say the large model got wrong", () => {
  const wrong = lessons().flatMap((lesson) => {
    const [large] = repliesView(recordedRun(lesson)).replies;
    return large!.right ? [] : [[lesson.file, large!.mistakes.replace(/ Right on.*/, '')]];
  });
  expect(wrong).toEqual([
    ['drift.py', 'Wrong on counts, checkpoints and result.'],
    ['hot_line.py', 'Wrong on checkpoints. It was sure of its checkpoints.'],
    ['dice.js', 'Wrong on counts, checkpoints and result.'],
  ]);
  expect(repliesView(recordedRun(lessons()[0]!)).rows).toContainEqual(
    expect.objectContaining({
      actual: 'stock = 443 at visit 1,000',
      cells: expect.arrayContaining([expect.objectContaining({ text: 'stock = 343' })]),
    }),
  );
});
