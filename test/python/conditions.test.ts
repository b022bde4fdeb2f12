import { expect, test } from 'vitest';
import { measure, valueOf, type Options } from './calls';

async function explained(source: string, call: string, options: Options = {}) {
  const run = await measure(source, call, { explain: true, ...options });
  expect(run.notes).toEqual([]);
  return run.actual.conditions!.map(
    ({ step, result, clause, values }) =>
      `${run.question!.steps[step]} ${result}: ${clause} → ${values}`,
  );
}

test('a test names the clause that decided it, with its operands as evaluated', async () => {
  const source = `
    def sift(items, cutoff):
        for index, item in enumerate(items):
            if item > 0 and (item / 10 >= cutoff
                             or not items):
                continue
            elif not 0 < item < 3:
                pass
        while items.pop() < 0: pass`;
  expect(await explained(source, 'sift([9, -1], 0.6)')).toEqual([
    '2 true: index, item → (0, 9)',
    '3 true: item > 0 and (item / 10 >= cutoff or not items) → 9 > 0 and (0.9 >= 0.6)',
    '2 true: index, item → (1, -1)',
    '3 false: item > 0 → -1 > 0',
    '6 true: not 0 < item < 3 → not (0 < -1)',
    '2 false: enumerate(items) → enumerate(items)',
    '8 true: items.pop() < 0 → -1 < 0',
    '8 false: items.pop() < 0 → 9 < 0',
  ]);
});

test('a test that recurses keeps its own operands, even as the last step asked', async () => {
  const source = `
    def depth(n):
        if n == 0 or n > depth(n - 1):
            return n`;
  expect(await explained(source, 'depth(2)', { ask: 2 })).toEqual([
    '2 true: n > depth(n - 1) → 2 > 1',
    '2 true: n > depth(n - 1) → 1 > 0',
  ]);
});

test('a case gives its subject, or its guard', async () => {
  const source = `
    def kind(point):
        match point:
            case (0, 0): return 'origin'
            case (x, _) if x > 5: return 'far'
            case _: return 'near'`;
  expect(await explained(source, 'kind((1, 2))', { python: '3.15' })).toEqual([
    '3 false: point → (1, 2)',
    '4 false: x > 5 → 1 > 5',
    '5 true: point → (1, 2)',
  ]);
});

test("a value's truth is asked for once, as it is without the probe", async () => {
  const source = `
    class Shy:
        asked = 0
        def __bool__(self):
            Shy.asked += 1
            return False
    def main(shy):
        if shy or (shy and 1): pass
        while shy: pass
        return Shy.asked`;
  const run = await measure(source, 'main(Shy())', { explain: true, only: ['trace', 'time'] });
  expect([valueOf(run), run.notes]).toEqual(['3', []]);
});
