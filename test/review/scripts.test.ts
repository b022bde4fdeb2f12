import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { reviewSummary } from '../../src/review/report/summary';
import { foretrace } from '../support/cli';
import { workspace } from '../support/workspace';
import { reviewOf } from './support';

const compared = (old: string, next: string, args: string[] = []) =>
  reviewOf('py', `import sys\n${old}\n`, `import sys\n${next}\n`, { script: true, args });
const writes = (mode: string, text: string) =>
  `with open("out.txt", "${mode}") as f: f.write("${text}\\n")`;

test.each([
  [
    'print(1); print(sys.argv[1])',
    'print(1); print(2)',
    { kind: 'output', where: 'stdout, line 2', old: '"x"', new: '"2"' },
  ],
  ['sys.exit(2)', 'sys.exit(3)', { kind: 'ending', old: 'raises SystemExit: 2' }],
  [writes('w', 'a'), writes('w', 'b'), { kind: 'file', where: 'out.txt, line 1' }],
  [writes('w', 'a'), 'pass', { kind: 'file', old: 'written', new: 'not written' }],
  [
    writes('a', 'a'),
    writes('a', 'b'),
    { where: 'what is added to out.txt, line 1', old: '"a"', new: '"b"' },
  ],
  ['pass', 'print(', { kind: 'load' }],
])('a script that changes from %s to %s has changed', async (old, next, difference) => {
  const { verdict, behaviour } = await compared(old, next, ['x']);
  expect([verdict, behaviour.finding?.differences[0]]).toMatchObject([
    'behaviour-changed',
    difference,
  ]);
});

test('its own name, an address, what it appends and what chance decides are no change', async () => {
  const text = `import random\nprint(sys.argv[0], object())\nprint(random.random())\n${writes('a', 'a')}`;
  const review = await compared(text, `${text}\nif sys.argv[1:]:\n    print("new")`);
  expect(review.behaviour).toMatchObject({ finding: null, written: ['out.txt'] });
  expect(review.files[0].unreached).toEqual([7]);
  expect(reviewSummary(review)).toContain('not compared: stdout, line 2.');
});

test('against a ref, the arguments follow the one file, and both versions are measured', async () => {
  const text = (size: string) =>
    `import sys\nprint(sum(${size}(i for i in range(int(sys.argv[1])))))\n`;
  const cwd = workspace({ 's.py': text('list') });
  for (const words of [
    'init -q',
    'add .',
    '-c user.name=a -c user.email=a@example.com commit -qm a',
  ])
    execFileSync('git', words.split(' '), { cwd });
  writeFileSync(path.join(cwd, 's.py'), text('iter'));
  const flags = '--ref HEAD --script --only memory --json -- 30000'.split(' ');
  const { cases, memoryRatio } = JSON.parse(
    (await foretrace(['compare', 's.py', ...flags], { cwd })).stdout,
  );
  expect(cases[0].script).toEqual({ file: 's.py', args: ['30000'] });
  expect(memoryRatio).toBeLessThan(0.1);
});
