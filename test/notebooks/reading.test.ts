import { symlinkSync } from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { findCells } from '../../src/check/report/overlay/moved-cells';
import { placeOf, placeOfStep } from '../../src/core/step';
import { cellCalledBy, lastCellNeeded } from '../../src/languages/python/notebook/choose';
import { parseNotebook } from '../../src/languages/python/notebook/format';
import { pythonOfKernel } from '../../src/languages/python/notebook/kernel';
import { pythonIn } from '../../src/languages/python/notebook/magics';
import { entryOf, resolveProject, type TargetSpec } from '../../src/languages/target';
import { fuzzRuns } from '../support/fuzz';
import { workspace } from '../support/workspace';
import { notebook, SUMS } from './support';

const MAGICS = [
  ['%matplotlib inline', '# skipped: %matplotlib'],
  ["!echo it's (open", '# skipped: !echo'],
  ['files = !ls -l', '# skipped: !ls'],
  ["d['a=b'], e = %sx ls", '# skipped: %sx'],
  ['%env API_KEY=hunter2', '# skipped: %env'],
  ['!pip install \\\n  numpy', '# skipped: !pip\n'],
  ['for x in y:\n    !rm $x', 'for x in y:\n    pass  # skipped: !rm'],
  ['np.sum??', '# skipped: help with ?'],
  ['?len', '# skipped: help with ?'],
  ['%timeit f()', '# skipped: %timeit'],
  ['%prun -l 5 f()', '# skipped: %prun'],
  ['%time f()', 'f()'],
  ['%time -x', '# skipped: %time'],
  ['if a:\n\tx = %time f(1, \\\n 2)', 'if a:\n\tx = f(1, \\\n 2)'],
  ['%time !ls', '# skipped: !ls'],
] as const;

const PLAIN = [
  'x = (a\n% b\n!= c)',
  'x = a \\\n  % b',
  'text = """\n%time\n!ls\nwhy?\n"""',
  "text = '''it\\'''\n%s'''",
  "print('a = %d' % 3, end='?')",
  'x %= 3  # really?',
  "# it's = !ls (",
  'x = [\n  # )\n  1\n  % 2]',
  'time = 3',
  'ls if a else b',
];

test.each([
  ...MAGICS,
  ['\n%%time\nx = 1\n%who', '\n# %%time\nx = 1\n# skipped: %who'],
  ['%%capture\n%%time\nx', '# %%capture\n# %%time\nx'],
  ['%%bash\necho $(date\nls', '# skipped: %%bash\n\n'],
  ['%%timeit\nx = 1', '# skipped: %%timeit\n'],
  ['pip install numpy', '# skipped: %pip'],
  ['  if a:\n      b', 'if a:\n    b'],
])('%j becomes %j', (cell, python) => {
  expect(pythonIn(cell).text).toBe(python);
});

test('in any mix of Python and magics, only the magics change, and each is found on its line', () => {
  const piece = fc.constantFrom(...MAGICS, ...PLAIN.map((text) => [text, text] as const));
  fc.assert(
    fc.property(fc.array(piece, { minLength: 2 }), (pieces) => {
      const [cell, python] = [0, 1].map((side) => pieces.map((one) => one[side]).join('\n'));
      const { text, magics } = pythonIn(cell!);
      expect(text).toBe(python);
      for (const { name, line } of magics.filter(({ unwrapped }) => !unwrapped))
        expect(text.split('\n')[line - 1]).toContain(`# skipped: ${name}`);
      expect(pythonIn(text)).toEqual({ text, magics: [] });
    }),
    fuzzRuns(200),
  );
});

test('no text loses or gains a line', () => {
  const unit = fc.constantFrom(...'%!?=()\'"\\#\n \tx', '%time ', '%%time', '"""');
  fc.assert(
    fc.property(fc.string({ unit, size: 'medium' }), (cell) => {
      expect(pythonIn(cell).text.split('\n')).toHaveLength(cell.split('\n').length);
    }),
    fuzzRuns(500),
  );
});

test('only code cells count, in the old format too, whatever the line endings', () => {
  const texts = (text: string) => parseNotebook(text, 'n').cells.map((cell) => cell.text);
  const now = notebook(['a\r\nb', { source: 'raw', type: 'raw' }, '', 'c']);
  expect(texts(`\uFEFF${now}`)).toEqual(['a\nb', '', 'c']);
  const cells = [{ cell_type: 'code', input: ['a\n', 'b'] }];
  expect(texts(JSON.stringify({ worksheets: [{ cells }] }))).toEqual(['a\nb']);
});

const open = (text: string, spec: Partial<TargetSpec>) => {
  const whole = { file: path.join(workspace({ 'n.ipynb': text }), 'n.ipynb'), ...spec };
  return Promise.resolve().then(() => (entryOf(whole), resolveProject(whole)));
};

test.each<[string, string, Partial<TargetSpec>]>([
  ['is a notebook in R', notebook(['x <- 1'], { name: 'ir', language: 'R' }), { cell: 1 }],
  ['it is not whole JSON', notebook(SUMS).slice(0, -9), { cell: 1 }],
  ['it has no list of cells', '{"cells": 3}', { cell: 1 }],
  ['has 5 code cells, so there is no cell 6', notebook(SUMS), { cell: 6 }],
  ['Give a cell (--cell N)', notebook(SUMS), { script: true }],
  ['since %%timeit is skipped', notebook(['%%timeit\nf()']), { cell: 1 }],
  ['up to cell 2. Cell 3 has one', notebook(SUMS), { cell: 2, call: 'f()', function: 'total' }],
])('a refusal says: %s', async (message, text, spec) => {
  await expect(open(text, spec)).rejects.toThrow(message);
});

test('a notebook far past the limit for a source file opens', async () => {
  const outputs = [{ output_type: 'display_data', data: { 'image/png': 'A'.repeat(30e6) } }];
  const { overrides } = await open(notebook([{ source: 'x = 1', outputs }]), { cell: 1 });
  expect(Object.values(overrides)).toEqual(['x = 1']);
});

test('a call is about the last cell that defines its outermost function', () => {
  const cells = [
    'def f(): pass',
    'class A:\n    def area(self): pass',
    'def f(): pass\ndef g(): pass',
    'class B:\n    def area(self): pass',
  ];
  const calls = ['f()', 'print(g(A()))', 'A().area()', 'x.area()', 'map(g, [])', 'len([])'];
  expect(calls.map((call) => cellCalledBy(cells, call))).toEqual([3, 3, 2, 4, 3, undefined]);
});

test("a function's cell is the last to run, unless the call needs a later one", () => {
  const cells = [
    'def f(x):\n    y = sum(x)\n    return y',
    'def g(): return helper()',
    'x = y = sum = 0',
    'def helper(): pass',
    'data = [1]',
  ];
  expect(lastCellNeeded(cells, 1, 'f([1])')).toBe(1);
  expect(lastCellNeeded(cells, 2, 'g()')).toBe(4);
  expect(lastCellNeeded(cells, 1, 'f(data)')).toBe(5);
  expect(lastCellNeeded(cells, 1, 'f(data)', 'data = [2]')).toBe(1);
});

test.skipIf(process.platform === 'win32')(
  'a kernel gives its own Python, and no other program',
  () => {
    const spec = (program: string) => JSON.stringify({ argv: [program, '-m', 'ipykernel'] });
    const python = path.join(workspace({}), 'python3');
    symlinkSync(process.execPath, python);
    const JUPYTER_PATH = workspace({
      'kernels/lab/kernel.json': spec(python),
      'kernels/wrapped/kernel.json': spec(process.execPath),
    });
    const find = (name: string) =>
      pythonOfKernel(name, { platform: 'linux', env: { JUPYTER_PATH } });
    expect(['Lab', 'wrapped', 'absent'].map(find)).toEqual([python, undefined, undefined]);
  },
);

test('a step may name a cell by its number alone', () => {
  const sources = [{ file: 'a/n.ipynb#cell12' }, { file: 'a/n.ipynb#cell2' }];
  for (const step of ['n.ipynb#cell2:4', 'cell2:4'])
    expect(placeOfStep(step, sources)).toBe(placeOf(1, 4));
});

test('cells are followed by their ids, and by their text only where that leaves no doubt', () => {
  const cells = (texts: string) => [...texts].map((text, at) => ({ text, id: `${at}` }));
  expect(findCells(cells('abb'), cells('abb'))).toEqual([0, 1, 2]);
  expect(findCells(cells('abc'), cells('xcab'))).toEqual([2, 3, 1]);
  expect(findCells(cells('abb'), cells('xabb'))).toEqual([1, -1, -1]);
  expect(findCells(cells('abc'), cells('aXc'))).toEqual([0, 1, 2]);
  expect(findCells(cells('abc'), cells('aXY'), ['0', 'gone', '1'])).toEqual([0, -1, 1]);
});
