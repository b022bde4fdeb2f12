/** Finds the calls that a project's doctests and tests make. */
import { groupBy } from '../../core/lists';
import type { FoundTest } from '../../languages/language';
import { languageOf } from '../../languages/registry';
import { readSource, rootOf } from '../../languages/target';
import type { Candidate, Findings, GatherOptions } from './findings';
import { TestRuns } from './test-runs';

export interface Gathered extends Findings {
  testsFound: number;
  /** Why some tests did not run. */
  problems: string[];
}

export async function gather(files: string[], options: GatherOptions): Promise<Gathered> {
  const tests = await testsAmong(files, options);
  const testFiles = new Set(tests.map(({ file }) => file));
  const documented: Candidate[] = [];
  for (const file of files.filter((each) => !testFiles.has(each))) {
    options.signal?.throwIfAborted();
    documented.push(...(await documentedCalls(file)));
  }
  const runs = new TestRuns(tests, options);
  const found = await runs.run();
  const calls = [...documented, ...found.calls];
  return { ...found, calls, testsFound: tests.length, problems: [...runs.problems] };
}

async function testsAmong(files: string[], options: GatherOptions): Promise<FoundTest[]> {
  const tests: FoundTest[] = [];
  for (const [language, own] of groupBy(files, languageOf)) {
    const syntax = await language.syntax();
    for (const [root, inRoot] of groupBy(own, (file) => rootOf(file, options))) {
      const wanted = new Set(inRoot);
      const found = await syntax.findTests({ root }, options.signal);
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
