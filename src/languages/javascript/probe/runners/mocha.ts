import { existsSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { couldNotRun } from '../load/failures';
import { isCompiler, loadModules, preload } from './preloads';
import { namePattern, type Runner, type Verdict } from './runner';
import { commandFor } from './test-script';

interface MochaRun {
  on(event: 'pass' | 'fail', listener: (test: unknown, error: unknown) => void): MochaRun;
}

interface Mocha {
  suite: NodeJS.EventEmitter & { suites: unknown[]; tests: unknown[] };
  run(done: () => void): MochaRun;
}

type MochaOptions = Record<string, unknown> &
  Partial<Record<'require' | 'import' | 'file' | 'node-option' | '_', string | string[]>>;

const listOf = (given: string | string[] = []): string[] => [given].flat().map(String);

/** One of the modules of Mocha's command line, which end in `.cjs` from Mocha 12 on. */
function cliModule<Exports>(require: NodeJS.Require, name: string): Exports {
  const base = path.join(path.dirname(require.resolve('mocha/package.json')), 'lib', 'cli', name);
  return require(existsSync(`${base}.cjs`) ? `${base}.cjs` : base) as Exports;
}

/** Runs the project's Mocha in this process, with the files loaded by the probe. */
export const runMocha: Runner = async (test, project) => {
  const { request } = project.recipe;
  const require = createRequire(test.file);
  const { loadOptions } = cliModule<{ loadOptions: (argv: string[]) => MochaOptions }>(
    require,
    'options',
  );
  const { handleRequires } = cliModule<{ handleRequires: (names: string[]) => Promise<object> }>(
    require,
    'run-helpers',
  );
  const loaded = require('mocha') as { default?: unknown };
  const { args, nodeArgs } = commandFor(request.root, 'mocha');
  const given = loadOptions(args);
  const required = listOf(given.require).filter((name) => !isCompiler(name));
  // Mocha tries `import` first for what it requires.
  project.hookLoaders(required.length > 0);
  await preload(project, [
    ...nodeArgs,
    ...listOf(given['node-option']).flatMap((option) => `--${option}`.split(' ')),
    ...listOf(given.import).map((name) => `--import=${name}`),
  ]);
  const plugins = await handleRequires(required).catch((error: unknown) => {
    throw couldNotRun('A module that Mocha requires could not be loaded', error, request);
  });
  const options = {
    ...plugins,
    ui: given.ui,
    delay: given.delay,
    timeout: 0,
    reporter: class {},
    grep: new RegExp(namePattern(test)),
  };
  const mocha = new ((loaded.default ?? loaded) as new (options: object) => Mocha)(options);
  mocha.suite.emit('pre-require', globalThis, test.file, mocha);

  // A file that the options name may hold hooks for every test. Its own tests are dropped.
  const named = [...listOf(given.file), ...listOf(given._)]
    .map((name) => path.resolve(name))
    .filter((file) => file !== test.file && existsSync(file) && statSync(file).isFile());
  await loadModules(project, named);
  mocha.suite.suites.length = mocha.suite.tests.length = 0;

  await project.run(test.file, true);
  return new Promise((resolve) => {
    let verdict: Verdict = null;
    mocha
      .run(() => resolve(verdict))
      .on('pass', () => (verdict ??= { passed: true }))
      .on('fail', (_test, error) => (verdict ??= { passed: false, error }));
  });
};
