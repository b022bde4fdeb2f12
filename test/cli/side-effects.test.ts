import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test, vi } from 'vitest';
import { compareTool } from '../../src/agents/compare';
import { measureTool } from '../../src/agents/measure';
import { findCliff } from '../../src/study/cliff';
import { shakeIt } from '../../src/study/shake-it';
import { BASELINE } from '../../src/predict/asker';
import { review } from '../../src/review/review';
import { checkAndRecord } from '../../src/check/record';
import type { ConfirmRepeat } from '../../src/observe/repeats';
import { foretrace } from '../support/cli';
import { workspace } from '../support/workspace';

const LOGS = {
  py: 'def log(n):\n    with open("log.txt", "a") as out:\n        out.write(".")\n    return n\n',
  js: "function log(n) {\n  require('node:fs').appendFileSync('log.txt', '.');\n  return n;\n}\n",
};

function project(extension: keyof typeof LOGS = 'py') {
  const cwd = workspace({
    [`a.${extension}`]: LOGS[extension],
    [`b.${extension}`]: LOGS[extension].replace('return n', 'return n * 1'),
    'test_a.py':
      'import unittest, a\nclass T(unittest.TestCase):\n    def test_log(self):\n        a.log(1)\n',
    'suite.jsonl': '{"id": "a", "file": "a.py", "language": "python", "call": "log(1)"}\n',
  });
  const [file, newFile] = ['a', 'b'].map((name) => path.join(cwd, `${name}.${extension}`));
  const runs = (): number => readFileSync(path.join(cwd, 'log.txt')).length;
  return { cwd, file: file!, newFile: newFile!, runs };
}

const answering = (answer: boolean) => vi.fn<ConfirmRepeat>(() => Promise.resolve(answer));

test.each([
  ['run a.py --call log(1) --values', 1],
  ['compare a.py b.py --call log(1)', 2],
  ['compare a.py b.py --test test_a.py::T::test_log', 2],
  ['cliff a.py --call log(n) --model baseline', 1],
  ['shake a.py --call log(1) --model baseline', 1],
  ['bench suite.jsonl --model baseline --shake --out out', 1],
])('%s --no-repeat runs each version once', async (command, expected) => {
  const { cwd, runs } = project();
  const { code, stderr } = await foretrace([...command.split(' '), '--no-repeat'], { cwd });
  expect([code, runs()], stderr).toEqual([0, expected]);
});

test('suite record --no-repeat leaves out a test with side effects', async () => {
  const { cwd, runs } = project();
  const { stderr } = await foretrace(['suite', 'record', '.', '--out', 's.jsonl', '--no-repeat'], {
    cwd,
  });
  expect([stderr, runs()]).toEqual([expect.stringContaining('have side effects'), 1]);
});

test.each(['values', 'cliff', 'shake'] as const)(
  '%s asks once, and keeps to the number that it gave',
  async (work) => {
    const { file, runs } = project();
    const [options, models] = [{ confirmRepeat: answering(true) }, [BASELINE]];
    const spec = { file, call: work === 'cliff' ? 'log(n)' : 'log(1)' };
    if (work === 'values')
      await checkAndRecord(spec, [], { ...options, only: ['trace'], explain: true });
    if (work === 'cliff') await findCliff(spec, { name: 'n', values: [1, 2, 3] }, models, options);
    if (work === 'shake') await shakeIt(spec, models, options);
    expect(options.confirmRepeat).toHaveBeenCalledOnce();
    expect(runs()).toBeGreaterThan(2);
    expect(runs() - 1).toBeLessThanOrEqual(options.confirmRepeat.mock.calls[0]![1]);
  },
);

test('a review asks only about a call that has side effects', async () => {
  const { file, newFile } = project('js');
  const confirmRepeat = answering(false);
  const of = (call: string) =>
    review({ file, newFile, calls: [{ call }], searchInputs: 0 }, { only: [], confirmRepeat });
  await of('log.length');
  expect(confirmRepeat).not.toHaveBeenCalled();
  const { notes } = await of('log(1)');
  expect(confirmRepeat.mock.calls).toEqual([[[{ kind: 'write', what: 'log.txt' }], Infinity]]);
  expect(notes[0]!.code).toBe('not-repeated');
});

test("with nobody to ask, an agent's text says what was done and how often", async () => {
  const host = {
    signal: new AbortController().signal,
    onProgress: () => {},
    locate: (file: string) => Promise.resolve({ file }),
    limits: { timeoutSeconds: 30 },
  };
  const measured = project();
  const text = await measureTool.run({ file: measured.file, call: 'log(1)' }, host);
  expect(text).toMatch(new RegExp(`Note: .* ${measured.runs()} times.*log\\.txt`));
  const { file, newFile, runs } = project();
  const compared = await compareTool.run({ file, newFile, calls: ['log(1)'] }, host);
  const said = /wrote to log\.txt.* at least ([\d,]+) times/.exec(compared)![1]!;
  expect(Number(said.replaceAll(',', ''))).toBe(runs());
});

test.each(['run a.py', 'compare a.py a.py'])('%s obeys --max-memory', async (command) => {
  const cwd = workspace({
    'a.py': 'import time\ndef grow():\n    kept = b"x" * 300_000_000\n    time.sleep(10)\n',
  });
  const flags = ['--call', 'grow()', '--max-memory', '100', '--only', 'trace'];
  const { stdout, stderr } = await foretrace([...command.split(' '), ...flags], { cwd });
  expect(stdout + stderr).toMatch(/crash[^]*100 MB/);
});
