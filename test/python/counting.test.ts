import { expect, test } from 'vitest';
import type { Run } from '../../src/core/run';
import { stepAt } from '../../src/core/step';
import { measure, stepsOf, UNTIL_COUNTED, valueOf, VERSIONS } from './calls';

const hitsOf = ({ actual, sources }: Run, field: 'hits' | 'threadHits' = 'hits') =>
  Object.fromEntries(actual.trace!.hits.map((line) => [stepAt(line.place, sources), line[field]]));

const FIB = `def fib(n):
    if n < 2:
        return n
    return fib(n - 1) + fib(n - 2)
`;

const HABITS = `import sys, traceback
def filler(): pass
def look(a):
    b = a + 1
    try:
        for c in [b]:
            1 / 0
    except ZeroDivisionError as error:
        where = traceback.extract_tb(error.__traceback__)[0][1:]
    return list(locals()), where
def dive(n):
    try:
        return dive(n + 1)
    except RecursionError:
        return n
`;

test.each(VERSIONS)('counting leaves locals, tracebacks and depth alone, on %s', async (python) => {
  const both = '(look(1), dive(0))';
  const waits = 'until_counted(filler, filler), until_counted(look), until_counted(dive)';
  const call = `(until_counted(filler, filler), ${both}, (${waits}), ${both})`;
  const options = { python, setup: UNTIL_COUNTED, maxSteps: 3 };
  const run = await measure(
    HABITS,
    `(lambda all: (all[1] == all[3], all[3][0]))(${call})`,
    options,
  );
  expect(valueOf(run)).toBe("(True, (['a', 'b', 'c', 'where'], (7, 'look', '1 / 0')))");
  expect(hitsOf(run)).toMatchObject({ 6: 2, 7: 2, 8: 2, 10: 2, 15: 2 });
});

test('each thread has its own counts, and an import has none', async () => {
  const files = {
    'subject.py': `import threading
def filler(): pass
def work():
    return 1
def apart(*jobs):
    threads = [threading.Thread(target=job) for job in jobs]
    [thread.start() for thread in threads], [thread.join() for thread in threads]
def many():
    return sum(work() for _ in range(50_000))
def late():
    return 2
def filler_too(): pass
`,
    'lazy.py': 'import subject\nsubject.work()',
  };
  const call = `(
    until_counted(filler, filler), work(), until_counted(work), __import__('lazy'),
    apart(lambda: (until_counted(filler_too, filler_too), late(), until_counted(late), late())),
    apart(late), apart(many, many, many), many())`;
  const run = await measure(files, call, { setup: UNTIL_COUNTED, maxSteps: 3, function: 'filler' });
  expect(hitsOf(run)).toMatchObject({ 4: 50_001, 11: 0 });
  expect(hitsOf(run, 'threadHits')).toMatchObject({ 4: 150_000, 11: 3 });
  // The thread after the one that counted `late` is likely to be given its number.
  expect(run.actual.trace!.threads).toContainEqual([11]);
});

test('a long call before or inside the target leaves it its steps', async () => {
  const files = {
    'subject.py': `import other
def before():
    for _ in range(300_000):
        pass
    return other.fib(20)
def main(n):
    other.fib(29)
    return n
`,
    'other.py': FIB,
  };
  const call = 'main(other.fib(29) + before())';
  const run = await measure(files, call, { maxSteps: 2 });
  expect(stepsOf(run)).toEqual(['other.py:2', 'other.py:4', 3, 4, 7, 8]);
  expect(run.actual.trace!.path.depths).toEqual([1, 1, 1, 1, 1, 1]);
  expect(hitsOf(run)).toMatchObject({ 'other.py:2': 2 * 1_664_079 + 21_891, 4: 300_000 });
  expect(run.actual.arguments).toMatchObject([{ name: 'n', value: '520994' }]);
});

test('an endless recursion is counted until it is stopped', async () => {
  const call = 'until_counted(fib, lambda: fib(1)), fib(99)';
  const run = await measure(FIB, call, { setup: UNTIL_COUNTED, maxSteps: 3, timeoutSeconds: 2 });
  const hits = hitsOf(run);
  expect(run.actual.outcome!.kind).toBe('timeout');
  expect(hits[4]).toBeGreaterThan(1000);
  expect(Math.abs(hits[2]! - hits[3]! - hits[4]!)).toBeLessThanOrEqual(1);
});

test.each(VERSIONS)(
  'frames that run on past the limit keep their counts, on %s',
  async (python) => {
    const files = {
      'subject.py': `import other
def main(wait):
    other.rounds(wait)
    for item in pair():
        pass
def pair():
    yield 1
`,
      'other.py': `def filler(): pass
def items():
    for i in range(6):
        yield i
def rounds(wait):
    for i in items():
        if i == 2: wait(rounds, filler), wait(items)
        try:
            1 / (i % 2)
            global last
            last = i
        except ZeroDivisionError:
            continue
        [*items()]
    else:
        return
`,
    };
    const shown = async (call: string, maxSteps?: number) => {
      const run = await measure(files, call, { python, setup: UNTIL_COUNTED, maxSteps });
      const { places, depths } = run.actual.trace!.path;
      const hits = { ...hitsOf(run), 'other.py:1': 0 };
      return { hits, own: places.flatMap((place, at) => (place < 8 ? [[place, depths[at]]] : [])) };
    };
    expect(await shown('main(until_counted)', 5)).toEqual(await shown('main(slice)'));
  },
);
