/**
 * An answer that obeys the prompt to the letter is right. Each expected trace is written out from
 * the prompt's words, which are checked beside it, and never taken from the run.
 */
import { describe, expect, test } from 'vitest';
import { statefulPrompt } from '../../src/bench/prompts/stateful';
import { askInChunks } from '../../src/bench/prompts/chunked';
import { answerFrom } from '../../src/core/answer';
import { guessFromStructure } from '../../src/core/baseline';
import { judge } from '../../src/core/judge';
import { poseQuestion } from '../../src/core/question';
import type { Run } from '../../src/core/run';
import { functionRanks } from '../../src/core/score/rankings';
import type { Step } from '../../src/core/step';
import { SCOPES, type Scope } from '../../src/core/vocabulary';
import type { TargetSpec } from '../../src/languages/target';
import { pausedRun } from '../../src/observe/dap/paused/paused-run';
import { buildPrompt } from '../../src/predict/prompt';
import { predict } from '../../src/predict/predict';
import { suppliedAsker } from '../../src/predict/asker';
import { traced } from './sample-run';

const PYTHON = {
  'm.py': `
    import asyncio
    from concurrent.futures import ThreadPoolExecutor
    from lib import inc
    def f(x):
        y = g(x)
        return y
    def g(x):
        return inc(x)
    class Box:
        def __init__(self, x):
            self.x = f(x)
        def get(self):
            return self.x
    def each(n):
        for i in range(n):
            yield g(i)
    async def later(x):
        await asyncio.sleep(0)
        return g(x)
    async def both():
        return await asyncio.gather(later(1), later(2))
    def pooled(xs):
        with ThreadPoolExecutor(2) as pool:
            return list(pool.map(f, xs))
    def made(xs):
        @staticmethod
        def inner():
            pass
        return [f(x) for x in xs]
    def around(inner):
        def wrapper(x):
            return inner(x)
        return wrapper
    @around
    def wrapped(x):
        return f(x)`,
  'lib.py': `
    def inc(x):
        return x + 1`,
  'test_m.py': `
    import pytest, m
    @pytest.fixture
    def one():
        return m.f(0)
    def test_f(one):
        assert m.f(one) == 2
        assert m.f(5) == 7
    def test_each():
        for x in m.each(1):
            m.f(x)
    def test_away():
        with m.ThreadPoolExecutor(1) as pool:
            assert pool.submit(m.f, 1).result() == 2
            assert pool.submit(m.g, 1).result() == 2`,
  'pyproject.toml': '',
};

const JAVASCRIPT = {
  'm.mjs': `
    import { Worker } from 'node:worker_threads';
    import { once } from 'node:events';
    import { inc } from './lib.mjs';
    export function f(x) {
      const y = g(x);
      return y; }
    function g(x) {
      return inc(x); }
    class Box {
      constructor(x) {
        this.x = f(x); }
      get() {
        return this.x; } }
    export function* each(n) {
      for (let i = 0; i < n; i++)
        yield g(i); }
    async function later(x) {
      await null;
      return g(x); }
    async function both() {
      return Promise.all([later(1), later(2)]); }
    export async function away() {
      const worker = new Worker(new URL('./work.mjs', import.meta.url));
      return (await once(worker, 'message'))[0]; }
    function mapped(xs) {
      return xs.map((x) => f(x)).map((x) => {
        return g(x); }); }`,
  'lib.mjs': `
    export function inc(x) {
      return x + 1; }`,
  'work.mjs': `import { parentPort } from 'node:worker_threads';\nimport { f } from './m.mjs';\nsetImmediate(() => parentPort.postMessage(f(1)));\n`,
  'm.test.mjs': `
    import { beforeEach, test } from 'node:test';
    import assert from 'node:assert';
    import { each, f } from './m.mjs';
    beforeEach(() => { f(0); });
    test('f', () => {
      assert.equal(f(1), 2);
      assert.equal(f(5), 7);
    }); test('each', () => {
      for (const x of each(1))
        f(x);
    });`,
  'package.json': '{}',
};

interface Case {
  spec: Partial<TargetSpec>;
  /** What the prompt says of where the question starts and ends. */
  says: RegExp;
  /** All the steps between those points. `lib` is the line of `inc`, and `t6` line 6 of the test. */
  steps: string;
  threads?: string[];
  outcome: object;
  /** The outcome has no literal, so it cannot be scored. */
  unscored?: boolean;
}

const value = (text: string, test?: string) => ({ kind: 'returned', value: text, test });
const F = '5 8 lib 6';
const EXPRESSION = /Predict all of that expression.*constructors.*awaited.*drained into a list/;

const shared = (test: string, construct: string): Record<string, Case> => ({
  call: { spec: { call: 'f(f(1))' }, says: EXPRESSION, steps: `${F} ${F}`, outcome: value('3') },
  'method with a constructor': {
    spec: { call: `${construct}Box(1).get()` },
    says: EXPRESSION,
    steps: `11 ${F} 13`,
    outcome: value('2'),
  },
  generator: {
    spec: { call: 'each(2)' },
    says: EXPRESSION,
    steps: '15 16 8 lib 15 16 8 lib 15',
    outcome: value('[1, 2]'),
  },
  async: {
    spec: { call: 'both()' },
    says: /Async tasks are recorded in the order in which they run[^]*an awaitable value is awaited/,
    steps: '21 18 18 19 8 lib 19 8 lib',
    outcome: value('[2, 3]'),
  },
  'whole test': {
    spec: { test },
    says: /Predict the whole test.*fixtures and hooks, takes no steps[^]*"test": "failed"} if an assertion/,
    steps: `t6 ${F} t7 ${F}`,
    outcome: { kind: 'raised', test: 'failed' },
  },
  'test and function': {
    spec: { test, function: 'f' },
    says: /Predict only the test's first call of f,[^]*how that call of f ends.*for the whole test/,
    steps: F,
    outcome: value('2', 'failed'),
  },
});

const LANGUAGES = [
  {
    files: PYTHON,
    lib: 'lib.py',
    test: 'test_m.py',
    cases: {
      ...shared('test_m.py::test_f', ''),
      'test and generator': {
        spec: { test: 'test_m.py::test_each', function: 'each' },
        says: /between its items does not count[^]*the list of the items that it gave/,
        steps: '15 16 8 lib 15',
        outcome: value('[1]', 'passed'),
      },
      'decorated def and comprehension': {
        spec: { call: 'made([1, 2])' },
        says: /the line of the keyword[^]*a function that they call takes its steps each time/,
        steps: `27 29 ${F} ${F}`,
        outcome: value('[2, 3]'),
      },
      'decorator that wraps the target': {
        spec: { call: 'wrapped(1)' },
        says: /Predict all of that expression/,
        steps: `32 36 ${F}`,
        outcome: value('2'),
      },
      'set-up that calls the project': {
        spec: { setup: 'box = Box(1)', call: 'box.get()' },
        says: /set-up has already run, and takes no steps/,
        steps: '13',
        outcome: value('2'),
      },
      threads: {
        spec: { call: 'pooled([1, 2, 3])' },
        says: /Share a pool's tasks among its threads in any way/,
        steps: '23 24',
        threads: [`${F} ${F}`, F],
        outcome: value('[2, 3, 4]'),
      },
      'test that hands over': {
        spec: { test: 'test_m.py::test_away' },
        says: /takes no step in m.py and hands that work to other threads.*those tasks instead/,
        steps: `${F} 8 lib`,
        outcome: { kind: 'returned', test: 'passed' },
      },
    } satisfies Record<string, Case>,
  },
  {
    files: JAVASCRIPT,
    lib: 'lib.mjs',
    test: 'm.test.mjs',
    cases: {
      ...shared('m.test.mjs::f', 'new '),
      'test and generator': {
        spec: { test: 'm.test.mjs::each', function: 'each' },
        says: /between its items counts too/,
        steps: `15 16 8 lib t10 ${F} t9 15`,
        outcome: value('[1]', 'passed'),
        unscored: true,
      },
      callbacks: {
        spec: { call: 'mapped([1])' },
        says: /statements in a callback's block are steps[^]*a function that it calls takes its steps each time/,
        steps: `26 ${F} 27 8 lib`,
        outcome: value('[3]'),
      },
      threads: {
        spec: { call: 'away()' },
        says: /a list with one trace for each of them/,
        steps: '23 24',
        threads: [F],
        outcome: value('2'),
      },
    } satisfies Record<string, Case>,
  },
];

const posed = (run: Run, scope: Scope | 'auto', ask = 200): Run => ({
  ...run,
  question: poseQuestion(run, scope, ask),
});

async function scored(run: Run, reply: object) {
  return judge(run, await predict(suppliedAsker(JSON.stringify(reply), 'reader'), run));
}

/** Of all the steps, those that the prompt's "trace" field tells a reader to list. */
function obeying(prompt: string, steps: Step[]): Step[] {
  const [, words, most] = /"trace": the line number(.*) Stop after (\d+) /.exec(prompt)!;
  const [, from, to = from] =
    /only the steps in the text of \S+ lines? (\d+)(?: to (\d+))?/.exec(words) ?? [];
  const listed = steps.filter((step) => {
    if (typeof step === 'string') return words.includes('the steps in all the files above');
    return from === undefined || (step >= Number(from) && step <= Number(to));
  });
  return listed.slice(0, Number(most));
}

describe.each(LANGUAGES)('with $lib', ({ files, lib, test: testFile, cases }) => {
  const read = (text: string): Step[] =>
    text
      .split(' ')
      .map(
        (word) => Number(word) || (word === 'lib' ? `${lib}:2` : `${testFile}:${word.slice(1)}`),
      );

  test.each(Object.entries<Case>(cases))('an obedient answer is right: %s', async (_, each) => {
    const whole = await traced(files, each.spec);
    for (const scope of [...SCOPES, 'auto'] as const) {
      for (const ask of [200, 3]) {
        const run = posed(whole, scope, ask);
        const { text } = buildPrompt(run, 'direct');
        const where = `${scope}, ${ask}`;
        expect(text).toMatch(each.says);
        const trace = obeying(text, read(each.steps));
        const threads = each.threads?.map((steps) => obeying(text, read(steps)));
        const { scores } = await scored(run, { trace, threads, outcome: each.outcome });
        expect(scores, where).toMatchObject({
          traceExact: true,
          traceExactStrict: true,
          outcomeCorrect: each.unscored ? null : true,
        });
        const spoiled = await scored(run, { trace: [99, ...trace.slice(1)], threads });
        expect(spoiled.scores.traceExact, where).toBe(false);
      }
    }
  });

  test('a whole test is asked as one, in every style and by the baseline', async () => {
    const run = posed(await traced(files, cases['whole test'].spec), 'project');
    const prompts = [buildPrompt(run, 'direct'), buildPrompt(run, 'cot'), statefulPrompt(run)];
    await askInChunks(run, 50, (prompt) => {
      prompts.push(prompt);
      return Promise.resolve(answerFrom({ model: 'none', origin: 'model' }));
    });
    expect(prompts).toHaveLength(4);
    for (const { text } of prompts) {
      expect(text).toMatch(/Predict the whole test[^]*The test's own statements are steps too/);
      expect(text).not.toContain('first call of');
    }
    expect(buildPrompt(posed(run, 'file'), 'direct').text).toContain('statements are not listed');
    expect(guessFromStructure(run).trace).toEqual(read(cases['whole test'].steps));
    expect(guessFromStructure(posed(run, 'function')).trace).toEqual([5, 6, 5, 6]);
    expect((await scored(posed(run, 'file'), { trace: [5, 8, 6] })).scores.traceExact).toBe(false);
  });

  test('the baseline starts where the expression does', async () => {
    const run = await traced(files, cases['method with a constructor'].spec, { scope: 'file' });
    expect(guessFromStructure(run).trace).toEqual([11, 5, 8, 6, 13]);
  });

  test('an obedient answer is right: paused debugger', async () => {
    const { sources, target } = await traced(files, { call: 'f(1)' });
    const { outline } = sources[0];
    const functions = outline.functions.slice(0, 1);
    const source = { ...sources[0], outline: { ...outline, functions } };
    for (const ask of [200, 1]) {
      const facts = { ...target, debugger: 'any', variables: [], ask };
      const run = pausedRun({ source, steps: [5, 6], whole: true }, facts);
      const { text } = buildPrompt(run, 'direct');
      expect(text).toMatch(/before line 5 .* starts with that line[^]*Step over every call/);
      const { scores } = await scored(run, { trace: obeying(text, [5, 6]) });
      expect(scores.traceExactStrict).toBe(true);
    }
  });
});

test('functions that are named as the prompt says are found in a ranking', async () => {
  const named = [
    [
      PYTHON,
      '[Box(1), wrapped(1)]',
      ['Box.__init__', 'around.wrapper'],
      /"Parser.__init__".*"parse.inner"/,
    ],
    [
      JAVASCRIPT,
      '[new Box(1), mapped([1])]',
      ['Box.constructor', 'mapped.<anonymous>'],
      /"Parser.constructor".*"parse.<anonymous>"/,
    ],
  ] as const;
  for (const [files, call, names, says] of named) {
    const run = await traced(files, { call });
    const all = { ...run, actual: { ...run.actual, notMeasured: {} } };
    expect(buildPrompt(all, 'direct').text).toMatch(says);
    const [{ file, outline }] = run.sources;
    const ranking = outline.functions.map((item) => ({ ...item, file, seconds: 1, bytes: 1 }));
    expect(functionRanks(ranking, [...names])).not.toContain(null);
  }
});

describe('work that is handed to other threads', () => {
  const exact = async (run: Run, reply: object) => (await scored(run, reply)).scores.traceExact;

  test('may be given under "threads", and is asked for in the same words as any', async () => {
    const run = await traced(PYTHON, { test: 'test_m.py::test_away' }, { scope: 'project' });
    const { trace } = run.actual;
    expect(trace!.handedOver).toBe(true);
    const kept = { ...run, actual: { ...run.actual, trace: { ...trace!, handedOver: false } } };
    expect(buildPrompt(run, 'direct')).toEqual(buildPrompt(kept, 'direct'));

    const own = [12, 13, 14].map((line) => `test_m.py:${line}`);
    const [f, g] = [
      [5, 8, 'lib.py:2', 6],
      [8, 'lib.py:2'],
    ];
    expect(await exact(run, { trace: own, threads: [[...f, ...g]] })).toBe(true);
    expect(await exact(run, { trace: [], threads: [g, f] })).toBe(true);
    expect(await exact(run, { trace: [own[0], own[1], ...f, own[2], ...g] })).toBe(true);
    expect(await exact(run, { trace: own, threads: [f] })).toBe(false);
    expect(await exact(run, { trace: own })).toBe(false);
    expect(await exact(run, { trace: [...g, ...f] })).toBe(false);
  });

  test('may be given under "trace" though the tasks raced', async () => {
    const files = { 'm.py': 'def meet(barrier):\n    barrier.wait()\n    return 1\n' };
    const setup = 'import threading, concurrent.futures as c; b = threading.Barrier(2)';
    const run = await traced(files, {
      setup,
      call: 'sum(c.ThreadPoolExecutor(2).map(meet, [b, b]))',
    });
    expect(run.actual.trace!.handedOver).toBeUndefined();
    expect(await exact(run, { trace: [2, 3, 2, 3] })).toBe(true);
    expect(
      await exact(run, {
        trace: [],
        threads: [
          [2, 3],
          [2, 3],
        ],
      }),
    ).toBe(true);
    expect(await exact(run, { trace: [2, 3] })).toBe(false);
    expect(await exact(run, { trace: [] })).toBe(false);
  });
});
