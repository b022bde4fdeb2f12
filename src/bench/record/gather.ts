/** Finds the calls that a project's doctests and tests make. */
import path from 'node:path';
import { isAboutTheCall } from '../../core/errors';
import { seededRandom, shuffled } from '../../core/random';
import type { FoundTest } from '../../languages/language';
import { testEntry } from '../../languages/project';
import { languageOf } from '../../languages/registry';
import { projectRoot, readSource, resolveProject, type TargetSpec } from '../../languages/target';
import { PassRunner, type RunOptions } from '../../observe/pass-runner';
import { groupBy, interleaved } from '../../core/lists';
import { eachAtMost } from '../runner/each';
import type { Watching } from '../../core/progress';

/** `file` is absolute. */
export type Candidate = Pick<TargetSpec, 'file' | 'call' | 'setup' | 'test' | 'function'>;

export interface Gathered {
  /** Those that can be made on their own, and those that need their test around them. */
  calls: Candidate[];
  reached: Candidate[];
  tests: (Candidate & { seconds: number; passed: boolean })[];
  testsFound: number;
  /** Why some tests did not run. */
  problems: string[];
  outOfTime: boolean;
}

export interface GatherOptions extends Watching, Omit<RunOptions, 'onProgress'> {
  runtimes?: TargetSpec['runtimes'];
  timeoutSeconds: number;
  /** No test is begun after this long. */
  seconds: number;
  jobs: number;
  seed: number;
}

export async function gather(files: string[], options: GatherOptions): Promise<Gathered> {
  const { signal, onProgress } = options;
  const tests = await testsAmong(files, signal);
  const testFiles = new Set(tests.map(({ file }) => file));
  const found: Gathered = {
    calls: [],
    reached: [],
    tests: [],
    testsFound: tests.length,
    problems: [],
    outOfTime: false,
  };
  for (const file of files.filter((each) => !testFiles.has(each))) {
    signal?.throwIfAborted();
    found.calls.push(...(await documentedCalls(file)));
  }

  const stopAt = performance.now() + options.seconds * 1000;
  const queues = new Map<string, Promise<unknown>>();
  const covered = new Set<string>();
  let done = 0;
  const run = async (test: FoundTest, signal: AbortSignal): Promise<void> => {
    if (covered.has(test.file)) return;
    if (performance.now() > stopAt) return void (found.outOfTime = true);
    if (await extract(test, { ...options, signal }, found)) covered.add(test.file);
  };
  await eachAtMost(acrossFiles(tests, options.seed), options.jobs, signal, async (test, signal) => {
    // One file's tests never run at once: they may share files, and the first may cover them all.
    const queued = (queues.get(test.file) ?? Promise.resolve()).then(() => run(test, signal));
    queues.set(test.file, queued);
    await queued;
    onProgress?.({ doing: 'Running tests', done: ++done, total: tests.length });
  });
  return { ...found, problems: [...new Set(found.problems)] };
}

/** So that every file has had a test run if time runs out. */
function acrossFiles(tests: FoundTest[], seed: number): FoundTest[] {
  const random = seededRandom(seed);
  const byFile = groupBy(tests, ({ file }) => file).values();
  return interleaved([...byFile].map((own) => shuffled(own, random)));
}

async function testsAmong(files: string[], signal?: AbortSignal): Promise<FoundTest[]> {
  const tests: FoundTest[] = [];
  for (const [language, own] of groupBy(files, languageOf)) {
    const syntax = await language.syntax();
    for (const [root, inRoot] of groupBy(own, projectRoot)) {
      const wanted = new Set(inRoot);
      const found = await syntax.findTests({ root }, signal);
      tests.push(...found.filter(({ file }) => wanted.has(file)));
    }
  }
  return tests;
}

async function documentedCalls(file: string): Promise<Candidate[]> {
  const text = await readSource(file).catch(() => '');
  const functions = (await languageOf(file).syntax()).findFunctions(text, file);
  return functions.flatMap(({ name, examples }) =>
    examples.map(({ setup, call }) => ({ file, function: name, call, setup: setup || undefined })),
  );
}

/** Runs the test and adds to `found`. Says whether the pass took on the test's whole file. */
async function extract(
  { file, id }: FoundTest,
  { runtimes, timeoutSeconds, maxMemoryBytes, signal, confirmRepeat }: GatherOptions,
  found: Gathered,
): Promise<boolean> {
  const name = path.basename(file);
  try {
    const project = await resolveProject({ file, runtimes });
    const passes = new PassRunner({ timeoutSeconds, maxMemoryBytes, signal, confirmRepeat });
    const { sent, ended } = await passes.run(project, {
      pass: 'extract',
      entry: testEntry(id),
      options: {},
      watch: true,
    });
    const located = <Item extends { file: string }>(item: Item): Item => ({
      ...item,
      file: path.resolve(project.root, item.file),
    });
    if (await passes.mayRepeat()) {
      found.tests.push(...sent.tested.map((tested) => ({ file, ...tested })));
      found.calls.push(
        ...sent.call.map((call) => ({ ...located(call), setup: call.setup || undefined })),
      );
      // A project inside this one has another root, where the test's id would mean nothing.
      const isOwn = (item: Candidate): boolean => projectRoot(item.file) === project.root;
      found.reached.push(...sent.reached.map(located).filter(isOwn));
    } else found.problems.push(`Tests in ${name} have side effects, and were left out.`);
    const how = ended === 'timeout' ? `took over ${timeoutSeconds} s` : 'crashed';
    if (ended !== 'done') found.problems.push(`A test in ${name} ${how}.`);
    return sent.wholeFile.length > 0;
  } catch (error) {
    if (!isAboutTheCall(error)) throw error;
    found.problems.push(error.message);
    return false;
  }
}
