import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { devPython } from '../../scripts/tools/python';
import type { Run } from '../../src/core/run';
import { debugpy } from '../../src/languages/python/debugpy';
import { entryOf, resolveProject, type TargetSpec } from '../../src/languages/target';
import { framed, MessageReader } from '../../src/observe/dap/framing';
import { traceThrough } from '../../src/observe/dap/recorder';
import { Observation } from '../../src/observe/observation';
import { PassRunner } from '../../src/observe/pass-runner';
import { check, type CheckOptions } from '../../src/check/check';
import { judged } from '../core/scoring';
import { foretrace } from '../support/cli';
import { isRunning } from '../support/processes';
import { workspace } from '../support/workspace';

const runtimes = { python: devPython() };

/** What the two recorders must agree on. */
function gist({ question, actual, target }: Run) {
  const { depths, entries } = actual.trace!.path;
  return {
    ...{ function: target.function, scope: question!.scope, cut: question!.cut },
    steps: question!.steps,
    frames: question!.pathIndexes.map(
      (at) => `${entries.includes(at) ? 'enter ' : ''}${depths[at]}`,
    ),
    ...{ arguments: actual.arguments, outcome: actual.outcome, output: actual.output },
  };
}

async function agreeing(spec: TargetSpec, options: CheckOptions = {}): Promise<Run> {
  const record = (recorder: 'probe' | 'dap') =>
    check({ ...spec, runtimes }, [], { only: ['trace'], recorder, ...options });
  const [probe, dap] = await Promise.all([record('probe'), record('dap')]);
  expect(gist(dap)).toEqual(gist(probe));
  expect(dap.actual.trace?.recorder).toBe('dap');
  return dap;
}

describe('debugpy gives the probe’s trace', () => {
  test('of a script, and not of what it imports', async () => {
    const dir = workspace({
      'main.py': `
        import late
        class Box:
            size = 2
            def twice(self):
                return self.size * 2
        for n in range(2):
            print(Box().twice())
        late.timer.start()
      `,
      'late.py': 'import threading\ntimer = threading.Timer(0.2, print, ["late"])\n',
    });
    const run = await agreeing({ file: path.join(dir, 'main.py'), script: true });
    expect(run.question!.steps).toEqual([1, 2, 3, 4, 6, 7, 5, 6, 7, 5, 6, 8]);
    expect(run.sources[0]!.outline.functions).toHaveLength(1);
  });

  test('of an unsaved buffer, a lazy import, and an argument whose repr must not run', async () => {
    const dir = workspace({
      'a [1]/main.py': '# on disk\n',
      'a [1]/late.py': 'def h():\n    return 1\nh()\n',
    });
    const file = path.join(dir, 'a [1]/main.py');
    const text = [
      'class Loud:',
      '    def __repr__(self):',
      '        print("repr ran")',
      'def f(loud, *rest, k=2):',
      '    import late',
      '    print(sum(n for n in range(500)))',
      '    return late.h(',
      '    ) + late.h()',
    ].join('\n');
    const run = await agreeing({ file, call: 'f(Loud(), 1)', overrides: { [file]: text } });
    expect(run.question?.steps).toEqual([5, 6, 7, 'late.py:2', 'late.py:2']);
    expect([run.actual.output?.stdout, run.notes]).toEqual(['124750\n', []]);
    expect(run.actual.trace).toMatchObject({ partial: false, truncated: false, lines: [5, 6, 7] });
  });

  test('of one function’s first call in a test', async () => {
    const dir = workspace({
      'lib.py': 'def fact(n):\n    if n < 2:\n        return 1\n    return n * fact(n - 1)\n',
      'test_lib.py': 'from lib import fact\ndef test_it():\n    assert fact(2) == fact(2)\n',
    });
    const file = path.join(dir, 'lib.py');
    const run = await agreeing({ file, test: 'test_lib.py::test_it', function: 'fact' });
    expect(run.question?.steps).toEqual([2, 4, 2, 3]);
  });

  test('of a long call, by narrowing the scope and recording only the steps asked', async () => {
    const dir = workspace({
      'a.py': `
        class Sum:
            def __init__(self):
                for i in range(5000):
                    self.n = i
            def get(self):
                busy()
                return self.n
        def busy():
            for i in range(5000):
                pass
      `,
    });
    const statuses: string[] = [];
    const onProgress = (status: string) => statuses.push(status);
    const run = await agreeing(
      { file: path.join(dir, 'a.py'), call: 'Sum().get()' },
      { ask: 4, scope: 'function', onProgress },
    );
    expect(run.question).toMatchObject({ scope: 'function', steps: [6, 7], cut: false });
    expect(run.actual.trace).toMatchObject({ partial: true, truncated: true, projectSteps: 7 });
    expect(statuses).toContain('Stepping in debugpy: 3 steps');
  });
});

test('the run says where stops cannot give the convention, and an extension’s copy will do', async () => {
  const dir = workspace({
    'a.py': `
      import threading
      def f(n):
          while n: n -= 1
          threading.Thread(target=int).start()
          threading.Event().wait(600)
    `,
  });
  const bare = path.join(dir, 'bare');
  execFileSync(runtimes.python, ['-m', 'venv', '--without-pip', bare]);
  const where = 'import debugpy; print(debugpy.__path__[0])';
  const adapterFolder = path.dirname(String(execFileSync(runtimes.python, ['-c', where])).trim());
  const spec = { file: path.join(dir, 'a.py'), call: 'f(2)', runtimes: { python: bare } };

  const args = ['run', spec.file, '--call', spec.call, '--recorder', 'dap', '--python', bare];
  const missing = await foretrace(args);
  expect(missing).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('-m pip install debugpy'),
  });

  const run = await check(spec, [], {
    only: ['trace'],
    recorder: 'dap',
    adapterFolder,
    timeoutSeconds: 3,
  });
  expect(run.actual.outcome).toEqual({ kind: 'timeout', seconds: 3 });
  expect(run.actual.trace?.lines.slice(-2)).toEqual([4, 5]);
  // The loop makes three tests, and the interpreter need not report the last.
  expect(judged(run, [3, 3, 3, 4, 5]).scores.traceExact).toBe(true);
  expect(judged(run, [3, 4, 5]).scores.traceExact).toBe(false);
  expect(run.notes).toMatchObject([
    { code: 'debugger-inexact-lines', text: expect.stringContaining('a.py:3') },
    { code: 'debugger-threads' },
    { code: 'not-cross-checked' },
  ]);
});

describe('a recording that fails leaves no process', () => {
  const ENDLESS = `
    import os
    def f():
        with open("pid", "w") as stream:
            stream.write(str(os.getpid()))
        while True:
            pass
  `;
  /** Runs a script in the adapter's place, after it has written down its own process id. */
  async function record(script: string, disturb: (adapter: number, cancel: () => void) => void) {
    const dir = workspace({ 'a.py': ENDLESS });
    const [own, program] = ['adapter-pid', 'pid'].map((name) => path.join(dir, name));
    const pidIn = (file: string) => Number(readFileSync(file, 'utf8'));
    const code = `import os, sys, runpy, time; f = open(sys.argv.pop(), "w"); f.write(str(os.getpid())); f.close(); ${script}`;
    const command = () => ({ command: runtimes.python, args: ['-c', code, own!], env: {} });
    const controller = new AbortController();
    const spec = { file: path.join(dir, 'a.py'), call: 'f()', runtimes };
    const observation = new Observation(
      await resolveProject(spec),
      entryOf(spec),
      new PassRunner({
        timeoutSeconds: 60,
        signal: controller.signal,
        onProgress: (status) =>
          status.endsWith(' 4 steps') && disturb(pidIn(own!), () => controller.abort()),
      }),
    );
    const wanted = {
      maxSteps: 1000,
      ask: 1000,
      scope: 'auto',
      patienceSeconds: script === REAL ? 60 : 3,
    } as const;
    const error = await traceThrough({ ...debugpy, command }, observation, wanted).catch(
      (reason) => reason,
    );
    const pids = [own!, program!].filter((file) => existsSync(file)).map(pidIn);
    await expect.poll(() => pids.filter(isRunning)).toEqual([]);
    return { error: error as Error, pids };
  }
  const REAL = 'runpy.run_module("debugpy.adapter", run_name="__main__")';

  test('when it is cancelled', async () => {
    const { error, pids } = await record(REAL, (_, cancel) => cancel());
    expect([error.name, pids.length]).toEqual(['AbortError', 2]);
  });

  test('when the adapter dies', async () => {
    const { error, pids } = await record(REAL, (adapter) => process.kill(adapter, 'SIGKILL'));
    expect(error.message).toMatch(
      /^The debug adapter, debugpy, (was killed|exited).*--recorder probe/,
    );
    expect(pids).toHaveLength(2);
  });

  test('when the adapter hangs', async () => {
    const { error } = await record('time.sleep(600)', () => {});
    expect(error.message).toContain('did not answer "initialize" within 3 s');
  });
});

test('a language with no adapter is refused before anything runs', async () => {
  const file = path.join(workspace({ 'a.js': 'function f() {}' }), 'a.js');
  await expect(check({ file, call: 'f()' }, [], { recorder: 'dap' })).rejects.toThrow(
    'has no debugger to record',
  );
});

test('messages are read alike wherever the stream is cut', () => {
  const messages = fc.array(fc.record({ text: fc.string({ unit: 'grapheme' }) }), { maxLength: 5 });
  fc.assert(
    fc.property(messages, fc.integer({ min: 1, max: 40 }), (sent, size) => {
      const bytes = Buffer.from(`A banner.\n${sent.map(framed).join('')}`);
      const [reader, read] = [new MessageReader(), [] as unknown[]];
      for (let at = 0; at < bytes.length; at += size)
        read.push(...reader.read(bytes.subarray(at, at + size)));
      expect(read).toEqual(sent.map((message) => ({ ...message })));
    }),
  );
});
