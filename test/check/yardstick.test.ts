import { readdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { cacheDir } from '../../src/host/locations';
import { slowdownOf } from '../../src/observe/yardstick';
import { atFullSpeed } from '../../src/observe/time';
import { checked, judged } from './support';

test('a yardstick is held against the best one seen in that runtime, up to twice', () => {
  expect(slowdownOf([3, 2, 3], 'Some 1')).toBe(1.5);
  expect(slowdownOf([3.6], 'Some 1')).toBe(1.8);
  expect(slowdownOf([9], 'Some 1')).toBe(2);
  expect(slowdownOf([9], 'Some 2')).toBe(1);
  expect(slowdownOf([], 'Some 1')).toBe(1);
});

test.each([
  ['computes', 1, 2, 0.5],
  ['sleeps for half of its time', 0.5, 2, 0.75],
  ['sleeps', 0.01, 2, null],
  ['computes at nearly full speed', 1, 1.1, null],
])('the time at full speed of a call that %s', (_, cpu, slowdown, wanted) => {
  const first = [{ seconds: 1, use: { waited: 0, ran: cpu, cpu } }];
  expect(atFullSpeed({ first, steady: [], newProcess: true }, 1, slowdown)).toBe(wanted);
});

test.each([
  ['Python', { 'a.py': 'def f():\n    return sum(range(500_000))\n' }],
  [
    'Node',
    { 'a.js': 'function f() {\n  return JSON.stringify(Array(2e5).fill(0.5)).length;\n}\n' },
  ],
])('in %s, a slow processor excuses only what would be right at full speed', async (_, files) => {
  const time = () => checked(files, 'f()', { only: ['time'] });
  await time();
  const kept = readdirSync(cacheDir('yardstick'));
  for (const name of kept) writeFileSync(path.join(cacheDir('yardstick'), name), '1e-9');
  const run = await time();
  expect(run.actual.fullSpeedSeconds).toBeLessThan(run.actual.seconds!);

  const verdicts = (fullSpeedSeconds?: number) => {
    const actual = { ...run.actual, busy: undefined, seconds: 1, fullSpeedSeconds };
    return [0.2, 0.3, 0.6, 3].map(
      (seconds) => judged({ ...run, actual }, { seconds }).judgement!.time.verdict,
    );
  };
  expect(verdicts(0.5)).toEqual(['too-low', 'not-judged', 'right', 'too-high']);
  expect(verdicts()).toEqual(['too-low', 'too-low', 'right', 'too-high']);
});
