import path from 'node:path';
import { expect, test } from 'vitest';
import { waysToGrow } from '../../src/check/size/ways';
import { seededRandom } from '../../src/core/random';
import { languageOf } from '../../src/languages/registry';
import { modelAsker } from '../../src/predict/asker';
import { openAiChat } from '../../src/predict/openai-chat';
import { inputText } from '../../src/review/report/words';
import { review } from '../../src/review/review';
import { resolveVersions } from '../../src/review/versions/versions';
import { entryFinder, isFair, targetsOf } from '../../src/review/workloads/aim';
import { findWorkloads } from '../../src/review/workloads/find';
import { setUpWriter } from '../../src/review/workloads/usages';
import { chatServer } from '../support/chat-server';
import { dedent, workspace } from '../support/workspace';
import { reviewOf } from './support';

/** The file's uses of `top`, as they would run in `pkg/lib`, which defines it. */
async function usagesIn(file: string, text: string): Promise<string[]> {
  const syntax = await languageOf(file).syntax();
  const target = `pkg/lib${path.extname(file)}`;
  const withSetup = setUpWriter(new Set(['top']), syntax.inputs);
  return syntax
    .findUsages(text, { file, target }, new Set(['top']))
    .flatMap((usage) => withSetup(usage) ?? [])
    .map(inputText);
}

const PYTEST = dedent(`
  import pytest
  from pkg.lib import top
  from .data import WORDS
  UNUSED = 1

  @pytest.fixture
  def items():
      made = list(range(9))
      return made

  @pytest.mark.parametrize("k, flag", [(2, True), (3, False)])
  def test_top(benchmark, items, k, flag):
      items.reverse()
      assert items
      benchmark(top, items, k=k)

  def test_pedantic(benchmark):
      benchmark.pedantic(top, args=(WORDS, 1), rounds=5)

  def test_other(benchmark):
      benchmark(sorted, [1])

  class TestTop:
      def setup_method(self):
          self.rows = [1, 2]

      def test_each(self):
          for k in (4, 5):
              assert top(self.rows, k)
`);

test('a pytest benchmark or test becomes a call with the set-up that it needs', async () => {
  const items = 'made = list(range(9))\nitems = made';
  expect(await usagesIn('tests/test_lib.py', PYTEST)).toEqual([
    `${items}\nk, flag = (2, True)\nitems.reverse()\ntop(items, k=k)`,
    `${items}\nk, flag = (3, False)\nitems.reverse()\ntop(items, k=k)`,
    'from tests.data import WORDS\ntop(*(WORDS, 1))',
    'self_rows = [1, 2]\nk = 4\ntop(self_rows, k)',
  ]);
});

const VITEST = dedent(`
  import { bench, describe } from 'vitest';
  import { top } from '../pkg/lib';
  import { make } from './data'
  describe('top', () => {
    const items = []
    for (let i = 0; i < 9; i++) items.push(make(i));
    for (const k of [2, 3]) bench('few', () => { top(items, k) });
    bench('other', () => items.sort());
  });
`);

test("a Vitest benchmark becomes a call, with its imports as the reviewed file's", async () => {
  expect(await usagesIn('bench/top.bench.js', VITEST)).toContain(
    [
      "import { make } from './../bench/data';",
      'const items = [];',
      'for (let i = 0; i < 9; i++) items.push(make(i));',
      'const [k] = [2, 3];',
      'top(items, k)',
    ].join('\n'),
  );
});

test.each([
  ['a.py', PYTEST],
  ['a.js', VITEST],
])('a damaged %s gives calls that stand in it, or none', async (file, text) => {
  const random = seededRandom(Number(process.env.FORETRACE_SEED ?? 1));
  for (let round = 0; round < 60; round++) {
    const at = Math.floor(random() * text.length);
    const damaged = text.slice(0, at) + text.slice(at + Math.ceil(random() * 12));
    for (const usage of await usagesIn(file, damaged)) expect(usage).not.toContain('UNUSED');
  }
});

test('a `with` on a bracketed path does not hide the benchmarks after it', async () => {
  const suite = dedent(`
    class Suite:
        def setup(self):
            with (DIR / name("a")).open() as file:
                self.lines = file.readlines()
        def time_top(self):
            top(self.lines)
  `);
  expect(await usagesIn('benchmarks/a.py', suite)).toEqual([
    'from benchmarks.a import Suite\nsuite = Suite()\nsuite.setup()\nsuite.time_top()',
  ]);
});

test('a count grows together with the last index under it, and a text by paragraphs', async () => {
  const { inputs } = await languageOf('a.py').syntax();
  const grown = (setup: string, call: string) =>
    waysToGrow({ setup, call }, inputs, (name, value) => ({
      name,
      statement: `${name} = ${value}`,
    })).map((way) => inputText(way.at(5000)!));
  expect(grown('G = path(5)', 'find(G, 0, 4)')[0]).toBe('G = path(5000)\nfind(G, 0, 4999)');
  expect(grown('', 'lex("a b")')).toContain('long = "a b\\n\\n" * 5000\nlex(long)');
});

test.each([
  [
    'py',
    'def _add(a): return a + 1\ndef _twice(a): return _add(a)\ndef run(a): return _twice(a)\n',
  ],
  [
    'js',
    'const add = (a) => a + 1;\nconst twice = (a) => add(a);\nexport const run = (a) => twice(a);\n',
  ],
])('in %s, a private function is reached through its public caller', async (extension, old) => {
  const file = `a.${extension}`;
  const syntax = await languageOf(file).syntax();
  const pair = { file: { old: file, new: file }, text: { old, new: old.replace('1', '2') } };
  const [target] = targetsOf([pair], syntax);
  const entries = entryFinder(pair, syntax)(target);
  expect([entries.public.map(({ name }) => name), entries.private.length]).toEqual([['run'], 2]);
});

test('an input that leans on an import which the new version dropped is not used', async () => {
  const text = { old: 'from math import comb, perm\nX = 1\n', new: 'from math import comb\n' };
  const fair = isFair(
    { file: { old: 'a.py', new: 'a.py' }, text },
    await languageOf('a.py').syntax(),
  );
  const inputs = [
    ['', 'perm(3)'],
    ['from math import perm', 'perm(3)'],
    ['', 'comb(X, 1)'],
  ];
  expect(inputs.map(([setup, call]) => fair({ setup, call }))).toEqual([false, true, true]);
});

test("a private function may change what it gives, if its caller's results hold", async () => {
  const text = (pair: string) =>
    `def _ends(items: list[int]):\n    return ${pair}\ndef span(items: list[int]):\n    low, high = _ends(items)\n    return high - low\n`;
  const [old, next] = ['[min(items), max(items)]', 'min(items), max(items)'].map(text);
  const { verdict, cases } = await reviewOf('py', old, next, {});
  expect([verdict, cases.map(({ call, found }) => [call?.slice(0, 5), found?.origin])]).toEqual([
    'no-clear-difference',
    [['span(', 'made-up']],
  ]);
});

test('an endless example is skipped, and another finds the difference', async () => {
  const text = (test: string) => `
    from itertools import count
    def evens(it):
        """
        >>> g = evens(count())
        >>> list(evens([1, 2, 4]))
        """
        return (x for x in it if ${test})
  `;
  const { behaviour, notes } = await reviewOf('py', text('not x & 1'), text('x & 2'), {});
  expect(behaviour.finding).toMatchObject({ origin: 'example' });
  expect(notes.map(({ text }) => text)).toContain(
    'Skipped, because the original did not end soon: evens(count()).',
  );
});

async function workloadsOf(files: Record<string, string>, from: string, to: string, options = {}) {
  const file = path.join(workspace(files), 'lib.py');
  const spec = { file, newText: dedent(files['lib.py']).replace(from, to) };
  const syntax = await languageOf(file).syntax();
  return (await findWorkloads(spec, await resolveVersions(spec), syntax, options)).cases;
}

test('an example is grown until the changed line takes its time, if only in the new version', async () => {
  const lib = `
    def walk(path, last):
        """
        >>> walk(list(range(5)), 4)
        """
        assert last == len(path) - 1
        return last
  `;
  const [one, another] = await workloadsOf(
    { 'lib.py': lib },
    'return last',
    'return sum(step in path for step in range(last))',
    { timeoutSeconds: 100 },
  );
  const [size, last] = one.call!.match(/\d+/g)!.map(Number);
  expect([one.found, size > 100, size - last, another]).toMatchObject([
    { origin: 'example', grown: true },
    true,
    1,
    undefined,
  ]);
});

test('an example that differs as it is is not grown', async () => {
  const lib = 'def total(n):\n    """\n    >>> total(5)\n    """\n    return sum(range(n))\n';
  expect(await workloadsOf({ 'lib.py': lib }, 'range(n)', 'range(n + 1)')).toMatchObject([
    { call: 'total(5)' },
  ]);
});

test('the value of a hash is not what is compared', async () => {
  const lib = 'class Key:\n    def __hash__(self):\n        return 1\n';
  expect(await workloadsOf({ 'lib.py': lib }, '1', '2', { only: [] })).toMatchObject([
    { call: 'type(key.__hash__())' },
  ]);
});

const LOCKED = 'def door(key):\n    assert hash(key) == 81723\n    return 1\n';

test("asv's benchmark is run with its first parameters", async () => {
  const suite = `
    import lib
    class Doors:
        params = [[81720, 5], [3]]
        def setup(self, key, more):
            self.key = key + more
        def time_door(self, key, more):
            lib.door(self.key)
  `;
  const files = { 'lib.py': LOCKED, 'benchmarks/doors.py': suite };
  expect(await workloadsOf(files, 'return 1', 'return +1', { only: [] })).toMatchObject([
    { call: 'suite.time_door(81720, 3)', found: { origin: 'benchmark' } },
  ]);
});

test("an operator is timed by its class's benchmark, and compared on a call of its own too", async () => {
  const lib = 'class Key:\n    def __lt__(self, other):\n        return False\n';
  const root = workspace({
    'lib.py': lib,
    'benchmarks/keys.py': 'from lib import Key\ndef time_sort():\n    sorted([Key(), Key()])\n',
  });
  const spec = { file: path.join(root, 'lib.py'), newText: lib.replace('False', 'True') };
  expect(await review({ ...spec, searchInputs: 0 }, { only: [] })).toMatchObject({
    cases: [{ call: 'suite.time_sort()', found: { origin: 'benchmark' } }],
    behaviour: { finding: { origin: 'made-up' } },
  });
});

test("a model's proposal runs if it has only the project's words", async () => {
  const calls = ['door(__import__("os").getpid() * 0 + 81723)', 'door(81723)'];
  const server = await chatServer(JSON.stringify(calls.map((call) => ({ setup: '', call }))));
  const askers = [
    modelAsker(openAiChat({ model: 'm', baseUrl: server.baseUrl }), { cache: false }),
  ];
  expect(
    await workloadsOf({ 'lib.py': LOCKED }, 'return 1', 'return +1', { only: [], askers }),
  ).toMatchObject([{ call: 'door(81723)', found: { origin: 'model' } }]);
});

test('a test that cannot be collected is skipped, and the review goes on', async () => {
  const root = workspace({
    'lib.py': 'def half(n: int):\n    return n // 2\n',
    'test_lib.py': 'import missing\nfrom lib import half\ndef test_half():\n    half(missing.N)\n',
  });
  const spec = { file: path.join(root, 'lib.py'), newText: 'def half(n):\n    return n >> 1\n' };
  const { verdict, notes } = await review({ ...spec, searchInputs: 0 }, { only: [] });
  expect([verdict, notes.map(({ code }) => code)]).toEqual([
    'no-clear-difference',
    ['time-left-out', 'tests-not-run'],
  ]);
});
