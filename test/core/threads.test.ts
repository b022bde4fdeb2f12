import fc from 'fast-check';
import { beforeAll, describe, expect, test } from 'vitest';
import type { Path } from '../../src/core/actual';
import { countsOf } from '../../src/core/lists';
import { poseQuestion } from '../../src/core/question';
import type { Run } from '../../src/core/run';
import { sameTasks } from '../../src/core/score/threads';
import { fuzzRuns } from '../support/fuzz';
import { dedent } from '../support/workspace';
import { judged, traced } from './scoring';

const POOL = dedent(`
  from concurrent.futures import ThreadPoolExecutor
  def task(n):
      if n < 0:
          return 0
      for i in range(n):
          n += i
      return n
  def short(n):
      return double(n)
  def double(n):
      return 2 * n
  def main(items):
      with ThreadPoolExecutor(2) as pool:
          return list(pool.map(task, items))
`);
const MAIN = [13, 14];

/** Each task's steps, from the code above. */
const TASKS = [[3, 4], [3, 5, 7], [3, 5, 6, 5, 7], [3, 5, 6, 5, 6, 5, 7], [9, 11], [11]];
const SHORT = 4;

let pool: Run;
beforeAll(async () => {
  pool = await traced(POOL, 'main([-1, 0, 1, 2])');
});

const isRight = (run: Run, threads: number[][], trace = MAIN) =>
  judged(run, { trace, threads }).scores.traceExact;

/** The run as it would be if its threads had done these tasks. */
function sharedOut(threads: number[][], ask = 200): Run {
  const threadPaths = threads.map((tasks) => {
    const path: Path = { places: [], depths: [], entries: [] };
    for (const task of tasks) {
      TASKS[task].forEach((line, at) => {
        if (at === 0 || task === SHORT) path.entries.push(path.places.length);
        path.places.push(line);
        path.depths.push(task === SHORT ? at + 1 : 1);
      });
    }
    return path;
  });
  const counts = countsOf(threadPaths.flatMap(({ places }) => places));
  const hits = [
    ...[...counts].map(([place, threadHits]) => ({ place, hits: 0, threadHits })),
    ...MAIN.map((place) => ({ place, hits: 1, threadHits: 0 })),
  ];
  const trace = { ...pool.actual.trace!, threadPaths, hits };
  const run = { ...pool, actual: { ...pool.actual, trace } };
  return { ...run, question: poseQuestion(run, 'file', ask) };
}

const stepsOf = (threads: number[][]) => threads.map((own) => own.flatMap((task) => TASKS[task]));
const anyTask = fc.nat(TASKS.length - 1);

/** Some tasks, and two ways to order them and share them among up to three threads. */
const shareOuts = (task = anyTask) =>
  fc.array(task, { minLength: 1, maxLength: 12 }).chain((tasks) => {
    const all = { minLength: tasks.length, maxLength: tasks.length };
    const shareOut = fc
      .tuple(fc.shuffledSubarray(tasks, all), fc.array(fc.nat(2), all))
      .map(([order, owners]) =>
        [0, 1, 2].map((thread) => order.filter((_, at) => owners[at] === thread)),
      );
    return fc.tuple(shareOut, shareOut);
  });
const seeded = { seed: 11, ...fuzzRuns(150) };

describe("a pool's share-out", () => {
  test('is not judged, but its tasks are', () => {
    for (const threads of [
      [[0, 1, 2, 3]],
      [
        [3, 0],
        [2, 1],
      ],
      [[0], [1], [2], [3]],
    ]) {
      const { scores, judgement } = judged(pool, { trace: MAIN, threads: stepsOf(threads) });
      expect(scores).toMatchObject({ traceExact: true, threadsExact: true });
      expect(judgement!.trace!.lines.filter(({ verdict }) => verdict !== 'agrees')).toEqual([]);
    }
    for (const threads of [
      [[0, 1, 2]],
      [[0, 1, 2, 2]],
      [
        [0, 1],
        [2, 3, 0],
      ],
      [],
    ]) {
      expect(isRight(pool, stepsOf(threads))).toBe(false);
    }
    // A task cannot move to another thread half way.
    expect(isRight(pool, [[3], [4, ...stepsOf([[1, 2, 3]])[0]]])).toBe(false);
  });

  test('may be any, with notation too', () => {
    const written = [[2, 3, 4], [3, 5, 7], [2, 3, 5, 6, 7], TASKS[3], [9, 10, 11, 9], [10, 11]];
    fc.assert(
      fc.property(shareOuts(), ([real, guess]) => {
        const run = sharedOut(real);
        expect(isRight(run, stepsOf(guess))).toBe(true);
        expect(
          isRight(
            run,
            guess.map((own) => own.flatMap((task) => written[task])),
          ),
        ).toBe(true);
        expect(sameTasks(run, sharedOut(guess))).toBe(true);
      }),
      seeded,
    );
  });

  test('does not hide a wrong, missing or extra task', () => {
    // A call of `double` alone is left out: after `short`, it reads as a line listed again.
    const task = fc.nat(SHORT);
    fc.assert(
      fc.property(shareOuts(task), task, ([real, guess], other) => {
        const [[first, ...rest], ...others] = guess.filter((own) => own.length > 0);
        const spoiled = [rest, [first, other, ...rest], [first, ...rest, other]];
        if (other !== first) spoiled.push([other, ...rest]);
        for (const thread of spoiled) {
          expect(isRight(sharedOut(real), stepsOf([thread, ...others]))).toBe(false);
          expect(sameTasks(sharedOut(real), sharedOut([thread, ...others]))).toBe(false);
        }
      }),
      seeded,
    );
  });

  test('may be any when each thread is cut, and a wrong step before the cut is wrong', () => {
    fc.assert(
      fc.property(shareOuts(), fc.integer({ min: 2, max: 12 }), ([real, guess], ask) => {
        const run = sharedOut(real, ask);
        const threads = stepsOf(guess).filter((steps) => steps.length > 0);
        const cut = threads.map((steps) => steps.slice(0, ask));
        expect(isRight(run, cut)).toBe(true);
        expect(isRight(run, threads)).toBe(true);
        // Not in place of a loop's test, since the last of those may be left out.
        const at = cut[0].findLastIndex((line) => line !== 5);
        expect(isRight(run, cut.with(0, cut[0].with(at, 14)))).toBe(false);
      }),
      seeded,
    );
  });

  test('does not excuse a list that stops short of the cut', () => {
    const run = sharedOut([[0, 0, 0, 0, 0, 0]], 6);
    expect(isRight(run, stepsOf([[0, 0, 0]]))).toBe(true);
    expect(
      isRight(
        run,
        stepsOf([
          [0, 0],
          [0, 0],
        ]),
      ),
    ).toBe(false);
  });
});

test('a thread that is in no pool must be listed, however long the others are', async () => {
  const run = await traced(
    dedent(`
      from threading import Thread
      def work():
          for i in range(9):
              pass
      def main():
          a, b = Thread(target=work), Thread(target=work)
          a.start(); b.start(); a.join(); b.join()
    `),
    'main()',
    { ask: 4, scope: 'file' },
  );
  const work = [3, 4, 3, 4];
  expect(isRight(run, [work, work], [6, 7])).toBe(true);
  expect(isRight(run, [work], [6, 7])).toBe(false);
});

test('workers that take from one queue may share its items in any way', async () => {
  const run = await traced(
    dedent(`
      import queue, threading
      def worker(q):
          while True:
              item = q.get()
              if item is None:
                  break
              print(item)
      def main():
          q = queue.Queue()
          [q.put(item) for item in (1, 2, 3, None, None)]
          a, b = [threading.Thread(target=worker, args=(q,)) for _ in 'ab']
          a.start(); b.start(); a.join(); b.join()
    `),
    'main()',
  );
  const worker = (items: number) => [
    ...Array<number[]>(items).fill([3, 4, 5, 7]).flat(),
    3,
    4,
    5,
    6,
  ];
  const shared = (...items: number[]) => isRight(run, items.map(worker), [9, 10, 11, 12]);
  expect([shared(3, 0), shared(1, 2)]).toEqual([true, true]);
  expect([shared(2, 2), shared(1, 1), shared(3)]).toEqual([false, false, false]);
});

test('a pool of thousands of different tasks, which start alike, is read up to the cut', async () => {
  const run = await traced(
    dedent(`
      from concurrent.futures import ThreadPoolExecutor
      def task(n):
          while n:
              if n & 1:
                  pass
              n >>= 1
      def main():
          with ThreadPoolExecutor(4) as pool:
              list(pool.map(task, range(2000)))
    `),
    'main()',
    { scope: 'file' },
  );
  const task = (n: number): number[] =>
    n ? [3, 4, ...(n & 1 ? [5] : []), 6, ...task(n >> 1)] : [3];
  const threads = [0, 1, 2, 3].map((first) =>
    Array.from({ length: 40 }, (_, at) => task(first + 4 * at))
      .flat()
      .slice(0, 200),
  );
  expect(isRight(run, threads, [8, 9])).toBe(true);
  expect(isRight(run, threads.with(3, threads[3].with(190, 9)), [8, 9])).toBe(false);
});
