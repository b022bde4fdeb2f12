/** Finds the calls that a project's doctests and tests make. */
import path from 'node:path';
import { isAboutTheCall } from '../../core/errors';
import { seededRandom, shuffled } from '../../core/random';
import { Extracted } from '../../languages/extract-protocol';
import type { FoundTest } from '../../languages/language';
import { languageOf } from '../../languages/registry';
import { projectRoot, readSource, resolveTarget, type TargetSpec } from '../../languages/target';
import { messagesOf, runPass } from '../../observe/pass';
import type { ConfirmRepeat } from '../../observe/repeats';
import { groupBy } from '../../core/lists';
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

export interface GatherOptions extends Watching {
  runtimes?: TargetSpec['runtimes'];
  timeoutSeconds: number;
  maxMemoryBytes?: number;
  confirmRepeat?: ConfirmRepeat;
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
  const turns = new Map<string, Promise<unknown>>();
  const covered = new Set<string>();
  let done = 0;
  const run = async (test: FoundTest, signal: AbortSignal): Promise<void> => {
    if (covered.has(test.file)) return;
    if (performance.now() > stopAt) return void (found.outOfTime = true);
    await extract(test, { ...options, signal }, found.problems, (item, root) => {
      if (item.kind === 'whole-file') return void covered.add(test.file);
      if (item.kind === 'test') {
        const { seconds, passed } = item;
        return void found.tests.push({ file: test.file, test: item.test, seconds, passed });
      }
      const about = { file: path.resolve(root, item.file), function: item.function };
      // A project inside this one has another root, where the test's id would mean nothing.
      if (item.kind === 'reached' && projectRoot(about.file) !== root) return;
      if (item.kind === 'reached') found.reached.push({ ...about, test: item.test });
      else found.calls.push({ ...about, call: item.call, setup: item.setup || undefined });
    });
  };
  await eachAtMost(inTurn(tests, options.seed), options.jobs, signal, async (test, signal) => {
    // One file's tests never run at once: they may share files, and the first may cover them all.
    const turn = (turns.get(test.file) ?? Promise.resolve()).then(() => run(test, signal));
    turns.set(test.file, turn);
    await turn;
    onProgress?.({ doing: 'Running tests', done: ++done, total: tests.length });
  });
  return { ...found, problems: [...new Set(found.problems)] };
}

/** Takes one from each list, round after round. */
export function* dealt<Item>(lists: readonly (readonly Item[])[]): Generator<Item> {
  for (let round = 0; lists.some((list) => round < list.length); round++) {
    for (const list of lists) if (round < list.length) yield list[round]!;
  }
}

/** So that every file has had its turn if time runs out. */
function inTurn(tests: FoundTest[], seed: number): Iterable<FoundTest> {
  const random = seededRandom(seed);
  const byFile = groupBy(tests, ({ file }) => file).values();
  return dealt([...byFile].map((own) => shuffled(own, random)));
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

async function extract(
  test: FoundTest,
  { runtimes, timeoutSeconds, maxMemoryBytes, signal, confirmRepeat }: GatherOptions,
  problems: string[],
  take: (item: Extracted, root: string) => void,
): Promise<void> {
  try {
    const target = await resolveTarget({ file: test.file, test: test.id, runtimes });
    const limits = { timeoutSeconds, maxMemoryBytes, signal };
    const result = await runPass(target, { pass: 'extract', watch: true, ...limits });
    const [{ ended }, effects] = [result, messagesOf(result, 'effect')];
    const declined = effects.length > 0 && (await confirmRepeat?.(effects, Infinity)) === false;
    if (declined)
      problems.push(`Tests in ${path.basename(test.file)} have side effects, and were left out.`);
    for (const { value } of messagesOf(result, 'result')) {
      const item = Extracted.parse(value);
      if (!declined || item.kind === 'whole-file') take(item, target.root);
    }
    const how = ended === 'timeout' ? `took over ${timeoutSeconds} s` : 'crashed';
    if (ended !== 'done') problems.push(`A test in ${path.basename(test.file)} ${how}.`);
  } catch (error) {
    if (!isAboutTheCall(error)) throw error;
    problems.push(error.message);
  }
}
