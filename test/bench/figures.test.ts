import { execFileSync } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { systemPython } from '../../scripts/tools/python';
import { accuracyOf } from '../../src/bench/figures/accuracy';
import { shareOfCalls } from '../../src/bench/figures/bootstrap';
import { gestalt } from '../../src/bench/figures/gestalt';
import { FIGURE } from '../../src/core/figures';
import { amountFigures, outcomeFigures } from '../../src/bench/figures/resources';
import type { Result } from '../../src/bench/figures/result';
import { Scheduler } from '../../src/observe/scheduler';
import type { AnyPassResult } from '../../src/observe/pass';

test("Gestalt equals Python's difflib on random traces", () => {
  const steps = fc.array(fc.nat(3), { maxLength: 40, size: 'max' });
  const pairs = fc.sample(fc.tuple(steps, steps), 500);
  const script =
    'import difflib, json, sys; print([difflib.SequenceMatcher(None, a, b, False).ratio() for a, b in json.load(sys.stdin)])';
  const printed = execFileSync(systemPython(), ['-c', script], { input: JSON.stringify(pairs) });
  expect(pairs.map(([a, b]) => gestalt(a, b))).toEqual(JSON.parse(printed.toString()));
});

const calls = (tasks: number, each: number, right: (task: number, call: number) => boolean) =>
  Array.from({ length: tasks * each }, (_, at) => ({
    task: `${at % tasks}`,
    sample: 0,
    right: right(at % tasks, Math.floor(at / tasks)),
  }));

test('an interval is as wide as the number of tasks warrants, however many calls each has', () => {
  const { value, low, high } = shareOfCalls(
    calls(100, 20, (task) => task < 50),
    ({ right }) => right,
  )!;
  expect(value).toBe(0.5);
  expect(low).toBeCloseTo(0.402, 1);
  expect(high! - low!).toBeGreaterThan(0.17);
  expect(
    shareOfCalls(
      calls(10, 1, () => false),
      ({ right }) => right,
    )!.high,
  ).toBeCloseTo(0.3085, 3);
  expect(
    shareOfCalls(
      calls(1, 5, () => true),
      ({ right }) => right,
    ),
  ).toEqual({ value: 1, low: null, high: null });
});

test('more samples do not make Acc Hard harder', () => {
  const sampled = [true, false].map((right, sample) => ({ task: 'a', sample, right }));
  expect(accuracyOf(sampled, ({ right }) => right).accHard!.value).toBe(0.5);
});

const results = (rows: object[]) =>
  rows.map((row, at) => ({
    task: `${at}`,
    outcomeCorrect: null,
    exceptionCorrect: null,
    unjudged: {},
    withinTwofold: { peakBytes: null, seconds: null },
    ...row,
  })) as Result[];

test('memory is fitted on floored logs, and again over the calls above the floor', () => {
  const pairs = [
    [5, 1e4],
    [1e6, 1e5],
    [1e8, 1e6],
    [1e7, null],
  ];
  const rows = pairs.map(([actual, peakBytes]) => ({
    facts: { peakBytes: actual, memoryFloorBytes: 1e4 },
    peakBytes,
  }));
  const { all, aboveFloor } = amountFigures(results(rows), FIGURE.memory);
  expect([all.answers, all.predicted, aboveFloor.predicted]).toEqual([4, 3, 2]);
  const values = [all.logError, all.slope, all.bias, aboveFloor.logError].map((each) =>
    each!.value.toFixed(6),
  );
  expect(values.map(Number)).toEqual([1, 0.5, 2, 1.5]);
});

test('F1 takes a test that does not pass as the positive class', () => {
  const pairs = [
    [true, true],
    [true, null],
    [false, true],
    [false, false],
    [false, false],
  ];
  const rows = pairs.map(([fails, predictsFailure]) => ({
    facts: { isTest: true, fails },
    predictsFailure,
  }));
  expect(outcomeFigures(results(rows))).toMatchObject({ testF1: { value: 0.5 }, raisedF1: null });
});

test('timed passes never overlap, and the time kept for a long call was taken alone', async () => {
  const scheduler = new Scheduler();
  const running = new Set<{ pass: string; company: string[] }>();
  const runs = [0, 1, 2, 3, 4, 5].map(async (index) => {
    const schedule = scheduler.forCase();
    const seconds = index % 2 ? 0.01 : 0.00001;
    const seen = [];
    for (const pass of ['trace', 'time', 'memory', 'profile']) {
      const result = await schedule(pass, async () => {
        const own = { pass, company: [...running].map((other) => other.pass) };
        for (const other of running) other.company.push(pass);
        running.add(own);
        await sleep(1 + index);
        running.delete(own);
        return { sent: { time: [{ first: [seconds] }] }, ...own } as unknown as AnyPassResult;
      });
      seen.push({ ...(result as unknown as { pass: string; company: string[] }), seconds });
    }
    return seen;
  });
  const seen = (await Promise.all(runs)).flat();
  const companyOf = (wanted: string, least = 0) =>
    seen
      .filter(({ pass, seconds }) => pass === wanted && seconds > least)
      .flatMap(({ company }) => company);
  expect(companyOf('trace')).toContain('trace');
  expect(companyOf('time')).not.toContain('time');
  expect([...companyOf('time', 0.001), ...companyOf('profile')]).toEqual([]);
});

// Cubic time would take many minutes here.
test('gestalt copes with a reply that repeats one line of a long loop', () => {
  const loop = Array.from({ length: 8000 }, (_, at) => 3 + (at % 2));
  expect(gestalt(Array(8000).fill(3), loop)).toBe(0.5);
});
