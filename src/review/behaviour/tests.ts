import { InputError } from '../../core/errors';
import type { TimeOptions } from '../../languages/protocol';
import type { Target } from '../../languages/target';
import type { PassResult } from '../../observe/pass';
import type { Both, Finding, TestResult } from '../format';
import { runReviewPass } from '../passes';
import type { Limits } from '../spec';

/** A test imports the original by its name, so the new text must stand in its place. */
export function targetsForTest(
  { old, new: next }: Both<Target>,
  test: string,
  name: string | null,
): Both<Target> {
  const wanted = { call: null, setup: null, test, function: name };
  const overrides = { ...next.overrides, [old.file]: next.overrides[next.file]! };
  return { old: { ...old, ...wanted }, new: { ...next, ...wanted, file: old.file, overrides } };
}

export function runTestOnce(target: Target, limits: Limits, watch = false): Promise<PassResult> {
  const options: TimeOptions = { budgetSeconds: 0 };
  limits.repeats.runs++;
  return runReviewPass(target, limits, { pass: 'time', options, watch, once: true });
}

async function resultOf(
  target: Target,
  limits: Limits,
  watch: boolean,
): Promise<{ result: TestResult; said: string }> {
  const { outcome } = await runTestOnce(target, limits, watch);
  const stopped =
    outcome?.kind === 'timeout' || outcome?.kind === 'crashed' ? outcome.kind : 'error';
  const said =
    outcome?.kind === 'raised' ? `: ${outcome.exception} ${outcome.message.split('\n')[0]}` : '';
  return { result: outcome?.test ?? stopped, said };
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

/** Throws `InputError` if the original cannot run the test. `watch` notices side effects. */
export async function compareTest(
  versions: Both<Target>,
  id: string,
  limits: Limits,
  watch: boolean,
): Promise<ComparedTest> {
  const targets = targetsForTest(versions, id, null);
  const runNew = (): ReturnType<typeof resultOf> =>
    resultOf(targets.new, limits, watch).catch((error: unknown) => {
      if (error instanceof InputError) return { result: 'error', said: `: ${error.problem}` };
      throw error;
    });
  const old = await resultOf(targets.old, limits, watch);
  if (old.result === 'timeout' || old.result === 'crashed')
    throw new InputError(
      'call-failed',
      `With the original, ${id} ${WORDS[old.result]}.`,
      'Choose another test, or raise the timeout.',
    );
  let next = await runNew();
  // A flaky test must fail twice.
  const fails = old.result === 'passed' && next.result !== 'passed' && next.result !== 'timeout';
  if (fails && (await limits.repeats.allowed())) next = await runNew();
  const results = { old: old.result, new: next.result };
  if (old.result === next.result) return { results, finding: null };
  const difference = {
    kind: 'test',
    where: id,
    old: WORDS[old.result],
    new: WORDS[next.result] + next.said,
  } as const;
  return {
    results,
    finding: {
      input: null,
      earlier: [],
      foundWith: null,
      origin: 'test',
      differences: [difference],
      test: null,
    },
  };
}
