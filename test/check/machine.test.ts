import path from 'node:path';
import { expect, test } from 'vitest';
import { settleTime } from '../../src/observe/time';
import { foretrace } from '../support/cli';
import { pretend } from '../support/platform';
import { workspace } from '../support/workspace';
import { checked, judged, runtimes } from './support';

const PYTHON = {
  'a.py': `
    import os, shutil, subprocess, sys, time
    HOLD = 'import time; held = b"x" * 200_000_000; time.sleep(0.3)'
    def runaway():
        held = []
        while len(held) < 1000:
            held.append(b'x' * 2_000_000)
            time.sleep(0.002)
    def child():
        subprocess.run([sys.executable, '-c', HOLD])
    def sweep():
        shutil.rmtree(os.path.dirname(os.environ['FORETRACE_PROBE'].split(os.pathsep)[0]))
  `,
};
const NODE = {
  'a.js': `
    async function runaway() {
      const held = [];
      while (held.length < 1000) held.push(await new Promise((go) => setTimeout(go, 2, Buffer.alloc(2e6, 1))));
    }
  `,
};

test.each([
  ['Python', PYTHON, 'runaway()', process.platform],
  ['Node', NODE, 'runaway()', process.platform],
  ['a child process', PYTHON, 'child()', process.platform],
  [
    'a system with no /proc',
    PYTHON,
    'runaway()',
    process.platform === 'win32' ? 'win32' : 'darwin',
  ],
] as const)('a runaway allocation is stopped, in %s', async (_, files, call, platform) => {
  pretend(platform);
  const { actual } = await checked(files, call, { maxMemoryBytes: 150e6 });
  expect(actual.outcome).toEqual({
    kind: 'crashed',
    message: 'The process was stopped, because its memory passed the limit of 150 MB.',
  });
  expect(actual.trace!.lines.length).toBeGreaterThan(0);
});

test('a missing temporary folder is exit 2, with its cause', async () => {
  const root = workspace(PYTHON);
  const none = path.join(root, 'none');
  const { code, stderr } = await foretrace(
    ['run', path.join(root, 'a.py'), '--call', 'plain()', '--python', runtimes.python],
    { env: { TMPDIR: none, TEMP: none } },
  );
  expect([code, stderr]).toEqual([2, expect.stringContaining(`${none} does not exist`)]);
});

test("a temporary folder that fails during the call is not the call's crash", async () => {
  await expect(checked(PYTHON, 'sweep()', { timeoutSeconds: 2 })).rejects.toMatchObject({
    code: 'temporary-folder',
  });
});

test.each([
  [
    'waits beside other programs',
    { waited: 0.4, ran: 0.1, cpu: 0.1 },
    true,
    0.1,
    [0.05, 0.3, 0.9],
    [0.01, 5],
  ],
  ['sleeps beside other programs', { waited: 0, ran: 0, cpu: 0 }, true, 0.5, [0.5], [0.05, 5]],
  ['waits for its own threads', { waited: 0.2, ran: 0.3, cpu: 1 }, false, 0.5, [0.5], [0.05, 5]],
  ['leaves its work to busy threads', { waited: 0, ran: 0, cpu: 0.1 }, true, 0.5, [0.01, 0.5], [5]],
  ['runs on a busy system that does not count waits', undefined, true, 0.5, [0.01, 0.5], [5]],
  ['runs on an idle system that does not count waits', undefined, false, 0.5, [0.5], [0.05, 5]],
])('the time of a call that %s', async (_, use, isBusy, seconds, fair, wrong) => {
  const times = { first: [{ seconds: 0.5, use }], steady: [], newProcess: true };
  const { busy, ...timing } = await settleTime(times, false, async () => isBusy);
  expect(timing.seconds).toBeCloseTo(seconds);
  const run = await checked({ 'a.py': 'def f():\n    pass\n' }, 'f()', { only: ['trace'] });
  const timed = { ...run, actual: { ...run.actual, ...timing, busy: { time: busy } } };
  const verdictOf = (guess: number) => judged(timed, { seconds: guess }).judgement!.time.verdict;
  for (const guess of fair) expect(verdictOf(guess)).toMatch(/^(right|not-judged)$/);
  for (const guess of wrong) expect(verdictOf(guess)).toMatch(/^too-(low|high)$/);
});
