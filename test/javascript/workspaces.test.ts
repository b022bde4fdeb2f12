import { mkdirSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { buildPrompt } from '../../src/predict/prompt';
import { project, run, runIn, valueOf } from './running';

const json = JSON.stringify;
const BUILT = json({ compilerOptions: { rootDir: 'src', outDir: 'dist' } });
const STALE = "throw new Error('a stale build');";

test.each([
  ['npm', { 'package.json': json({ workspaces: ['packages/*'] }) }, 'commonjs'],
  ['pnpm', { 'pnpm-workspace.yaml': "packages:\n  - 'packages/*'" }, 'module'],
])('a sibling in a workspace of %s is project code, run from its source', async (_, top, type) => {
  const root = project({
    ...top,
    'packages/app/package.json': json({ type }),
    'packages/app/main.ts': `
      import { uniq } from '@x/util';
      import { MOST } from '@x/util/limits';
      export const ids = (xs: number[]) => uniq(xs).slice(0, MOST);`,
    'packages/util/package.json': json({
      type,
      exports: {
        '.': { types: './dist/index.d.ts', default: './dist/index.js' },
        './*': './dist/*.js',
      },
    }),
    'packages/util/tsconfig.json': BUILT,
    'packages/util/dist/index.js': STALE,
    'packages/util/src/index.ts':
      'export function uniq(xs: number[]) {\n  return [...new Set(xs)];\n}',
    'packages/util/src/limits.ts': 'export const MOST = 2;',
  });
  mkdirSync(path.join(root, 'node_modules/@x'), { recursive: true });
  symlinkSync(
    path.join(root, 'packages/util'),
    path.join(root, 'node_modules/@x/util'),
    'junction',
  );
  const found = await runIn(root, 'packages/app/main.ts', 'ids([2, 2, 1, 3])');
  expect(valueOf(found)).toBe('[2, 1]');
  expect(found.question!.steps).toEqual([3, '../util/src/index.ts:2']);
  // Saved calls and the ids of tests are found from here.
  expect(found.target).toMatchObject({ root: path.join(root, 'packages/app'), file: 'main.ts' });
  const prompt = buildPrompt(found, 'direct').text;
  expect(prompt).toContain('new Set(xs)');
  expect(prompt).toContain('MOST = 2');
});

test.each([
  ['vitest', "import { test, expect } from 'vitest'; import { uniq, MOST } from 'util-x';"],
  ['jest', "const { uniq, MOST } = require('util-x');"],
])('under %s a sibling runs from its source, built or not', async (runner, head) => {
  const root = project({
    'package.json': json({ workspaces: ['*'] }),
    'app/package.json': json({ scripts: { test: runner } }),
    'app/a.test.js': `${head}\ntest('a', () => {\n  expect(uniq([1, 1, 2, 3])).toEqual([1, MOST]);\n});`,
    'util/package.json': json({
      name: 'util-x',
      exports: { '.': './dist/index.js', './*': './dist/*.js' },
    }),
    'util/tsconfig.json': BUILT,
    'util/dist/index.js': STALE,
    'util/src/index.ts': `
      import { MOST } from 'util-x/limits';
      export const uniq = (xs: number[]) => [...new Set(xs)].slice(0, MOST);
      export { MOST };`,
    'util/src/limits.ts': "export { MOST } from './most.js';",
    'util/src/most.ts': 'export const MOST: number = 2;',
  });
  const link = (target: string, name: string): void =>
    symlinkSync(target, path.join(root, name), 'junction');
  mkdirSync(path.join(root, 'app/node_modules'));
  link(path.join(root, 'util'), 'app/node_modules/util-x');
  link(path.join(__dirname, '../../node_modules'), 'node_modules');
  const { actual, question } = await runIn(root, 'app/a.test.js', { test: 'a' });
  expect([actual.outcome!.test, question!.steps]).toEqual([
    'passed',
    [3, '../util/src/index.ts:2'],
  ]);
});

test("a package's own `imports` and name lead to its source, built or not", async () => {
  const found = await run(
    {
      'src/total.ts': `
        import { tax } from '#lib/tax.js';
        import { fee } from 'shop/fee';
        export const total = (n: number) => n + tax(n) + fee;`,
      'package.json': json({
        name: 'shop',
        type: 'module',
        imports: { '#lib/*': './dist/lib/*' },
        exports: { './fee': './dist/esm/fee.mjs' },
      }),
      'tsconfig.json': json({ compilerOptions: { outDir: 'dist' }, include: ['src/**/*'] }),
      'src/lib/tax.ts': 'export const tax = (n: number) => n / 10;',
      'src/fee.ts': 'export const fee = 1;',
      'dist/lib/tax.js': STALE,
    },
    'total(50)',
  );
  expect([valueOf(found), found.question!.steps]).toEqual(['56', [3, 'src/lib/tax.ts:1']]);
});

test('a package with no test script of its own is tested from the top of its workspace', async () => {
  const root = project({
    'package.json': json({ workspaces: ['*'], scripts: { test: 'node -r ./unit.js --test' } }),
    'unit.js': "globalThis.unit = require('fs').readFileSync('unit.txt', 'utf8');",
    'unit.txt': 'kg',
    'app/package.json': '{}',
    'app/a.test.js':
      "const test = require('node:test'); test('a', () => {\n  require('../util')(unit);\n});",
    'util/index.js': "module.exports = (unit) => {\n  require('assert').equal(unit, 'kg');\n};",
  });
  const { actual, question } = await runIn(root, 'app/a.test.js', { test: 'a' });
  expect([actual.outcome!.test, question!.steps]).toEqual(['passed', [2, '../util/index.js:2']]);
});

const TINY = {
  'node_modules/tiny/jsx-runtime.js': 'exports.jsx = (tag, props) => [tag.name ?? tag, props];',
  'node_modules/tiny/index.js': 'exports.h = (tag, props) => [tag.name ?? tag, props];',
};

test.each([
  [{ jsx: 'react-jsx', jsxImportSource: 'tiny' }, ''],
  [{ jsx: 'react', jsxFactory: 'h' }, "import { h } from 'tiny';"],
  [{}, "/** @jsx h */ import { h } from 'tiny';"],
])('JSX in a call and its set-up is compiled as in the file: %j %s', async (options, head) => {
  const found = await run(
    {
      'Hi.tsx': `${head}\nexport const Hi = () => <p />;`,
      'tsconfig.json': json({ compilerOptions: options }),
      ...TINY,
    },
    { setup: 'const inner = <b id="x" />;', call: '<Hi to={inner} />' },
  );
  expect(valueOf(found)).toBe("['Hi', {to: ['b', {id: 'x'}]}]");
});

test.each([
  ['module', "{ '@': here('./src'), old: 'new' }"],
  ['commonjs', "[{ find: /^@\\//, replacement: '/src/' }, { find: 'old', replacement: 'new' }]"],
])("a %s package gets Vite's aliases, and runs none of its plugins", async (type, alias) => {
  const found = await run(
    {
      'main.ts': `
        import { twice } from '@/twice';
        import { n } from 'old';
        export const go = () => twice(n);`,
      'package.json': json({ type }),
      'vite.config.ts': `
        import { fileURLToPath } from 'node:url';
        import plugin from 'not-installed';
        const here = (name: string) => fileURLToPath(new URL(name, import.meta.url));
        export default () => {
          const alias = ${alias};
          return { plugins: [plugin()], resolve: { alias } };
        };`,
      'src/twice.ts': 'export const twice = (n: number) => n * 2;',
      'node_modules/new/index.js': 'exports.n = 4;',
    },
    'go()',
  );
  expect([valueOf(found), found.question!.steps]).toEqual(['8', [3, 'src/twice.ts:1']]);
});

test("Yarn's Plug'n'Play file is loaded first, and is no project code", async () => {
  const found = await run(
    {
      'main.js': "const { twice } = require('far');\nconst go = () => twice(2);",
      'package.json': json({ workspaces: ['far'] }),
      'yarn.lock': '',
      '.pnp.cjs': `
        const Module = require('module');
        const resolve = Module._resolveFilename;
        Module._resolveFilename = (name, ...rest) =>
          resolve(name === 'far' ? __dirname + '/away/twice.js' : name, ...rest);`,
      'away/twice.js': 'exports.twice = (n) => n * 2;',
    },
    'go()',
  );
  expect([valueOf(found), found.question!.steps]).toEqual(['4', [2, 'away/twice.js:1']]);
  expect(found.actual.trace!.unseen).toBeUndefined();
});
