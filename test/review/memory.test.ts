import { expect, test } from 'vitest';
import { memoryText } from '../../src/review/report/words';
import { reviewOf } from './support';

const ORIGINAL = 'def f():\n    return len(bytearray(50_000_000))\n';
const reviewed = (next: string, old = ORIGINAL) =>
  reviewOf('py', old, next, { call: 'f()', options: { only: ['memory'] } });

test('a version that ends otherwise while its memory is measured loses its peak', async () => {
  const { cases, memoryRatio, notes } = await reviewed(`
    import tracemalloc
    def f():
        return 0 if tracemalloc.is_tracing() else len(bytearray(50_000_000))`);
  expect(cases[0].peakBytes).toEqual({ old: expect.any(Number), new: null });
  expect(memoryRatio).toBeNull();
  expect(notes.find(({ code }) => code === 'not-measured')!.text).toMatch(
    /^The new version's peak memory on f\(\) .* ended otherwise .* it returned 0\.$/,
  );
});

test("memory that moves out of the allocator's sight is not called a saving", async () => {
  const review = await reviewed(`
    import mmap
    def f():
        held = mmap.mmap(-1, 50_000_000)
        for at in range(0, len(held), 4096):
            held[at] = 1
        return len(held)`);
  expect(review.cases[0].peakBytes.new).toBeLessThan(1e6);
  expect(review.cases[0].processPeakBytes).toEqual({ old: null, new: expect.any(Number) });
  expect(memoryText(review)).toBe('about the same memory');
});

test.each([
  ['draws on chance', 'random.random()'],
  ['differs in each process', 'os.getpid()'],
])('a result that %s costs no peak', async (_, value) => {
  const holding = (bytes: number) =>
    `import os, random\ndef f():\n    held = bytearray(${bytes})\n    return ${value}\n`;
  const { memoryRatio } = await reviewed(holding(1e6), holding(2e6));
  expect(memoryRatio).toBeCloseTo(0.5, 1);
});
