/** Runs the tests that may reach a function, to see which do and what they give it. */
import { describeEffects } from '../../core/effects';
import { isAboutTheCall } from '../../core/errors';
import { plural } from '../../core/format';
import { groupBy } from '../../core/lists';
import { relativeTo } from '../../host/files';
import type { FoundFunction, FoundTest } from '../../languages/language';
import { testEntry } from '../../languages/project';
import { resolveProject, type Project, type ProjectSpec } from '../../languages/target';
import { howItEnded } from '../../observe/endings';
import { PassRunner, type RunOptions } from '../../observe/pass-runner';
import { ONE_CALL } from '../../observe/time';
import type { FoundCall, TestsRun } from './found';
import type { Candidate } from './guesses';

const MOST = { tests: 30, files: 4, seconds: 20, looks: 5 };

/** The tests whose text suggests that they reach it, the likeliest first. No code runs. */
export async function likelyTests(
  { root, file, language }: Pick<Project, 'root' | 'file' | 'language'>,
  name: string,
  signal?: AbortSignal,
): Promise<FoundTest[]> {
  const found = await (await language.syntax()).findTests({ root, file, name }, signal);
  return found.slice(0, MOST.tests);
}

export interface Recording {
  tests: TestsRun;
  calls: Candidate[];
  /** A passing test in which the function's first call returns. It runs some of them again. */
  asCall(): Promise<FoundCall | undefined>;
}

/** The tests are the user's own, so they run as they are. None begins after a side effect. */
export async function runTests(
  spec: ProjectSpec,
  project: Project,
  found: FoundFunction,
  options: RunOptions,
): Promise<Recording> {
  const likely = await likelyTests(project, found.name, options.signal);
  const target = { file: relativeTo(project.root, project.file), function: found.name };
  const isTarget = (one: typeof target): boolean =>
    one.file === target.file && one.function === target.function;
  const passes = new PassRunner(options);
  const tests: TestsRun = { ran: [], reaching: [], problems: [] };
  const [calls, passed] = [[] as Candidate[], new Set<string>()];
  const stopAt = performance.now() + MOST.seconds * 1000;

  for (const [file, own] of [...groupBy(likely, (test) => test.file)].slice(0, MOST.files)) {
    const seconds = (stopAt - performance.now()) / 1000;
    if (seconds <= 0 || passes.effects.length > 0) break;
    const ids = own.map(({ id }) => id);
    passes.say(`Running ${plural(ids.length, 'test')} in ${relativeTo(project.root, file)}`);
    const only = { ...target, line: found.startLine, tests: ids };
    try {
      const { sent, ended } = await passes.run(
        await resolveProject({ ...spec, root: project.root, file }),
        {
          pass: 'extract',
          entry: testEntry(ids[0]!),
          options: { files: [], skip: [], seconds, stopAtEffect: true, only },
          watch: true,
        },
      );
      const begun = [...sent.tested, ...sent.at].flatMap(({ test }) => test ?? []);
      // Of the test that was stopped, nothing is known.
      const stopped = ended === 'done' ? undefined : begun.at(-1);
      const isOf = (id: string) => (test?: string) => test === id || test?.startsWith(`${id}[`);
      tests.ran.push(...ids.filter((id) => begun.some(isOf(id)) && !isOf(id)(stopped)));
      tests.reaching.push(...new Set(sent.reached.filter(isTarget).map(({ test }) => test)));
      tests.problems.push(...sent.finished.flatMap(({ problem }) => problem ?? []));
      if (stopped) tests.problems.push(`${stopped} did not end.`);
      for (const { test, passed: isPassed } of sent.tested) if (isPassed) passed.add(test);
      for (const { call, setup } of sent.call.filter(isTarget))
        calls.push({ call, setup, origin: 'recorded', cost: -1 });
    } catch (error) {
      if (!isAboutTheCall(error)) throw error;
      tests.problems.push(error.message);
    }
  }
  if (passes.effects.length > 0) tests.problems.push(`A test ${describeEffects(passes.effects)}.`);
  const passing = tests.reaching.filter((test) => passed.has(test));
  return { tests, calls, asCall: () => returningIn(passing, found.name, project, passes, tests) };
}

/** A test may pass because the function raises, as it expects. */
async function returningIn(
  passing: string[],
  name: string,
  project: Project,
  passes: PassRunner,
  { problems }: TestsRun,
): Promise<FoundCall | undefined> {
  for (const test of passing.slice(0, MOST.looks)) {
    const tried = passes.effects.length === 0;
    const call = { test, origin: 'test', tried, lines: null } as const;
    if (!tried) return call;
    try {
      const request = { entry: testEntry(test, name), options: ONE_CALL, watch: true };
      const { outcome } = await passes.run(project, { pass: 'time', ...request });
      if (outcome?.kind === 'returned') return call;
      if (outcome) problems.push(`In ${test}, ${name} ${howItEnded(outcome)}.`);
    } catch (error) {
      if (!isAboutTheCall(error)) throw error;
      problems.push(error.message);
    }
  }
  return undefined;
}
