import path from 'node:path';
import { expect, test } from 'vitest';
import { cliff, predict, shake } from '../../src/api';
import { factsOf, resultOf } from '../../src/bench/figures/result';
import { trueReply } from '../../src/bench/true-answer';
import { runDocument } from '../../src/check/report/document';
import { summaryLine } from '../../src/check/report/summary';
import { emptyAttempt, withAttempt } from '../../src/classroom/quiz-answer';
import { quizOf } from '../../src/classroom/quiz';
import { Run } from '../../src/core/run';
import { renderPlain } from '../../src/document/terminal';
import { buildPrompt } from '../../src/predict/prompt';
import { ReplayClient } from '../debug/replay-client';
import { workspace } from '../support/workspace';
import { checked, runtimes } from './support';

const script = (files: Record<string, string>, more: Parameters<typeof checked>[2] = {}) =>
  checked(files, undefined, { script: true, only: ['trace'], ...more });

const answered = async (run: Run, reply: object) =>
  (await predict(run, { models: [{ model: 'a reply', reply: JSON.stringify(reply) }] }))
    .predictions[0];

const SUMS = `
  import sys
  def double(x): return 2 * x
  total = 0
  for word in open(sys.argv[1]).read().split():
      if int(word) > 0:
          total += double(int(word))
      print(word, total)
`;

test('a script is asked, scored, reported, quizzed and benchmarked as a whole', async () => {
  const run = await script(
    { 's.py': SUMS, 'in.txt': '3 -1\n' },
    { args: ['in.txt'], checkpoints: true },
  );
  expect(run.target).toMatchObject({
    function: null,
    inputFiles: [{ name: 'in.txt', text: '3 -1\n' }],
  });
  expect(run.question).toMatchObject({
    steps: [1, 2, 3, 4, 5, 6, 2, 7, 4, 5, 7, 4],
    checkpoints: { 4: { line: 4, name: 'total' } },
  });
  expect(run.actual.checkpoints!.at(-1)).toMatchObject({ value: '6' });
  const { text } = buildPrompt(run, 'direct');
  expect(text).toMatch(/the arguments \["in.txt"\][^]*in.txt holds:\n```\n3 -1\n[^]*"stdout"/);
  expect(text).not.toContain('3 6');

  const right = await answered(run, trueReply(run));
  expect(summaryLine(run, right)).toBe('✓ Right: trace, checkpoints, result, output');
  const wrong = await answered(run, {
    trace: [1, 2, 3, 4, 5, 6, 2, 7, 4, 5, 6, 2, 7, 4],
    stdout: '3 6\n-1 4',
  });
  expect(wrong.scores).toMatchObject({ stdoutExact: false, stdoutFirstDifference: 2 });
  const lucky = await answered(run, { ...trueReply(run), trace: [1, 2, 3] });
  const half = await answered(run, { ...trueReply(run), trace: [1, 2, 3], stdout: '' });
  expect([lucky, half].map(({ scores }) => scores.rightByWrongPath)).toEqual([true, false]);
  expect(wrong.judgement!.trace!.divergence).toMatchObject({ kind: 'wrong-branch', marker: 5 });
  const saved = Run.parse(JSON.parse(JSON.stringify({ ...run, predictions: [wrong] })));
  expect(renderPlain(runDocument(saved))).toMatch(
    /✗ Wrong: trace at step 11, output in its line 2[^]*2\W+-1 4\W+-1 6/,
  );

  const [baseline] = (await predict(run, { models: ['baseline'] })).predictions;
  expect(baseline.predicted!.trace!.slice(0, 8)).toEqual([1, 2, 3, 4, 5, 6, 2, 7]);
  const about = {
    facts: factsOf(run, { id: 'a', task: 'a', topic: null }),
    sample: 0,
    variant: null,
  };
  expect([right, wrong, baseline].map((each) => resultOf(run, each, about).stdoutExact)).toEqual([
    true,
    false,
    null,
  ]);

  const quiz = quizOf(run)!;
  expect(quiz.files[0].choices).toEqual([1, 2, 3, 4, 5, 6, 7]);
  const attempt = { ...emptyAttempt('lines'), stdout: '3 6\n-1 6' };
  expect(withAttempt(run, quiz, attempt).predictions[0].scores).toMatchObject({
    stdoutExact: true,
    outcomeCorrect: true,
  });
});

test.each([
  ['is not named', 'print(open("in.txt").read())\n', [], 'a file'],
  [
    'stands beside a named one',
    'import sys\nfor name in "in.txt", sys.argv[1]:\n    pass\nprint(open("in.txt").read())\n',
    ['other.txt'],
    'a file',
  ],
  [
    'is hidden',
    'import sys\nprint(open(sys.argv[1]).read())\n',
    ['.notes/in.txt'],
    '.notes/in.txt',
  ],
  ['holds a secret', 'import sys\nprint(open(sys.argv[1]).read())\n', ['login.txt'], 'login.txt'],
])(
  'a file that %s is not shown, and what depends on it is not judged',
  async (_, text, args, what) => {
    const data = {
      'in.txt': 'zebra',
      '.notes/in.txt': 'zebra',
      'other.txt': 'a',
      'login.txt': 'password: zebra',
    };
    const run = await script({ 's.py': text, ...data }, { args, stdin: 'unread' });
    expect(buildPrompt(run, 'direct').text).not.toContain('zebra');
    expect((await answered(run, { stdout: 'horse' })).unjudged!.stdout).toContain(
      `may depend on ${what}`,
    );
  },
);

test('what a module prints as it loads is not held against a model that did not see it', async () => {
  const run = await script({
    's.py': 'from lib import N\nprint(N)\n',
    'lib.py': 'print("hi")\nN = 1\n',
  });
  expect((await answered(run, { stdout: '1' })).unjudged!.stdout).toContain('what lib.py prints');
});

test('output is judged up to the first line that chance decides', async () => {
  const text = 'import random\nprint("rolling")\nprint(random.random())\n';
  const run = await script({ 's.py': text }, { crossCheck: true });
  const late = await answered(run, { stdout: 'rolling\n0.5', outcome: { kind: 'returned' } });
  expect(late.unjudged).toEqual({
    stdout: 'unseeded randomness decides the output from line 2 on',
  });
  expect((await answered(run, { stdout: 'throwing\n0.5' })).scores.stdoutExact).toBe(false);
});

test('a function in a script is asked as a call, with its arguments and without the output', async () => {
  const run = await script(
    { 's.py': SUMS, 'in.txt': '3 -1\n' },
    { args: ['in.txt'], function: 'double' },
  );
  const { text } = buildPrompt(run, 'direct');
  expect(text).toMatch(/only the script's first call of double[^]*x = 3/);
  expect(text).not.toContain('"stdout"');
  const { scores } = await answered(run, { outcome: { kind: 'returned', value: '7' }, stdout: '' });
  expect(scores).toMatchObject({ outcomeCorrect: false, stdoutExact: null });
});

test('a JavaScript script gets its input, and its top level is diagnosed', async () => {
  const text = `
    const half = (x) => x / 2;
    let n = Number(require('node:fs').readFileSync(0, 'utf8'));
    while (n > 1) {
      n = half(n);
    }
    console.log(n);
  `;
  const run = await script({ 's.js': text }, { stdin: '4' });
  expect(run.target.function).toBeNull();
  const { judgement } = await answered(run, { trace: [1, 2, 3, 4, 1, 3, 6], stdout: '2' });
  expect(judgement).toMatchObject({
    trace: { divergence: { kind: 'loop-left-early' } },
    stdout: { verdict: 'wrong' },
  });
});

test('a script is replayed from a launch configuration, shaken, and refused by cliff', async () => {
  const root = workspace({
    's.py': 'import sys\nfor word in sys.argv[1:]:\n    print(word, input())\n',
  });
  const [file, start] = [path.join(root, 's.py'), { script: true, args: ['a'], stdin: 'b\n' }];
  const client = ReplayClient.overStdio('--python', runtimes.python);
  await client.begin({ program: file, ...start, filters: ['end'] });
  await client.go('continue');
  expect(client.printed).toMatchObject({
    stdout: 'a b\n',
    console: expect.stringContaining('The script ended normally.'),
  });

  const [spec, models] = [{ file, runtimes, ...start }, ['baseline']];
  const { variants } = await shake(spec, { models, shakes: ['misleading-comments'] });
  expect(variants[0].run.question!.steps).toEqual([1, 3, 4, 3]);
  await expect(cliff(spec, { models })).rejects.toThrow('has no size');
});
