import { execFileSync } from 'node:child_process';
import { devPython } from '../tools/python';
import type { BenchRow } from './row';
import { medianSeconds } from './timing';

/** A small function's whole `run`, beside starting the two runtimes that it needs. */
export async function bench(): Promise<BenchRow[]> {
  const python = execFileSync(devPython(), ['-c', 'import sys; print(sys._base_executable)'], {
    encoding: 'utf8',
  }).trim();
  // Extra certificates slow Node's start, which would flatter the ratio.
  const env = { ...process.env, NODE_EXTRA_CA_CERTS: undefined };
  const start =
    (command: string, ...args: string[]) =>
    (): unknown =>
      execFileSync(command, args, { stdio: 'ignore', env });
  const run = [
    'dist/cli.js',
    'run',
    'examples/search.py',
    '--call',
    'find([1, 3, 5], 5)',
    '--python',
    python,
  ];
  const times = await medianSeconds(
    {
      python: start(python, '-c', 'pass'),
      node: start(process.execPath, '-e', '0'),
      trace: start(process.execPath, ...run, '--only', 'trace'),
      all: start(process.execPath, ...run),
    },
    21,
  );
  const beside = {
    peer: '`python -c pass` + `node -e 0`',
    theirs: times.python + times.node,
    unit: 'seconds',
  } as const;
  return [
    { work: 'A small function, `run --only trace`', ours: times.trace, ...beside, goal: 3 },
    { work: 'A small function, all passes', ours: times.all, ...beside, goal: 6 },
  ];
}
