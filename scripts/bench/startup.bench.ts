import { execFileSync } from 'node:child_process';
import { nodeOf } from '../tools/nodes';
import { devPython } from '../tools/python';
import type { BenchRow } from './row';
import { medianSeconds } from './timing';

/** From 22.8 on, Node keeps the compiled command line between runs. */
const CACHING_NODE = '24';

export const bench = async (): Promise<BenchRow[]> => [
  ...(await startUp(process.execPath, process.versions.node)),
  ...(await startUp(nodeOf(CACHING_NODE), CACHING_NODE)),
];

/** A small function's whole `run`, beside starting the two runtimes that it needs. */
async function startUp(node: string, version: string): Promise<BenchRow[]> {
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
      node: start(node, '-e', '0'),
      trace: start(node, ...run, '--only', 'trace'),
      all: start(node, ...run),
    },
    21,
  );
  const beside = {
    peer: '`python -c pass` + `node -e 0`',
    theirs: times.python + times.node,
    unit: 'seconds',
  } as const;
  const work = `A small function on Node ${parseInt(version)}`;
  return [
    { work: `${work}, \`run --only trace\``, ours: times.trace, ...beside, goal: 3 },
    { work: `${work}, all passes`, ours: times.all, ...beside, goal: 6 },
  ];
}
