import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { check } from '../../src/api';
import { summaryLine } from '../../src/check/report/summary';
import type { Run } from '../../src/core/run';
import { passProgress } from '../../src/observe/progress';
import { sharingOf } from '../../src/observe/sharing';
import { askersFor } from '../../src/predict/models';
import { chatServer } from '../support/chat-server';
import { workspace } from '../support/workspace';
import { checked, runtimes } from './support';

/** Each takes a few steps, and then cannot end until the test lets it. */
const GATED = {
  'm.py': `
    import os, time
    def f(then=None):
        for i in range(5):
            pass
        while not os.path.exists("go"): time.sleep(0.05)
        return __import__(then).g() if then else 7
  `,
  'm.js': `
    const fs = require('node:fs');
    function f() {
      for (let i = 0; i < 5; i++)
        i += 0;
      while (!fs.existsSync('go')) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 50);
      return 7;
    }
  `,
  'late.py': 'def g():\n    return 7\n',
};
const REPLY = '{"trace": [3, 4, 3, 4, 3, 4], "outcome": {"kind": "returned", "value": "7"}}';

async function gated(file: string, call: string) {
  const root = workspace({ ...GATED, '.git/HEAD': '' });
  const server = await chatServer(REPLY);
  const [asker] = await askersFor(['m'], { baseUrl: server.baseUrl, cache: false });
  // As if it were elsewhere: one on this machine is asked last.
  const models = [{ ...asker!, sharesMachine: false }];
  let early: Run | undefined;
  const run = await check(
    { file: path.join(root, file), call, runtimes },
    {
      ...{ only: ['trace'], ask: 6, models },
      onUpdate(update) {
        if (early || update.predictions.length === 0) return;
        early = update;
        writeFileSync(path.join(root, 'go'), '');
      },
    },
  );
  return { early: early!, run, requests: server.requests };
}

describe('a long call', () => {
  test.each(['m.py', 'm.js'])('in %s has its asked steps judged before it ends', async (file) => {
    const { early, run, requests } = await gated(file, 'f()');
    expect(early.actual.outcome).toBeNull();
    expect(early.question!.steps).toEqual(run.question!.steps);
    expect(summaryLine(early, early.predictions[0])).toMatch(
      /✓ Right: .*first 6 steps.*measuring result/,
    );
    expect(run.actual.trace!.running).toBeUndefined();
    expect(run.predictions[0]!.scores).toMatchObject({ traceExact: true, outcomeCorrect: true });
    expect(requests).toHaveLength(1);
  });

  test('shows its whole trace as soon as it has ended, while no answer has come', async () => {
    const root = workspace(GATED);
    const models = await askersFor(['m'], {
      baseUrl: (await chatServer(REPLY)).baseUrl,
      cache: false,
    });
    const updates: Run[] = [];
    const onUpdate = (update: Run): void => {
      updates.push(update);
      if ((update.question?.scopeSteps ?? 0) > 6) writeFileSync(path.join(root, 'go'), '');
    };
    const entry = { file: path.join(root, 'm.py'), call: 'f()', runtimes };
    await check(entry, { only: ['trace'], ask: 6, models, onUpdate });
    const early = updates.filter(({ actual }) => actual.trace?.running);
    expect(early.filter(({ question }) => question!.scopeSteps > 6)).toHaveLength(1);
  });

  test('is asked about again if its end changes the prompt', async () => {
    const { run, requests } = await gated('m.py', 'f("late")');
    expect(requests.map(({ prompt }) => prompt.includes('def g()'))).toEqual([false, true]);
    expect(run.predictions.map(({ prompt }) => prompt)).toEqual([requests[1]!.prompt]);
  });
});

test('passes that clash over a temporary file each still give their figure', async () => {
  const lock = JSON.stringify(path.join(workspace({}), 'lock'));
  const source = `
    import os, time
    def f():
        os.mkdir(${lock})
        kept = bytearray(2_000_000)
        time.sleep(0.3)
        os.rmdir(${lock})
  `;
  const { actual } = await checked({ 'm.py': source }, 'f()', { only: ['memory', 'profile'] });
  expect(actual.effects).toBeUndefined();
  expect(actual.peakBytes).toBeGreaterThan(2e6);
  expect(actual.allocLines![0]!.line).toBe(4);
});

test.each([
  ['a long call on one core', {}, { passes: 4, withProfile: true }],
  ['a short call', { seconds: 0.01 }, { passes: 4, withProfile: false }],
  ['a call on several cores', { cores: 3 }, { passes: 4, withProfile: false }],
  ['a call that mostly waits', { cores: 0.01 }, { passes: 16, withProfile: true }],
  ['a call with side effects', { reachesOut: true }, { passes: 1, withProfile: false }],
  ['a call that fills the memory', { bytes: 2e9 }, { passes: 1, withProfile: false }],
])('how the passes of %s share a machine', (_, call, expected) => {
  const usual = { reachesOut: false, cores: 1, bytes: 5e7, seconds: 1 };
  expect(sharingOf({ ...usual, ...call }, { cores: 4, bytes: 8e9 })).toEqual(expected);
});

test('each pass says how far it is', () => {
  const sent = {
    sites: [
      {
        first: 1,
        sites: [
          [1, 'enter-step'],
          [2, 'step'],
          [2, 'leave'],
        ],
      },
    ],
    hits: [
      {
        thread: 0,
        hits: [
          [1, 1000],
          [2, 500],
          [3, 1000],
        ],
      },
    ],
  };
  const say = (pass: string, options: object, seconds: number, call: number | null, begun = true) =>
    passProgress({ pass, options } as never, { sent, begun, seconds } as never, call);
  expect([
    say('trace', {}, 0.2, null),
    say('trace', {}, 2.2, null, false),
    say('trace', {}, 2.2, null),
    say('time', { budgetSeconds: 1.5 }, 1.1, 2),
    say('memory', { budgetSeconds: 8 }, 3, 2),
    say('memory', { budgetSeconds: 8 }, 9, 2),
  ]).toEqual([
    'Tracing the call',
    'Tracing the call, loading for 2 s',
    'Tracing the call, 1,500 steps in 2 s',
    'Timing the call, 1 s of about 4 s',
    'Measuring memory, 3 s of about 8 s',
    'Measuring memory, 9 s',
  ]);
});
