import { rmSync, utimesSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { basisOfRun } from '../../src/check/kind';
import { withRecording } from '../../src/check/record';
import { specOf } from '../../src/check/spec';
import type { Run } from '../../src/core/run';
import { buildPrompt } from '../../src/predict/prompt';
import { ChangeFinder, staleText, type Unsaved } from '../../src/results/stale';
import { basisOfVersions } from '../../src/review/basis';
import { notebook } from '../notebooks/support';
import { workspace } from '../support/workspace';
import { checked } from './support';

const TRACE = { only: ['trace'] } as const;
const SAVED: Unsaved = { texts: new Map(), notebooks: new Map() };

function watching(run: Run) {
  const [{ root }, finder] = [run.target, new ChangeFinder(basisOfRun(run))];
  return (files: Record<string, string | Uint8Array> = {}, unsaved = SAVED) => {
    for (const [name, text] of Object.entries(files)) writeFileSync(path.join(root, name), text);
    return finder.changedIn(root, unsaved);
  };
}

test('a run is stale once a module that took no step differs, on disk or in an editor', async () => {
  const files = {
    'main.py': 'from rates import RATE\ndef f():\n    import late\n    return RATE\n',
    'rates.py': 'RATE = 2\n',
    'late.py': '',
    'other.py': '',
  };
  const run = await checked(files, 'f()', TRACE);
  expect(Object.keys(run.loaded!)).toEqual(['late.py', 'rates.py']);
  expect(buildPrompt(run, 'direct')).toEqual(buildPrompt({ ...run, loaded: undefined }, 'direct'));

  const after = watching(run);
  expect(await after({ 'other.py': 'x = 1', 'rates.py': '\uFEFFRATE = 2\r\n' })).toEqual([]);
  expect(await after({ 'rates.py': 'RATE = 30\n' })).toEqual(['rates.py']);
  const stepped = await withRecording(run, specOf(run));
  expect(stepped.recording).toBeUndefined();
  expect(stepped.notes.at(-1)?.text).toContain('rates.py is not saved as it was in this run');
  const texts = new Map([[path.join(run.target.root, 'rates.py'), files['rates.py']]]);
  expect(await after({}, { ...SAVED, texts })).toEqual([]);
  rmSync(path.join(run.target.root, 'late.py'));
  expect(staleText(await after())).toBe('late.py and rates.py have changed since this run.');
  expect(await watching({ ...run, loaded: undefined })({ 'main.py': '' })).toEqual(['main.py']);
});

test.each([
  ['main.cjs', "const { A } = require('./a.cjs'), { B } = require('./b.json');", 'exports.A = 1;'],
  [
    'main.mjs',
    "import { A } from './a.mjs'; import json from './b.json' with { type: 'json' }; const { B } = json;",
    'export const A = 1;',
  ],
])('%s depends on the modules and the JSON that it loads', async (name, imports, constant) => {
  const module = name.replace('main', 'a');
  const main = `${imports}\nfunction f() {\n  return A + B;\n}\n`;
  const run = await checked(
    { [name]: main, [module]: constant, 'b.json': '{"B":2}' },
    'f()',
    TRACE,
  );
  expect(Object.keys(run.loaded!)).toEqual([module, 'b.json']);
  const after = watching(run);
  expect(await after()).toEqual([]);
  expect(await after({ 'b.json': '{"B":30}' })).toEqual(['b.json']);
});

test("a script depends on its input, but not on its output, and no secret's digest is kept", async () => {
  const files = {
    'copy.py': 'import sys\nopen(sys.argv[2], "a").write(open(sys.argv[1]).read())\n',
    'in.txt': 'words',
    'out.txt': '',
    'pin.key': '1234',
  };
  const args = ['in.txt', 'out.txt', 'pin.key'];
  const run = await checked(files, undefined, { ...TRACE, script: true, args });
  expect(Object.keys(run.loaded!)).toEqual(['in.txt']);
  expect(await watching(run)({ 'in.txt': 'other words' })).toEqual(['in.txt']);
});

test("a closed notebook's run is stale once a cell that ran differs", async () => {
  const cells = ['RATE = 2', 'RATE * 3'];
  const files = { 'sums.ipynb': notebook(cells) };
  const after = watching(await checked(files, undefined, { ...TRACE, cell: 2 }));
  expect(await after({ 'sums.ipynb': notebook([...cells, 'later = 1']) })).toEqual([]);
  expect(await after({ 'sums.ipynb': notebook(['RATE = 3', cells[1]!]) })).toEqual(['sums.ipynb']);
});

test('a review holds for either of its versions, and is stale once the file is a third', async () => {
  const root = workspace({});
  const files = [{ file: { old: 'a.py', new: 'a.py' }, text: { old: 'x = 1', new: 'x = 2' } }];
  const basis = basisOfVersions({ root, files, createdAt: new Date(2000).toISOString() })!;
  const changedBy = (text: string, seconds: number) => {
    writeFileSync(path.join(root, 'a.py'), text);
    utimesSync(path.join(root, 'a.py'), seconds, seconds);
    return new ChangeFinder(basis).changedIn(root, SAVED);
  };
  expect(await changedBy('x = 1', 3)).toEqual([]);
  expect(await changedBy('x = 2', 3)).toEqual([]);
  expect(await changedBy('x = 3', 3)).toEqual(['a.py']);
  expect(await changedBy('x = 3', 1)).toEqual([]);
});
