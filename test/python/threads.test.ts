import { describe, expect, test } from 'vitest';
import { checkAndRecord } from '../../src/check/record';
import { interpreter, linesOf, measure, notesOf, project, stepsOf, valueOf } from './calls';

const WORK = `import asyncio, threading
from concurrent.futures import ThreadPoolExecutor
def rate():
    return 3
def total(items, r):
    t = 0
    for q in items:
        t += q * r
    return t
def main():
    return ThreadPoolExecutor(1).submit(total, [1], 2).result()
`;

const SERVER = `import asyncio, threading
import subject
def apart(function, *arguments):
    box = []
    thread = threading.Thread(target=lambda: box.append(function(*arguments)))
    thread.start()
    thread.join()
    return box[0]
`;

const TOTAL = [6, 7, 8, 7, 9];

describe('a target that is handed to another thread', () => {
  test.each([
    'ThreadPoolExecutor(2).submit(total, [1], 2).result()',
    'asyncio.to_thread(total, [1], 2)',
    '(t := threading.Thread(target=total, args=([1], 2)), t.start(), t.join(), 2)[-1]',
  ])('is the subject: %s', async (call) => {
    const run = await measure(WORK, call);
    expect(valueOf(run)).toBe('2');
    expect(run.actual.trace).toMatchObject({ handedOver: true, lines: TOTAL, threadPaths: [] });
    expect(run.target.function).toBe('total');
    expect(run.question).toMatchObject({ scope: 'file', steps: TOTAL, cut: false, threads: [] });
  });

  test('tasks that follow each other are one path, whichever worker ran each', async () => {
    const setup = 'a, b = ThreadPoolExecutor(1), ThreadPoolExecutor(1)';
    const call = (workers: string) =>
      `[${workers[0]}.submit(total, [1], ${workers[1]}.submit(rate).result()).result(), ${workers[2]}.submit(rate).result()]`;
    for (const workers of ['aaa', 'abb', 'aba']) {
      const { trace } = (await measure(WORK, call(workers), { setup })).actual;
      expect(trace).toMatchObject({ lines: [4, ...TOTAL, 4], steps: 7, threadPaths: [] });
      expect(trace!.path.entries).toEqual([0, 1, 6]);
    }
  });

  test('tasks that race stay apart, however short they are', async () => {
    const call = 'list(ThreadPoolExecutor(2).map(total, [[1], [1]], [2, 2]))';
    const { trace } = (await measure(WORK, call)).actual;
    expect(trace!.handedOver).toBeUndefined();
    expect(trace).toMatchObject({ lines: [], threads: [TOTAL, TOTAL] });
  });

  test('a calling thread that steps in the target keeps the path', async () => {
    const { trace } = (await measure(WORK, 'main()')).actual;
    expect(trace!.handedOver).toBeUndefined();
    expect(trace).toMatchObject({ lines: [11], threads: [TOTAL] });
    const named = await measure(WORK, 'main()', { function: 'total' });
    expect(named.actual.trace).toMatchObject({ handedOver: true, lines: TOTAL });
  });

  test('a task in another file joins the path, unless it runs beside the target', async () => {
    const files = { 'subject.py': WORK, 'server.py': SERVER };
    const setup = 'import server';
    const after = 'server.apart(total, [1], server.apart(server.apart, int) + 2)';
    const beside = 'server.apart(server.apart, total, [1], 2)';
    const steps = stepsOf(await measure(files, after, { setup }));
    expect(steps).toEqual([...[4, 5, 6, 7, 8].map((line) => `server.py:${line}`), ...TOTAL]);
    const run = await measure(files, beside, { setup });
    expect(stepsOf(run)).toEqual(TOTAL);
    expect(run.actual.trace!.threadPaths.map(({ places }) => places.length)).toEqual([5]);
  });

  test("a test's handler has its arguments and conditions", async () => {
    const files = {
      'subject.py': WORK,
      'server.py': SERVER,
      'test_it.py': `from server import *\ndef test_it():\n    assert apart(subject.total, [1], apart(subject.rate)) == 3\n`,
    };
    const options = { test: 'test_it.py::test_it', explain: true };
    const whole = await measure(files, undefined, options);
    expect(whole.question).toMatchObject({ scope: 'file', steps: [4, ...TOTAL] });
    expect(whole.actual.conditions!.map(({ step, result }) => [step, result])).toEqual([
      [2, true],
      [4, false],
    ]);
    expect(notesOf(whole)).toEqual([]);
    const cut = await measure(files, undefined, { test: options.test, ask: 3 });
    expect(cut.question).toMatchObject({ scope: 'file', steps: [4, 6, 7], cut: true });
    const one = await measure(files, undefined, { ...options, function: 'total' });
    expect([linesOf(one), valueOf(one)]).toEqual([TOTAL, '3']);
    expect(one.actual.arguments!.map(({ value }) => value)).toEqual(['[1]', '3']);
  });

  test('its variables are recorded', async () => {
    const call =
      'ThreadPoolExecutor(1).submit(total, [1], ThreadPoolExecutor(1).submit(rate).result()).result()';
    const spec = { file: project(WORK).file, call, runtimes: { python: interpreter() } };
    const { recording } = await checkAndRecord(spec, [], { only: ['trace'] });
    expect(recording).toMatchObject({ places: [4, ...TOTAL], names: ['items', 'r', 't', 'q'] });
  });

  test('counts go on past the limit', async () => {
    const call = 'ThreadPoolExecutor(1).submit(total, range(300000), 0).result()';
    const { trace } = (await measure(WORK, call, { maxSteps: 1000 })).actual;
    expect(trace).toMatchObject({ handedOver: true, steps: 600003, truncated: true });
    expect(trace!.lines).toHaveLength(1000);
  });
});
