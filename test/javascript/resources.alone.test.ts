import { expect, test } from 'vitest';
import type { Run } from '../../src/core/run';
import { project, run, runIn } from './running';

const MB = 1e6;

const MEMORY = `
  function buffer() {
    let bytes = Buffer.alloc(50e6);
    const { length } = bytes;
    bytes = null;
    return length;
  }
  const temporary = () => new Array(5e6).fill(0.5).length;
  function grown() {
    let numbers = [];
    for (let i = 0; i < 20; i++) numbers.push(new Array(1e5).fill(0.5));
    numbers = null;
  }
  function garbage(make) {
    let total = 0;
    for (let i = 0; i < 625; i++) total += make().length;
    return total;
  }
  function quiet(held) {
    let total = 0;
    for (let i = 0; i < 30000; i++) total += i;
    return total + new Array(2e5).fill(0.5).length;
  }`;

test.each([
  ['a buffer that is dropped', 'buffer()', 50, 50.5],
  ['a temporary inside one expression', 'temporary()', 40, 40.5],
  ['an array that grows and is dropped', 'grown()', 14.4, 16.5],
  ['500 MB of array garbage', 'garbage(() => new Array(1e5).fill(0.5))', 0.75, 4],
  ['500 MB of buffer garbage', 'garbage(() => Buffer.alloc(8e5))', 0.75, 4],
  ['a small spike after a long loop, beside what the set-up holds', 'quiet(held)', 1.55, 1.9],
])('the peak of %s is what was live', async (_name, call, least, most) => {
  const spec = { call, setup: 'const held = Buffer.alloc(20e6)' };
  const { peakBytes } = (await run({ 'a.js': MEMORY }, spec, { only: ['memory'] })).actual;
  expect(peakBytes! / MB).toBeGreaterThan(least * 0.99);
  expect(peakBytes! / MB).toBeLessThan(most);
});

const shareOf = ({ actual }: Run, line: number): number =>
  actual.hotLines!.find((hot) => hot.line === line)!.seconds! /
  actual.hotLines!.reduce((total, hot) => total + hot.seconds!, 0);

/** Spins for a known time, so that each line's true share is known on any machine. */
const SPIN = '(ms) => { for (const end = performance.now() + ms; performance.now() < end; ); }';

test('one costly call outranks a cheap line that runs often, by its true share', async () => {
  const source = `
    function mixed(data, n) {
      const start = performance.now();
      data.sort();
      const sorted = performance.now();
      let total = 0;
      for (let i = 0; i < n; i++) total = (total + i) | 0;
      console.log((sorted - start) / (performance.now() - start));
      return total;
    }`;
  const spec = {
    call: 'mixed(data, 6e7)',
    setup: 'const data = Float64Array.from({ length: 1.5e6 }, (_, i) => Math.sin(i))',
  };
  const root = project({ 'a.js': source });
  const unprofiled = Number(
    (await runIn(root, 'a.js', spec, { only: ['time'] })).actual.output!.stdout,
  );
  const profiled = await runIn(root, 'a.js', spec, { only: ['profile'] });
  expect(Math.abs(shareOf(profiled, 3) - unprofiled)).toBeLessThan(0.15);
  expect(Math.abs(shareOf(profiled, 3) - Number(profiled.actual.output!.stdout))).toBeLessThan(0.1);
});

test("a library's time and a wait belong to the project's lines, as they are written", async () => {
  const found = await run(
    {
      'a.ts': `
        import spin from 'spin';
        namespace Times {
          export type Ms = number;

          export const pause = (ms: Ms) => new Promise((done) => setTimeout(done, ms));
        }
        async function f() {
          spin(40);
          spin(100);
          await Times.pause(60);
        }`,
      'node_modules/spin/index.js': `module.exports = ${SPIN};`,
    },
    'f()',
    { only: ['profile'] },
  );
  [0.2, 0.5, 0.3].forEach((share, at) =>
    expect(Math.abs(shareOf(found, 8 + at) - share)).toBeLessThan(0.1),
  );
});

test("a worker thread's time is its own lines', and not that of the line that waits for it", async () => {
  const files = {
    'a.js': `
      const { Worker } = require('node:worker_threads');
      const start = () => new Worker(__dirname + '/work.js');
      async function f() {
        await require('node:events').once(start(), 'message');
      }`,
    'work.js': `
      function work(ms) {
        for (const end = Date.now() + ms; Date.now() < end; );
      }
      require('node:worker_threads').parentPort.postMessage(work(500));
      setInterval(() => {}, 1000);`,
  };
  const { hotLines, callTree } = (await run(files, 'f()', { only: ['profile'] })).actual;
  expect(hotLines![0]).toMatchObject({ file: 'work.js', line: 2 });
  const node = callTree!.nodes.find(({ frame }) => callTree!.frames[frame]!.name === 'work')!;
  expect(callTree!.frames[callTree!.nodes[node.parent!]!.frame]!.name).toBe('(other threads)');
});

test('bytes are charged to the line that allocates them, freed or not', async () => {
  const source = `
    const small = () => new Array(1e4).fill(0);
    function f() {
      for (let i = 0; i < 100; i++) {
        small();
        small().length + Buffer.alloc(1e6).length;
      }
    }`;
  const { allocLines } = (await run({ 'a.js': source }, 'f()', { only: ['profile'] })).actual;
  expect(allocLines!.map(({ line }) => line)).toEqual([5, 1]);
  expect(allocLines![0]!.bytes! / MB).toBeCloseTo(100, -0.5);
  // V8 counts the end of a page that the next array does not fit in as used.
  expect(allocLines![1]!.bytes! / MB).toBeGreaterThan(15.5);
  expect(allocLines![1]!.bytes! / MB).toBeLessThan(20);
});

const NAP = '(ms) => void Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms)';

test.each(['cjs', 'mjs'])(
  "a first call starts with the project's caches empty, in .%s",
  async (ending) => {
    const isModule = ending === 'mjs';
    const files = {
      [`a.${ending}`]: `${isModule ? "import { once } from './once.mjs'" : "const { once } = require('./once.cjs')"};`,
      [`once.${ending}`]: `const nap = ${NAP};\nlet done;\n${isModule ? 'export const ' : 'exports.'}once = () => done ??= nap(10) ?? true;`,
    };
    const { steadySeconds, timing } = (await run(files, 'once()', { only: ['time'] })).actual;
    expect(timing!.repeats).toBeGreaterThan(1);
    expect(timing!.low).toBeGreaterThan(0.0099);
    expect(steadySeconds).toBeLessThan(0.001);
  },
);

test("a library's cache makes each repeat need a new process", async () => {
  const files = {
    'a.js': "const once = require('once');",
    'node_modules/once/index.js': `const nap = ${NAP};\nlet done;\nmodule.exports = () => done ??= nap(10) ?? true;`,
  };
  const { timing } = (await run(files, 'once()', { only: ['time'] })).actual;
  expect(timing!.method).toBe('new-process');
  expect(timing!.low).toBeGreaterThan(0.0099);
});
