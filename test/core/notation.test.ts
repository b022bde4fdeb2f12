import { beforeAll, describe, expect, test } from 'vitest';
import type { Run } from '../../src/core/run';
import { TOTAL as PROGRAM, TOTAL_STEPS as TRUTH } from '../support/total';
import { dedent } from '../support/workspace';
import { judged, traced } from './scoring';

const TOTAL = `${dedent(PROGRAM)}# the end\n`;

describe('the trace of total([-1, 4])', () => {
  let run: Run;
  beforeAll(async () => void (run = await traced(TOTAL, 'total([-1, 4])')));

  test('is exact, strictly too, when given as it ran', () => {
    expect(run.question).toMatchObject({ scope: 'file', steps: TRUTH, cut: false });
    expect(judged(run, TRUTH).scores).toMatchObject({
      traceExact: true,
      traceExactStrict: true,
      traceSimilarity: 1,
      firstDivergence: null,
    });
  });

  test.each([
    ['not-code', [2, 11, 3, 4, 5, 3, 4, 7, 10, 3, 8]],
    ['function-header', [1, 2, 3, 4, 5, 3, 4, 7, 9, 10, 3, 8]],
    ['clause-keyword', [2, 3, 4, 5, 3, 4, 6, 7, 10, 3, 8]],
    ['still-running', [2, 3, 4, 5, 3, 4, 7, 10, 7, 3, 8]],
    ['last-loop-test', [2, 3, 4, 5, 3, 4, 7, 10, 8]],
  ])('forgives %s, says so, and shows no red mark', (notation, trace) => {
    const { scores, judgement } = judged(run, trace);
    expect(scores).toMatchObject({ traceExact: true, traceExactStrict: false, traceSimilarity: 1 });
    expect(new Set(judgement!.trace!.alignment.flatMap((row) => row.notation ?? []))).toEqual(
      new Set([notation]),
    );
    expect(new Set(judgement!.trace!.lines.map(({ verdict }) => verdict))).toEqual(
      new Set(['agrees']),
    );
  });

  test.each([
    ['a number outside the file', [2, 3, 4, 5, 3, 4, 7, 10, 3, 8, 12], 10],
    ['a file that does not exist', [2, 'other.py:3', 3, 4, 5, 3, 4, 7, 10, 3, 8], 1],
    ['a missing call', [2, 3, 4, 5, 3, 4, 7, 3, 8], 7],
    ['an extra call', [2, 3, 4, 5, 3, 4, 7, 10, 10, 3, 8], 8],
    ['an else that was not taken', [2, 3, 4, 6, 5, 3, 4, 7, 10, 3, 8], 3],
    ['a header that no step follows', [2, 9, 3, 4, 5, 3, 4, 7, 10, 3, 8], 1],
    ['a missing pass', [2, 3, 4, 7, 10, 3, 8], 3],
    ['a missing test that was not the last', [2, 3, 4, 5, 4, 7, 10, 3, 8], 4],
  ])('never forgives %s', (_, trace, firstDivergence) => {
    expect(judged(run, trace).scores).toMatchObject({ traceExact: false, firstDivergence });
  });

  test('marks each line by its counts', () => {
    const { lines } = judged(run, [2, 3, 4, 7, 3, 4, 7, 3, 8]).judgement!.trace!;
    expect(Object.fromEntries(lines.map(({ line, verdict }) => [line, verdict]))).toEqual({
      2: 'agrees',
      3: 'agrees',
      4: 'agrees',
      5: 'not-predicted',
      7: 'count-differs',
      8: 'agrees',
      10: 'not-predicted',
    });
  });

  test('is neither right nor wrong while a broken-off reply is right so far', () => {
    const { scores, judgement } = judged(run, { trace: [2, 3, 4], traceCut: true });
    expect(scores).toMatchObject({
      traceExact: null,
      traceExactStrict: null,
      firstDivergence: null,
    });
    expect(
      judgement!.trace!.lines.every(({ verdict }) => verdict === 'agrees' || verdict === 'outside'),
    ).toBe(true);
    expect(judged(run, { trace: [2, 3, 8], traceCut: true }).scores.traceExact).toBe(false);
  });

  test('flags a right result by a wrong path', () => {
    const outcome = { kind: 'returned', value: '8' } as const;
    expect(judged(run, { trace: [2, 8], outcome }).scores.rightByWrongPath).toBe(true);
    expect(judged(run, { trace: TRUTH, outcome }).scores.rightByWrongPath).toBe(false);
  });
});

test('similarity is twice the common subsequence over the two lengths', async () => {
  const run = await traced(
    'def find(xs, x):\n    i = 0\n    for i, y in enumerate(xs):\n        if y == x:\n            return i\n',
    'find([1, 3], 3)',
  );
  expect(judged(run, [2, 3, 4, 5]).scores).toMatchObject({
    traceSimilarity: 0.8,
    firstDivergence: 3,
  });
});

test.each([
  [
    'loop',
    'def f(xs):\n    n = 0\n    for x in xs: n += x\n    return n\n',
    'f([1, 2])',
    [2, 3, 3, 3, 4],
  ],
  ['recursive function', 'def f(n):\n    return n and f(n - 1)\n', 'f(2)', [2, 2, 2]],
])('the count of a one-line %s must be right', async (_, source, call, truth) => {
  const run = await traced(source, call);
  const verdicts = [truth, truth.toSpliced(1, 1), truth.toSpliced(1, 0, truth[1])].map(
    (trace) => judged(run, trace).scores.traceExact,
  );
  expect(verdicts).toEqual([true, false, false]);
});

test('a recursion that goes too deep is wrong, and one that is listed as it unwinds is right', async () => {
  const run = await traced(
    'def f(n):\n    if n < 2:\n        return 1\n    return n * f(n - 1)\n',
    'f(3)',
  );
  expect(judged(run, [2, 4, 2, 4, 2, 3, 4]).scores.traceExact).toBe(true);
  expect(judged(run, [2, 4, 2, 4, 2, 4, 2, 3]).judgement!.trace!.divergence).toMatchObject({
    index: 5,
    kind: 'wrong-branch',
    expected: 4,
  });
});

test('a loop whose body never ran keeps its only test', async () => {
  const run = await traced(TOTAL, 'total([])');
  expect(judged(run, [2, 8]).scores.traceExact).toBe(false);
});

test('a reply that stops at the limit, as it was told to, is judged on the steps that it reached', async () => {
  const run = await traced(TOTAL, 'total(range(5))', { ask: 20, scope: 'function' });
  const { steps, cut } = run.question!;
  const spelled = steps.flatMap((step) => (step === 7 ? [6, 7] : [step]));
  expect([cut, spelled.length > 20]).toEqual([false, true]);
  expect(judged(run, spelled.slice(0, 20)).scores.traceExact).toBe(true);
  expect(judged(run, spelled.slice(0, 19)).scores.traceExact).toBe(false);
});

describe('a run longer than the steps asked', () => {
  let run: Run;
  beforeAll(async () => void (run = await traced(TOTAL, 'total(range(5000))', { ask: 20 })));

  test('is asked for a prefix of the function alone', () => {
    expect(run.question).toMatchObject({ scope: 'function', cut: true, scopeSteps: 15003 });
    expect(run.question!.steps).toHaveLength(20);
  });

  test.each([
    ['the steps asked', () => run.question!.steps],
    ['the whole trace of the file', () => run.actual.trace!.lines],
    [
      'as many entries as were asked, some spent on notation',
      () => run.question!.steps.flatMap((step) => (step === 7 ? [6, 7] : [step])).slice(0, 20),
    ],
  ])('shows no red mark for %s', (_, trace) => {
    const { scores, judgement } = judged(run, trace());
    expect(scores.traceExact).toBe(true);
    expect(new Set(judgement!.trace!.lines.map(({ verdict }) => verdict))).toEqual(
      new Set(['agrees', 'outside']),
    );
  });

  test('does not take a short or padded list for an answer', () => {
    expect(judged(run, [2, 3, 4, 7]).scores.traceExact).toBe(false);
    expect(judged(run, Array(20).fill(11)).scores.traceExact).toBe(false);
  });
});

test('threads match in any order, and a wrong one makes the trace wrong', async () => {
  const run = await traced(
    dedent(`
      import threading
      def work(n):
          if n:
              return 1
          return 2
      def main():
          for n in (0, 1):
              t = threading.Thread(target=work, args=(n,)); t.start(); t.join()
    `),
    'main()',
  );
  const trace = [7, 8, 7, 8, 7];
  const scored = (threads: number[][] | null) => judged(run, { trace, threads }).scores;
  expect(
    scored([
      [3, 4],
      [3, 5],
    ]),
  ).toMatchObject({ traceExact: true, threadsExact: true });
  expect(
    scored([
      [3, 5],
      [3, 4],
    ]),
  ).toMatchObject({ traceExact: true, threadsExact: true });
  expect(
    scored([
      [3, 5],
      [3, 5],
    ]),
  ).toMatchObject({ traceExact: false, threadsExact: false });
  expect(scored([[3, 5]])).toMatchObject({ threadsExact: false });
  expect(scored(null)).toMatchObject({ traceExact: true, threadsExact: null });
});
