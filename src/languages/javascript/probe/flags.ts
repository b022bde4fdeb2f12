import { existsSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Pass } from '../../protocol';
import { pnpOptions } from './load/workspace';
import { optionIn, testCommands, testHome } from './runners/test-script';

/** Node's own default, in kB. */
const STACK = 984;

/**
 * The added calls use up V8's allowance for inlining. A function that is then not inlined must
 * allocate the objects and numbers that it returns, which the plain program does not. So must a
 * loop that goes on while its longer code is being optimized.
 */
const AS_OPTIMIZED = [
  '--no-concurrent-osr',
  '--no-maglev',
  '--max-inlined-bytecode-size=1000',
  '--max-inlined-bytecode-size-cumulative=5000',
  '--max-inlined-bytecode-size-absolute=20000',
];

/**
 * Instrumented frames are larger, so those passes get a larger stack: recursion that fits
 * without a probe must fit with one.
 */
const FLAGS: Partial<Record<Pass, string[]>> = {
  trace: [`--stack-size=${STACK * 2}`],
  behaviour: [`--stack-size=${STACK * 2}`],
  conditions: [`--stack-size=${STACK * 4}`],
  values: [`--stack-size=${STACK * 4}`],
  // A module that is loaded again must be compiled again, or its first call would be a warm one.
  time: ['--no-compilation-cache'],
  turns: ['--no-compilation-cache'],
  // With inlining, the profiler's ticks land on the lines of another function.
  profile: [`--stack-size=${STACK * 2}`, '--no-compilation-cache', '--no-turbo-inlining'],
  // Forced collections would otherwise free old code as they go, and sweep buffers later.
  memory: [
    `--stack-size=${STACK * 4}`,
    '--no-flush-bytecode',
    '--no-compilation-cache',
    '--no-concurrent-array-buffer-sweeping',
  ],
  // Little room for garbage, and after each full collection only what is live.
  resident: [
    `--stack-size=${STACK * 2}`,
    '--max-semi-space-size=2',
    '--heap-growing-percent=40',
    '--no-incremental-marking',
    '--no-concurrent-array-buffer-sweeping',
  ],
  // V8 counts objects that it makes in the old generation only by the page.
  allocation: [
    '--no-allocation-site-pretenuring',
    `--stack-size=${STACK * 2}`,
    '--no-concurrent-array-buffer-sweeping',
    ...AS_OPTIMIZED,
  ],
};

/** What Node must be started with for a pass. */
export const passFlags = (pass: Pass): string[] => FLAGS[pass] ?? [];

/**
 * A compiler that hooks Node's loader is handed the probe's code. That has no types, and must not
 * meet a cache that goes by a file's date.
 */
export const FOR_OTHER_HOOKS = { BABEL_DISABLE_CACHE: '1', TS_NODE_TRANSPILE_ONLY: 'true' };

/** As under `yarn node`, so that the program's own children find its dependencies too. */
export function plugAndPlay(root: string, env: NodeJS.ProcessEnv): Record<string, string> {
  const [added, given = ''] = [pnpOptions(root), env.NODE_OPTIONS];
  if (added.length === 0 || given.includes('.pnp.cjs')) return {};
  return { NODE_OPTIONS: [...added, given].join(' ').trim() };
}

/** Those of a `test` script's flags for Node that change what code can do, and name no module. */
const KEPT =
  /^--(expose[-_]gc|harmony.*|(no-)?experimental-(?!loader|test-(coverage|isolation)).*|(no-)?(warnings|deprecation))$/;

/**
 * What a test needs of Node: our reporter, and the flags and variables of the project's `test`
 * script. Which runner runs is not known until the probe starts, so the first one's are taken.
 */
export function testStart(
  root: string,
  reporterFile: string,
): { flags: string[]; env: Record<string, string> } {
  const { env = {}, envFiles = [], nodeArgs = [] } = testCommands(root)[0] ?? {};
  const located = (files: string[]): string[] =>
    files.map((file) => path.relative(root, path.resolve(testHome(root), file)));
  const valued = (name: string, values: string[]): string[] =>
    values.map((value) => `--${name}=${value}`);
  const flags = [
    `--test-reporter=${pathToFileURL(reporterFile).href}`,
    ...nodeArgs.filter((flag) => KEPT.test(flag)),
    ...valued(
      'env-file',
      located(envFiles).filter((file) => existsSync(path.resolve(root, file))),
    ),
    ...['env-file', 'env-file-if-exists'].flatMap((name) =>
      valued(name, located(optionIn(nodeArgs, name))),
    ),
    ...valued('conditions', optionIn(nodeArgs, 'conditions', 'C')),
  ];
  return { flags, env };
}
