import { readdirSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { dedent, workspace } from '../support/workspace';
import { project, run, runIn, valueOf } from './running';

const library = (name: string, manifest: object, files: Record<string, string>) =>
  Object.fromEntries(
    Object.entries({ 'package.json': JSON.stringify(manifest), ...files }).map(([file, text]) => [
      `node_modules/${name}/${file}`,
      text,
    ]),
  );

test("a CommonJS file's private names are in scope, its guard does not run, and libraries are not traced", async () => {
  const root = project({
    'main.js': `
      const { twice } = require('./twice');
      const pad = require('pad');
      const warm = twice(1);
      function hidden(x) {
        return pad(twice(x)) + require('./late').name;
      }
      if (require.main === module) throw new Error('the guard ran');
      return;`,
    'twice.js': 'exports.twice = (x) => x * 2;',
    'late.js': "const name = () => 'late';\nexports.name = name();",
    ...library('pad', {}, { 'index.js': 'module.exports = (x) => { return ` ${x}`; };' }),
  });
  const before = readdirSync(root, { recursive: true });
  const found = await runIn(root, 'main.js', { call: 'hidden(n);', setup: 'const n = twice(2)' });
  expect(valueOf(found)).toBe("' 8late'");
  expect(found.question!.steps).toEqual([5, 'twice.js:1']);
  expect(found.target.function).toBe('hidden');
  expect(readdirSync(root, { recursive: true })).toEqual(before);
});

test('an ES module may await at its top, import CommonJS and JSON, and import more during the call', async () => {
  const found = await run(
    {
      'main.js': `
        import { count, bump } from './counter.js';
        import { twice } from './twice.cjs';
        import data from './data.json' with { type: 'json' };
        const ready = await Promise.resolve(twice(data.n));
        export default async function () {
          bump();
          const { late } = await import('./late.js');
          return [count, ready, late, basename(import.meta.url)];
        }
        const basename = (url) => url.split('/').pop();`,
      'package.json': '{ "type": "module" }',
      'counter.js': 'export let count = 0;\nexport function bump() {\n  count++;\n}',
      'twice.cjs': 'exports.twice = (x) => x * 2;',
      'data.json': '{ "n": 4 }',
      'late.js': 'const one = () => 1;\nexport const late = one() + (await one()) + one();',
    },
    { call: '[await exports.default(), sep.length]', setup: "import { sep } from 'node:path';" },
  );
  expect(valueOf(found)).toBe("[[1, 8, 3, 'main.js'], 1]");
  expect(found.question!.steps).toEqual([6, 'counter.js:3', 7, 8, 10]);
});

test.each(['commonjs', 'module'])(
  'TypeScript in a %s package resolves as its tsconfig says, with lines as written',
  async (type) => {
    const found = await run(
      {
        'src/main.ts': `
        import { Shape, area } from '@/shapes';
        import { scale } from './scale.js';
        import { Unit } from './units';
        import { only } from 'esm-only';
        export { Shape } from '@/shapes';
        interface Options {
          big: boolean;
        }
        export let calls = 0;
        export const total = <T extends Shape>(shapes: T[], options?: Options): number => {
          type Sum = number;
          calls++;
          return (scale(area(shapes[0]!)) as Sum) + Unit.Metre + only;
        };`,
        'package.json': JSON.stringify({ type }),
        'tsconfig.json':
          '{ // comments are allowed\n"compilerOptions": { "paths": { "@/*": ["./src/*"] } } }',
        'src/shapes/index.ts':
          'export type Shape = { side: number };\nexport const area = (s: Shape) => s.side ** 2;',
        'src/scale.ts': 'export function scale(n: number) {\n  return n * 10;\n}',
        'src/scale.js': "throw new Error('a stale build');",
        'src/units.ts': 'export const enum Unit { Inch, Metre }',
        ...library(
          'esm-only',
          { type: 'module', exports: './index.js' },
          { 'index.js': 'export const only = 100;' },
        ),
      },
      '[total<Shape>([{ side: 2 }]), calls, Unit.Metre]',
    );
    expect(valueOf(found)).toBe('[141, 1, 1]');
    expect(found.question!.steps).toEqual([12, 13, 'src/shapes/index.ts:2', 'src/scale.ts:2']);
  },
);

test('namespaces, decorators, parameter properties and assigned fields compile as TypeScript does', async () => {
  const found = await run(
    {
      'main.ts': `
        import { Base } from './base';
        function doubled(_: object, __: string, method: PropertyDescriptor) {
          const original = method.value;
          method.value = function (this: object) {
            return 2 * original.call(this);
          };
        }
        export namespace Geometry {
          export class Square extends Base {
            label!: string;
            corners = this.side + 1;
            constructor(private side: number) {
              super();
            }
            @doubled
            area() {
              return this.side * this.corners + this.label.length;
            }
          }
        }`,
      'base.ts': "export class Base {\n  label = 'ab';\n}",
      'tsconfig.json':
        '{ "compilerOptions": { "target": "es2019", "experimentalDecorators": true } }',
    },
    'new Geometry.Square(3).area()',
  );
  expect(valueOf(found)).toBe('28');
  expect(found.actual.trace!.lines).toEqual([13, 5, 17]);
  expect(found.target.function).toBe('Geometry.Square.area');
  expect(found.actual.arguments).toEqual([
    { name: 'this', value: "Square {label: 'ab', side: 3, corners: 4}", cut: false },
  ]);
});

test("TSX uses the project's JSX runtime, and style sheets do not stop it", async () => {
  const found = await run(
    {
      'view.tsx': `
        import styles from './view.module.css';
        export const View = ({ n }: { n: number }) => (
          <p className={styles.big}>{n}</p>
        );`,
      'view.module.css': '.big { color: red }',
      'tsconfig.json': '{ "compilerOptions": { "jsx": "react-jsx", "jsxImportSource": "tiny" } }',
      ...library('tiny', {}, { 'jsx-runtime.js': 'exports.jsx = (tag, props) => [tag, props];' }),
    },
    'View({ n: 1 })',
  );
  expect(valueOf(found)).toBe("['p', {className: 'big', children: 1}]");
  expect(found.actual.trace!.lines).toEqual([3]);
});

test('TypeScript that imports a module with a top-level await is loaded as a module', async () => {
  const files = {
    'main.ts': "import { n } from './slow';\nconst f = () => n + typeof __dirname;",
    'slow.ts': 'export const n: number = await Promise.resolve(1);',
  };
  expect(valueOf(await run(files, 'f()'))).toBe("'1string'");
});

test('unsaved text runs in place of the files, under their real paths', async () => {
  const root = project({ 'a.mjs': 'broken(', 'b.mjs': 'export const b = 1;', 'c.json': '1' });
  const overrides = {
    [path.join(root, 'a.mjs')]: "import { b } from './b.mjs';\n\nconst f = () => b;",
    [path.join(root, 'b.mjs')]:
      "import c from './c.json' with { type: 'json' };\nexport const b = c;",
    [path.join(root, 'c.json')]: '2',
  };
  const found = await runIn(root, 'a.mjs', { call: 'f()', overrides });
  expect([valueOf(found), found.actual.trace!.lines]).toEqual(['2', [3]]);
});

test.each(['a.ts', 'b.ts'])(
  'modules in a cycle through a barrel see each other, from %s',
  async (file) => {
    const root = project({
      'all.ts': "export * from './a';\nexport * from './b';",
      'a.ts': `
      import { later } from './all';
      export function early(n: number): number { return n + 1; }
      export const LIMIT = 5;
      class Box {}
      interface Shape {}
      export { Box as Crate, Shape };
      export const f = () => later();`,
      'b.ts': `
      import * as all from './all';
      const loaded = all.early(1);
      export function later() { return [loaded, all.LIMIT, all.Crate.name, 'Shape' in all]; }`,
    });
    expect(valueOf(await runIn(root, file, 'later()'))).toBe("[2, 5, 'Box', false]");
  },
);

test('a cycle that only ES modules can load is loaded as they are', async () => {
  const files = {
    'a.ts': "import { ONE, two } from './b';\nexport function one() { return ONE; }",
    'b.ts': "import { one } from './a';\nexport const ONE = 1;\nexport const two = one() + 1;",
  };
  expect(valueOf(await run(files, 'one()'))).toBe('1');
});

test('files as Windows saves them, in an odd and linked folder, give the same lines', async () => {
  const folder = "my 'café' #1 100%";
  const text = dedent(`
    import { e } from './e.mjs';
    export function f() {
    \treturn e();
    }`);
  const root = workspace({
    [`${folder}/a.mjs`]: `\uFEFF${text.replaceAll('\n', '\r\n')}`,
    [`${folder}/e.mjs`]: "\uFEFF// é\r\nexport const e = () => 'é';",
  });
  symlinkSync(path.join(root, folder), path.join(root, 'link'), 'junction');
  const found = await runIn(root, 'link/a.mjs', 'f()');
  expect([valueOf(found), found.question!.steps]).toEqual(["'é'", [3, 'e.mjs:2']]);
});

test.each([
  [
    'a syntax error',
    { 'a.js': 'function f() {\n  return (1;\n}' },
    'f()',
    /a\.js could not be loaded: SyntaxError at a\.js:2/,
  ],
  [
    'a syntax error in an import',
    { 'a.mjs': "import './b.mjs';", 'b.mjs': '1;\n\nlet = = 1' },
    '1',
    /SyntaxError at b\.mjs:3/,
  ],
  [
    'a missing package',
    { 'a.js': "require('left-pad');" },
    '1',
    /Node \d.*cannot find the module 'left-pad'.*npm install/,
  ],
  [
    'an error at the top',
    { 'a.ts': 'let a: any;\na.b;' },
    '1',
    /TypeError at a\.ts:2: Cannot read/,
  ],
  [
    'an exit at the top',
    { 'a.js': 'process.exit(3);' },
    '1',
    /could not be loaded: process\.exit at a\.js:1: 3/,
  ],
  [
    'a constant of the bundler',
    { 'a.ts': 'if (__DEV__) {}' },
    '1',
    /set globalThis\.__DEV__ with --prepare/,
  ],
  [
    'a page at the top',
    { 'a.js': 'document.title = 1;' },
    '1',
    /needs a browser: it uses `document`/,
  ],
  [
    'a page in the call',
    { 'a.js': 'const f = () => window.name;' },
    'f()',
    /needs a browser: it uses `window`/,
  ],
  [
    'a call that is two statements',
    { 'a.js': '' },
    'let a = 1; a',
    /The call does not parse.*one expression/,
  ],
  [
    'a set-up that throws',
    { 'a.js': '' },
    { call: '1', setup: 'nothing()' },
    /The set-up failed: ReferenceError: nothing is not defined/,
  ],
  [
    'a damaged tsconfig',
    { 'a.ts': '', 'tsconfig.json': '{ "extends": "absent" }' },
    '1',
    /tsconfig\.json for a\.ts cannot be read/,
  ],
  [
    'a runtime that is not there',
    { 'a.js': '' },
    { call: '1', runtimes: { javascript: 'no-such-node' } },
    /no program at no-such-node/,
  ],
])('%s gets an error that names the cause', async (_name, files, call, message) => {
  await expect(run(files, call)).rejects.toMatchObject({
    name: 'InputError',
    message: expect.stringMatching(message),
  });
});
