import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test, vi } from 'vitest';
import type { Run } from '../../src/core/run';
import { checked, codes } from './support';

const PROGRAMS = {
  python: {
    'a.py':
      "def log():\n    with open('log.txt', 'a') as f:\n        f.write('x')\n    return sum(range(200_000))\n",
  },
  node: {
    'a.js':
      "function log() {\n  require('fs').appendFileSync('log.txt', 'x');\n  return new Array(200_000).fill(1).length;\n}\n",
  },
};
const runsOf = (run: Run) => readFileSync(path.join(run.target.root, 'log.txt'), 'utf8').length;
const noteOf = (run: Run) => run.notes.find(({ code }) => code === 'side-effects')?.text;

test.each(Object.entries(PROGRAMS))(
  'a call that writes is repeated only by consent, in %s',
  async (_, files) => {
    const no = vi.fn().mockResolvedValue(false);
    const declined = await checked(files, 'log()', { confirmRepeat: no, explain: true });
    expect(no.mock.calls).toEqual([[[{ kind: 'write', what: 'log.txt' }], 7]]);
    expect(runsOf(declined)).toBe(1);
    expect(declined.actual).toMatchObject({ outcome: { kind: 'returned' }, seconds: null });
    expect(declined.actual.notMeasured.time).toContain('side effects');

    const agreed = await checked(files, 'log()', {
      confirmRepeat: async () => true,
      explain: true,
    });
    expect(runsOf(agreed)).toBeLessThanOrEqual(1 + 6);
    expect(agreed.actual.peakBytes).not.toBeNull();
    expect(noteOf(agreed)).toContain(`ran ${runsOf(agreed)} times`);

    const unasked = await checked(files, 'log()');
    expect(runsOf(unasked)).toBeGreaterThan(3);
    expect(noteOf(unasked)).toContain(`ran ${runsOf(unasked)} times`);
  },
);

test('a call that is only timed also runs once before the user is asked', async () => {
  const run = await checked(PROGRAMS.python, 'log()', {
    only: ['time'],
    confirmRepeat: async () => false,
  });
  expect([runsOf(run), run.actual.seconds]).toEqual([1, null]);
});

const later = (seconds: number) => ({
  timer: {
    'a.js': `function log() {\n  setTimeout(() => require('fs').appendFileSync('log.txt', 'x'), ${seconds * 1000});\n}\n`,
  },
  'background timer': {
    'a.js': `function log() {\n  setTimeout(() => require('fs').appendFileSync('log.txt', 'x'), ${seconds * 1000}).unref();\n}\n`,
  },
  thread: {
    'a.py': `import threading\ndef log():\n    threading.Timer(${seconds}, lambda: open('log.txt', 'ab', 0).write(b'x')).start()\n`,
  },
  'asyncio callback': {
    'a.py': `import asyncio\nasync def log():\n    asyncio.get_running_loop().call_later(${seconds}, lambda: open('log.txt', 'ab', 0).write(b'x'))\n`,
  },
});

test.each(Object.entries(later(0.005)))(
  "a write that the call's %s makes later is noticed",
  async (_, files) => {
    const run = await checked(files, 'log()', {
      only: ['trace', 'time'],
      confirmRepeat: async () => false,
    });
    expect([runsOf(run), run.actual.effects]).toEqual([1, [{ kind: 'write', what: 'log.txt' }]]);
  },
);

test.each(Object.entries(later(60)))(
  'a call whose %s stays pending is timed once in each process',
  async (_, files) => {
    const { actual } = await checked(files, 'log()', { only: ['time'] });
    expect(actual.effects).toBeUndefined();
    expect(actual).toMatchObject({ steadySeconds: null, timing: { method: 'new-process' } });
  },
);

test('nobody is asked about a call with no side effects', async () => {
  const confirmRepeat = vi.fn();
  const run = await checked({ 'a.py': 'def f():\n    return 1\n' }, 'f()', { confirmRepeat });
  expect([confirmRepeat.mock.calls, codes(run)]).toEqual([[], []]);
});

test('what the first run left behind does not become the outcome', async () => {
  const files = { 'a.py': "import os\ndef make():\n    os.mkdir('out')\n    return 1\n" };
  const run = await checked(files, 'make()', { only: ['trace', 'time'] });
  expect(run.actual).toMatchObject({
    outcome: { value: '1' },
    trace: { lines: [3, 4] },
    seconds: null,
  });
  expect(codes(run)).toContain('not-deterministic');
});

test('a debugger, which notices nothing, does not run the call before the user is asked', async () => {
  const options = { recorder: 'dap', confirmRepeat: async () => false } as const;
  const run = await checked(PROGRAMS.python, 'log()', options);
  expect([runsOf(run), run.actual.trace]).toEqual([1, null]);
});
