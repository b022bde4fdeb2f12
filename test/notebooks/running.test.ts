import { execFileSync } from 'node:child_process';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { bench, check, findCalls, predict, review } from '../../src/api';
import { Folder } from '../../src/bench/folder/folder';
import { withRecording } from '../../src/check/record';
import { specOf } from '../../src/check/spec';
import { buildPrompt } from '../../src/predict/prompt';
import { interpreter, measure, project, stepsOf, valueOf, VERSIONS } from '../python/calls';
import { foretrace } from '../support/cli';
import { notebook, SUMS } from './support';

const sums = { 'n.ipynb': notebook(SUMS) };
const noteOf = (run: { notes: { code: string; text: string }[] }, code: string) =>
  run.notes.find((note) => note.code === code)?.text;

test('a call is about the cell of its function, and steps into an earlier one', async () => {
  const run = await measure(sums, 'total(data)', { cell: 4 });
  expect(run.target).toMatchObject({ file: 'n.ipynb#cell3', function: 'total', cell: 4 });
  expect(stepsOf(run)).toEqual([2, 3, 4, 5, 3, 4, 6, 'n.ipynb#cell2:2', 3, 7]);
  expect(valueOf(run)).toBe('8');
  expect(noteOf(run, 'notebook')).toMatch(/Cells 1 to 4 ran as set-up .* not in your kernel/);
  expect(noteOf(run, 'magics-skipped')).toContain('%matplotlib (cell 1, line 1)');
  expect(valueOf(await measure(sums, 'total(data)'))).toBe('14');
});

test('--cell runs a whole cell, whose lines, output and value are scored', async () => {
  const { root } = project(sums);
  const [double, total] = ['n.ipynb#cell2:2', (line: number) => `n.ipynb#cell3:${line}`];
  const trace = [
    2,
    3,
    2,
    3,
    2,
    4,
    5,
    ...[2, 3, 4, 5, 3, 4, 6].map(total),
    double,
    total(3),
    total(7),
  ];
  for (const [name, value] of Object.entries({ right: '8', wrong: '14' })) {
    const reply = { trace, stdout: '4\n', outcome: { kind: 'returned', value } };
    writeFileSync(path.join(root, name), JSON.stringify(reply));
  }
  const args = 'check n.ipynb --cell 5 --only trace --json --prediction right --prediction wrong';
  const { stdout } = await foretrace([...args.split(' '), '--python', interpreter()], {
    cwd: root,
  });
  const { actual, predictions } = JSON.parse(stdout);
  expect(actual.trace.lines).toEqual([2, 3, 2, 3, 2, 4, 5]);
  expect(predictions).toMatchObject([
    { scores: { traceExact: true, stdoutExact: true }, judgement: { outcome: 'right' } },
    { judgement: { outcome: 'wrong' } },
  ]);
});

test("with --function, a cell's first call of a function from an earlier cell is measured", async () => {
  const run = await measure(sums, undefined, { cell: 5, function: 'double' });
  expect([run.target.file, stepsOf(run), valueOf(run)]).toEqual(['n.ipynb#cell2', [2], '8']);
});

test('a cell gets every figure, with the time and memory of the set-up left out', async () => {
  const cells = [
    'held = bytes(30_000_000)',
    'for i in range(40):\n    own = [0] * 250_000\nlen(own)',
  ];
  const only = ['trace', 'time', 'memory', 'profile'] as const;
  const { actual } = await measure({ 'n.ipynb': notebook(cells) }, undefined, { cell: 2, only });
  expect(actual.notMeasured).toEqual({});
  expect(actual.peakBytes! / 4e6).toBeCloseTo(1, 1);
  expect(actual.hotLines![0]).toMatchObject({ file: 'n.ipynb#cell2', line: 2 });
});

test.each(VERSIONS)('cells find what Jupyter gives them, on Python %s', async (python) => {
  const cells = [
    'from __future__ import annotations\nimport asyncio, inspect, pickle, near',
    "get_ipython().run_line_magic('matplotlib', 'inline')\nawait asyncio.sleep(0)\n20 + 1",
    'class Node:\n    def link(self, other: Node): pass\n99;',
    { source: 'kept = 1\n1 / 0', tags: ['raises-exception'] },
    { source: 'raise SystemExit', tags: ['skip-execution'] },
    `
    display('text')
    await asyncio.sleep(0)
    [_, __name__, kept, open('data.txt').read(), near.NAME,
     type(pickle.loads(pickle.dumps(Node()))) is Node, inspect.getsource(Node.link)[:12]]
    `,
  ];
  const files = { 'a b/n.ipynb': notebook(cells), 'a b/data.txt': 'x', 'a b/near.py': 'NAME = 5' };
  const run = await measure(files, undefined, { cell: 6, python });
  expect(valueOf(run)).toBe("[21, '__main__', 1, 'x', 5, True, '    def link']");
  expect([stepsOf(run), run.actual.output?.stdout]).toEqual([[1, 2, 3], "'text'\n"]);
  expect(noteOf(run, 'ipython-skipped')).toBeDefined();
});

test('an earlier cell that fails is named, and the cell itself may raise', async () => {
  const files = { 'n.ipynb': notebook(['names = !ls', 'x = 1\nnames[0]', 'x']) };
  await expect(measure(files, undefined, { cell: 3 })).rejects.toThrow(
    /^Cell 2 failed as part of the set-up: NameError.*\(n.ipynb#cell2, line 2\)\. It may need a magic/,
  );
  await expect(measure(files, '1')).rejects.toThrow(/stop before it with --cell 1\.$/);
  expect(valueOf(await measure(files, undefined, { cell: 2 }))).toMatchObject({
    exception: 'NameError',
  });
});

test('a side effect in an earlier cell is not repeated without consent', async () => {
  const { file, root } = project({ 'n.ipynb': notebook(["open('log', 'a').write('x');", '1']) });
  const asked: unknown[] = [];
  const confirmRepeat = (effects: unknown) => Promise.resolve(!asked.push(effects));
  await check({ file, cell: 2, runtimes: { python: interpreter() } }, { confirmRepeat });
  expect(asked).toEqual([[{ kind: 'write', what: 'log' }]]);
  expect(readFileSync(path.join(root, 'log'), 'utf8')).toBe('x');
});

test('a prompt has the cells that the code needs, in order, and no output or secret', async () => {
  const outputs = [{ output_type: 'stream', name: 'stdout', text: 'STORED' }];
  const filler = Array.from({ length: 8 }, (_, at) => `unused${at} = '${'z'.repeat(900)}'`);
  const cells = [
    { source: 'table = {}\n%env TOKEN=hunter2', outputs },
    "def fill(key):\n    table[key] = 7\napi_key = 'hunter3'",
    ...filler,
    "fill('a')",
    "table['a'] + 1",
  ];
  const run = await measure({ 'n.ipynb': notebook(cells) }, undefined, { cell: 12 });
  const { text } = buildPrompt(run, 'direct');
  expect(text.match(/(?<=^n.ipynb#cell)\d+(?=:$)/gm)).toEqual(['1', '2', '11', '12']);
  expect(text).not.toMatch(/hunter|zzz/);
  expect(JSON.stringify(run) + text).not.toMatch(/STORED|hunter2/);
});

test.each([
  ['a file', "n = int(open('n.txt').read())"],
  ['random numbers', 'import random\nrandom.seed(1)\nn = random.randint(1, 9)'],
])('a wrong value is not judged if an earlier cell took it from %s', async (what, cell) => {
  const files = { 'n.ipynb': notebook([cell, 'n + 1']), 'n.txt': '4' };
  const reply = JSON.stringify({ trace: [1], outcome: { kind: 'returned', value: '0' } });
  const run = await measure(files, undefined, { cell: 2 });
  const [prediction] = (await predict(run, { models: [{ model: 'm', reply }] })).predictions;
  expect(prediction!.unjudged?.outcome).toContain(what);
});

test('a replay records the cells as they ran, whatever the file has since become', async () => {
  const run = await measure(sums, undefined, { cell: 5 });
  writeFileSync(path.join(run.target.root, 'n.ipynb'), notebook([]));
  const { recording } = await withRecording(run, specOf(run));
  expect(JSON.stringify(recording)).toContain('extra');
});

test('a call is found for a function whose types are in earlier cells', async () => {
  const cells = [
    'from dataclasses import dataclass\n@dataclass\nclass Box:\n    width: int',
    'def area(box: Box):\n    return box.width ** 2',
  ];
  const { file } = project({ 'n.ipynb': notebook(cells) });
  const { small } = await findCalls({
    file,
    function: 'area',
    runtimes: { python: interpreter() },
  });
  expect(small).toMatchObject({ call: expect.stringMatching(/^area\(Box\(/), tried: true });
});

test('cells read one standard input in turn', async () => {
  const files = { 'n.ipynb': notebook(['name = input()', 'name, input()']) };
  expect(valueOf(await measure(files, undefined, { cell: 2, stdin: 'a\nb\n' }))).toBe("('a', 'b')");
});

test('a suite runs a cell, and measures it again once an earlier cell has changed', async () => {
  const { root, file } = project({
    'n.ipynb': notebook(['n = 1', 'for i in range(n):\n    pass']),
    'suite.jsonl': JSON.stringify({ id: 'a', file: 'n.ipynb', cell: 2 }),
  });
  const options = {
    models: ['baseline'],
    only: ['trace'] as const,
    runtimes: { python: interpreter() },
  };
  const steps = async () => {
    await bench(path.join(root, 'suite.jsonl'), { ...options, out: path.join(root, 'out') });
    return Folder.read(path.join(root, 'out')).truth('a')!.run!.actual.trace!.lines;
  };
  expect(await steps()).toEqual([1, 2, 1]);
  writeFileSync(file, readFileSync(file, 'utf8').replace('n = 1', 'n = 0'));
  expect(await steps()).toEqual([1]);
});

test('a review finds the changed cell, in another notebook or against git', async () => {
  const changed = ['import math', ...SUMS.map((cell) => cell.replace('x < 0', 'x < -1'))];
  const { root, file } = project({ ...sums, 'new.ipynb': notebook(changed) });
  const spec = { file, searchInputs: 0, runtimes: { python: interpreter() } };
  const calls = [{ call: 'total(data)' }];
  const two = await review({ ...spec, calls, newFile: path.join(root, 'new.ipynb') }, { only: [] });
  expect(two.verdict).toBe('behaviour-changed');
  expect(two.files[0]).toMatchObject({
    file: { old: 'n.ipynb#cell3', new: 'new.ipynb#cell4' },
    functions: ['total'],
  });

  const whole = await review(
    { ...spec, cell: 5, newFile: path.join(root, 'new.ipynb') },
    { only: [] },
  );
  expect(whole.behaviour.finding?.differences).toMatchObject([{ old: 'gives 8', new: 'gives 6' }]);

  rmSync(path.join(root, '.git'), { recursive: true });
  const identity = [
    '-c',
    'user.name=t',
    '-c',
    'user.email=t@example.com',
    '-c',
    'commit.gpgsign=false',
  ];
  for (const command of ['init -q', 'add .', 'commit -qm first'])
    execFileSync('git', [...identity, ...command.split(' ')], { cwd: root });
  writeFileSync(file, notebook(SUMS.map((cell) => cell.replace('FACTOR = 2', 'FACTOR = 3'))));
  const against = await review({ ...spec, calls, ref: 'HEAD' }, { only: [] });
  expect(against.verdict).toBe('behaviour-changed');
  expect(against.files.map(({ file }) => file.new)).toEqual(['n.ipynb#cell3', 'n.ipynb#cell1']);
});
