import fc from 'fast-check';
import { expect, test } from 'vitest';
import { languageOf } from '../../src/languages/registry';
import { changedLinesOf, isPrivate, readFile } from '../../src/review/changes/changed';
import { reverted } from '../../src/review/changes/revert';
import { roleOf } from '../../src/review/changes/roles';
import { fuzzRuns } from '../support/fuzz';
import { dedent, workspace } from '../support/workspace';

const read = (name: string, old: string, next: string) =>
  readFile({
    path: { old: `/p/${name}`, new: `/p/${name}` },
    text: { old: dedent(old), new: dedent(next) },
    language: languageOf(name),
  });

const changesIn = async (name: string, old: string, next: string) =>
  (await read(name, old, next)).changes.map(({ change, name: own }) => `${change} ${own}`).sort();

test.each([
  [
    'a.py',
    'def f(x):\n    return x\n',
    '"""Doc."""\n# Why.\ndef f(\n  x):\n\t"""Doc."""\n\n\treturn x  # So.\n',
  ],
  [
    'a.py',
    'from a import b, c\n',
    'from a import (\n  c,  # C.\n  b,\n)\nif TYPE_CHECKING:\n  import d\n',
  ],
  ['a.py', 'def f(): pass\ndef g(): pass\n', 'def g(): pass\ndef f(): pass\n'],
  [
    'a.js',
    "function f(x) { return x + 'a' }",
    '/** Doc. */\nfunction f(x) {\n  return (x + "a"); // So.\n}\n',
  ],
  [
    'a.ts',
    'export const f = (x) => x.y;',
    "import type { T } from 'b';\nexport interface U {}\nexport const f = (x: T): U => (x as U).y!;",
  ],
])('comments, layout and types are no change in %s: %j', async (name, old, next) => {
  expect(await changesIn(name, old, next)).toEqual([]);
});

test.each([
  ['a.py', 'def f(x):\n  if x:\n    g()\n  h()\n', 'def f(x):\n  if x:\n    g()\n    h()\n'],
  ['a.py', 'def f(): return "a b"\n', 'def f(): return "a  b"\n'],
  ['a.py', 'def f(): return f"a {x} #1"\n', 'def f(): return f"a {x} #2"\n'],
  ['a.py', 'def f(): return (1,)\n', 'def f(): return (1)\n'],
  ['a.py', 'def f(): return 1\n', '@cache\ndef f(): return 1\n'],
  ['a.py', 'def f(): return 1\n', 'from b import f\n'],
  ['a.py', 'def f(): return 1\n', 'def f(): return 1 +\n'],
  ['a.js', 'function f(x) { return x }', 'function f(x) { return\nx }'],
  ['a.js', 'function f(a) { for (a;;); }', 'function f(a) { for (;a;); }'],
  ['a.js', 'function f([a]) {}', 'function f([, a]) {}'],
  ['a.js', 'function f(a) { return [a] }', 'function f(a) { return [a, ,] }'],
  ['a.js', 'function f(a) { return `a${a}` }', 'function f(a) { return `b${a}` }'],
  ['a.js', 'function f(a) { return a?.b.c }', 'function f(a) { return (a?.b).c }'],
  ['a.js', 'function f(a) { return (a + 1) * 0 }', 'function f(a) { return a + 1 * 0 }'],
  ['a.js', 'function f() { return 0 }', 'function f() { return 0n }'],
  ['a.js', 'function f() {\n  return 1;\n}\n', 'function f() {\n  return 1;\n'],
])('a small change to what it does is seen in %s: %j', async (name, old, next) => {
  expect(await changesIn(name, old, next)).toEqual(['edited f']);
});

test('each function, constant, import and class has a change of its own', async () => {
  const old = `
    import os, re
    from a import b
    RATE = 2
    class Cart:
        size = 1
        def total(self): return 1
        def _gone(self): return 2
    def sum_all(items):
        return sum(item.price for item in items if item)
    setup()
  `;
  const next = `
    import re
    from c import b
    RATE = 3
    class Cart:
        size = 2
        def total(self): return 1
        def __len__(self): return 3
    def add_up(items):
        return sum(item.price for item in items if item)
    setup(1)
  `;
  expect(await changesIn('a.py', old, next)).toEqual([
    'added Cart.__len__',
    'edited (top level)',
    'edited Cart',
    'edited RATE',
    'edited b',
    'removed Cart._gone',
    'removed os',
    'renamed add_up',
  ]);
});

test.each([
  [
    'a.py',
    'def f(): N\ndef _g(): N\nclass A:\n def __eq__(s): N\n def __h(s): N\n',
    ['_g', 'A.__h'],
  ],
  [
    'a.js',
    'export function f() { N }\nfunction g() { N }\nexport class A {\n #h() { N }\n}',
    ['g', 'A.#h'],
  ],
  ['a.js', 'function f() { N }\nfunction g() { N }\nmodule.exports = { run: f };', ['g']],
  ['a.js', 'function f() { N }\nfunction g() { N }', []],
])('what is private in %s: %j', async (name, text, hidden) => {
  const { changes } = await read(name, text, text.replaceAll('N', 'M'));
  expect(changes.filter(isPrivate).map((one) => one.name)).toEqual(hidden);
});

test('a changed line is one with other code, or the one after code that is gone', async () => {
  const { changes } = await read(
    'a.py',
    'def f(x):\n  check(x)\n  y = 1\n  z = 2\n  return y\n',
    'def f(x):\n  # Why.\n  y = 1\n  z = 2\n  return -y\n',
  );
  expect(changedLinesOf(changes[0]!)).toEqual([3, 5]);
});

test('a function that is taken back gets the helpers and imports that it needs, and no other', async () => {
  const file = await read(
    'a.js',
    "import { a, b, c } from './x.js';\nconst _h = (x) => b(x);\nfunction f(x) {\n  return _h(x);\n}\nfunction g() { return c }\n",
    "import { a } from './x.js';\nfunction f(x) {\n  return x;\n}\nfunction g() { return a }\n",
  );
  expect(
    reverted(
      [file],
      file.changes.filter(({ name }) => name === 'f'),
    ),
  ).toEqual({
    '/p/a.js':
      'import { a } from \'./x.js\';\nimport { b } from "./x.js";\nconst _h = (x) => b(x);\nfunction f(x) {\n  return _h(x);\n}\nfunction g() { return a }\n',
  });
});

const PIECES = {
  'a.py': [
    (n: number) => `from m${n} import a, b${n}`,
    (n: number) => `LIMIT = [\n  ${n},\n]`,
    (n: number) => `@memo\ndef f(x):\n    """Doc."""\n    return x + ${n}`,
    (n: number) =>
      `class A:\n    k = ${n % 2}\n    def m(self):\n        return ${n}\n    def m${n}(self): pass`,
    (n: number) => `register(${n})`,
  ],
  'a.ts': [
    (n: number) => `import { a, b${n} } from './m${n}';`,
    (n: number) => `const LIMIT = [\n  ${n},\n];`,
    (n: number) => `export const f =\n  (x: number) => x + ${n};`,
    (n: number) => `class A {\n  k = ${n % 2};\n  m() {\n    return ${n};\n  }\n  m${n}() {}\n}`,
    (n: number) => `register(${n});`,
  ],
};

test.each(Object.entries(PIECES))(
  'taking changes back out of %s leaves only the others',
  async (name, pieces) => {
    const texts = fc
      .array(fc.option(fc.nat(2)), { minLength: pieces.length, maxLength: pieces.length })
      .map((picks) => picks.flatMap((n, at) => (n === null ? [] : `${pieces[at]!(n)}\n`)).join(''));
    const property = fc.asyncProperty(texts, texts, async (old, next) => {
      const file = await read(name, old, next);
      const edits = file.changes.filter(
        ({ change, kind }) => change === 'edited' && kind === 'function',
      );
      const without = (changes: typeof edits) => reverted([file], changes)[file.path.new] ?? next;
      expect(await changesIn(name, old, without(file.changes))).toEqual([]);
      expect(await changesIn(name, next, without(edits))).toEqual(
        edits.map((one) => `edited ${one.name}`).sort(),
      );
    });
    await fc.assert(property, fuzzRuns(40));
  },
);

test.each(Object.keys(PIECES))(
  'any damaged text in %s is read, and differs from the whole one',
  async (name) => {
    const text = PIECES[name as 'a.py'].map((piece) => piece(1)).join('\n');
    const property = fc.asyncProperty(
      fc.nat(text.length),
      fc.string({ maxLength: 4 }),
      async (at, noise) => {
        const file = await read(name, text, `${text.slice(0, at)}${noise}${text.slice(at)}\n)(\n`);
        expect(file.changes).not.toEqual([]);
        reverted([file], file.changes);
      },
    );
    await fc.assert(property, fuzzRuns(40));
  },
);

test('a file is told by its place in its project', () => {
  const top = workspace({ '.git/HEAD': '', 'web/package.json': '{}' });
  const roles = {
    source: ['testimonials.py', 'django/test/client.py', 'src/bench/run.ts', 'src/app.config.ts'],
    test: ['a/test_a.py', 'a/tests/util.py', 'web/test/a.js', 'benchmarks/a.py', 'a.bench.ts'],
    tooling: ['setup.py', 'web/vite.config.ts', 'web/dist/a.js', 'a.d.ts'],
    'other-language': ['src/fast.c'],
    'not-code': ['README.md'],
    notebook: ['a.ipynb'],
  };
  for (const [role, files] of Object.entries(roles))
    for (const file of files) expect([file, roleOf(`${top}/${file}`, top)]).toEqual([file, role]);
});
