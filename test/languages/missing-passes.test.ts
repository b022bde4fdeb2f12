import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { withRecording } from '../../src/check/record';
import { check } from '../../src/check/check';
import { python } from '../../src/languages/python';
import type { Pass } from '../../src/languages/protocol';
import { checked } from '../check/support';
import { reviewOf } from '../review/support';
import { workspace } from '../support/workspace';

const SOURCE = 'def f():\n    return sum(range(300_000))\n';

function declareOnly(...passes: Pass[]): void {
  const all = python.passes;
  python.passes = ['trace', ...passes];
  onTestFinished(() => void (python.passes = all));
}

test('a language that only traces gives a trace, and says why each other figure is missing', async () => {
  declareOnly();
  const spec = { file: path.join(workspace({ 'a.py': SOURCE }), 'a.py'), call: 'f()' };
  const run = await withRecording(await check(spec, [], { explain: true }), spec);
  expect(run.actual).toMatchObject({ trace: { lines: [2] }, seconds: null, peakBytes: null });
  expect(run.actual.notMeasured).toEqual({
    time: 'Foretrace has no time pass for Python',
    memory: 'Foretrace has no memory pass for Python',
    profile: 'Foretrace has no profile pass for Python',
    allocation: 'Foretrace has no allocation pass for Python',
  });
  expect(run.notes.map(({ text }) => text)).toEqual([
    'Variables were not recorded, because Foretrace has no values pass for Python.',
  ]);
});

test('with no untouched pass, a figure is held against the traced run', async () => {
  declareOnly('memory');
  const { actual } = await checked({ 'a.py': SOURCE }, 'f()', { only: ['memory'] });
  expect(actual).toMatchObject({ outcome: { kind: 'returned' }, peakBytes: expect.any(Number) });
});

test('a review is refused if it lacks a pass for its verdict', async () => {
  declareOnly('time');
  await expect(reviewOf('py', SOURCE, SOURCE, { call: 'f()' })).rejects.toMatchObject({
    code: 'unsupported',
    problem: 'Foretrace has no behaviour pass for Python.',
  });
});

test('a review that only lacks the memory pass says so', async () => {
  declareOnly('time', 'behaviour');
  const options = { only: ['memory'] } as const;
  const { notes } = await reviewOf('py', SOURCE, SOURCE, { call: 'f()', options });
  expect(notes.map(({ text }) => text)).toContain(
    "The new version's peak memory on f() was not measured, because Foretrace has no memory pass for Python.",
  );
});
