import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { linesOf, measure, notesOf, valueOf } from './calls';

const after = (ending: string, rounds = 2) => `
  import ctypes, os, re, sys, time
  def main():
      for i in range(${rounds}):
          pass
      print('so far')
      ${ending}`;

test.each([
  ['sys.exit(3)', { kind: 'raised', exception: 'SystemExit', message: '3' }],
  ['input()', { kind: 'raised', exception: 'EOFError' }],
  ['raise KeyboardInterrupt', { kind: 'raised', exception: 'KeyboardInterrupt' }],
  ['os._exit(4)', { kind: 'crashed' }],
  ['os.abort()', { kind: 'crashed' }],
  ['time.sleep(60)', { kind: 'timeout' }],
  ["re.match('(a+)+b', 'a' * 60)", { kind: 'timeout' }],
])('%s gives its outcome, with the steps and output so far', async (ending, outcome) => {
  const timeoutSeconds = outcome.kind === 'timeout' ? 0.7 : 30;
  const run = await measure(after(ending), 'main()', { timeoutSeconds });
  expect(run.actual.outcome).toMatchObject(outcome);
  expect([linesOf(run), run.actual.output!.stdout.trim()]).toEqual([
    [3, 4, 3, 4, 3, 5, 6],
    'so far',
  ]);
});

test.each([
  ['ctypes.memset(0, 0, 1); os.abort()', 40_000],
  ['os._exit(0)', 300_000],
])('%s after %i rounds loses no step', async (ending, rounds) => {
  const { trace } = (await measure(after(ending, rounds), 'main()')).actual;
  expect([trace!.steps, trace!.lines.at(-1), trace!.partial]).toEqual([2 * rounds + 3, 6, false]);
});

test('a crash in a long trace says that the last steps may be missing', async () => {
  const run = await measure(after('os.abort()', 3_000_000), 'main()', { maxSteps: 10 });
  expect(run.actual.trace!.partial).toBe(true);
});

test('past the limit on steps, memory stays bounded', async () => {
  const source = `
    import gc, time
    def main():
        for i in range(2_000_000): pass
        time.sleep(0.2)
        return sum(len(held) for held in gc.get_objects() if type(held) is list)`;
  const bounded = await measure(source, 'main()', { maxSteps: 5 });
  expect(Number(valueOf(bounded))).toBeLessThan(1_000_000);
});

test('input() reads what the user gave, in every pass and repeat', async () => {
  const options = { stdin: 'é\n2\n', only: ['trace', 'time', 'memory'] } as const;
  const run = await measure('def ask():\n    return input() * int(input())', 'ask()', options);
  expect([valueOf(run), run.notes]).toEqual(["'éé'", []]);
  expect(run.actual.steadySeconds).not.toBeNull();
});

test('a child or a thread that is left running does not outlive the pass', async () => {
  const source = `
    import subprocess, sys, threading, time
    def main():
        threading.Thread(target=time.sleep, args=(100,)).start()
        return subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(100)']).pid`;
  const run = await measure(source, 'main()');
  expect(notesOf(run)).toEqual(['child-process']);
  await expect.poll(() => isRunning(Number(valueOf(run))), { timeout: 10_000 }).toBe(false);
});

function isRunning(pid: number) {
  try {
    process.kill(pid, 0);
    // With nothing to reap it, an ended orphan stays listed.
    return process.platform !== 'linux' || !/\) Z/.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}

test('built-in data is written as its literal, and cut past the limit', async () => {
  const literal = "{'a': [1, 2.5, (3,), ()], b'k': {None}, 4: set(), True: frozenset({1j})}";
  const outcomeOf = async (call: string) => (await measure('', call)).actual.outcome;
  expect(await outcomeOf(literal)).toMatchObject({ value: literal, literal: true, cut: false });
  expect(await outcomeOf('10 ** 5000')).toMatchObject({ value: `1${'0'.repeat(5000)}` });
  const long = await outcomeOf('list(range(1_000_000))');
  expect(long).toMatchObject({
    cut: true,
    value: expect.stringMatching(/^\[0, 1, 2.{9900,9992}$/),
  });
});

test('common classes are shown by their content', async () => {
  const setup = `import collections, dataclasses, datetime, enum, fractions, os, pathlib
Colour, Pair = enum.IntEnum('Colour', 'RED'), collections.namedtuple('Pair', 'x y')`;
  const shown = [
    ['Colour.RED'],
    ['Pair(x=1, y=2)'],
    ["KeyError('k')"],
    ['datetime.date(2020, 1, 2)'],
    ['fractions.Fraction(1, 2)', 'Fraction(1, 2)'],
    ["pathlib.PurePosixPath('a')", "PurePosixPath('a')"],
    ['collections.deque([1])', 'deque([1])'],
    ['{1: 2}.items()', 'dict_items([(1, 2)])'],
    ['os', '<module os>'],
    ['len', '<function len>'],
  ];
  const call = `take(${shown.map(([given]) => given)})`;
  const run = await measure('def take(*all): pass', call, { setup, python: '3.15' });
  expect(run.actual.arguments![0].value).toBe(`(${shown.map((row) => row.at(-1)).join(', ')})`);
});

const HOSTILE = `
  import collections
  ran = []
  class Meta(type):
      def __getattribute__(cls, name): ran.append(name); return super().__getattribute__(name)
      def __hash__(cls): ran.append('hash'); return 1
  class Trap(metaclass=Meta):
      def __init__(self): self.x = 1
      def __getattribute__(self, name): ran.append(name); raise RuntimeError
      def __repr__(self):
          while True: ran.append('repr'); ran.pop()
  class Items(list):
      def __iter__(self): ran.append('iter'); return iter(())
      def __len__(self): ran.append('len'); return 0
      __repr__ = __getitem__ = __iter__
  class Word(str):
      def __hash__(self): ran.append('hash'); return 1
      __repr__ = __len__ = __hash__
  def take(trap, items, keyed, numbers):
      if trap is not None and items is not keyed:
          return ran, list(numbers)`;

test('recording arguments and conditions runs no code of the program, and consumes nothing', async () => {
  const setup = `given = Trap(), Items([1]), collections.OrderedDict({Word('k'): 2}), iter([1, 2])
ran.clear()`;
  const run = await measure(HOSTILE, 'take(*given)', { setup, explain: true });
  expect([valueOf(run), run.notes]).toEqual(['([], [1, 2])', []]);
  expect(run.actual.arguments!.map(({ value }) => value)).toEqual([
    'Trap(x=1)',
    'Items([1])',
    "OrderedDict({'k': 2})",
    '<list_iterator>',
  ]);
});

test("a result's own repr is used for display, unless it raises or never ends", async () => {
  const shown = async (call: string) => (await measure(HOSTILE, call)).actual.outcome;
  expect(await shown("collections.Counter('aa')")).toMatchObject({
    value: "Counter({'a': 2})",
    literal: true,
  });
  expect(await shown('Trap()')).toMatchObject({ value: 'Trap(x=1)', literal: false });
  expect(await shown('Items([3])')).toMatchObject({ value: 'Items([3])', literal: true });
});

test("the probe calls none of the program's own built-ins", async () => {
  const source = `
    import builtins
    def refuse(*given):
        raise RuntimeError
    builtins.enumerate = builtins.repr = builtins.sorted = builtins.open = builtins.max = refuse
    def main(items):
        if items:
            return {'a': items}`;
  const run = await measure(source, 'main([1, 2])', { only: ['trace', 'memory'], explain: true });
  expect([valueOf(run), linesOf(run), notesOf(run)]).toEqual(["{'a': [1, 2]}", [6, 7], []]);
  expect(run.actual.peakBytes).not.toBeNull();
});

test('a program that closes every descriptor still has its outcome, and its files stay its own', async () => {
  const source = `
    import os, tempfile
    def main():
        global files
        os.closerange(3, 64)
        files = [tempfile.TemporaryFile() for _ in range(8)]
        print('detached')
        return Sizes()
    class Sizes:
        def __repr__(self):
            return str(sum(os.fstat(file.fileno()).st_size for file in files))`;
  const run = await measure(source, 'main()');
  expect([valueOf(run), run.actual.output!.stdout.trim()]).toEqual(['0', 'detached']);
});
