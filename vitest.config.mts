import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import path from 'node:path';
import { defineConfig, type TestProjectInlineConfiguration } from 'vitest/config';
import { bindImports } from './test/support/bind-imports.mts';
import SlowFirst from './test/support/sequencer.mts';

/** They need only the Node and Python on PATH, and take under a minute together. */
const QUICK = [
  'test/{core,document,host,results}/**/*.test.ts',
  'test/scripts/{docs-links,editor-commands,interface,reference}.test.ts',
  'test/agents/{folded-steps,manifest}.test.ts',
  'test/bench/{figures,folder,pace,suite}.test.ts',
  'test/check/{run-file,saved-calls}.test.ts',
  'test/debug/{replay,stops}.test.ts',
  'test/{javascript,python}/syntax.test.ts',
  'test/javascript/convention.test.ts',
  'test/offers/guesses.test.ts',
  'test/predict/{endpoint,models,predict,prompt,reply,secrets,services}.test.ts',
  'test/review/changed.test.ts',
  'test/report/{anchors,overlay,text,view}.test.ts',
  'test/review/{apply,inputs,placing,statistics,structure}.test.ts',
];

// A version manager's stand-in for `python3` takes ten times as long to start as Python does.
const python = spawnSync('python3', ['-c', 'import sys; print(sys.executable)'])
  .stdout?.toString()
  .trim();
if (python) process.env.PATH = [path.dirname(python), process.env.PATH].join(path.delimiter);

const TESTS = readdirSync(path.join(import.meta.dirname, 'test'), {
  recursive: true,
  encoding: 'utf8',
})
  .map((file) => path.posix.join('test', ...file.split(path.sep)))
  .filter((file) => file.endsWith('.test.ts') && !file.startsWith('test/fixtures/'));

/**
 * A module that is loaded under a mock, or as on another system, stays that way. The inspector
 * sees, and slows, all the code that a worker has loaded.
 */
const changesWorker = (file: string): boolean =>
  /^vi\.mock\(|\bvi\.doMock\(|\bpretend\(|^import \{.* 'node:inspector/m.test(
    readFileSync(path.join(import.meta.dirname, file), 'utf8'),
  );
const ISOLATED = TESTS.filter(changesWorker);
const SHARING = TESTS.filter((file) => !ISOLATED.includes(file));

/**
 * Loading the source takes longer than most files' tests do, so a worker loads it once and runs one
 * file after another. The files that change a worker get one each, in a project of their own.
 */
function withIsolated({
  exclude = [],
  ...test
}: NonNullable<TestProjectInlineConfiguration['test']> & { name: string }) {
  return [
    { test: { ...test, exclude: [...exclude, ...ISOLATED], isolate: false } },
    { test: { ...test, exclude: [...exclude, ...SHARING], name: `isolated-${test.name}` } },
  ].map((project) => ({ ...project, plugins: [bindImports] }));
}

const inCi = Boolean(process.env.CI);
const common = {
  testTimeout: 120_000,
  hookTimeout: 300_000,
  setupFiles: ['test/support/setup.ts'],
  // A worker runs most code only briefly, so V8 should spend less on optimizing and collecting.
  execArgv: ['--no-turbo-inlining', '--min-semi-space-size=32', '--max-semi-space-size=32'],
};
const withTools = { ...common, globalSetup: ['test/support/install-tools.ts'] };

export default defineConfig({
  test: {
    // Tests spend much of their time waiting for other processes.
    maxWorkers: availableParallelism() + 1,
    reporters: ['default', ...(inCi ? ['./test/support/retry-reporter.ts'] : [])],
    globalSetup: ['test/support/caches.ts'],
    sequence: { sequencer: SlowFirst },
    projects: [
      ...withIsolated({ ...common, name: 'quick', include: QUICK, env: { FORETRACE_QUICK: '1' } }),
      ...withIsolated({
        ...withTools,
        name: 'unit',
        include: ['test/**/*.test.ts'],
        exclude: [...QUICK, 'test/fixtures/**', 'test/editor/**', '**/*.alone.test.ts'],
      }),
      {
        // Known answers for time and hot spots need a machine that does nothing else.
        test: {
          ...withTools,
          name: 'alone',
          include: ['test/**/*.alone.test.ts'],
          fileParallelism: false,
          retry: inCi ? 2 : 0,
          sequence: { groupOrder: 1 },
        },
      },
      {
        // Not isolated, so that all files share one running editor.
        test: {
          ...withTools,
          name: 'editor',
          include: ['test/editor/**/*.test.ts'],
          fileParallelism: false,
          isolate: false,
          retry: inCi ? 1 : 0,
          sequence: { groupOrder: 2 },
        },
      },
    ],
  },
});
