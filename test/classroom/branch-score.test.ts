import { expect, test } from 'vitest';
import { choicesIn, isRightChoice, scoreBranches } from '../../src/classroom/branch-score';
import { quizOf } from '../../src/classroom/quiz';
import { answerOf, emptyAttempt } from '../../src/classroom/quiz-answer';
import { judge } from '../../src/core/judge';
import type { Run } from '../../src/core/run';
import { traced, withAnswer } from '../report/runs';

const PROGRAMS = `
  def tally(xs):
      n = 0
      for x in xs:
          if x > 0:
              n += 1
          else:
              n -= 1
      return n
  def grid(rows):
      for row in rows:
          for x in row:
              if x:
                  break
          mark(row)
      return 0
  def mark(row):
      if row[0]:
          if row[1]:
              return 2
      return 1
  def fib(n):
      if n < 2:
          return n
      return fib(n - 1) + fib(n - 2)
`;

/** Someone going through a program. `name` says which call and pass a test is in. */
interface Walker {
  step(line: number): void;
  /** Whether they take the test to hold. They may be wrong about it, unless it is `sure`. */
  holds(line: number, name: string, truth: boolean, sure?: boolean): boolean;
}

function tally({ step, holds }: Walker, xs: number[], sureOfLoop: boolean): void {
  step(2);
  for (let i = 0; holds(3, `for ${i}`, i < xs.length, sureOfLoop || i > xs.length); i++)
    step(holds(4, `if ${i}`, xs[i]! > 0) ? 5 : 7);
  step(8);
}

function grid({ step, holds }: Walker, rows: number[][]): void {
  for (let i = 0; holds(10, `row ${i}`, i < rows.length, i > 0); i++) {
    const row = rows[i]!;
    for (let j = 0; holds(11, `x ${i} ${j}`, j < row.length, j !== 1); j++) {
      if (!holds(12, `if ${i} ${j}`, row[j] === 1, j > 0)) continue;
      step(13);
      break;
    }
    step(14);
    step(holds(17, `first ${i}`, row[0] === 1) && holds(18, `second ${i}`, row[1] === 1) ? 19 : 20);
  }
  step(15);
}

function fib(walker: Walker, n: number, call = ''): void {
  if (walker.holds(22, `call ${call}`, n < 2, call.length > 2)) return walker.step(23);
  walker.step(24);
  // Past the third level, every call is a base case.
  for (const less of [1, 2]) fib(walker, call.length > 1 ? 0 : n - less, call + less);
}

/** Every way through a program, the real one first: its steps, and the index of each test. */
function* everyWalk(program: (walker: Walker) => void) {
  const mistakes: boolean[] = [];
  do {
    const [trace, tests] = [[] as number[], new Map<string, number>()];
    let open = 0;
    program({
      step: (line) => void trace.push(line),
      holds(line, name, truth, sure) {
        tests.set(name, trace.push(line) - 1);
        return sure ? truth : truth !== (mistakes[open++] ??= false);
      },
    });
    yield { trace, tests };
    mistakes.length = mistakes.lastIndexOf(false) + 1;
    if (mistakes.length > 0) mistakes[mistakes.length - 1] = true;
  } while (mistakes.length > 0);
}

const replyTo = (run: Run, trace: number[], traceCut = false) =>
  withAnswer(run, { trace, traceCut }).predictions[0]!;

test.each<[string, number, (walker: Walker) => void]>([
  ['tally([1, -1, 1, -1, 1, -1])', 64, (walker) => tally(walker, [1, -1, 1, -1, 1, -1], true)],
  ['tally([1, -1, -1])', 31, (walker) => tally(walker, [1, -1, -1], false)],
  [
    'grid([[0, 1], [1, 0]])',
    82,
    (walker) =>
      grid(walker, [
        [0, 1],
        [1, 0],
      ]),
  ],
  ['fib(3)', 26, (walker) => fib(walker, 3)],
])(
  'a student and a model with the same answers get the same score: %s, all %i ways',
  async (call, ways, program) => {
    const run = await traced({ 'programs.py': PROGRAMS }, call);
    const quiz = quizOf(run)!;
    const { branches } = quiz;
    const walks = [...everyWalk(program)];
    expect([walks.length, walks[0]!.trace]).toEqual([ways, run.question!.steps]);
    const asked = [...walks[0]!.tests.keys()];
    for (const { trace, tests } of walks) {
      const answers = asked.map((name) =>
        tests.has(name) ? trace[tests.get(name)! + 1] : undefined,
      );
      const reply = replyTo(run, trace);
      expect(choicesIn(run, reply, branches), trace.join(' ')).toEqual(answers);

      // A student is led to every branch, and so must answer those that the model never came to.
      const picks = answers.map((answer) => answer ?? null);
      const [own, models] = [picks, answers].map((each) => scoreBranches(run, branches, each));
      expect(own!.right).toBe(models!.right);
      const student = judge(run, answerOf(run, quiz, { ...emptyAttempt('branches'), picks }));
      expect(student.scores.traceExact).toBe(reply.scores.traceExact);
      expect(own!.firstWrong).toBe(models!.firstWrong);
    }
  },
);

test('notation, and a last test that is left out, cost neither of them a branch', async () => {
  const run = await traced({ 'programs.py': PROGRAMS }, 'tally([1, -1, 1, -1, 1, -1])');
  const { branches } = quizOf(run)!;
  const scoreOf = (trace: number[], cut?: boolean) =>
    scoreBranches(run, branches, choicesIn(run, replyTo(run, trace, cut), branches)!);
  const twice = [3, 4, 6, 7, 3, 4, 5];
  expect(scoreOf([1, 2, ...twice, ...twice, ...twice, 8])).toMatchObject({
    right: 7,
    unanswered: 0,
  });
  expect(scoreOf([2, 3, 4, 5, 3], true)).toEqual({
    right: 2,
    unanswered: 11,
    firstWrong: undefined,
  });

  const nested = await traced({ 'programs.py': PROGRAMS }, 'grid([[0, 0]])');
  const afterIf = quizOf(nested)!.branches.filter(
    ({ test }) => nested.question!.steps[test] === 12,
  );
  expect(afterIf.map((branch) => isRightChoice(nested, branch, 14))).toEqual([false, true]);
});
