import { expect, test } from 'vitest';
import { describe } from '../../src/languages/javascript/probe/values/describe';
import { isRunning } from '../support/processes';
import { run, valueOf } from './running';

const SOON = { timeoutSeconds: 1 };

test('data is written as literals, and anything else only for display', () => {
  const literal = (value: unknown): string | false =>
    describe(value).literal && describe(value).value;
  expect(
    [
      [1, "a'\n"],
      { a: -0, 'b c': null },
      new Map([[1, 2]]),
      new Set([1]),
      new Set(),
      10n,
      undefined,
      NaN,
      new (class Point {
        x = 1;
      })(),
    ].map(literal),
  ).toEqual([
    "[1, 'a\\'\\n']",
    "{a: -0, 'b c': null}",
    'new Map([[1, 2]])',
    'new Set([1])',
    'new Set()',
    '10n',
    'undefined',
    'NaN',
    'Point {x: 1}',
  ]);
  const loop: unknown[] = [];
  loop.push(loop);
  const others = [
    loop,
    new Array(1),
    /a/g,
    new TypeError('no'),
    Math.max,
    new Date(0),
    Symbol('s'),
  ];
  expect(others.filter(literal)).toEqual([]);
  expect(describe(others).value).toBe(
    "[[[Circular]], [<empty>], /a/g, new TypeError('no'), [Function max], new Date('1970-01-01T00:00:00.000Z'), Symbol(s)]",
  );
  expect(describe(new Array(1e6).fill(0), 10)).toMatchObject({ value: '[0, 0, 0,…', cut: true });
});

test('recording arguments runs no getter, trap or iterator', async () => {
  const found = await run(
    {
      'a.js':
        'let touched = 0;\nfunction f(object, proxy, { items }) {\n  return [touched, ...items];\n}',
    },
    'f({ get a() { touched++; }, toString() { touched++; } }, new Proxy({}, new Proxy({}, { get() { touched++; } })), { items: [1, 2].values() })',
  );
  expect(valueOf(found)).toBe('[0, 1, 2]');
  expect(found.actual.arguments!.map(({ name, value }) => `${name}=${value}`).slice(0, 2)).toEqual([
    'object={a: [Getter], toString: [Function toString]}',
    'proxy=[Proxy]',
  ]);
});

test('an async generator is drained, with its output and its input', async () => {
  const source = `
    console.log('on import');
    async function* f() {
      console.log('out'); console.error('err');
      yield require('fs').readFileSync(0, 'utf8');
      for await (const line of require('readline').createInterface(process.stdin)) yield line;
    }`;
  const found = await run({ 'a.js': source }, { call: 'f()', stdin: 'a\nb' });
  expect(valueOf(found)).toBe("['a\\nb', 'a', 'b']");
  expect(found.actual.output).toEqual({ stdout: 'out\n', stderr: 'err\n', cut: false });
});

test.each([
  [
    'exits',
    'try { process.exit(2); } catch { return; }',
    { kind: 'raised', exception: 'process.exit', message: '2' },
  ],
  [
    'throws in a timer',
    'return new Promise(() => setTimeout(() => null.a));',
    { kind: 'raised', exception: 'TypeError' },
  ],
  [
    'waits for nothing',
    'return new Promise(() => {});',
    { kind: 'crashed', message: expect.stringContaining('promise') },
  ],
  ['is killed', "process.kill(process.pid, 'SIGKILL');", { kind: 'crashed' }],
  [
    'blocks for ever',
    'Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);',
    { kind: 'timeout' },
  ],
])('a call that %s has that outcome, and its steps so far', async (_name, ending, outcome) => {
  const source = `function f() {\n  for (let i = 0; i < 5000; i++);\n  ${ending}\n}`;
  const { actual } = await run({ 'a.js': source }, 'f()', SOON);
  expect(actual.outcome).toMatchObject(outcome);
  expect([actual.trace!.steps, actual.trace!.lines.at(-1)]).toEqual([5002, 3]);
});

test.each([1_000_000, 10])(
  'endless recursion is caught with every step counted, keeping %i',
  async (maxSteps) => {
    const source = `
    let calls = 0;
    function down() {
      calls++, down();
    }
    function f() {
      try { down(); } catch (error) { f.error = error.name; }
      return calls;
    }`;
    const found = await run({ 'a.js': source }, 'f()', { maxSteps });
    const { hits, path } = found.actual.trace!;
    expect(hits.find(({ place }) => place === 3)!.hits - Number(valueOf(found))).toBeOneOf([0, 1]);
    expect(Number(valueOf(found))).toBeGreaterThan(10_000);
    expect([path.places.at(-1), path.depths.at(-1)]).toEqual([7, 1]);
  },
);

test('past the limit, the function keeps its own steps and every hit is counted', async () => {
  const files = {
    'a.js':
      "const { spin } = require('./b');\nfunction f() {\n  spin();\n  spin();\n  return 1;\n}",
    'b.js': 'exports.spin = () => {\n  for (let i = 0; i < 50000; i++);\n};',
  };
  const { trace } = (await run(files, 'f()', { maxSteps: 10 })).actual;
  expect(trace).toMatchObject({ lines: [3, 4, 5], steps: 3, projectSteps: 100_005 });
  expect(trace!.path.depths.slice(-3)).toEqual([2, 1, 1]);
});

test('a child that is left running is noted and ended', async () => {
  const source = `
    function f() {
      return require('child_process').spawn(process.execPath, ['-e', 'setInterval(() => {}, 1000)']).pid;
    }`;
  const found = await run({ 'a.js': source }, 'f()');
  expect(found.notes.map(({ code }) => code)).toEqual(['child-process']);
  await expect.poll(() => isRunning(Number(valueOf(found)))).toBe(false);
});

test('each worker thread has a trace of its own', async () => {
  const source = `
    const { Worker, isMainThread, parentPort, workerData } = require('worker_threads');
    function count(n: number) {
      for (let i = 0; i < n; i++);
      return n;
    }
    const start = (n: number) => new Promise((resolve) => new Worker(__filename, { workerData: n }).on('message', resolve));
    const f = () => Promise.all([start(1), start(2)]);
    if (!isMainThread) parentPort.postMessage(count(workerData));`;
  const found = await run({ 'a.ts': source }, 'f()');
  expect(valueOf(found)).toBe('[1, 2]');
  expect(found.actual.trace).toMatchObject({
    lines: [7, 6, 6],
    threads: [
      [3, 3, 4],
      [3, 3, 3, 4],
    ],
  });
});
