import { expect, test } from 'vitest';
import { onePass } from '../../scripts/tools/one-pass';
import { interpreter, measure, notesOf, project, VERSIONS } from './calls';

const SOURCE = `
  import mmap
  def spike():
      size = len(bytearray(50_000_000))
      return size
  def nothing(items):
      for item in items:
          pass
  def native():
      with mmap.mmap(-1, 40_000_000) as area:
          for at in range(0, len(area), 4096):
              area[at] = 1
  def outer():
      kept = inner() + bytes(3_000_000)
      same = kept
  def inner():
      len(bytes(1_000_000))
      return b''`;

test.each(VERSIONS)('known peaks are measured right, on %s', async (python) => {
  const peak = async (call: string, setup?: string) =>
    (await measure(SOURCE, call, { python, setup, only: ['memory'] })).actual.peakBytes!;
  expect(Math.abs((await peak('spike()')) / 50e6 - 1)).toBeLessThan(0.001);
  const setup = 'items = [None] * 1_000_000';
  expect(await peak('nothing(items)', setup)).toBeLessThan(2000);
  // Only the growth counts, though the whole list moves.
  expect(await peak('items.append(1)', setup)).toBeLessThan(1_100_000);
});

test('a call whose memory is mostly native says so, and others do not', async () => {
  const notes = async (call: string) => notesOf(await measure(SOURCE, call, { only: ['memory'] }));
  expect(await notes('native()')).toEqual(['native-memory']);
  expect(await notes('len([float(n) for n in range(400_000)])')).toEqual([]);
});

test.each(VERSIONS)('temporaries are charged to their own line, on %s', async (python) => {
  const runtimes = { python: interpreter(python) };
  const target = { file: project(SOURCE).file, call: 'outer()', runtimes };
  const result = await onePass(target, 'allocation', { seconds: null, budgetSeconds: 1.5 });
  const lines = result.sent.allocation.at(-1)!.lines.filter(({ bytes }) => bytes > 2000);
  const megabytes = lines.map(({ line, bytes }) => [line, Math.round(bytes / 1e4) / 100]);
  expect(Object.fromEntries(megabytes)).toEqual({ 13: 3, 16: 1 });
});
