import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { PassThrough } from 'node:stream';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { devPython } from '../../scripts/tools/python';
import { CapturedStream } from '../../src/observe/captured-stream';
import { check } from '../../src/check/check';
import { CLI, foretrace } from '../support/cli';
import { pretend } from '../support/platform';
import { isRunning } from '../support/processes';
import { workspace } from '../support/workspace';

const WAIT = { timeout: 30_000 };
const runtimes = { python: devPython() };

const HANGS = {
  'hang.py': `
    import os, subprocess, sys, time
    def hang():
        child = subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(100)'])
        with open('pids', 'w') as f:
            f.write(f'{os.getpid()} {child.pid}\\n')
        while True:
            time.sleep(0.01)
  `,
  'hang.js': `
    function hang() {
      const child = require('child_process').spawn(process.execPath, ['-e', 'setTimeout(() => {}, 1e5)']);
      require('fs').writeFileSync('pids', process.pid + ' ' + child.pid + '\\n');
      for (;;) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10);
    }
  `,
};

test.each([
  ['hang.py', 'SIGINT'],
  ['hang.py', 'SIGKILL'],
  ['hang.js', 'SIGTERM'],
  ['hang.js', 'SIGKILL'],
] as const)(
  'while %s runs, %s leaves no process, temporary file or half a run',
  async (file, signal) => {
    const cwd = workspace(HANGS);
    const temporary = path.join(cwd, 'tmp');
    mkdirSync(temporary);
    const args = [
      CLI,
      'run',
      file,
      '--call',
      'hang()',
      '--out',
      'a.ftrace',
      '--python',
      devPython(),
    ];
    const env = { ...process.env, TMPDIR: temporary, TEMP: temporary };
    const cli = spawn(process.execPath, args, { cwd, env, stdio: 'ignore' });
    await vi.waitFor(
      () => expect(readFileSync(path.join(cwd, 'pids'), 'utf8')).toContain('\n'),
      WAIT,
    );
    const pids = readFileSync(path.join(cwd, 'pids'), 'utf8').split(' ').map(Number);
    expect(pids.filter(isRunning)).toHaveLength(2);
    cli.kill(signal);
    await vi.waitFor(() => expect(pids.filter(isRunning)).toEqual([]), WAIT);
    // Windows ends a probe together with Foretrace, which leaves its folder to the next run.
    if (process.platform === 'win32') await foretrace(['run', file, '--call', '1'], { cwd, env });
    await vi.waitFor(() => expect(readdirSync(temporary)).toEqual([]), WAIT);
    expect(existsSync(path.join(cwd, 'a.ftrace'))).toBe(false);
  },
);

test("Node's probe ends when its folder is gone before its watchdog has started", async () => {
  const dir = path.join(workspace({}), 'gone');
  const watchdog = path.join(path.dirname(CLI), 'probes/javascript/watchdog.cjs');
  const script = `
    const [, watchdog, dir] = process.argv;
    const ready = new Int32Array(new SharedArrayBuffer(4));
    const worker = new (require('worker_threads').Worker)(watchdog, { workerData: { dir, ready }, execArgv: [] });
    worker.postMessage({ rescue: {}, request: { dir } });
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20_000);
    console.log('outlived it');
    process.exit();`;
  const probe = spawn(process.execPath, ['-e', script, watchdog, dir], { detached: true });
  expect((await probe.stdout.toArray()).join()).toBe('');
});

test('a temporary folder goes even when no probe is running to remove it', async () => {
  const temporary = workspace({});
  const scratch = JSON.stringify(path.join(__dirname, '../../src/host/scratch.ts'));
  const script = `require(${scratch}).withScratchFolder(() => new Promise(() => setInterval(console.log, 10)))`;
  const env = { ...process.env, TMPDIR: temporary, TEMP: temporary, TSX_DISABLE_CACHE: '1' };
  const owner = spawn(process.execPath, ['--require', 'tsx/cjs', '-e', script], { env });
  const ours = () => readdirSync(temporary).filter((name) => name.startsWith('foretrace-'));
  await once(owner.stdout, 'data');
  expect(ours()).toHaveLength(1);
  owner.kill('SIGKILL');
  await once(owner, 'exit');
  if (process.platform === 'win32')
    await foretrace(['run', 'examples/words.ts', '--call', '1'], { env });
  await vi.waitFor(() => expect(ours()).toEqual([]), WAIT);
});

test('a run removes the folders of killed runs, and no others', async () => {
  const cwd = workspace({ 'a.py': 'import os, sys\nfolder = os.environ["FORETRACE_PROBE"]\n' });
  const temporary = path.join(cwd, 'tmp');
  mkdirSync(temporary);
  const run = () =>
    foretrace(['run', 'a.py', '--call', 'folder', '--only', 'trace', '--json'], {
      cwd,
      env: { TMPDIR: temporary, TEMP: temporary },
    });
  const [killed, host] = /foretrace-(\w*)-\d+-\w{6}/.exec((await run()).stdout)!;
  const kept = [
    `foretrace-${host}-${process.pid}-abcdef`,
    killed.replace(`-${host}-`, '-elsewhere-'),
    'foretrace-notes',
  ];
  for (const name of [killed, ...kept])
    mkdirSync(path.join(temporary, name, 'in'), { recursive: true });
  await run();
  expect(readdirSync(temporary).sort()).toEqual(kept.sort());
});

test("the program does not inherit Foretrace's key", async () => {
  const cwd = workspace({
    'env.py':
      'import os\ndef seen():\n    return [v for v in os.environ.values() if "s3cret" in v]\n',
  });
  const env = { FORETRACE_API_KEY: 's3cret-key', OTHER: 's3cret-other' };
  const { stdout } = await foretrace(
    ['run', 'env.py', '--call', 'seen()', '--only', 'trace', '--json'],
    { cwd, env },
  );
  expect(JSON.parse(stdout).actual.outcome.value).toBe("['s3cret-other']");
});

test('passes that take different steps are said to, and their values are not mixed', async () => {
  const root = workspace({
    'count.py': `
      import os
      def first_time():
          if not os.path.exists('seen'):
              open('seen', 'w').close()
          return 1
    `,
  });
  const run = await check(
    { file: path.join(root, 'count.py'), call: 'first_time()', runtimes },
    [],
    { only: ['trace'], explain: true },
  );
  expect(run.notes.map(({ code }) => code)).toContain('not-deterministic');
  expect(run.actual.conditions).toBeNull();
});

test('a set-up that cannot be repeated loses only the later figures', async () => {
  const root = workspace({ 'a.py': 'def one():\n    return 1\n' });
  const run = await check(
    { file: path.join(root, 'a.py'), call: 'one()', setup: "open('lock', 'x').close()", runtimes },
    [],
  );
  expect(run.actual).toMatchObject({
    trace: { lines: [2] },
    seconds: null,
    notMeasured: { time: 'the call could not be run again' },
  });
});

test('past the limit, each narrower scope still has its first steps', async () => {
  const root = workspace({
    'far.py': 'def spin(n):\n    for _ in range(n):\n        pass\n',
    'near.py':
      'import far\ndef idle():\n    for _ in range(500):\n        pass\ndef main():\n    far.spin(50_000)\n    idle()\n    return 1\n',
  });
  const run = await check({ file: path.join(root, 'near.py'), call: 'main()', runtimes }, [], {
    only: ['trace'],
    maxSteps: 100,
    scope: 'function',
  });
  expect(run.actual.trace).toMatchObject({ steps: 1004, truncated: true, projectSteps: 101_005 });
  expect(run.actual.trace!.lines.slice(0, 4)).toEqual([6, 7, 3, 4]);
  expect(run.question).toMatchObject({ scope: 'function', steps: [6, 7, 8], cut: false });
});

test("Windows's line endings are not part of a program's output", () => {
  pretend('win32');
  const stream = new PassThrough();
  const captured = new CapturedStream(stream, '<mark>');
  stream.emit('data', Buffer.from('<mark>a\r\nb\r<mark>'));
  expect(captured.text()).toBe('a\nb\r');
});

test("only the call's own output is kept, however the stream is cut into chunks", () => {
  const text = fc.string({ unit: fc.constantFrom('<', 'm', 'é', '😀', '\n') });
  fc.assert(
    fc.property(text, text, text, fc.integer({ min: 1, max: 9 }), (before, during, after, size) => {
      const stream = new PassThrough();
      const captured = new CapturedStream(stream, '<mark>');
      const bytes = Buffer.from([before, during, after].join('<mark>'));
      for (let at = 0; at < bytes.length; at += size)
        stream.emit('data', bytes.subarray(at, at + size));
      return captured.text() === during;
    }),
  );
});

test('a call that raises before its first step says that the call itself may be at fault', async () => {
  const file = path.join(workspace({ 'a.py': 'def f(x):\n    return 1 / x\n' }), 'a.py');
  const notes = async (call: string) =>
    (await check({ file, call, runtimes }, [], { only: ['trace'] })).notes.map(({ code }) => code);
  expect([await notes('f(nosuch)'), await notes('f(0)')]).toEqual([['raised-before-any-step'], []]);
});
