import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { devPython } from '../../scripts/tools/python';
import { gather } from '../../src/bench/record/gather';
import type { GatherOptions } from '../../src/bench/record/findings';
import { recordSuite } from '../../src/bench/record/record';
import { loadSuite } from '../../src/bench/suite/suite-file';
import { workspace } from '../support/workspace';

test("a Python project's calls are recorded, but not those that vary, and none leaves its test to touch a file", async () => {
  const root = workspace({
    'pyproject.toml': '',
    'shop.py': `
      import os, random

      class Cart:
          def __init__(self, items, vat=0):
              self.items = items

          def total(self, *, off=0):
              return sum(self.items) - off

      def twice(n):
          """
          >>> twice(4)
          8
          """
          return 2 * n

      def lucky():
          return random.random()

      def save(name):
          open(name, "w").close()
    `,
    'test_shop.py': `
      import os, shop

      def test_total():
          assert shop.Cart([1, 2]).total(off=1) == 3 - shop.lucky() * 0

      def test_save(tmp_path):
          os.chdir(tmp_path)
          shop.save("kept.txt")
    `,
  });
  const options = {
    out: path.join(root, 'suite.jsonl'),
    tests: 1,
    runtimes: { python: await devPython() },
  };
  const { dropped } = await recordSuite(root, options);
  const { cases } = loadSuite(options.out);
  expect(
    cases.map(({ file, setup, call, test, function: name }) => [file, name, setup, call ?? test]),
  ).toEqual([
    ['shop.py', 'Cart.__init__', undefined, 'Cart([1, 2])'],
    ['shop.py', 'Cart.total', 'cart = Cart([1, 2])', 'cart.total(off=1)'],
    ['shop.py', 'save', undefined, 'test_shop.py::test_save'],
    ['shop.py', 'twice', undefined, 'twice(4)'],
    ['test_shop.py', undefined, undefined, 'test_shop.py::test_total'],
  ]);
  expect(dropped).toEqual({ notDeterministic: 1, notRepeatable: 0 });
  expect(readdirSync(root).sort()).toEqual([
    'pyproject.toml',
    'shop.py',
    'suite.jsonl',
    'test_shop.py',
  ]);
});

test("a JavaScript project's functions become calls, and its methods are reached through their test", async () => {
  const root = workspace({
    'package.json': '{"type": "module"}',
    'sum.js': `
      export function sum(first, ...rest) {
        for (const item of rest) first += item;
        return first;
      }
      export class Box {
        size() {
          return sum(1, 2, 3);
        }
      }
    `,
    'sum.test.js': `
      import test from 'node:test';
      import { Box } from './sum.js';
      test('sizes', () => {
        new Box().size();
      });
    `,
  });
  const out = path.join(root, 'suites/a.jsonl');
  await recordSuite(root, { out, tests: 0 });
  expect(loadSuite(out).cases).toMatchObject([
    { file: '../sum.js', function: 'Box.size', test: 'sum.test.js::sizes' },
    { file: '../sum.js', function: 'sum', call: 'sum(1, 2, 3)' },
  ]);
});

async function gathered(files: Record<string, string>, more: Partial<GatherOptions> = {}) {
  const root = workspace(files);
  const sources = Object.keys(files).filter((name) => /\.(py|js)$/.test(name));
  const runtimes = { python: devPython() };
  const options = { runtimes, timeoutSeconds: 30, seconds: 300, jobs: 1, seed: 1, ...more };
  const found = await gather(
    sources.map((name) => path.join(root, name)),
    options,
  );
  const log = (): string => readFileSync(path.join(root, 'log.txt'), 'utf8');
  return { ...found, log, tested: found.tests.map(({ test }) => test).sort() };
}

test("pytest's files share a process, and a crash or a file that does not load loses only itself", async () => {
  const progress: number[] = [];
  const { tested, calls, problems } = await gathered(
    {
      'pyproject.toml': '',
      'lib.py': `
        seen = []

        def total(n):
            found = 0
            for i in range(n):
                found += i
            return found
      `,
      'test_a.py': `
        import os, pytest, lib

        @pytest.mark.parametrize("n", [1, 2, 3])
        def test_rows(n):
            if n == 2:
                os._exit(1)
            lib.seen.append(lib.total(n))
      `,
      'test_b.py': 'import absent\n\ndef test_never():\n    pass\n',
      'test_c.py': 'import lib\n\ndef test_after():\n    lib.total(lib.seen[0] + 7)\n',
    },
    { onProgress: ({ done, total }) => progress.push(done / total) },
  );
  expect(tested).toEqual([
    'test_a.py::test_rows[1]',
    'test_a.py::test_rows[3]',
    'test_c.py::test_after',
  ]);
  expect(calls.map(({ call, lines }) => [call, lines?.function])).toEqual([
    ['total(1)', 5],
    ['total(3)', 9],
    ['total(10)', 23],
  ]);
  expect(problems).toEqual([
    expect.stringContaining('could not load test_b.py'),
    'test_a.py::test_rows[2] crashed.',
  ]);
  expect([progress[0], progress.at(-1)]).toEqual([0, 1]);
});

const WRITES = 'open("log.txt", "a").write("x")';

test.each([
  [false, ['test_a.py::test_it', 'test_d.py::test_it'], 'xx'],
  [true, ['a', 'b', 'c', 'd'].map((name) => `test_${name}.py::test_it`), 'xxx'],
])('with consent %s, a side effect belongs to the file that had it', async (agreed, kept, log) => {
  const found = await gathered(
    {
      'pyproject.toml': '',
      'test_a.py': 'def test_it():\n    pass\n',
      'test_b.py': `${WRITES}\ndef test_it():\n    pass\n`,
      'test_c.py': `def test_it():\n    ${WRITES}\n`,
      'test_d.py': 'def test_it():\n    pass\n',
    },
    { confirmRepeat: () => Promise.resolve(agreed) },
  );
  expect([found.tested, found.log()]).toEqual([kept, log]);
});

test('a side effect at the end of a shared fixture belongs to every file that ran', async () => {
  const { tested, log } = await gathered(
    {
      'pyproject.toml': '',
      'conftest.py': `import pytest\n@pytest.fixture(scope="session")\ndef shared():\n    yield\n    ${WRITES}\n`,
      'test_a.py': 'def test_it(shared):\n    pass\n',
      'test_b.py': 'def test_it():\n    pass\n',
    },
    { confirmRepeat: () => Promise.resolve(false) },
  );
  expect([tested, log()]).toEqual([[], 'x']);
});

test("a JavaScript file's tests share a process, and a crash loses only itself", async () => {
  const { tested, calls, problems } = await gathered({
    'package.json': '{"type": "module"}',
    'lib.js': 'export function twice(n) {\n  const found = 2 * n;\n  return found;\n}\n',
    'lib.test.js': `
      import test from 'node:test';
      import { twice } from './lib.js';
      let last = 1;
      test('fails', () => { throw new Error(twice(7)); });
      test('dies', () => process.kill(process.pid, 'SIGKILL'));
      test('calls back', (t, done) => { last = twice(last); setTimeout(done); });
      test('follows', () => { twice(last); });
    `,
  });
  expect(tested).toEqual(['calls back', 'fails', 'follows'].map((name) => `lib.test.js::${name}`));
  expect(calls.map(({ call, lines }) => [call, lines?.project])).toEqual([
    ['twice(7)', 2],
    ['twice(1)', 2],
    ['twice(2)', 2],
  ]);
  expect(problems).toEqual(['lib.test.js::dies crashed.']);
});

test('Cancel gives the cases that were checked, unless they would replace a suite', async () => {
  const root = workspace({
    'pyproject.toml': '',
    'lib.py':
      'def twice(n):\n    """\n    >>> twice(1)\n    2\n    >>> twice(2)\n    4\n    """\n    return 2 * n\n',
  });
  const out = path.join(root, 'suite.jsonl');
  const record = (): ReturnType<typeof recordSuite> => {
    const cancel = new AbortController();
    return recordSuite(root, {
      ...{ out, jobs: 1, signal: cancel.signal, runtimes: { python: devPython() } },
      onProgress: ({ doing, done }) => doing === 'Checking calls' && done > 0 && cancel.abort(),
    });
  };
  await record();
  expect(loadSuite(out).cases).toHaveLength(1);
  writeFileSync(out, '');
  await expect(record()).rejects.toMatchObject({ name: 'AbortError' });
});
