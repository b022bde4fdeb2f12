import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { onePass } from '../../scripts/tools/one-pass';
import { sum } from '../../src/core/numbers';
import { interpreter, measure, project, VERSIONS } from './calls';

const SOURCE = `import asyncio, sys, threading
def temporary():
    kept = [0] * 100
    size = len(bytes(100_000))  # temporary
    more = [1] * 200
    return size
def calls_back():
    return len(sorted([2, 1] * 5000, key=same))  # calls back
def same(item):
    return item
def raises():
    return len(bytes(100_000)) / 0  # raises
def keeps():
    kept = [float(n) for n in range(30_000)]  # keeps
    return len(kept)
def pieces(count):
    for n in range(count):
        yield bytes(300 if n % 4 == 0 else 0)  # periodic
def work(count):
    for n, piece in enumerate(pieces(count)):
        bytes(9_000_000 if n == count - 777 else 0)  # rare size
        if n == count - 5:
            len([bytes(100) for _ in range(30_000)])  # rare branch
async def task():
    for _ in range(5000):
        bytes(400)  # task
    await asyncio.sleep(0)
async def mixed():
    thread = threading.Thread(target=work, args=(40_000,))
    thread.start()
    thread.join()
    await asyncio.gather(task(), task())
def deep(levels):
    held = bytes(1000)  # level
    return levels and 1 + deep(levels - 1)
`;
const lineOf = (mark: string) =>
  SOURCE.split('\n').findIndex((line) => line.endsWith(`# ${mark}`)) + 1;
const target = (call: string, python?: string, setup?: string) => ({
  file: project(SOURCE).file,
  call,
  setup,
  runtimes: { python: interpreter(python) },
});
const BLOCKS_CTYPES = 'import sys; sys.modules["_ctypes"] = None';
const AMPLE = { seconds: null, budgetSeconds: 50 };
const NONE = { seconds: null, budgetSeconds: 0 };

describe.each(VERSIONS)('on %s', (python) => {
  const peak = async (call: string, options: typeof AMPLE & { plain?: boolean }) =>
    (await onePass(target(call, python), 'memory', options)).sent.memory.at(-1)!;

  test('the curve rises to the peak, which is on the statement that reached it', async () => {
    const calls = { temporary: 'temporary()', 'calls back': 'calls_back()', raises: 'raises()' };
    for (const [mark, call] of Object.entries(calls)) {
      const { peakBytes, curve, sampled } = await peak(call, AMPLE);
      const shares = curve!.points.map(([share]) => share);
      expect([curve!.peakAt?.line, sampled]).toEqual([lineOf(mark), undefined]);
      expect(Math.max(...curve!.points.map(([, bytes]) => bytes))).toBe(peakBytes);
      expect(shares).toEqual([0, ...shares.slice(1, -1).sort((a, b) => a - b), 1]);
    }
  });

  test('finding its place leaves the peak as it is, and an estimate is within its error', async () => {
    const [placed, plain, estimated] = await Promise.all(
      [AMPLE, { ...AMPLE, plain: true }, NONE].map((options) => peak('keeps()', options)),
    );
    expect(placed!.curve!.peakAt!.line).toBe(lineOf('keeps'));
    expect(Math.abs(placed!.peakBytes - plain!.peakBytes)).toBeLessThan(3000);
    const off = Math.abs(estimated!.peakBytes - plain!.peakBytes);
    expect(off).toBeLessThanOrEqual(estimated!.sampled!.error * estimated!.peakBytes);
  });

  test('sampled allocation finds rare and periodic lines, in threads and tasks', async () => {
    const { sent } = await onePass(target('mixed()', python), 'allocation', NONE);
    const { lines, sampled } = sent.allocation.at(-1)!;
    const error = sampled!.error * sum(lines.map(({ bytes }) => bytes));
    const known = { periodic: 3.33e6, 'rare size': 9e6, 'rare branch': 4.2e6, task: 4.33e6 };
    for (const [mark, bytes] of Object.entries(known)) {
      const found = lines.find(({ line }) => line === lineOf(mark))!.bytes;
      expect(Math.abs(found - bytes), mark).toBeLessThan(Math.min(error, bytes / 2));
    }
  });
});

test('a very deep recursion gets both figures', async () => {
  const spec = target('deep(30_000)', 'dev', 'sys.setrecursionlimit(40_000)');
  const { sent } = await onePass(spec, 'allocation', NONE);
  const { lines, sampled } = sent.allocation.at(-1)!;
  const found = lines.find(({ line }) => line === lineOf('level'))!.bytes;
  expect(Math.abs(found / 31e6 - 1)).toBeLessThan(sampled!.error);
  const memory = (await onePass(spec, 'memory', NONE)).sent.memory.at(-1)!;
  expect(Math.abs(31.95e6 / memory.peakBytes - 1)).toBeLessThan(memory.sampled!.error + 0.01);
});

test('a program that minds being rewritten still gets its peak', async () => {
  const source = `
    def simple():
        return 1
    def f():
        return len(bytes(1_000_000)), len(simple.__code__.co_code)`;
  const { actual } = await measure(source, 'f()', { only: ['memory'] });
  expect(actual.peakBytes! / 1e6).toBeCloseTo(1, 2);
});

test('without ctypes, both figures are still exact', async () => {
  const { root, file } = project({ 'main.py': SOURCE, 'site/sitecustomize.py': BLOCKS_CTYPES });
  vi.stubEnv('PYTHONPATH', `${root}/site`);
  onTestFinished(() => void vi.unstubAllEnvs());
  const spec = { ...target('temporary()'), file };
  const memory = (await onePass(spec, 'memory', NONE)).sent.memory.at(-1)!;
  expect([Math.round(memory.peakBytes / 1e4), memory.sampled]).toEqual([10, undefined]);
  const { lines } = (await onePass(spec, 'allocation', NONE)).sent.allocation.at(-1)!;
  expect(lines.filter(({ bytes }) => bytes > 50_000).map(({ line }) => line)).toEqual([4]);
});
