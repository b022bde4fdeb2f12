import fs from 'node:fs';
import { createRequire, syncBuiltinESMExports } from 'node:module';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { InputError } from '../../../../core/errors';
import { passFlags } from '../flags';
import { callersOf, instrumentedText } from './instrumented-reads';
import { revived, namePattern, runnerFailed, type Runner } from './runner';
import { commandFor, optionIn } from './test-script';
import { Unbuilt } from './unbuilt';
import { runnerVersion } from './versions';

/** Set for Vitest's worker process, to the request's file. The pass runs there too. */
export const VITEST_WORKER = 'FORETRACE_VITEST_WORKER';
/** Set if Vitest may leave some of the project's ES modules to Node. */
export const VITEST_IMPORTS = 'FORETRACE_VITEST_IMPORTS';

interface Task {
  type: string;
  tasks?: Task[];
  result?: { state: string; errors?: { name?: string; message?: string }[] };
}

interface Config {
  execArgv?: string[];
  poolOptions?: { forks?: { execArgv?: string[]; minForks?: number; maxForks?: number } };
  pool?: string;
  browser?: { enabled?: boolean };
  server?: { deps?: { external?: unknown[] } };
  experimental?: { fsModuleCache?: boolean; viteModuleRunner?: boolean };
  sequence: { sequencer: unknown };
  snapshotOptions?: object;
}

/** A test file in one of Vitest's projects. Before 2.1 it is a pair. */
type Specification =
  { project: { config: Config }; moduleId: string } | [{ config: Config }, string];

interface Plugins {
  resolveId: (id: string, importer?: string, ...rest: unknown[]) => Promise<{ id: string } | null>;
}

/** From Vite 6, each of a server's environments has its own plugins. */
interface Server {
  pluginContainer: Plugins;
  environments?: Record<string, { pluginContainer: Plugins }>;
}

/** Vitest 3 renamed `server`. */
type Project = { config: Config } & ({ vite: Server } | { server: Server });

interface Vitest {
  config: Config;
  projects: Project[];
  state: { getFiles(): Task[] };
  start(filters: string[]): Promise<unknown>;
  close(): Promise<void>;
}

interface VitestApi {
  createVitest(mode: 'test', options: object, vite: object): Promise<Vitest>;
}

const flattened = (task: Task): Task[] => [task, ...(task.tasks ?? []).flatMap(flattened)];

const partsOf = (one: Specification): [{ config: Config }, string] =>
  'moduleId' in one ? [one.project, one.moduleId] : one;

function nodeApiOf(from: string): Promise<VitestApi> {
  const manifest = createRequire(from).resolve('vitest/package.json');
  return import(
    pathToFileURL(path.join(path.dirname(manifest), 'dist', 'node.js')).href
  ) as Promise<VitestApi>;
}

/** What the `test` script tells Vitest about the surroundings of a test. */
function scriptOptions(root: string): object {
  const { args } = commandFor(root, 'vitest');
  const given = [
    ['config', optionIn(args, 'config', 'c').at(-1)],
    ['root', optionIn(args, 'root', 'r').at(-1)],
    ...['mode', 'environment', 'workspace'].map((name) => [name, optionIn(args, name).at(-1)]),
    ...['globals', 'dom'].map((name) => [name, args.includes(`--${name}`)]),
  ] as [string, unknown][];
  return Object.fromEntries(given.filter(([, value]) => value));
}

/** The preparing code may wait, which `--require` cannot. */
const PREPARING = ['--import', 'data:text/javascript,await(globalThis.__ft&&__ft.prepare())'];

const NEVER = 2 ** 31 - 1;

/** One worker process, no time limit, and no cache that compiled code goes into or comes from. */
const FIXED = {
  disableConsoleIntercept: true,
  testTimeout: NEVER,
  hookTimeout: NEVER,
  retry: 0,
  fileParallelism: false,
  minWorkers: 1,
  maxWorkers: 1,
  fsModuleCache: false,
};

const runsInNode = ({ pool = 'forks', browser }: Config): boolean =>
  !browser?.enabled && /^(threads|forks|vmThreads|vmForks)$/.test(pool);

/** Makes one of Vitest's projects run its tests in a process that Node starts with `flags`. */
function adapt(config: Config, flags: string[]): void {
  Object.assign(config, FIXED, { pool: 'forks', poolMatchGlobs: [] });
  // Vitest 4 reads the first of these, and earlier releases the second.
  config.execArgv = [...(config.execArgv ?? []), ...flags];
  const forks = config.poolOptions?.forks;
  const execArgv = [...(forks?.execArgv ?? []), ...flags];
  config.poolOptions = { forks: { ...forks, minForks: 1, maxForks: 1, execArgv } };
  if (config.browser) config.browser.enabled = false;
  if (config.experimental) config.experimental.fsModuleCache = false;
  Object.assign(config.snapshotOptions ?? {}, { updateSnapshot: 'none' });
  if (config.server?.deps?.external?.length || config.experimental?.viteModuleRunner === false)
    process.env[VITEST_IMPORTS] = '1';
}

/** A plugin of ours would not reach the projects that have a configuration of their own. */
function resolveToSources(projects: Project[], unbuilt: Unbuilt): void {
  const servers = new Set(projects.map((one) => ('vite' in one ? one.vite : one.server)));
  const holders = [...servers].flatMap((one) => Object.values(one.environments ?? { one }));
  for (const { pluginContainer: plugins } of holders) {
    const resolve = plugins.resolveId.bind(plugins);
    plugins.resolveId = async (name, importer, ...rest) => {
      const search = resolve(name, importer, ...rest);
      if (importer === undefined || name.includes('?')) return search;
      const { id } = (await search.catch(() => null)) ?? {};
      const [from, found] = [path.normalize(importer), id && path.normalize(id)];
      const source = unbuilt.sourceFor(name, from, ['node', 'import'], found);
      return source === null ? search : { id: source.replaceAll(path.sep, '/') };
    };
  }
}

/** Runs the project's Vitest, with this pass loaded into its worker process ahead of the test. */
export const runVitest: Runner = async (test, { sources, recipe }) => {
  const { root, dir, cacheDir, pass, prepare } = recipe.request;
  Object.assign(process.env, {
    TEST: 'true',
    VITEST: 'true',
    NODE_ENV: process.env.NODE_ENV ?? 'test',
  });
  process.env[VITEST_WORKER] = path.join(dir, 'request.json');
  const options = {
    ...scriptOptions(root),
    ...FIXED,
    ...(runnerVersion('vitest', test.file).startsWith('4.') && {
      experimental: { fsModuleCache: false },
    }),
    watch: false,
    cache: false,
    passWithNoTests: true,
    allowOnly: true,
    reporters: [{}],
    coverage: { enabled: false },
    typecheck: { enabled: false },
    testNamePattern: namePattern(test),
  };
  const api = await nodeApiOf(test.file);
  const vitest = await api
    .createVitest('test', options, { cacheDir: path.join(cacheDir, 'vite') })
    .catch((error: Error) => {
      throw runnerFailed('Vitest', `could not start: ${revived('Error', error.message).message}`);
    });
  const configs = [...new Set([vitest, ...vitest.projects].map((project) => project.config))];
  const inNode = configs.filter(runsInNode);
  const flags = [...passFlags(pass), '--require', __filename, ...(prepare ? PREPARING : [])];
  for (const config of configs) adapt(config, flags);
  resolveToSources(vitest.projects, new Unbuilt(recipe.request));
  let runsElsewhere = false;
  // Vitest runs each file whose name holds the one given, in each project that includes it.
  vitest.config.sequence.sequencer = class {
    sort(all: Specification[]): Specification[] {
      const own = all.filter((one) => path.resolve(partsOf(one)[1]) === test.file);
      const chosen = own.filter((one) => inNode.includes(partsOf(one)[0].config)).slice(0, 1);
      runsElsewhere = own.length > 0 && chosen.length === 0;
      return chosen;
    }
  };
  // Only now, so that Vitest's own configuration is read as it is.
  fs.promises.readFile = new Proxy(fs.promises.readFile, {
    apply: function apply(read, self, given: unknown[]): unknown {
      // A `?raw` import, a plugin or a global set-up that reads a source file gets the real text.
      const forLoader = callersOf(apply)[0]?.includes('loadAndTransform');
      const text = forLoader ? instrumentedText(sources, given[0]) : null;
      return text === null ? (Reflect.apply(read, self, given) as unknown) : Promise.resolve(text);
    },
  });
  syncBuiltinESMExports();
  await vitest.start([test.file]).catch((error: NodeJS.ErrnoException) => {
    // The project's configuration leaves the file out, so no test of it runs.
    if (error.code !== 'VITEST_FILES_NOT_FOUND') throw error;
  });
  const files = vitest.state.getFiles().filter(({ result }) => result !== undefined);
  const tasks = files.flatMap(flattened);
  // This runs the project's global teardown.
  await vitest.close();
  if (runsElsewhere) {
    throw new InputError(
      'unsupported',
      `Vitest runs ${path.basename(test.file)} in a browser or a pool of the project's own, where Foretrace cannot follow.`,
      'Give a call, or a test that runs in Node.',
    );
  }

  const ran = tasks.find(
    ({ type, result }) => type === 'test' && /^(pass|fail)$/.test(result?.state ?? ''),
  );
  if (ran?.result!.state === 'pass') return { passed: true };
  const failed = ran ?? tasks.find(({ result }) => result?.errors?.length);
  if (failed === undefined) return null;
  const { name = 'Error', message = '' } = failed.result!.errors?.[0] ?? {};
  const error = revived(name, message);
  if (failed !== tasks[0] || tasks.length > 1) return { passed: false, error };
  throw runnerFailed(
    'Vitest',
    `could not load ${path.basename(test.file)}: ${name}: ${error.message.replace(/\.$/, '')}.`,
  );
};
