import { InputError } from '../../core/errors';
import { testEntry } from '../../languages/project';
import type { Project } from '../../languages/target';
import type { PassResult } from '../../observe/pass';
import type { PassRunner } from '../../observe/pass-runner';
import { ONE_CALL } from '../../observe/time';
import type { Both, Finding, Side, TestResult } from '../format';
import { projectsForTests } from '../versions/in-place';
import { findingWithoutInput } from './finding';

/** How a test ends that uses a name or an argument which the code does not have. */
const LACKING = /^(Attribute|Import|ModuleNotFound|Name|Reference|Syntax|Type)Error$/;

function resultOf({ outcome }: PassResult<'time'>): {
  result: TestResult;
  said: string;
  lacks?: boolean;
} {
  const stopped =
    outcome?.kind === 'timeout' || outcome?.kind === 'crashed' ? outcome.kind : 'error';
  const said =
    outcome?.kind === 'raised' ? `: ${outcome.exception} ${outcome.message.split('\n')[0]}` : '';
  const lacks = outcome?.kind === 'raised' && LACKING.test(outcome.exception);
  return { result: outcome?.test ?? stopped, said, lacks };
}

const WORDS: Record<TestResult, string> = {
  passed: 'passes',
  failed: 'fails',
  error: 'has an error',
  timeout: 'does not end',
  crashed: 'crashes',
};

export interface ComparedTest {
  results: Both<TestResult>;
  finding: Finding | null;
}

/** A test that nobody asked for is given up on after this long, in the original. */
const FOUND_SECONDS = 20;

/** Throws `InputError` if the original cannot run the test. Only one that `isGiven` is watched for side effects. */
export async function compareTest(
  versions: Both<Project>,
  id: string,
  passes: PassRunner,
  isGiven: boolean,
): Promise<ComparedTest> {
  const projects = projectsForTests(versions);
  const once = {
    pass: 'time',
    entry: testEntry(id),
    options: ONE_CALL,
    watch: isGiven,
    once: true,
  } as const;
  const run = (side: Side) => {
    const most = isGiven || side === 'new' ? Infinity : FOUND_SECONDS;
    const timeoutSeconds = Math.min(most, passes.timeoutSeconds);
    return passes.run(projects[side], once, { timeoutSeconds }).then(resultOf);
  };
  const runNew = (): ReturnType<typeof run> =>
    run('new').catch((error: unknown) => {
      if (error instanceof InputError) return { result: 'error', said: `: ${error.problem}` };
      throw error;
    });
  const old = await run('old');
  if (old.result === 'timeout' || old.result === 'crashed')
    throw new InputError(
      'call-failed',
      `With the original, ${id} ${WORDS[old.result]}.`,
      'Choose another test, or raise the timeout.',
    );
  // Both versions run the new tests, and those may be written for what only the new one has.
  if (!isGiven && (old.result === 'error' || (old.result === 'failed' && old.lacks)))
    throw new InputError(
      'call-failed',
      `With the original, ${id} ${WORDS[old.result]}${old.said}.`,
    );
  let next = await runNew();
  // A flaky test must fail twice.
  const fails = old.result === 'passed' && next.result !== 'passed' && next.result !== 'timeout';
  if (fails && (await passes.mayRepeat())) next = await runNew();
  const results = { old: old.result, new: next.result };
  if (old.result === next.result) return { results, finding: null };
  const texts = { old: WORDS[old.result], new: WORDS[next.result] + next.said };
  return { results, finding: findingWithoutInput({ kind: 'test', where: id, ...texts }) };
}
