import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { checkAndRecord } from '../../src/check/record';
import type { Run } from '../../src/core/run';
import { foretrace } from '../support/cli';
import { dedent } from '../support/workspace';
import {
  interpreter,
  linesOf,
  measure,
  notesOf,
  project,
  stepsOf,
  valueOf,
  VERSIONS,
  type Files,
  type Options,
} from './calls';

const script = (files: Files | string, options: Options = {}) =>
  measure(files, undefined, { script: true, explain: false, checkpoints: false, ...options });

/** Runs the script under plain Python too, and expects the same output. */
async function likePlain(files: Files | string, options: Options = {}): Promise<Run> {
  const { root, file } = project(files);
  const plain = spawnSync(
    interpreter(options.python),
    ['-B', '-u', path.relative(root, file), ...(options.args ?? [])],
    { cwd: root, input: options.stdin, encoding: 'utf8' },
  );
  const run = await script(files, { ...options, file });
  expect(plain.stdout).not.toBe('');
  expect(run.actual.output!.stdout).toBe(plain.stdout.replaceAll('\r\n', '\n'));
  expect(run.actual.outcome!.kind).toBe(plain.status === 0 ? 'returned' : 'raised');
  return run;
}

describe.each(VERSIONS)('a script on Python %s', (python) => {
  test('takes steps at its top level, and none in that of what it imports', async () => {
    const run = await script(
      {
        'main.py': `
          """Its docstring."""
          from __future__ import annotations
          from helper import *
          class Box:
              size: int = 2
              def twice(self):
                  return double(self.size)
          for n in range(2):
              print(Box().twice(), __doc__)
        `,
        'helper.py': 'def double(x):\n    return 2 * x\ndouble(0)\n',
      },
      { python },
    );
    const pass = [8, 9, 7, 'helper.py:2'];
    expect(stepsOf(run)).toEqual([2, 3, 4, 5, 6, ...pass, ...pass, 8]);
    expect(run.actual.trace!.path.depths).toEqual([1, 1, 1, 1, 1, 1, 1, 2, 3, 1, 1, 2, 3, 1]);
    expect(run.actual.output!.stdout).toBe('4 Its docstring.\n'.repeat(2));
    expect([run.target.function, valueOf(run)]).toEqual([null, 'None']);
  });

  test('is the main program, from its arguments to the release of its objects', async () => {
    const text = `
      print(list(globals()), __name__, __spec__, __package__)
      import atexit, dataclasses, doctest, pickle, sys, threading, time, unittest
      print(sys.argv, sys.path[0], __file__, input(), list(sys.stdin))
      @dataclasses.dataclass
      class Point:
          """>>> Point(1).x
          1
          """
          x: "int"
      class Loud:
          def __del__(self):
              print("released", log)
      class Case(unittest.TestCase):
          def test_it(self):
              print(pickle.loads(pickle.dumps(Point(3))), doctest.testmod())
      def depth(n):
          try:
              return depth(n + 1)
          except RecursionError:
              return n // 10
      log = [depth(0)]
      loud = Loud()
      atexit.register(print, "exit handler")
      def late():
          threading.main_thread().join()
          print("thread")
      threading.Thread(target=late).start()
      unittest.main(argv=["tests"])
    `;
    const run = await likePlain(
      { 'a b/main.py': text },
      { python, args: ['é', ''], stdin: 'a\nb' },
    );
    expect(run.actual.output!.stdout).toMatch(/\nthread\nexit handler\nreleased \[99\]\n$/);
  });

  test('has its unsaved text run by the children that it spawns', async () => {
    const text = (factor: number): string =>
      dedent(`
        import multiprocessing
        class Result(int): pass
        def work(n):
            return Result(n * ${factor})
        if __name__ == "__main__":
            with multiprocessing.get_context("spawn").Pool(1) as pool:
                print(pool.map(work, [1, 2]))
      `);
    const { file } = project(text(1));
    const run = await script('', { file, python, overrides: { [file]: text(7) } });
    expect(run.actual.output!.stdout).toBe('[7, 14]\n');
    expect(run.actual.trace!.unseen).toMatchObject([{ function: 'work' }]);
  });
});

test.each([
  ['sys.exit()', { kind: 'returned' }],
  ['sys.exit(0)', { kind: 'returned' }],
  ['sys.exit(True)', { kind: 'raised', exception: 'SystemExit', message: '1' }],
  ['sys.exit("No such user")', { kind: 'raised', message: 'No such user' }],
  ['1 / 0', { kind: 'raised', exception: 'ZeroDivisionError' }],
])('a script that ends in %s has its open files written', async (last, outcome) => {
  const { root, file } = project(`
    import sys
    def main():
        inner = open("inner.txt", "w")
        inner.write("b")
        ${last}
    outer = open("outer.txt", "w")
    outer.write("a")
    main()
  `);
  const run = await script('', { file, crossCheck: false });
  expect(run.actual.outcome).toMatchObject(outcome);
  const written = ['outer.txt', 'inner.txt'].map((name) => readFileSync(path.join(root, name)));
  expect(written.join('')).toBe('ab');
});

const EXITS = (last: string): string => `
  import atexit, os, threading, time
  atexit.register(print, "handler")
  block = bytes(5_000_000)
  time.sleep(0.05)
  print("whole")
  try:
      print("part", end="")
      ${last}
  finally:
      print("never")
`;

test('a script that ends with os._exit has every figure, and nothing more of it runs', async () => {
  vi.stubEnv('PYTHONUNBUFFERED', '');
  const run = await script(EXITS('os._exit(0)'), { only: undefined });
  const { outcome, output, notMeasured, peakBytes } = run.actual;
  expect([outcome!.kind, output!.stdout, notMeasured]).toEqual(['returned', 'whole\n', {}]);
  expect(linesOf(run).at(-1)).toBe(8);
  expect(peakBytes).toBeGreaterThan(5e6);
});

test.each([
  ['os._exit(3)', { kind: 'raised', exception: 'SystemExit', message: '3' }],
  ['threading.Timer(0, os._exit, [0]).start(); time.sleep(600)', { kind: 'returned' }],
])('a script that ends with %s has that outcome', async (last, outcome) => {
  expect((await script(EXITS(last))).actual.outcome).toMatchObject(outcome);
});

test('a file with relative imports runs as a module of its package', async () => {
  const run = await script({
    'app/cli.py': 'from .text import WORD\nprint(WORD, __name__)\n',
    'app/text.py': 'WORD = "hello"\n',
    'app/__init__.py': '',
  });
  expect(run.actual.output!.stdout).toBe('hello __main__\n');
});

test('a long top-level loop is counted past the limit', async () => {
  const text = 'n = 0\nfor i in range(400_000):\n    a = i\n    b = a\n    n += b\nprint(n)\n';
  const run = await script(text, { maxSteps: 1000, crossCheck: false });
  expect(run.actual.trace!.hits.map(({ hits }) => hits)).toEqual([1, 400_001, 4e5, 4e5, 4e5, 1]);
});

test('the top level has hot lines, allocations, conditions and variables', async () => {
  const { file } = project(`
    import time
    size = 3
    if size > 2:
        block = bytes(5_000_000)
    time.sleep(0.3)
    del block
    size += 1
  `);
  const spec = { file, script: true, runtimes: { python: interpreter() } };
  const { actual, recording } = await checkAndRecord(spec, [], { explain: true });
  expect(actual.hotLines![0]).toMatchObject({ line: 5, hits: 1 });
  expect(actual.allocLines![0]).toMatchObject({ line: 4 });
  expect(actual.peakBytes! / 5e6).toBeCloseTo(1, 1);
  expect(actual.memoryCurve!.peakAt).toMatchObject({ line: 4 });
  expect(actual.conditions).toEqual([
    { step: 2, result: true, clause: 'size > 2', values: '3 > 2' },
  ]);
  expect(recording).toMatchObject({ names: ['size', 'block'], frames: [{ name: '(top level)' }] });
});

test('a top-level loop has checkpoints', async () => {
  const run = await script('total = 0\nfor i in range(20):\n    total += i\n', {
    checkpoints: true,
  });
  expect(run.question!.checkpoints![0]).toMatchObject({ line: 2, visit: 10, name: 'total' });
  expect(run.actual.checkpoints!.map(({ value }) => value)).toEqual([
    '36',
    null,
    null,
    null,
    '190',
  ]);
});

const COUNTER = `
  import argparse
  parser = argparse.ArgumentParser()
  parser.add_argument("path")
  def count(text):
      print("counting")
      return len(text.split())
  text = open(parser.parse_args().path).read()
  print(count(text), count(""))
`;

test('a file that parses arguments is measured through the script, as its error says', async () => {
  await expect(measure(COUNTER, 'count("a")')).rejects.toThrow(
    /does not import: .*required: path.* --script --function count /,
  );
  await expect(script(COUNTER, { function: 'count' })).rejects.toThrow(
    /ended before it called count: .*required: path.* Give the script the arguments/,
  );
  const files = { 'main.py': COUNTER, 'words.txt': 'a b c' };
  const run = await script(files, { function: 'count', args: ['words.txt'] });
  expect([linesOf(run), valueOf(run)]).toEqual([[5, 6], '3']);
  expect(run.actual.output!.stdout).toBe('counting\n');
  expect(run.actual.arguments).toMatchObject([{ name: 'text', value: "'a b c'" }]);
});

test('a script stops after the function that is named, unless it has begun to write', async () => {
  const text = (first: string): string =>
    `def f():\n    return 1\n${first}\nf()\nopen("after.txt", "w").close()\n`;
  for (const first of ['pass', 'open("before.txt", "w").close()']) {
    const { root, file } = project(text(first));
    const { actual } = await script('', { file, function: 'f', only: ['trace', 'time'] });
    expect([actual.outcome!.kind, actual.notMeasured.time]).toEqual(['returned', undefined]);
    expect(existsSync(path.join(root, 'after.txt'))).toBe(first !== 'pass');
  }
});

test('a function that is measured through its script has hot lines', async () => {
  const text = 'import time\ndef nap():\n    time.sleep(0.3)\nnap()\n';
  const run = await script(text, { function: 'nap', only: ['profile'] });
  expect(run.actual.hotLines).toMatchObject([{ line: 3 }]);
});

test.each(['n = int(input())', 'import sys\nn = sys.argv[1]', 'import sys\nint(sys.stdin.read())'])(
  'a file that begins with %j is said to be a script',
  (text) =>
    expect(measure(`${text}\ndef f(): pass\n`, 'print(f())')).rejects.toThrow(
      '--script --function f ',
    ),
);

test('a script that cannot run says why', async () => {
  await expect(script('if:\n')).rejects.toThrow(/does not compile: SyntaxError.*line 1/);
  await expect(script('import absent\n')).rejects.toThrow(/no module named 'absent'.* Install/);
  await expect(script('pass\n', { cwd: 'absent' })).rejects.toThrow(/no such folder/);
  expect(notesOf(await script('input()\n'))).toContain('no-input');
});

test('from the command line, a script runs in the current folder', async () => {
  const { root } = project({ 'tools/main.py': COUNTER, 'data/words.txt': 'a b c' });
  const flags = ['--script', '--only', 'trace', '--json', '--python', interpreter()];
  const { stdout } = await foretrace(['run', '../tools/main.py', ...flags, '--', 'words.txt'], {
    cwd: path.join(root, 'data'),
  });
  const { target, actual } = JSON.parse(stdout) as Run;
  expect([target.cwd, actual.output!.stdout]).toEqual(['data', 'counting\ncounting\n3 0\n']);
});
