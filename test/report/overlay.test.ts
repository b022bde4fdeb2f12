import path from 'node:path';
import { expect, test } from 'vitest';
import { judge } from '../../src/core/judge';
import { answerFrom, NOTHING_PREDICTED } from '../../src/core/answer';
import type { Predicted } from '../../src/core/prediction';
import type { Run } from '../../src/core/run';
import { factsByLine } from '../../src/check/report/view/facts';
import { hoverText } from '../../src/check/report/overlay/hovers';
import { verdictLine } from '../../src/check/report/overlay/lens';
import { lineMarks, type Look } from '../../src/check/report/overlay/marks';
import { renderTraceDiff } from '../../src/check/report/text/diff';
import { renderTraceText } from '../../src/check/report/text/listing';
import { runDocument } from '../../src/check/report/document';
import { renderPlain } from '../../src/document/terminal';
import { LINE_VERDICTS } from '../../src/document/words';
import { check, type CheckOptions } from '../../src/check/check';
import { notesOf } from './runs';
import { workspace } from '../support/workspace';

const FILES = {
  'sums.py': `
    from twice import double
    def total(items):
        n = 0
        for x in items:
            if x < 0:
                continue
            elif x > 99:
                break
            n += double(x)
        return n
    def down(n):
        return n and down(n - 1)
    def pairs(n):
        return sum(double(x) for x in upto(n))
    def upto(n):
        for x in range(n):
            yield x
  `,
  'twice.py': 'def double(x):\n    return 2 * x\n',
};

const traced = (call: string, options: CheckOptions = {}): Promise<Run> =>
  check({ file: path.join(workspace(FILES), 'sums.py'), call }, [], {
    only: ['trace'],
    ...options,
  });

const guess = (run: Run, predicted: Partial<Predicted>, model = 'm') =>
  judge(
    run,
    answerFrom({ model, origin: 'model', predicted: { ...NOTHING_PREDICTED, ...predicted } }),
  );

/** The marked lines of a file, as the editor draws them. */
function drawn(
  run: Run,
  prediction: ReturnType<typeof guess> | null,
  file = 'sums.py',
  look?: Look,
): string {
  const lines = run.sources.find((source) => source.file === file)!.text.split('\n');
  const rows = lineMarks(run, prediction, file, look).map((mark) => {
    const { line, verdict } = mark;
    const glyph =
      verdict === null ? ' ' : LINE_VERDICTS[verdict === 'ran' ? 'outside' : verdict].glyph;
    return `${glyph} ${line} ${lines[line - 1]!.trim()}  ${notesOf(mark)}`.trimEnd();
  });
  return `\n${rows.join('\n')}\n`;
}

const WRONG = [3, 4, 5, 7, 8, 10];

test('each kind of verdict has its own mark, in every file of the run', async () => {
  const run = await traced('total([-1, 4])');
  const prediction = guess(run, { trace: WRONG });
  expect(drawn(run, prediction)).toMatchInlineSnapshot(`
    "
      2 def total(items):  total([-1, 4]) returned 8
    ✓ 3 n = 0
    ≠ 4 for x in items:  wrong: predicted 1×, ran 3×
    ≠ 5 if x < 0:  ◆ first divergence: wrong branch  wrong: predicted 1×, ran 2×
    + 6 continue  wrong: not predicted, ran 1×
    ✓ 7 elif x > 99:
    ✗ 8 break  wrong: predicted 1×, never ran
    + 9 n += double(x)  wrong: not predicted, ran 1×
    ✓ 10 return n
    "
  `);
  expect(drawn(run, prediction, 'twice.py')).toMatchInlineSnapshot(`
    "
    + 2 return 2 * x  wrong: not predicted, ran 1×
    "
  `);
  expect(verdictLine(run, prediction)).toBe('✗ Wrong: trace at step 4 · m');
});

test('a perfect answer to part of a long run has no red mark, and says what it covers', async () => {
  const run = await traced('total([1] * 500)', { ask: 7 });
  const prediction = guess(run, { trace: run.question!.steps });
  expect(drawn(run, prediction)).toMatchInlineSnapshot(`
    "
      2 def total(items):  total([1] * 500) returned 1000
    ✓ 3 n = 0
    ✓ 4 for x in items:  501×
    ✓ 5 if x < 0:  500×
    ✓ 7 elif x > 99:  500×
    ✓ 9 n += double(x)  500×
    · 10 return n
    "
  `);
  expect(verdictLine(run, prediction)).toBe('✓ Right: first 7 steps · covers 7 of 2,503 steps · m');
});

test('a divergence in another function is pointed to from each call that leads there', async () => {
  const run = await traced('total([4])', { scope: 'project' });
  const prediction = guess(run, {
    trace: run.question!.steps.filter((step) => step !== 'twice.py:2'),
  });
  const led = lineMarks(run, prediction, 'sums.py').filter(({ divergence }) => divergence);
  expect(led.map((mark) => [mark.line, mark.divergence, notesOf(mark)])).toEqual([
    [9, 'inside', '◇ call not entered in twice.py:2'],
  ]);
  expect(lineMarks(run, prediction, 'twice.py')).toMatchObject([{ line: 2, divergence: 'here' }]);
  expect(renderPlain(runDocument({ ...run, predictions: [prediction] }))).toMatch(
    /◇ .* 9 │ +n \+= double/,
  );

  const deep = await traced('down(3)');
  const short = lineMarks(deep, guess(deep, { trace: [12, 12] }), 'sums.py');
  expect(short.flatMap(({ divergence }) => divergence ?? [])).toEqual(['here']);
});

test('with little room, notes are worded briefly, and a divergence with none goes above its line', async () => {
  const run = await traced('total([-1, 4])');
  const prediction = guess(run, { trace: WRONG, outcome: { kind: 'returned', value: '0' } });
  expect(drawn(run, prediction, 'sums.py', { columns: 44 })).toMatchInlineSnapshot(`
    "
      2 def total(items):  total([-1, 4]) returned 8
    ✓ 3 n = 0
    ≠ 4 for x in items:  wrong: ran 3×, not 1×
    ≠ 5 if x < 0:  ◆ wrong branch
    + 6 continue  wrong: it ran
    ✓ 7 elif x > 99:
    ✗ 8 break  wrong: never ran
    + 9 n += double(x)  wrong: it ran
    ✓ 10 return n
    "
  `);
  const lifted = lineMarks(run, prediction, 'sums.py', { columns: 24 }).filter(
    ({ above }) => above.length,
  );
  expect(lifted).toMatchObject([{ line: 5, after: [], above: [{ kind: 'divergence' }] }]);
  expect([40, 30, 20].map((room) => verdictLine(run, prediction, room))).toEqual([
    '✗ Wrong: trace at step 4, result · m',
    '✗ Wrong: trace, result · m',
    '✗ Wrong: trace, result',
  ]);
});

test('a line that ran only after the steps asked is not said never to have run', async () => {
  const run = await traced('total([1] * 9 + [-1])', { ask: 7 });
  const marks = lineMarks(run, guess(run, { trace: [3, 4, 5, 6, 4, 5, 7] }), 'sums.py');
  expect(notesOf(marks.find(({ line }) => line === 6)!)).toBe(
    'wrong in the first 7 steps: predicted 1×, ran 0×',
  );
});

test('heat shows measured shares beside predicted ranks, and a hover has the figures', async () => {
  const run = await traced('total([4])');
  const at = (line: number, seconds: number, bytes: number) => ({
    file: 'sums.py',
    line,
    hits: 1,
    seconds,
    bytes,
  });
  run.actual.hotLines = [at(9, 0.07, 0), at(4, 0.029, 5e6), at(3, 0.001, 100)];
  run.actual.allocLines = [at(4, 0.029, 5e6), at(3, 0.001, 100)];
  const prediction = guess(run, { hotLines: [6, 9, 6, 999] });
  expect(drawn(run, prediction)).toMatchInlineSnapshot(`
    "
      2 def total(items):  total([4]) returned 8
    · 3 n = 0
    · 4 for x in items:  29% of the time · allocates 5 MB  2×
    · 5 if x < 0:
      6 continue  ▲ predicted slowest
    · 7 elif x > 99:
    · 9 n += double(x)  70% of the time  ▲ predicted 2nd slowest
    · 10 return n
    "
  `);
  const hover = hoverText(run, prediction, {
    facts: factsByLine(run, prediction, 'sums.py').get(9),
  });
  expect(hover.replaceAll('&emsp;', '')).toContain('| Time | 2nd slowest | slowest: 70 ms, 70% |');
  const heats = lineMarks(run, prediction, 'sums.py').filter(
    (mark) => mark.heat + mark.predictedHeat,
  );
  expect(heats.map(({ line, predictedHeat, heat }) => [line, predictedHeat, heat])).toEqual([
    [4, 0, 2],
    [6, 3, 0],
    [9, 2, 3],
  ]);
});

test('what was not measured says so, and hostile text stays text', async () => {
  const run = await traced('total([])');
  const attack = '[x](command:evil) <img src=x> | **b**';
  const prediction = guess(
    run,
    { trace: [3], outcome: { kind: 'returned', value: attack } },
    attack,
  );
  const hover = hoverText(run, prediction, { isHeader: true });
  expect(hoverText(run, null, { isHeader: true })).toContain('not measured (not asked for)');
  expect(hover).toContain('command:evil');
  expect(hover).not.toMatch(/(?<!\\)(\]\(|<img|\*\*b)/);
});

test('a listing indents calls, names other files, and leaves out the middle of a long loop', async () => {
  expect(`\n${renderTraceText(await traced('total([-1] * 1000 + [4])'))}`).toMatchInlineSnapshot(`
    "
    # total([-1] * 1000 + [4]) in sums.py
    # 3,008 steps

    → total
      3  │ n = 0
      4  │ for x in items:
      5  │   if x < 0:
      6  │     continue
      4  │ for x in items:
      5  │   if x < 0:
      6  │     continue
      4  │ for x in items:
      5  │   if x < 0:
      6  │     continue
      ⋯ 997 more passes (2,991 steps)
      4  │ for x in items:
      5  │   if x < 0:
      7  │   elif x > 99:
      9  │   n += double(x)
        → double in twice.py
          2 │ return 2 * x
      4  │ for x in items:
      10 │ return n
    ← returned 8
    "
  `);
});

test('a listing shows a generator resuming', async () => {
  expect(`\n${renderTraceText(await traced('pairs(1)'))}`).toMatchInlineSnapshot(`
    "
    # pairs(1) in sums.py
    # 5 steps

    → pairs
      14 │ return sum(double(x) for x in upto(n))
        → upto
          16 │ for x in range(n):
          17 │   yield x
        → double in twice.py
          2 │ return 2 * x
        → upto (resumed)
          16 │ for x in range(n):
    ← returned 0
    "
  `);
});

test.each(['total([1] * 40)', 'pairs(40)', 'down(40)', '[total([1] * 12) for _ in range(12)]'])(
  'a listing of %s has every step, or counts it as left out',
  async (call) => {
    const run = await traced(call);
    const stepsIn = (text: string): number => text.match(/│/g)!.length;
    const marked = renderTraceText(run, { loops: 'mark' });
    expect(stepsIn(marked)).toBe(run.actual.trace!.projectSteps);
    expect(marked.split('▾').length).toBe(marked.split('▴').length);
    const short = renderTraceText(run);
    const omitted = [...short.matchAll(/⋯ .*\((\d+) steps\)/g)].reduce(
      (n, [, steps]) => n + Number(steps),
      0,
    );
    expect(stepsIn(short) + omitted).toBe(run.actual.trace!.projectSteps);
    expect(Math.max(...short.split('\n').map(({ length }) => length))).toBeLessThan(120);
  },
);

test('a listing that stops early, or of a run with no trace, says so', async () => {
  const run = await traced('down(40)');
  expect(renderTraceText(run, { maxLines: 20 })).toContain(
    'The listing stops here, 31 steps early.',
  );
  const untraced = { ...run, actual: { ...run.actual, trace: null } };
  expect(() => renderTraceText(untraced)).toThrow('This run has no trace');
});

test('the sides of a diff are equal when only notation differs, and part where the model erred', async () => {
  const run = await traced('total([-1, 4])');
  const fair = renderTraceDiff(
    run,
    guess(run, { trace: [2, ...run.question!.steps.toSpliced(-2, 1)] }),
  );
  expect(fair.predicted).toBe(fair.actual);
  const wrong = renderTraceDiff(run, guess(run, { trace: [...WRONG, 400, 'no.py:1'] }));
  expect(wrong.actual).toBe(fair.actual);
  expect(`\n${wrong.predicted}`).toMatchInlineSnapshot(`
    "
    # total([-1, 4]) in sums.py
    # covers all 11 steps

    → total
      3  │ n = 0
      4  │ for x in items:
      5  │   if x < 0:
      7  │   elif x > 99:
      8  │     break
      10 │ return n
      400 │ (no such line)
      ? │ (no such line: no.py:1)
    "
  `);
});
