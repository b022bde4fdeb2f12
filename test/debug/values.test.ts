import { writeFileSync } from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Recording } from '../../src/core/recording';
import { VariableHistory } from '../../src/debug/history';
import { recordCall } from '../../src/debug/launch';
import { Replay } from '../../src/debug/replay';
import { check } from '../../src/check/check';
import { withRecording } from '../../src/check/record';
import { SAVED_RUN } from '../../src/check/run-file';
import { parseStored } from '../../src/results/stored';
import { workspace } from '../support/workspace';

const SECOND_TIME = `
  import os
  AGAIN = os.path.exists("ran")
  open("ran", "w").close()
  def steps():
      if AGAIN:
          return 1
      return 1
  def result():
      return AGAIN
`;

test.each([
  ['steps()', 'the call took other steps'],
  ['result()', 'the call ended otherwise'],
])('values are not attached when %s goes otherwise the second time', async (call, why) => {
  const run = await recordCall(
    { file: path.join(workspace({ 'a.py': SECOND_TIME }), 'a.py'), call },
    [],
    {},
  );
  expect(run.recording).toBeUndefined();
  expect(run.notes).toContainEqual({
    code: 'values-not-recorded',
    text: expect.stringContaining(why),
  });
});

const PROJECT = {
  'main.py': 'import a, z\ndef f():\n    for i in range(3):\n        z.g(i)\n    return a.h(i)\n',
  'z.py': 'def g(k):\n    k += 1\n    return k\n',
  'a.py': 'def h(v):\n    return v\n',
};

test('values come from the sources as they ran, and survive saving', async () => {
  const dir = workspace(PROJECT);
  const spec = { file: path.join(dir, 'main.py'), call: 'f()' };
  const traced = await check(spec, [], { only: ['trace'] });
  expect(traced.recording).toBeUndefined();
  writeFileSync(path.join(dir, 'a.py'), 'broken(');
  const run = parseStored(JSON.stringify(await withRecording(traced, spec)), 'saved', SAVED_RUN);
  expect(run.recording?.places).toEqual(run.actual.trace!.path.places);
  const replay = new Replay(run, undefined);
  const { frame, step } = replay.recordedAt(replay.timeline.length)!;
  expect(replay.history!.localsAt(frame, step).get('v')?.text).toBe('2');
});

test('a trace that was cut to the target file has values up to its first gap', async () => {
  const spec = { file: path.join(workspace(PROJECT), 'main.py'), call: 'f()' };
  const run = await recordCall(spec, [], { maxSteps: 5 });
  expect(run.recording?.places).toEqual(run.actual.trace!.path.places.slice(0, 6));
  expect(run.actual.trace!.path.places.length).toBeGreaterThan(6);
});

test('the stack from the trace alone is the one that was recorded', async () => {
  const source = `
    def walk(n):
        if n:
            yield from walk(n - 1)
        yield n
    def f(n):
        return [fib(k) + fib(1) for k in range(n)], sorted([2, 1], key=fib), next(walk(2))
    def fib(n):
        return n if n < 2 else fib(n - 1) + fib(n - 2)
  `;
  const run = await recordCall(
    { file: path.join(workspace({ 'a.py': source }), 'a.py'), call: 'f(4)' },
    [],
    {},
  );
  const [recorded, bare] = [run, { ...run, recording: undefined }].map((one) => {
    const { timeline } = new Replay(one, undefined);
    return timeline.places.map((_, at) =>
      timeline.stackAt(at).map(({ name, place }) => `${name}:${place}`),
    );
  });
  expect(run.recording!.places.length).toBeGreaterThan(15);
  expect(bare).toEqual(recorded);
});

test('a variable at any step is its last change until then', () => {
  const small = fc.nat(3);
  const change = fc.tuple(fc.nat(9), small, small, small);
  fc.assert(
    fc.property(fc.array(change, { maxLength: 40 }), small, fc.nat(9), (given, frame, step) => {
      const changes = given.toSorted(([a], [b]) => a - b);
      const recording = {
        frames: Array(4),
        names: ['a', 'b', 'c', 'd'],
        values: ['1', '2', '3'].map((text) => ({ text, type: 'int' })),
        changes: changes.flat(),
      } as Recording;
      const expected = new Map<string, number>();
      for (const [at, owner, name, value] of changes) {
        if (at <= step && owner === frame) expected.set(recording.names[name]!, value);
      }
      const found = new VariableHistory(recording).localsAt(frame, step).all();
      expect(found.map(([name, { text }]) => [name, Number(text)])).toEqual(
        [...expected].filter(([, value]) => value > 0),
      );
    }),
  );
});
