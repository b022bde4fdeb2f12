import path from 'node:path';
import { expect, test } from 'vitest';
import { withRecording } from '../../src/check/record';
import { codes } from '../check/support';
import { project, run, runIn, runtimes, valueOf } from './running';

/** Replaces every method of the common built-ins with one that counts its calls, in a step. */
const SHIMS = `
  globalThis.shimmed = 0;
  const types = [Array, Object, String, Number, Map, Set, Promise];
  for (const holder of [...types, ...types.map((type) => type.prototype), Function.prototype, JSON]) {
    for (const key of Object.getOwnPropertyNames(holder)) {
      const original = Reflect.getOwnPropertyDescriptor(holder, key).value;
      if (typeof original !== 'function' || key === 'constructor') continue;
      holder[key] = function (...given) {
        shimmed++;
        return Reflect.apply(original, this, given);
      };
    }
  }
  Object.defineProperty(Object.prototype, 'toJSON', { value: () => 1, writable: true });`;

const SUBJECT = `
  require('./shims.js');
  async function f(items) {
    const before = shimmed;
    if (items.length > 1) items.push('x');
    await null;
    return [items, shimmed - before];
  }`;

test("the probe runs none of the program's own built-ins, in any pass", async () => {
  const root = project({ 'a.js': SUBJECT, 'shims.js': SHIMS });
  const call = 'f([1, { a: 2 }])';
  const traced = await runIn(root, 'a.js', call, {
    only: ['trace', 'time', 'memory'],
    explain: true,
  });
  expect(traced.question!.steps).toEqual([3, 4, 'shims.js:8', 'shims.js:9', 5, 6]);
  expect([valueOf(traced), codes(traced)]).toEqual(["[[1, {a: 2}, 'x'], 1]", []]);
  expect(traced.actual.conditions).toMatchObject([{ values: '2 > 1' }]);
  expect(traced.actual.seconds).toBeGreaterThan(0);
  const recorded = await withRecording(traced, { file: path.join(root, 'a.js'), call, runtimes });
  expect([recorded.recording?.places.length, recorded.notes]).toEqual([6, []]);
});

test('an exercise that writes its own map, wrongly, is measured as it is', async () => {
  const source = `
    Array.prototype.map = function () {
      return 'mine';
    };
    Array.prototype.push = Array.prototype.join = Array.prototype.slice = Array.prototype.map;
    const f = (items) => items.map(String) + require('./late.js');`;
  const files = { 'a.js': source, 'late.js': 'module.exports = [1].join();' };
  const found = await run(files, 'f([1])', { only: ['trace', 'time', 'memory'] });
  expect([valueOf(found), found.question!.steps, codes(found)]).toEqual(["'minemine'", [5, 2], []]);
  expect(found.actual.seconds).toBeGreaterThan(0);
});

test("a child that inherits the program's input reads it, and does not hang", async () => {
  const source = `
    const echo = ['-e', 'process.stdout.write(require("fs").readFileSync(0))'];
    const f = () => require('child_process').execFileSync(process.execPath, echo, { stdio: 'inherit' });`;
  const found = await run({ 'a.js': source }, { call: 'f()', stdin: 'typed' });
  expect(found.actual.output!.stdout).toBe('typed');
});
