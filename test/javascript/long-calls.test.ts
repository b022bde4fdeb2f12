import path from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { onePass } from '../../scripts/tools/one-pass';
import type { Trace } from '../../src/core/actual';
import { placeOf, sourceOf } from '../../src/core/step';
import { SiteDraws } from '../../src/languages/javascript/probe/resources/site-draws';
import { project, runIn, runtimes } from './running';

const MB = 1e6;

const MIXED = {
  'a.js': `
    const { each, walk } = require('./b');
    function twice(n) {
      return n % 3 ? 2 * n : fail(n);
    }
    function fail(n) {
      throw new Error(String(n));
    }
    async function f(outer, inner, depth) {
      let total = 0;
      for (let i = 0; i < outer; i++) {
        each(inner, (j) => {
          try {
            total += twice(j);
          } catch {
            total += [...walk(depth)].length;
          }
        });
        if (i === outer - 2) total += require('./late').value();
        await null;
      }
      return total;
    }`,
  'b.js': `
    exports.each = (n, visit) => {
      for (let j = 0; j < n; j++) {
        visit(j);
      }
    };
    exports.walk = function* walk(depth) {
      yield depth;
      for (let side = 0; depth > 0 && side < 2; side++) yield* walk(depth - 1);
    };`,
  'late.js': `
    require('./b').each(5, () => {});
    exports.value = () => 1;`,
};

const inTargetFile = ({ path }: Trace): number[] =>
  [...path.places].filter((place) => sourceOf(place) === 0);

test('hits with a tiny limit on the steps equal hits with none', async () => {
  const root = project(MIXED);
  const sizes = fc.tuple(...[12, 40, 4].map((max) => fc.integer({ min: 2, max })));
  await fc.assert(
    fc.asyncProperty(sizes, fc.integer({ min: 1, max: 120 }), async (given, maxSteps) => {
      const traceWith = async (options: object): Promise<Trace> =>
        (await runIn(root, 'a.js', `f(${given.join()})`, options)).actual.trace!;
      const [cut, whole] = await Promise.all([traceWith({ maxSteps }), traceWith({})]);
      expect(cut.hits).toEqual(whole.hits);
      expect(inTargetFile(cut).slice(0, maxSteps)).toEqual(inTargetFile(whole).slice(0, maxSteps));
    }),
    { numRuns: 4 },
  );
});

test('steps and hits past the limit are kept when the call never ends', async () => {
  const root = project({
    'a.js': "const { spin } = require('./b');\nfunction f() {\n  spin();\n  hang();\n}",
    'b.js': `exports.spin = () => {
      for (let i = 0; i < 50000; i++);
    };
    globalThis.hang = Atomics.wait.bind(null, new Int32Array(new SharedArrayBuffer(4)), 0, 0);`,
  });
  const { actual } = await runIn(root, 'a.js', 'f()', { maxSteps: 10, timeoutSeconds: 2 });
  expect(actual.outcome?.kind).toBe('timeout');
  expect(actual.trace).toMatchObject({ lines: [3, 4], projectSteps: 50_003 });
  expect(actual.trace!.hits.find(({ place }) => place === placeOf(1, 2))!.hits).toBe(50_001);
});

const HUNGRY = `function spikes(n) {
  let total = 0;
  for (let i = 0; i < n; i++) {
    if (i === n - 2000) total += new Array(1e6).fill(0.5).length;
    total += i % 1000 ? 0 : new Uint8Array(i === n - 1000 ? 30e6 : 1).length;
  }
  return total;
}
const kept = [];
function turns(n) {
  for (let i = 0; i < n; i++) {
    kept[0] = i % 256 === 0 ? new Array(2560).fill(0) : null;
    kept[1] = i % 2 ? new Array(40).fill(0) : null;
  }
}
function* letters() {
  yield* [1, 2];
}
function resumes() {
  const items = letters();
  items.next();
  kept[0] = new Array(items.next().value * 1e5).fill(0);
  kept[1] = Array.from({ length: 1e5 }, nothing);
}
function nothing() {
  return;
}
const add = (a, b) => ({ x: a.x + b.x, y: a.y + b.y });
function adds(n) {
  let x = 0.5;
  for (let i = 0; i < n; i++) x = add({ x, y: i }, { x: 0.25, y: 1.5 }).x / 2.1;
  return x;
}
const nap = (ms) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
function holds() {
  nap(150);
  kept[0] = Buffer.alloc(10e6);
  nap(150);
  kept[0] = null;
  nap(150);
}
function afterGarbage() {
  for (let i = 0; i < 4000; i++) kept[0] = new Array(2000).fill(i);
  const rows = [];
  for (let i = 0; i < 250; i++) rows.push(new Array(1000).fill(i));
  return rows.length;
}`;

const hungry = (call: string) => ({
  file: path.join(project({ 'a.js': HUNGRY }), 'a.js'),
  call,
  runtimes,
});
/** Leaves no time to look at every step, and all the time for collections. */
const SAMPLING = { seconds: 100, budgetSeconds: 400 };
const EXACT = { seconds: null, budgetSeconds: 1000 };

async function allocated(call: string, budget: { seconds: number | null; budgetSeconds: number }) {
  const { lines, sampled } = (await onePass(hungry(call), 'allocation', budget)).sent
    .allocation[0]!;
  return { on: Object.fromEntries(lines.map(({ line, bytes }) => [line, bytes / MB])), sampled };
}

test('a sampled peak has a brief spike late in a hot loop, and its line', async () => {
  const { sent } = await onePass(hungry('spikes(3e6)'), 'memory', SAMPLING);
  const { peakBytes, curve, sampled } = sent.memory[0]!;
  expect(peakBytes / MB).toBeCloseTo(30, 0);
  expect(sampled!.error).toBeLessThan(0.5);
  expect(curve!.peakAt).toEqual({ file: 'a.js', line: 5 });
});

test('a small peak is found at the end of its phase, after much garbage', async () => {
  const { peakBytes } = (await onePass(hungry('afterGarbage()'), 'memory', EXACT)).sent.memory[0]!;
  expect(peakBytes / MB).toBeGreaterThan(1.8);
  expect(peakBytes / MB).toBeLessThan(2.4);
});

test("sites are drawn by their bytes, and each one's draws stand for all of its runs", () => {
  const draws = new SiteDraws();
  const [runs, found] = [200_000, [] as { picked: number; estimate: number }[]];
  for (const [site, bytes] of [0, 10, 100].entries()) {
    draws.owe(site, 3);
    draws.expect(site, bytes);
    const seen = (found[site] = { picked: 0, estimate: 0 });
    for (let run = 0; run < runs; run++) {
      const chance = draws.chanceOf(site);
      if (!draws.take(site)) continue;
      seen.picked++;
      seen.estimate += 1 / chance;
    }
  }
  expect(found[0]!.picked).toBe(3);
  expect(found[2]!.picked / found[1]!.picked).toBeCloseTo(10, 0);
  for (const { estimate } of found.slice(1)) expect(estimate / runs).toBeCloseTo(1, 1);
});

test('sampled allocation has the rare large ones', async () => {
  const { on, sampled } = await allocated('spikes(3e6)', SAMPLING);
  expect(sampled).toBeDefined();
  expect(on[4]).toBeGreaterThan(7.9);
  expect(on[5]).toBeGreaterThan(29.9);
  expect(on[5]).toBeLessThan(33);
});

test('sampled allocation is within its error of what a loop makes in turns', async () => {
  const { on, sampled } = await allocated('turns(2e6)', SAMPLING);
  // Each array has 8 bytes for an item, and 48 of its own.
  const truth = { 12: ((2e6 / 256) * 20_528) / MB, 13: (1e6 * 368) / MB };
  const allowed = sampled!.error * (truth[12] + truth[13]);
  expect(Math.abs(on[12]! - truth[12])).toBeLessThan(allowed);
  expect(Math.abs(on[13]! - truth[13])).toBeLessThan(allowed);
  expect(on[13]).toBeGreaterThan(on[12]!);
});

test("what follows a generator's item or a callback is the caller's", async () => {
  const { on, sampled } = await allocated('resumes()', EXACT);
  expect(sampled).toBeUndefined();
  expect(on[22]).toBeCloseTo(1.6, 0);
  expect(on[23]).toBeGreaterThan(0.79);
  expect(on[17]).toBeUndefined();
});

test('objects that V8 optimizes away in the plain program are not charged', async () => {
  // If they were made, they would take 4 GB. The plain program makes 320 MB of numbers.
  const { on } = await allocated('adds(2e7)', SAMPLING);
  expect(Object.values(on).reduce((total, bytes) => total + bytes, 0)).toBeLessThan(1000);
});

test('the curve rises and falls with what is held', async () => {
  const { peakBytes, curve } = (await onePass(hungry('holds()'), 'memory', EXACT)).sent.memory[0]!;
  const levels = curve!.points.map(([, bytes]) => Math.round(bytes / MB));
  expect(levels.filter((level, at) => level !== levels[at - 1]).slice(0, 2)).toEqual([0, 10]);
  expect(levels.at(-1)).toBe(0);
  expect(Math.max(...curve!.points.map(([, bytes]) => bytes))).toBe(peakBytes);
  expect(curve!.peakAt).toEqual({ file: 'a.js', line: 37 });
});
