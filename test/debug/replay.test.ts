import { mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import type { Run } from '../../src/core/run';
import { recordCall } from '../../src/debug/launch';
import { CAPABILITIES, DIVERGENCE_REQUESTS } from '../../src/debug/protocol';
import { suppliedAsker } from '../../src/predict/asker';
import { addPredictions } from '../../src/check/check';
import { dedent, workspace } from '../support/workspace';
import { ReplayClient } from './replay-client';

const TOTAL = dedent(`
  def total(items):
      seen = {"sum": 0}
      for x in items:
          if x < 0:
              continue
          else:
              seen["sum"] += double(
                  x)
          print("added", x)
      return seen["sum"]
  def double(x):
      y = 2 * x
      return y
  def unused():
      return 0
`);
const STEPS = [2, 3, 4, 5, 3, 4, 7, 12, 13, 9, 3, 4, 7, 12, 13, 9, 3, 10];

const root = realpathSync(mkdtempSync(path.join(tmpdir(), 'foretrace-test-')));
const file = path.join(root, 'total.py');
let run: Run;
beforeAll(async () => {
  writeFileSync(file, TOTAL);
  run = await recordCall({ file, call: 'total([-1, 4, 5])' }, [], {});
});
afterAll(() => rmSync(root, { recursive: true }));

const predicted = (trace: number[], base = run) =>
  addPredictions(base, [suppliedAsker(JSON.stringify({ trace }), 'reply')]);

async function pausedAt(line: number, of = run): Promise<ReplayClient> {
  const client = ReplayClient.over(of);
  await client.begin({ stopOnEntry: false, breakpoints: { path: file, at: [{ line }] } });
  return client;
}

describe('moving', () => {
  test('stepping in visits every step of the trace, and stepping back retraces them', async () => {
    const client = ReplayClient.over(run);
    const lines = [
      await client.begin(),
      ...(await client.walk(...STEPS.slice(1).map(() => 'stepIn'))),
    ];
    expect(lines).toEqual(STEPS);
    const back = await client.walk(...STEPS.map(() => 'stepBack'));
    expect(back).toEqual([...STEPS.toReversed().slice(1), 2]);
  });

  test('next steps over a call, stepOut leaves it, and stepBack undoes either', async () => {
    const client = await pausedAt(7);
    expect(await client.walk('next', 'stepBack', 'stepIn', 'stepOut', 'stepBack')).toEqual([
      9, 7, 12, 9, 12,
    ]);
    await client.breakAt(file, { line: 13 });
    expect(await client.walk('stepBack', 'next')).toEqual([7, 13]);
  });

  test('continue and reverseContinue stop at breakpoints, and at the start', async () => {
    const client = await pausedAt(12);
    expect(client.stop).toMatchObject({
      reason: 'breakpoint',
      hitBreakpointIds: [client.bound[0]!.id],
    });
    await client.go('continue');
    expect(await client.value('x')).toBe('5');
    await client.go('reverseContinue');
    expect(await client.value('x')).toBe('4');
    expect(await client.go('reverseContinue')).toBe(2);
    expect(await client.walk('continue', 'continue', 'continue')).toEqual([12, 12, 'ended']);
  });

  test('with its filter on, the end of the call is a stop from which one can go back', async () => {
    const client = ReplayClient.over(run);
    await client.begin({ stopOnEntry: false, filters: ['end'] });
    expect(client.stop?.description).toBe('The call returned 18');
    expect(await client.scope('Run')).toMatchObject({ result: 'The call returned 18' });
    expect(await client.walk('stepBack', 'stepBack', 'continue', 'continue')).toEqual([
      10,
      3,
      10,
      'ended',
    ]);
  });

  test('restartFrame goes to the first step of that frame, and restart to the beginning', async () => {
    const client = await pausedAt(13);
    await client.go('continue');
    expect(await client.go('restartFrame', { frameId: 1 })).toBe(12);
    expect(await client.scope('Locals')).toEqual({ x: '5' });
    expect(await client.go('restartFrame', { frameId: 2 })).toBe(2);
    await client.walk('continue', 'continue');
    // Without this event, the editor goes on showing the step before the restart.
    const continued = client.waitForEvent('continued');
    expect(await client.go('restart')).toBe(13);
    await continued;
    expect(client.stop?.description).toBe('Step 9 of 18');
    expect(await client.value('x')).toBe('4');
  });

  test('goto offers the nearest visit of a line in each direction', async () => {
    const client = await pausedAt(7);
    const { targets } = (await client.gotoTargetsRequest({ source: { path: file }, line: 3 })).body;
    expect(targets.map(({ label }) => label)).toEqual([
      'Next visit: step 11',
      'Previous visit: step 5',
    ]);
    expect(await client.go('goto', { targetId: targets[0]!.id })).toBe(3);
    expect(await client.value('seen')).toBe("{'sum': 8}");
    await expect(client.go('goto', { targetId: 99 })).rejects.toThrow('no such step');
  });

  test('terminate ends the session, pause changes nothing, and there is one thread', async () => {
    const client = await pausedAt(7);
    await client.pauseRequest({ threadId: 1 });
    expect((await client.threadsRequest()).body.threads).toHaveLength(1);
    await expect(client.send('setVariable', {})).rejects.toThrow('does not support "setVariable"');
    expect(await client.go('terminate')).toBe('ended');
  });
});

describe('breakpoints', () => {
  test.each([
    [{ hitCondition: '2' }, ['4']],
    [{ hitCondition: '>= 2' }, ['4', '5']],
    [{ hitCondition: '<2' }, ['-1']],
    [{ hitCondition: '%3' }, ['5']],
    [{ condition: 'x > 0' }, ['4', '5']],
    [{ condition: 'seen["sum"] == 8' }, ['5']],
    [{ condition: 'x != items[0]', hitCondition: '<= 2' }, ['4']],
  ])('%j stops at the same visits in both directions', async (rule, expected) => {
    const client = ReplayClient.over(run);
    await client.begin({
      filters: ['end'],
      breakpoints: { path: file, at: [{ line: 4, ...rule }] },
    });
    const visits = async (command: string) => {
      const seen: string[] = [];
      while ((await client.go(command)) === 4) seen.push(await client.value('x'));
      return seen;
    };
    expect(await visits('continue')).toEqual(expected);
    expect(await visits('reverseContinue')).toEqual(expected.toReversed());
  });

  test.each([
    ['total([])', 'ended'],
    ['total([0])', 10],
  ])('a list is true as in its language: %s', async (call, stop) => {
    const client = ReplayClient.over(await recordCall({ file, call }, [], {}));
    const breakpoints = { path: file, at: [{ line: 10, condition: 'items' }] };
    expect(await client.begin({ stopOnEntry: false, breakpoints })).toBe(stop);
  });

  test('a condition with no answer is passed, and the console says so', async () => {
    const client = ReplayClient.over(run);
    const breakpoints = { path: file, at: [{ line: 3, condition: 'x + 1 > len(items)' }] };
    await client.begin({ stopOnEntry: false, breakpoints });
    expect(await client.value('x')).toBe('4');
    expect(client.printed.console).toContain(
      'The breakpoint on line 3 was passed where its condition had no answer. x has no recorded',
    );
  });

  test('a breakpoint moves to its step, or says why it will never stop', async () => {
    const client = await pausedAt(2);
    const lines = [{ line: 8 }, { line: 11 }, { line: 15 }];
    const rules = [
      { line: 4, hitCondition: 'often' },
      { line: 4, condition: 'f(x)' },
    ];
    expect(await client.breakAt(file, ...lines, ...rules)).toMatchObject([
      { verified: true, line: 7 },
      { verified: true, line: 12 },
      { verified: false, message: 'Line 15 took no step in this run.' },
      { verified: false, message: expect.stringContaining('"often" is not a hit count') },
      { verified: false, message: expect.stringContaining('A replay runs no code') },
    ]);
  });

  test('breakpoints may come before the launch, from a client that counts from 0', async () => {
    const client = ReplayClient.over(run);
    await client.initializeRequest({ adapterID: 'foretrace', linesStartAt1: false });
    expect(await client.breakAt(file, { line: 11 })).toMatchObject([{ verified: false }]);
    const changed = client.waitForEvent('breakpoint');
    await client.launchRequest({});
    expect((await changed).body.breakpoint).toMatchObject({ verified: true, line: 11 });
    await client.go('configurationDone');
    expect(await client.stack()).toEqual(['double:11', 'total:6']);
  });
});

describe('looking', () => {
  test('each frame has its variables as they were at that step', async () => {
    const client = await pausedAt(13);
    await client.go('continue');
    expect(await client.stack()).toEqual(['double:13', 'total:7']);
    expect(await client.scope('Locals')).toEqual({ x: '5', y: '10' });
    expect(await client.scope('Locals', 1)).toEqual({
      items: '[-1, 4, 5]',
      seen: "{'sum': 8}",
      x: '5',
    });
    await client.go('reverseContinue');
    expect(await client.scope('Locals', 1, 'seen')).toEqual({ "'sum'": '0' });
    const page = (await client.stackTraceRequest({ threadId: 1, startFrame: 1, levels: 1 })).body;
    expect(page).toMatchObject({
      totalFrames: 2,
      stackFrames: [{ name: 'total', source: { path: file } }],
    });
  });

  test('a hover reads variables and their items, and runs nothing', async () => {
    const client = await pausedAt(9);
    const values = ['items[1]', 'items[-1]', "seen['sum']", 'x >= 4'].map((text) =>
      client.value(text),
    );
    expect(await Promise.all(values)).toEqual(['4', '5', '8', 'True']);
    await expect(client.value('y')).rejects.toThrow('y has no recorded value at this step.');
    await expect(client.value('items.pop()')).rejects.toThrow('A replay runs no code');
  });

  test('output is printed once, as its step is first passed', async () => {
    const client = await pausedAt(9);
    expect(client.printed.stdout).toBe('');
    await client.walk('next', 'stepBack');
    expect(await client.scope('Run')).toEqual({ step: '10 of 18' });
    await client.go('next');
    expect(client.printed.stdout).toBe('added 4\n');
    expect(await client.scope('Run')).toMatchObject({ 'output so far': '"added 4\\n"' });
    await client.walk('continue', 'continue');
    expect(client.printed.stdout).toBe('added 4\nadded 5\n');
  });

  test('a run with no variables still has its stack and output, and says what is missing', async () => {
    const client = await pausedAt(13, { ...run, recording: undefined });
    expect(await client.stack()).toEqual(['double:13', 'total:7']);
    expect((await client.scope('Locals'))['not recorded']).toMatch(/^Variables were not recorded/);
    await expect(client.value('x')).rejects.toThrow('Variables were not recorded');
    await client.walk('continue', 'continue');
    expect(client.printed.stdout).toBe('added 4\nadded 5\n');
  });

  test('a call that raises stops where it did, with its exception', async () => {
    const dir = workspace({
      'a.js':
        'function f(o) {\n  o.list.push(1);\n  return g(o);\n}\nfunction g(o) {\n  throw new RangeError("no");\n}\n',
    });
    const client = ReplayClient.over(
      await recordCall({ file: path.join(dir, 'a.js'), call: 'f({ list: [7] })' }, [], {}),
    );
    await client.begin({ stopOnEntry: false, filters: ['end'] });
    expect([client.stop?.reason, await client.stack()]).toEqual(['exception', ['g:6', 'f:3']]);
    expect(await client.value('o.list[1]')).toBe('1');
    const { body } = await client.exceptionInfoRequest({ threadId: 1 });
    expect(body).toMatchObject({ exceptionId: 'RangeError', description: 'no' });
    const { sources } = (await client.send('loadedSources')).body;
    expect(sources).toEqual([{ name: 'a.js', path: path.join(dir, 'a.js') }]);
  });
});

describe('the prediction', () => {
  const WRONG = [2, 3, 4, 5, 3, 4, 5, 3, 4, 7, 12, 13, 9, 3, 10, 15];

  test('a replay lands on the first divergence, with what was expected there', async () => {
    const client = ReplayClient.over(await predicted(WRONG), true);
    expect(await client.begin()).toBe(7);
    expect(client.stop?.description).toBe('Divergence at step 7 of 18');
    expect(await client.scope('Model')).toEqual({
      verdict: '◆ first divergence',
      expected: 'line 5: continue',
      why: expect.stringMatching(/^The reply expected line 5\. Line 4 was false/),
      model: 'reply',
    });
    expect(client.ghost?.mark).toMatchObject({ kind: 'instead', line: 5, source: { path: file } });
    await client.go('stepBack');
    expect(await client.scope('Model')).toMatchObject({
      verdict: '✓ predicted',
      next: 'line 5: continue',
    });
    expect(client.ghost?.mark).toMatchObject({ kind: 'next', line: 5 });
  });

  test('next and previous divergence visit each, also one past the last step', async () => {
    const { next, previous } = DIVERGENCE_REQUESTS;
    const client = ReplayClient.over(await predicted(WRONG));
    await client.begin();
    expect(await client.walk(next, next)).toEqual([7, 10]);
    expect(await client.scope('Model')).toMatchObject({ expected: 'line 15: return 0' });
    await expect(client.go(next)).rejects.toThrow('no later divergence');
    expect(await client.go(previous)).toBe(7);
    await client.go('stepIn');
    expect(await client.scope('Model')).toMatchObject({ verdict: '+ not predicted' });
  });

  test('the divergence filter stops a continue there, and a right answer has none', async () => {
    const start = { stopOnEntry: false, filters: ['divergence'] };
    expect(await ReplayClient.over(await predicted(WRONG)).begin(start)).toBe(7);
    const notation = [1, 2, 3, 4, 5, 3, 4, 6, 7, 12, 13, 9, 3, 4, 6, 7, 8, 12, 13, 9, 10];
    expect(await ReplayClient.over(await predicted(notation)).begin(start)).toBe('ended');
  });
});

test('the tests above cover every capability that the adapter advertises', async () => {
  const { body } = await ReplayClient.over(run).initializeRequest();
  expect(body).toEqual(CAPABILITIES);
  expect(
    Object.keys(body!)
      .join(' ')
      .replaceAll(/supports|Request/g, ''),
  ).toBe(
    'ConfigurationDone StepBack Restart RestartFrame GotoTargets HitConditionalBreakpoints ' +
      'ConditionalBreakpoints EvaluateForHovers DelayedStackTraceLoading ExceptionInfo ' +
      'LoadedSources Terminate exceptionBreakpointFilters',
  );
});
