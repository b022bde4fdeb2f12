/** Runs chosen tests under a project's own runner, with V8 noting the functions that each one runs. */
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { commandFor, optionIn } from '../../src/languages/javascript/probe/runners/test-script';

export interface OwnResult {
  file: string;
  /** The suites' titles and the test's, joined by ` > `. */
  title: string;
  failed: boolean;
  /** The names of the functions that ran in the test's own code, by the address of their script. */
  ran: Record<string, string[]>;
}

/** Defines `watched(fn)`, which wraps a test's code, and `record`, for when the test is over. */
const recorder = (log: string): string => `
  const { appendFileSync } = require('node:fs');
  const session = new (require('node:inspector').Session)();
  session.connect();
  session.post('Profiler.enable');
  session.post('Profiler.startPreciseCoverage', { callCount: true });
  let ran;
  const take = () => { let taken; session.post('Profiler.takePreciseCoverage', (_, answer) => (taken = answer.result)); return taken; };
  const stop = () => (ran ??= Object.fromEntries(take().filter(({ url }) => !/node_modules|^node:/.test(url))
    .map(({ url, functions }) => [url, functions.filter((fn) => fn.ranges[0].count).map((fn) => fn.functionName)])));
  const watched = (fn, callsBack = fn.length > 0) => Object.defineProperty(function (...given) {
    ran = undefined;
    take();
    const [done] = given;
    if (callsBack) return fn.call(this, (error) => (stop(), done(error)));
    let result;
    try { return (result = fn.apply(this, given)); } finally { result?.then ? result.then(stop, stop) : stop(); }
  }, 'length', { value: fn.length });
  const record = (file, titles, failed) =>
    appendFileSync(${JSON.stringify(log)}, JSON.stringify({ file, title: titles.join(' > '), failed, ran: stop() }) + '\\n');
`;

const HOOKS = {
  mocha: `exports.mochaHooks = {
    beforeEach() { this.currentTest.fn = watched(this.currentTest.fn); },
    afterEach() { const test = this.currentTest; record(test.file, test.titlePath(), test.state !== 'passed'); },
  };`,
  jest: `const state = () => globalThis[Object.getOwnPropertySymbols(globalThis).find((key) => key.description === 'JEST_STATE_SYMBOL')];
    const titles = (item) => (item.parent ? [...titles(item.parent), item.name] : []);
    beforeEach(() => { const test = state().currentlyRunningTest; test.fn = watched(test.fn); });
    afterEach(() => { const test = state().currentlyRunningTest; record(expect.getState().testPath, titles(test), test.errors.length > 0); });`,
  vitest: `import { beforeEach } from 'vitest';
    import { getFn, setFn } from '@vitest/runner';
    const titles = (item) => (item && item !== item.file ? [...titles(item.suite), item.name] : []);
    beforeEach(({ task, onTestFinished }) => {
      setFn(task, watched(getFn(task), false));
      onTestFinished(() => record(task.file.filepath, titles(task), (task.result.state === 'fail') !== Boolean(task.fails)));
    });`,
};

export type OwnRunner = keyof typeof HOOKS;

/** A program that starts Vitest with one more set-up file in each of its projects. */
const vitestStarter = (hooks: string, files: string[], pattern: string): string => `
  import { createVitest } from 'vitest/node';
  const vitest = await createVitest('test', { watch: false, coverage: { enabled: false }, maxWorkers: 1, testNamePattern: ${JSON.stringify(pattern)} });
  for (const { config } of vitest.projects) Object.assign(config, { testTimeout: 60000, setupFiles: [...config.setupFiles, ${JSON.stringify(hooks)}] });
  await vitest.start(${JSON.stringify(files)});
  await vitest.close();`;

/** Runs the tests in `files` whose titles match `pattern`. Vitest must be 3 or 4. */
export function runOwn(
  root: string,
  runner: OwnRunner,
  files: string[],
  pattern: string,
): OwnResult[] {
  // Inside the project, so that the hooks find its runner.
  const dir = fs.mkdtempSync(path.join(root, '.own-run-'));
  const { env, args } = commandFor(root, runner);
  const node = (...given: string[]): string =>
    spawnSync(process.execPath, given, {
      cwd: root,
      env: { ...process.env, ...env },
      encoding: 'utf8',
      maxBuffer: 1e9,
    }).stdout;
  try {
    const log = path.join(dir, 'log.jsonl');
    const hooks = path.join(dir, runner === 'vitest' ? 'hooks.mjs' : 'hooks.cjs');
    fs.writeFileSync(log, '');
    fs.writeFileSync(hooks, recorder(log) + HOOKS[runner]);
    if (runner === 'vitest') {
      const starter = path.join(dir, 'start.mjs');
      fs.writeFileSync(starter, vitestStarter(hooks, files, pattern));
      node(starter);
    } else if (runner === 'mocha') {
      const required = [...optionIn(args, 'require', 'r'), hooks].map(
        (name) => `--require=${name}`,
      );
      node(
        'node_modules/mocha/bin/mocha.js',
        ...required,
        '--exit',
        '--timeout=60000',
        `--grep=/${pattern}/`,
        ...files,
      );
    } else {
      const jest = 'node_modules/jest/bin/jest.js';
      const { configs } = JSON.parse(node(jest, '--showConfig')) as {
        configs: { setupFilesAfterEnv: string[] }[];
      };
      const setUp = [...configs[0]!.setupFilesAfterEnv, hooks].map(
        (file) => `--setupFilesAfterEnv=${file}`,
      );
      node(
        jest,
        ...setUp,
        '--ci',
        '--runInBand',
        `--testNamePattern=${pattern}`,
        '--runTestsByPath',
        ...files,
      );
    }
    const lines = fs.readFileSync(log, 'utf8').split('\n').filter(Boolean);
    return lines.map((line) => JSON.parse(line) as OwnResult);
  } finally {
    fs.rmSync(dir, { recursive: true, force: true });
  }
}
