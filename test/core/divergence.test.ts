import path from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { check } from '../../src/check/check';
import { stripOf } from '../../src/check/report/view/step-pairs';
import { SourceLines } from '../../src/check/report/view/spots';
import { stepsOf } from '../../src/check/report/view/steps';
import type { Run } from '../../src/core/run';
import { dedent, workspace } from '../support/workspace';
import { judged, traced } from './scoring';

const SOURCE = dedent(`
  class Base:
      def size(self):
          return 0
  class Box(Base):
      def size(self):
          return 1
  def down(n):
      if n > 0:
          down(n - 1)
      return n
  def main(cutoff):
      n = Box().size()
      for x in (0.4, 0.9):
          if x > 0 and x >= cutoff:
              n += 1
          elif x > 5:
              n -= 1
      down(1)
      try:
          int('x')
          n = 0
      except ValueError:
          pass
      return n
`);
const TRUTH = [12, 6, 13, 14, 16, 13, 14, 15, 13, 18, 8, 9, 8, 10, 10, 19, 20, 22, 23, 24];

let run: Run;
beforeAll(async () => void (run = await traced(SOURCE, 'main(0.6)', { explain: true })));

const divergence = (right: number, ...then: number[]) =>
  judged(run, [...TRUTH.slice(0, right), ...then]).judgement!.trace!.divergence!;
const told = (right: number, ...then: number[]) =>
  divergence(right, ...then)
    .explanation.map(({ text, code }) => (code ? `\`${text}\`` : text))
    .join('');

test.each([
  ['empty', 0, []],
  ['impossible-line', 3, [99]],
  ['wrong-method', 1, [3, 13]],
  ['call-not-entered', 1, [13, 14]],
  ['wrong-branch', 4, [15, 13]],
  ['condition-skipped', 4, [13, 14]],
  ['loop-left-early', 6, [18, 8]],
  ['loop-left-early', 5, [18, 8]],
  ['loop-ran-on', 9, [14, 15, 13, 18]],
  ['statement-skipped', 9, [19, 20]],
  ['wrong-recursion-depth', 12, [10, 19]],
  ['missed-exception', 17, [21, 24]],
  ['never-exits', 20, [13, 14]],
])('%s is named after %i right steps', (kind, right, then) => {
  expect(run.question!.steps).toEqual(TRUTH);
  expect(divergence(right, ...then)).toMatchObject({ kind, index: right });
});

test('a wrong branch is explained by the clause that decided it, with its values', () => {
  expect(told(4, 15)).toBe(
    'The reply expected line 15. Line 14 was false: `x >= cutoff` was `0.4 >= 0.6`. Line 16 ran next.',
  );
  expect(divergence(4, 15).marker).toBe(14);
});

test('a loop that a broken-off reply never leaves is named as such', () => {
  const trace = [...TRUTH.slice(0, 9), 14, 15, 13, 14, 15, 13];
  expect(judged(run, { trace, traceCut: true }).judgement!.trace!.divergence!.kind).toBe(
    'never-exits',
  );
});

test('leaving out the first of two calls in one expression is no wrong method', async () => {
  const run = await traced('def make():\n    return 1\ndef use(x):\n    return x\n', 'use(make())');
  expect(judged(run, [4]).judgement?.trace?.divergence?.kind).toBe('call-not-entered');
});

test('a divergence within another file names that file once', async () => {
  const root = workspace({
    'main.py': 'from signs_of_numbers import sign\ndef f(x):\n    y = sign(x)\n    return y\n',
    'signs_of_numbers.py':
      'def sign(x):\n    if x < 0:\n        x = -1\n    x += 0\n    x += 0\n    return x\n',
  });
  const spec = { file: path.join(root, 'main.py'), root, call: 'f(1)' };
  const run = await check(spec, [], { only: ['trace'] });
  const there = (...lines: number[]) => lines.map((line) => `signs_of_numbers.py:${line}`);
  const verdict = (...steps: (number | string)[]) => judged(run, steps).judgement!.trace!;

  const within = verdict(3, ...there(2, 3, 4, 5, 6), 4);
  expect(within.divergence!.explanation[0].text).toBe(
    'The reply expected line 3 of signs_of_numbers.py. Line 2 was false. Line 4 ran next.',
  );
  const { pairs } = stripOf(stepsOf(run, new SourceLines(run), within))!;
  expect(pairs.map(({ predicted }) => predicted?.label)).toEqual(['2', '3', '4', '5']);

  expect(verdict(3, ...there(2, 4), 4).divergence!.explanation[0].text).toBe(
    'The reply expected line 4. signs_of_numbers.py:5 ran next.',
  );
});
