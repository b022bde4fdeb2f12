import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import vm from 'node:vm';
import { orNothing } from '../../../../core/errors';
import { isLibrary } from '../load/workspace';
import { callersOf, instrumentedText } from './instrumented-reads';
import { revived, namePattern, runnerFailed, type Runner } from './runner';
import { commandFor, optionIn, testHome } from './test-script';
import { Unbuilt } from './unbuilt';

interface FileResult {
  failureMessage?: string | null;
  testExecError?: { message: string };
  testResults: { status: string; failureMessages: string[]; failureDetails: unknown[] }[];
}

interface Jest {
  runCLI(argv: object, projects: string[]): Promise<{ results: { testResults: FileResult[] } }>;
}

/** Whether Jest's module loader is the caller. A test that reads a source file gets the real text. */
function calledByLoader([caller = '', ...outer]: string[]): boolean {
  // ts-jest reads a file's imports through TypeScript, and leaves their text in Jest's cache.
  const forTsJest =
    /typescript\.js/.test(caller) && outer.some((frame) => frame.includes('ts-jest'));
  return forTsJest || /jest-run(time|ner)/.test(caller);
}

type Resolve<Found> = (from: string, name: string, options?: { conditions?: string[] }) => Found;
interface JestResolver {
  resolveModule: Resolve<string>;
  resolveModuleAsync: Resolve<Promise<string>>;
}

/** Jest's option for a resolver would take the place of the project's own. */
function resolveToSources(require: NodeJS.Require, unbuilt: Unbuilt): void {
  const core = createRequire(require.resolve('jest')).resolve('@jest/core');
  const { prototype } = (
    createRequire(core)('jest-resolve') as { default: { prototype: JestResolver } }
  ).default;
  const { resolveModule, resolveModuleAsync } = prototype;
  const sourceFor = ([from, name, options]: Parameters<Resolve<string>>, found?: string) =>
    unbuilt.sourceFor(name, from, options?.conditions ?? ['node', 'require'], found);
  prototype.resolveModule = function (...given) {
    const search = (): string => resolveModule.apply(this, given);
    const found = orNothing(search);
    return sourceFor(given, found) ?? found ?? search();
  };
  prototype.resolveModuleAsync = async function (...given) {
    const search = resolveModuleAsync.apply(this, given);
    return sourceFor(given, await search.catch(() => undefined)) ?? search;
  };
}

/** The probe's additions have no types. */
function silenceTypeErrors(require: NodeJS.Require): void {
  try {
    const { ConfigSet } = require('ts-jest') as { ConfigSet: { prototype: object } };
    Object.assign(ConfigSet.prototype, { shouldReportDiagnostics: () => false });
  } catch {
    // The project does not use ts-jest.
  }
}

/** What the `test` script tells Jest about the surroundings of a test. */
function scriptOptions(root: string): object {
  const { args } = commandFor(root, 'jest');
  const lists = ['setupFiles', 'setupFilesAfterEnv', 'selectProjects', 'projects', 'roots'];
  const single = ['rootDir', 'env', 'testEnvironment', 'globalSetup', 'globalTeardown', 'preset'];
  const given = [
    ['config', optionIn(args, 'config', 'c').at(-1)],
    ...single.map((name) => [name, optionIn(args, name).at(-1)]),
    ...lists.map((name) => [name, optionIn(args, name)]),
  ] as [string, string | string[] | undefined][];
  return Object.fromEntries(given.filter(([, value]) => value?.length));
}

async function globalsSetBy(work: () => Promise<void>): Promise<PropertyDescriptorMap> {
  const all = (): PropertyDescriptorMap => Object.getOwnPropertyDescriptors(globalThis);
  const before = all();
  await work();
  const isNew = ([name, now]: [string, PropertyDescriptor]): boolean =>
    !before[name] || !Object.is(before[name].value, now.value);
  return Object.fromEntries(Object.entries(all()).filter(isNew));
}

/** Runs the project's Jest in this process. */
export const runJest: Runner = async (test, project) => {
  const { sources, runtime, recipe } = project;
  const prepared = await globalsSetBy(() => project.prepare());
  const { root, cacheDir } = recipe.request;
  const unbuilt = new Unbuilt(recipe.request);
  fs.readFileSync = new Proxy(fs.readFileSync, {
    apply: function apply(read, self, given: unknown[]): unknown {
      const [file, encoding] = given;
      const callers = typeof file === 'string' && !isLibrary(file) ? callersOf(apply) : [];
      // A project whose Jest loads TypeScript as ES modules can compile it.
      const compiles =
        unbuilt.files.has(file as string) && !callers.some((at) => at.includes('FileAsync'));
      const reach = compiles ? 'require' : 'runner';
      const text = calledByLoader(callers) ? instrumentedText(sources, file, reach) : null;
      if (text === null) return Reflect.apply(read, self, given) as unknown;
      return encoding ? text : Buffer.from(text);
    },
  });
  vm.createContext = new Proxy(vm.createContext, {
    apply(create, self, given: unknown[]) {
      const context = Reflect.apply(create, self, given) as vm.Context;
      const global = vm.runInContext('this', context) as typeof globalThis;
      if (!('__ft' in global)) runtime.shareWith(Object.defineProperties(global, prepared));
      return context;
    },
  });
  process.env.NODE_ENV ??= 'test';
  const require = createRequire(test.file);
  silenceTypeErrors(require);
  resolveToSources(require, unbuilt);
  const argv = {
    ...scriptOptions(root),
    _: [test.file],
    runTestsByPath: true,
    testNamePattern: namePattern(test),
    runInBand: true,
    // With this, no snapshot is written.
    ci: true,
    collectCoverage: false,
    watchman: false,
    passWithNoTests: true,
    cacheDirectory: path.join(cacheDir, 'jest'),
    reporters: ['summary'],
    verbose: true,
    testTimeout: 2 ** 31 - 1,
  };
  const { projects = [testHome(root)] } = argv as { projects?: string[] };
  const { results } = await (require('jest') as Jest)
    .runCLI(argv, projects)
    .catch((error: Error) => {
      throw runnerFailed('Jest', `could not start: ${revived('Error', error.message).message}`);
    });
  const [file] = results.testResults;
  const ran = file?.testResults.find(({ status }) => status === 'passed' || status === 'failed');
  if (ran === undefined && file?.testExecError) {
    const { message } = revived('Error', file.failureMessage ?? file.testExecError.message);
    throw runnerFailed(
      'Jest',
      `could not load ${path.basename(test.file)}:\n${message.trim().slice(0, 2000)}\n`,
    );
  }
  if (ran === undefined) return null;
  if (ran.status === 'passed') return { passed: true };
  const [, name = 'Error', message = ''] = /^(?:(\w+): )?(.*)/.exec(ran.failureMessages[0] ?? '')!;
  const checked = 'matcherResult' in Object(ran.failureDetails[0]) || message.includes('expect');
  return { passed: false, error: revived(checked ? 'AssertionError' : name, message) };
};
