import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import type { TargetSpec } from '../../src/languages/target';
import { project, run, runIn, runtimes, valueOf } from './running';

const script = (more: Partial<TargetSpec> = {}): Partial<TargetSpec> => ({ script: true, ...more });

test("a CommonJS script's top level takes steps, and that of a module it loads does not", async () => {
  const { question, actual, target } = await run(
    {
      'main.js': `
        #!/usr/bin/env node
        'use strict';
        const { twice } = require('./twice');
        let total = 0;
        for (const word of process.argv.slice(2)) {
          total += twice(word.length);
        }
        setTimeout(function later() {
          console.log('later');
        });
        if (require.main === module) console.log(total, module.parent);
        return;`,
      'twice.js': "console.log('loading');\nexports.twice = (x) => x * 2;\nexports.twice(1);",
    },
    script({ args: ['a b', '--c'] }),
  );
  const pass = [5, 6, 'twice.js:2'];
  expect(question!.steps).toEqual([3, 4, ...pass, ...pass, 5, 8, 11, 12, 9]);
  expect(actual.trace!.path.depths).toEqual([1, 1, 1, 1, 2, 1, 1, 2, 1, 1, 1, 1, 1]);
  expect(actual.output!.stdout).toBe('loading\n12 null\nlater\n');
  expect(actual.outcome).toMatchObject({ kind: 'returned' });
  expect(target.function).toBeNull();
});

test('a TypeScript module awaits at its top, reads its input, and knows that it is the main one', async () => {
  const { question, actual } = await run(
    {
      'main.ts': `
        import { createInterface } from 'node:readline';
        import { pathToFileURL } from 'node:url';
        import { isMain } from './other';
        export const lines = createInterface({ input: process.stdin });
        await null;
        for await (const line of lines) {
          console.log(line as string);
        }
        console.log(import.meta.main, isMain, import.meta.url === pathToFileURL(process.argv[1]).href);`,
      'other.ts': "console.log('first');\nexport const isMain = Boolean(import.meta.main);",
    },
    script({ stdin: 'a\nb\n' }),
  );
  expect(question!.steps).toEqual([4, 5, 6, 7, 6, 7, 6, 9]);
  expect(new Set(actual.trace!.path.depths)).toEqual(new Set([1]));
  expect(actual.output!.stdout).toBe('first\na\nb\ntrue false true\n');
});

const LAST_WORDS = "process.on('exit', (code) => console.log('exit', code));\n";

test.each([
  ['a.cjs', "try { process.exit(0); } finally { console.log('never'); }", { kind: 'returned' }],
  ['a.cjs', 'process.exitCode = 3;', { exception: 'process.exit', message: '3' }],
  ['a.mjs', "await 0; throw new RangeError('no');", { exception: 'RangeError' }],
  ['a.cjs', "Promise.reject(new TypeError('no'));", { exception: 'TypeError' }],
  [
    'a.cjs',
    `process.on('uncaughtException', (error) => console.log(error));
    process.once('beforeExit', () => setTimeout(() => console.log('more')));
    Promise.resolve().then(() => console.log('promise'));
    process.nextTick(() => console.log(require('fs').readFileSync(0, 'utf8')));
    setImmediate(() => { throw 'caught'; });`,
    { kind: 'returned' },
  ],
])('%s with `%s` ends and prints as under plain Node', async (file, code, outcome) => {
  const cwd = project({ [file]: LAST_WORDS + code });
  const node = runtimes.javascript ?? process.execPath;
  const plain = spawnSync(node, [file], { cwd, input: 'input', encoding: 'utf8' });
  const { actual } = await runIn(cwd, file, script({ stdin: 'input' }));
  expect(actual.output!.stdout).toBe(plain.stdout);
  expect(actual.outcome).toMatchObject(outcome);
  expect(actual.outcome!.kind === 'returned').toBe(plain.status === 0);
});

test('a script that waits for ever has crashed, and one that lacks a package is refused', async () => {
  const stuck = await run({ 'a.mjs': 'await new Promise(() => {});' }, script());
  expect(stuck.actual.outcome!.kind).toBe('crashed');
  await expect(run({ 'a.js': "require('not-here');" }, script())).rejects.toThrow(
    /cannot find the module 'not-here'/,
  );
});

test('with a function, only its first call is measured, and a call is told of that way in', async () => {
  const root = project({
    'top.js': `
      const limit = Number(process.argv[2].trim());
      function clip(n) {
        console.log(n);
        return Math.min(n, limit);
      }
      console.log('before');
      if (limit > 0) console.log(clip(9), clip(1));`,
  });
  const found = await runIn(root, 'top.js', script({ args: ['5'], function: 'clip' }));
  expect([valueOf(found), found.question!.steps]).toEqual(['5', [3, 4]]);
  expect(found.actual.output!.stdout).toBe('9\n');
  await expect(runIn(root, 'top.js', script({ args: ['0'], function: 'clip' }))).rejects.toThrow(
    /ended before it called clip/,
  );
  await expect(runIn(root, 'top.js', 'clip(1)')).rejects.toMatchObject({
    code: 'needs-script',
    nextStep: expect.stringContaining('--script --function clip'),
  });
});

test('a script stops after the function that is named, unless it has begun to write', async () => {
  const write = (name: string): string => `require('fs').writeFileSync('${name}.txt', '');`;
  for (const first of ['', write('before')]) {
    const rest = first ? '' : 'setInterval(() => {}, 1000);';
    const root = project({ 'a.js': `const f = () => 1; ${first} f(); ${write('after')} ${rest}` });
    const found = await runIn(root, 'a.js', script({ function: 'f' }), { only: ['trace', 'time'] });
    expect([valueOf(found), found.actual.notMeasured.time]).toEqual(['1', undefined]);
    expect(existsSync(path.join(root, 'after.txt'))).toBe(first !== '');
  }
});

test('the top level of a script gets every figure', async () => {
  const { actual } = await run(
    {
      'work.ts': `
        export const rows: number[][] = [];
        for (let i = 0; i < 40; i++) {
          rows.push(Array.from({ length: 20_000 }, (_, j) => i + j + 0.5));
        }
        console.log(rows.length);`,
    },
    script(),
    { only: undefined, explain: true },
  );
  expect(actual.notMeasured).toEqual({});
  expect(actual.peakBytes).toBeGreaterThan(6e6);
  expect([actual.hotLines![0]!.line, actual.allocLines![0]!.line]).toEqual([3, 3]);
  expect(actual.conditions![0]).toMatchObject({ values: '0 < 40', result: true });
});

test('the preparing code runs before a script, and again before each fresh load for a call', async () => {
  const root = project({
    'main.ts':
      "import { seen } from './seen';\nconst first = seen[0]!.length;\nconsole.log(first);",
    'seen.ts': 'export const seen: string[] = [];',
  });
  const prepare = "import { seen } from './seen'; seen.push('abc');";
  const { actual } = await runIn(root, 'main.ts', script({ prepare }));
  expect(actual.output!.stdout).toBe('3\n');
  const timed = await runIn(root, 'main.ts', { call: 'first', prepare }, { only: ['time'] });
  expect([valueOf(timed), timed.actual.timing!.method]).toEqual(['3', 'same-process']);
  await expect(runIn(root, 'main.ts', { call: 'first', prepare: 'nothing()' })).rejects.toThrow(
    /The preparing code failed: ReferenceError/,
  );
});
