import fc from 'fast-check';
import { beforeAll, describe, expect, test } from 'vitest';
import { choicesIn, isRightChoice } from '../../src/classroom/branch-score';
import type { Attempt } from '../../src/classroom/messages';
import { quizOf } from '../../src/classroom/quiz';
import { answerOf, emptyAttempt, parseAmount, problemsOf } from '../../src/classroom/quiz-answer';
import { BYTES, SECONDS } from '../../src/core/quantities';
import { portableRun } from '../../src/classroom/quiz-run';
import { judge } from '../../src/core/judge';
import type { Run } from '../../src/core/run';
import { readReply } from '../../src/predict/reply';
import { MISTAKEN, traced, withAnswer, withFigures } from '../report/runs';
import { TOTAL, TOTAL_STEPS } from '../support/total';

const WALK = `
  from parts import each, is_odd
  def walk(n):
      for x in each(n, lambda y: walk(y) if y < n else 0):
          if is_odd(x):
              try:
                  1 / (x - 1)
              except ZeroDivisionError:
                  pass
      while is_odd(n):
          n -= 1
`;
const PARTS = `
  def each(n, visit):
      for x in range(n):
          visit(x)
          yield x
  def is_odd(x):
      for _ in range(20):
          pass
      return x % 2
`;

let run: Run, walk: Run, walkWhole: Run;
beforeAll(async () => {
  const files = { 'walk.py': WALK, 'parts.py': PARTS };
  [run, walk, walkWhole] = await Promise.all([
    traced({ 'total.py': TOTAL }, 'total([-1, 4])').then(withFigures),
    traced(files, 'walk(5)', { scope: 'function', ask: 60 }),
    traced(files, 'walk(2)', { scope: 'project', ask: 1000 }),
  ]);
});

const score = (asked: Run, attempt: Partial<Attempt>) =>
  judge(
    asked,
    answerOf(asked, quizOf(asked)!, {
      ...emptyAttempt(attempt.picks ? 'branches' : 'lines'),
      ...attempt,
    }),
  );

describe('the quiz', () => {
  test('asks for every line of a short trace, and only for the branches of a long one', () => {
    expect([run, walk].map((each) => quizOf(each)!.suggested)).toEqual(['lines', 'branches']);
    expect(quizOf(run)!.branches.map(({ test, answer }) => [TOTAL_STEPS[test], answer])).toEqual([
      [3, 4],
      [4, 5],
      [3, 4],
      [4, 7],
      [3, 8],
    ]);
  });

  test('asks about a test that calls a function once that call has returned, and about the end', () => {
    const { steps } = walkWhole.question!;
    const asked = quizOf(walkWhole)!.branches.map(
      ({ test, answer }) => `${steps[test]} → ${answer}`,
    );
    expect(asked).toEqual(expect.arrayContaining(['4 → 5', '4 → 3', '6 → 7', '7 → 8']));
    expect(asked).not.toContain('4 → parts.py:6');
    expect(asked.at(-1)).toBe('9 → null');
  });

  test('offers the same lines whatever ran', async () => {
    const other = await traced({ 'total.py': TOTAL }, 'total([])');
    expect(quizOf(other)!.files).toEqual(quizOf(run)!.files);
    expect(quizOf(run)!.files[0]!.choices).toEqual([2, 3, 4, 5, 7, 8, 10]);
  });

  test('is not offered for a run with no trace', () => {
    expect(quizOf({ ...run, question: null })).toBeNull();
  });
});

describe("a student's answer", () => {
  test('gets the very scores that a model would', () => {
    const own = score(run, { steps: MISTAKEN.trace!, result: '8', memory: '100 kB', hotLine: 3 });
    expect(own.scores).toEqual(
      withAnswer(run, { ...MISTAKEN, hotLines: [3] }).predictions[0]!.scores,
    );
    expect(own).toMatchObject({
      origin: 'person',
      scores: { firstDivergence: 3, outcomeCorrect: true },
    });
  });

  test('at the branches is exact when all are right, and open when it stops early', () => {
    expect(score(run, { picks: [4, 5, 4, 7, 8] }).scores.traceExact).toBe(true);
    expect(score(run, { picks: [4, 5] }).judgement!.trace).toMatchObject({
      verdict: 'cut',
      matched: 5,
    });
    expect(score(run, { picks: [] }).predicted!.trace).toBeNull();
    expect(score(run, { picks: [4, 7] }).warnings[0]).toContain('1 of 2 answers right');
  });

  test('at the branches diverges at its first wrong pick, and is never exact with one', () => {
    for (const asked of [run, walk]) {
      const { branches, files } = quizOf(asked)!;
      for (const [at, own] of branches.entries()) {
        const { index } = own;
        for (const wrong of [...files[0]!.choices, null]) {
          if (isRightChoice(asked, own, wrong)) continue;
          const picks = branches.map((branch, each) => (each === at ? wrong : branch.answer));
          const { scores } = score(asked, { picks });
          expect(scores.traceExact, `line ${wrong} for step ${index}`).not.toBe(true);
          // In WALK, a line that is still running may be picked, which is forgiven as for a model.
          if (asked === run) expect(scores.firstDivergence).toBe(index);
        }
      }
    }
  });

  test('at the branches is what a reply with the real trace says, through calls and generators', () => {
    for (const asked of [run, walk, walkWhole]) {
      const { branches } = quizOf(asked)!;
      const [reply] = withAnswer(asked, { trace: asked.question!.steps }).predictions;
      expect(choicesIn(asked, reply!, branches)).toEqual(branches.map(({ answer }) => answer));
    }
  });

  test('is read and scored as a reply that says the same, whatever it says', () => {
    const lists = (length: number): number[][] =>
      length === 0
        ? [[]]
        : lists(length - 1).flatMap((list) => [2, 3, 4, 5, 7, 8].map((line) => [...list, line]));
    const results = ['8', '8.0', '"8"', '[8]', '6'];
    for (const [at, start] of [1, 2, 3].flatMap(lists).entries()) {
      const steps = [...start, ...TOTAL_STEPS.slice(at % 2 ? start.length : Infinity)];
      const result = results[at % results.length]!;
      const reply = { trace: steps, outcome: { kind: 'returned', value: result }, peakBytes: 2e6 };
      const { predicted } = readReply(JSON.stringify(reply));
      expect(score(run, { steps, result, memory: '2 MB' }).scores).toEqual(
        withAnswer(run, predicted).predictions[0]!.scores,
      );
    }
  });

  test('may write amounts as people do, but never without a unit', () => {
    const bytes = ['200 B', '40kB', '1,5 MB', '1,500 bytes', '2 MiB', '1e3 b'];
    expect(bytes.map((text) => parseAmount(BYTES, text))).toEqual([
      200,
      40e3,
      1.5e6,
      1500,
      2 ** 21,
      1000,
    ]);
    expect(
      ['2 ms', '.5s', '0,125 s', '1 µs', '1 us'].map((text) => parseAmount(SECONDS, text)),
    ).toEqual([0.002, 0.5, 0.125, 1e-6, 1e-6]);
    for (const memory of ['200', 'lots', '-1 B', '3 ms', '1.2.3 kB', '1 constructor']) {
      expect(problemsOf({ ...emptyAttempt('lines'), memory })).toEqual({
        memory: expect.stringContaining('unit'),
      });
    }
  });
});

describe('a run to hand out', () => {
  test('drops the steps that were not asked, the prompt and the local paths', () => {
    const portable = portableRun(withAnswer(walk, MISTAKEN, { prompt: 'the prompt' }));
    expect(portable.actual.trace!.path.places.length).toBeLessThan(
      walk.actual.trace!.path.places.length / 5,
    );
    for (const secret of [walk.target.root, walk.runtime.executable, 'the prompt']) {
      expect(JSON.stringify(portable)).not.toContain(JSON.stringify(secret).slice(1, -1));
    }
  });

  test('asks the same questions, and scores any answer as the whole run does', () => {
    const portable = portableRun(walk);
    expect(quizOf(portable)).toEqual(quizOf(walk));
    const edit = fc.tuple(
      fc.nat(60),
      fc.nat(1),
      fc.array(fc.oneof(fc.nat(10), fc.constant('parts.py:3')), { maxLength: 2 }),
    );
    fc.assert(
      fc.property(fc.array(edit, { maxLength: 3 }), (edits) => {
        const steps = edits.reduce(
          (all, [at, dropped, added]) => all.toSpliced(at, dropped, ...added),
          walk.question!.steps,
        );
        expect(score(portable, { steps })).toEqual(score(walk, { steps }));
      }),
      { numRuns: 150 },
    );
  });
});

test('a student sees the constants that the code reads, and not its long documentation', async () => {
  const code = [
    'BASE = 10',
    ...Array<string>(3).fill('UNUSED = 0'),
    'POWERS = [',
    '    BASE, BASE ** 2]',
    'def scale(n):',
    '    """Scales a number.',
    '',
    ...Array<string>(4).fill('    UNUSED is named only here.'),
    '    """',
    '    m = n + 1',
    '    # A short comment stays.',
    '    return m * POWERS[1]',
  ];
  const { files } = quizOf(await traced({ 'scale.py': code.join('\n') }, 'scale(2)'))!;
  expect(files[0]!.ranges).toEqual([
    [1, 1],
    [5, 8],
    [15, 17],
  ]);
});
