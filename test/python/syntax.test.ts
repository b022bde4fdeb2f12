import { chmodSync } from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { decodePython } from '../../src/languages/python/decode';
import { behindShim, findPython } from '../../src/languages/python/runtime';
import { pythonSyntax } from '../../src/languages/python/syntax';
import { dedent, workspace } from '../support/workspace';

const found = (text: string, file = 'subject.py') => pythonSyntax.findFunctions(dedent(text), file);

const SOURCE = dedent(`
  @dataclass
  class Point:
      x: int
      y: int = 0
      @property
      def size(self): return self.x
      def __scale(self, by): pass
  class Parser:
      def __init__(self, text, strict=False): pass
      @staticmethod
      def clean(text: str = '', *rest, mode: dict[str, int], **more):
          def inner(): pass
          return (
              1)

      # A comment.
      @classmethod
      async def load(cls, path, /): pass
  class Child(Parser):
      def parse(self): pass
  if True:
      def top(a, b=[c, d]): pass`);

test('each function has its name, lines and a call to edit', () => {
  const rows = found(SOURCE).map(
    (f) => `${f.name} ${f.startLine}-${f.line}-${f.endLine} ${f.template}`,
  );
  expect(rows).toEqual([
    'Point.size 5-6-6 Point(x).size',
    'Point.__scale 7-7-7 Point(x)._Point__scale(by)',
    'Parser.__init__ 9-9-9 Parser(text)',
    'Parser.clean 10-11-14 Parser.clean(mode=mode)',
    'Parser.clean.inner 12-12-12 null',
    'Parser.load 17-18-18 Parser.load(path)',
    'Child.parse 20-20-20 Child(text).parse()',
    'top 22-22-22 top(a)',
  ]);
});

test('a BOM, CRLF, tabs and a form feed change nothing', () => {
  const saved = SOURCE.replaceAll('    ', '\t').replace('class Parser', '\fclass Parser');
  expect(found(`\uFEFF${saved.replaceAll('\n', '\r\n')}`)).toEqual(found(SOURCE));
});

test('half-typed code gives only functions that lie within it', () => {
  const edits = fc.tuple(fc.nat(SOURCE.length), fc.nat(30), fc.string());
  fc.assert(
    fc.property(edits, ([at, removed, typed]) => {
      const text = SOURCE.slice(0, at) + typed + SOURCE.slice(at + removed);
      for (const { startLine, line, endLine } of pythonSyntax.findFunctions(text, 'subject.py')) {
        const lines = [1, startLine, line, endLine, text.split('\n').length];
        expect(lines).toEqual(lines.toSorted((a, b) => a - b));
      }
    }),
  );
});

test("a doctest's earlier lines become its set-up", () => {
  const [push, wrap] = found(`
    class Stack:
        """
        >>> stack = Stack()
        >>> stack.pop()
        Traceback (most recent call last):
        >>> for n in (1, 2):
        ...     stack.push(n)
        >>> stack.push(3)  # doctest: +ELLIPSIS
        """
        def push(self, item): pass
    def wrap(text):
        """
        >>> print(wrap('a\\\\nb'))
        >>> lines = wrap(
        ...     'c')
        >>> wrap(None)  # doctest: +SKIP
        """`);
  expect(push.examples).toEqual([
    { setup: 'stack = Stack()\nfor n in (1, 2):\n    stack.push(n)', call: 'stack.push(3)' },
  ]);
  expect(wrap.examples).toEqual([
    { setup: '', call: "wrap('a\\nb')" },
    { setup: "print(wrap('a\\nb'))", call: "wrap(\n    'c')" },
  ]);
});

const TESTS = `
  import shop
  @pytest.fixture
  def test_data(): return shop.checkout()
  def test_through_fixture(test_data): pass
  def test_other(): shop.unrelated()
  class Sums(unittest.TestCase):
      def test_total(self): shop.total([])
  class Plain:
      def test_not_collected(self): shop.total([])
  def test_through_caller(): shop.checkout()`;

test('tests that reach a function are found, the most direct first', async () => {
  const root = workspace({
    'shop.py': 'def total(prices): pass\ndef checkout(): total([])\ndef unrelated(): pass\n',
    'tests/test_shop.py': TESTS,
    'env/pyvenv.cfg': '',
    'env/test_library.py': 'def test_total(): total()',
  });
  const tests = await pythonSyntax.findTests({
    root,
    file: path.join(root, 'shop.py'),
    name: 'total',
  });
  expect(tests.map(({ id, line }) => `${id} ${line}`)).toEqual([
    'tests/test_shop.py::Sums::test_total 7',
    'tests/test_shop.py::test_through_caller 10',
    'tests/test_shop.py::test_through_fixture 4',
  ]);
  expect(await pythonSyntax.findTests({ root })).toHaveLength(4);
  expect(found(TESTS, 'test_shop.py').flatMap((item) => item.test ?? [])).toHaveLength(4);
});

test('a file is decoded by its coding line', async () => {
  const saved = (header: string, ...bytes: number[]) =>
    decodePython(Buffer.concat([Buffer.from(header), Buffer.from(bytes)]));
  expect(await saved('#!/bin/python\n# -*- coding: cp1251 -*-\n', 0xe4, 0xe0)).toMatch(/да$/);
  expect(await saved('# coding=shift_jis\n', 0x82, 0xa0)).toMatch(/あ$/);
  expect(await saved('x = 1\n# coding: cp1251\n', 0xc3, 0xa9)).toMatch(/é$/);
  await expect(saved('# coding: klingon\n')).rejects.toThrow(/klingon/);
});

test("the interpreter is the chosen one, the project's, the active one, or PATH's", () => {
  const files = [
    ...['app/.venv/bin/python', 'app/.venv/Scripts/python.exe', 'active/bin/python'],
    ...['conda/python.exe', 'bin/python3', 'WindowsApps/python.exe', 'bin/python.exe'],
  ];
  const root = workspace(Object.fromEntries(files.map((file) => [file, ''])));
  const at = (name: string) => path.join(root, name);
  files.forEach((file) => chmodSync(at(file), 0o755));
  const find = (project: string, platform: NodeJS.Platform, env: object, chosen?: string) =>
    findPython(
      { root: at(project), file: at(`${project}/a.py`), chosen },
      { platform, env: { ...env } },
    );

  const active = { VIRTUAL_ENV: at('active'), PATH: at('bin') };
  expect(find('app', 'linux', active, at('active'))).toBe(at('active/bin/python'));
  expect(find('app', 'linux', active)).toBe(at('app/.venv/bin/python'));
  expect(find('bare', 'linux', active)).toBe(at('active/bin/python'));
  expect(find('bare', 'linux', { PATH: at('bin') })).toBe(at('bin/python3'));
  expect(find('app', 'win32', {})).toBe(at('app/.venv/Scripts/python.exe'));
  expect(find('bare', 'win32', { CONDA_PREFIX: at('conda') })).toBe(at('conda/python.exe'));
  expect(find('bare', 'win32', { Path: `${at('WindowsApps')};${at('bin')}` })).toBe(
    at('bin/python.exe'),
  );
  expect(() => find('bare', 'linux', {})).toThrow(/No Python interpreter/);
  expect(() => find('app', 'linux', active, 'python2')).toThrow(/no Python interpreter at python2/);
});

test.skipIf(process.platform === 'win32')(
  'a pyenv shim is asked in the project what it runs',
  async () => {
    const root = workspace({
      'pyenv/shims/python3': '#!/bin/sh\ncat chosen\n',
      'pyenv/versions/3.12.0/bin/python3': '',
    });
    const [shim, real] = ['shims', 'versions/3.12.0/bin'].map((dir) =>
      path.join(root, 'pyenv', dir, 'python3'),
    ) as [string, string];
    for (const file of [shim, real]) chmodSync(file, 0o755);
    expect(await behindShim(shim, workspace({ chosen: `${real}\n` }))).toBe(real);
    expect(await behindShim(shim, root)).toBe(shim);
  },
);
