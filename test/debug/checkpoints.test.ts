import path from 'node:path';
import { expect, test } from 'vitest';
import { lacksValues } from '../../src/check/record';
import { SAVED_RUN } from '../../src/check/run-file';
import type { Run } from '../../src/core/run';
import { recordCall } from '../../src/debug/launch';
import { WRONG_CHECKPOINT_REQUEST } from '../../src/debug/protocol';
import { Replay } from '../../src/debug/replay';
import { suppliedAsker } from '../../src/predict/asker';
import { parseStored } from '../../src/results/stored';
import { DIGITS, driftingReply } from '../support/digits';
import { workspace } from '../support/workspace';
import { ReplayClient } from './replay-client';

const [DEEP, LAST] = [3, 4];

async function openedAt(run: Run, checkpoint: number): Promise<ReplayClient> {
  const client = ReplayClient.over(run, false, checkpoint);
  expect(await client.begin()).toBe(3);
  return client;
}

// With this limit, visit 10,000 is among steps that have gaps, and the last is past all that are kept.
test.each([
  ['digits.py', DIGITS.py],
  ['digits.mjs', DIGITS.js],
])('%s: the replay stands at a deep visit, with its variables', async (name, text) => {
  const file = path.join(workspace({ [name]: text }), name);
  const askers = [suppliedAsker(driftingReply(), 'reply')];
  const made = await recordCall({ file, call: DIGITS.call }, askers, { maxSteps: 33_000 });
  const run = parseStored(JSON.stringify(made), 'saved.ftrace', SAVED_RUN);
  expect(run.actual.checkpoints!.map(({ step }) => step === null)).toEqual([
    false,
    false,
    false,
    false,
    true,
  ]);

  const { timeline, ...replay } = new Replay(run, run.predictions[0]);
  const totals = timeline.places.flatMap((place, position) => {
    const recorded = place === 3 && timeline.recordedAt(position);
    if (!recorded || (position % 50 > 0 && position < 33_000)) return [];
    const total = replay.history!.localsAt(recorded.frame, recorded.step).get('total')!.text;
    return { visit: timeline.visits[position]!, total };
  });
  for (const { visit, total } of totals.filter((_, at) => at % 20 === 0))
    expect(total, `visit ${visit}`).toBe(String(DIGITS.totalAt(visit)));

  const client = await openedAt(run, DEEP);
  const [deep, last] = [DIGITS.totalAt(10_000), DIGITS.totalAt(30_001)];
  expect(client.stop!.description).toBe('Checkpoint at visit 10,000');
  expect(await client.scope('Locals')).toMatchObject({ total: String(deep), n: '30000' });
  expect(await client.scope('Model')).toMatchObject({
    'predicted total': '26000 ✗ wrong',
    count: '✓ 30,001 in all, predicted 30,001',
    visit: '10,000',
  });
  expect(client.printed.console).toContain('Checkpoint total at visit 100 to line 3: ✓');
  expect(client.printed.console).toContain(`visit 10,000 to line 3: ✗ ${deep}, predicted 26000.`);
  expect(client.printed.console).toContain('Here line 7 goes past the 3,000 visits predicted');
  expect(client.printed.console).not.toContain('Checkpoint total at the last visit');

  // Without this event, the editor goes on showing the words of the stop before.
  const continued = client.waitForEvent('continued');
  expect(await client.go(WRONG_CHECKPOINT_REQUEST)).toBe(3);
  expect((await continued).body).toEqual({ threadId: 1 });
  expect(await client.value('total')).toBe(String(last));
  expect((await client.scope('Run')).step).toBe('110,002 of 110,003, past those kept');
  await expect(client.go(WRONG_CHECKPOINT_REQUEST)).rejects.toThrow('no later wrong checkpoint');
  expect(await client.go('stepBack')).toBe(12);
  expect(await client.stack()).toEqual(['digit:12', 'tally:5']);
  expect(await client.scope('Locals')).toEqual({ i: '29999' });
  expect((await client.scope('Locals', 1)).total).toBe(String(last - 9));

  // A run that was saved without variables still has the value that was measured.
  const bare = await openedAt({ ...run, recording: undefined }, LAST);
  expect(await bare.scope('Locals')).toEqual({
    total: String(last),
    'not recorded': expect.stringContaining('Variables were not recorded'),
  });
  expect(bare.printed.console).toContain('The rest cannot be replayed.');

  expect(lacksValues(run)).toBe(false);
  expect(lacksValues({ ...run, recording: { ...run.recording!, windows: undefined } })).toBe(true);
});
