/** Writes a test for a difference, and runs it in both versions before anybody sees it. */
import path from 'node:path';
import { isAboutTheCall } from '../../core/errors';
import type { Expectation, InputSyntax, TestWanted } from '../../languages/inputs';
import type { Trial } from '../../languages/trial';
import type { PassRunner } from '../../observe/pass-runner';
import { TrialRunner } from '../../observe/trials';
import type { Input, Side } from '../format';
import { projectsForTests } from '../versions/in-place';
import type { Versions } from '../versions/types';
import type { Examined } from './examiner';

const MOST_TESTS = 4;
/** For a new version that is known not to end. */
const LEAST_SECONDS = 0.5;

/** The tests that might show the difference, the best first. */
function testsFor(
  { after = [], trials: { old }, elsewhere = false }: Examined,
  input: Input,
  expectations: readonly Expectation[],
  { pairs: [pair] }: Versions,
  syntax: InputSyntax,
): string[] {
  const texts = [...after, input].flatMap(({ setup, call }) => [setup, call]);
  const declaredIn = (text: string): string[] =>
    syntax.findStatements(text).flatMap(({ names }) => names);
  const [assigned, own] = [new Set(texts.flatMap(declaredIn)), new Set(declaredIn(pair!.text.old))];
  const write = (expectation: Expectation, drains: boolean): string => {
    const { literal = '', expression = '' } = expectation as Record<string, string>;
    const used = [...texts, literal && `(${literal})`, expression].flatMap((text) =>
      syntax.findNames(text),
    );
    const names = [...new Set(used)]
      .filter((name) => own.has(name) && !assigned.has(name) && name !== 'result')
      .sort();
    const wanted: TestWanted = {
      ...{ file: pair!.file.old, text: pair!.text.old, names, earlier: [...after], ...input },
      ...{ expectation, drains, awaited: old.awaited, elsewhere },
    };
    return syntax.writeTest(wanted);
  };
  // A generator raises only once it is read.
  const ways = old.ending === 'raised' ? [false, true] : [old.lazy];
  const tests = expectations.flatMap((one) => ways.map((drains) => write(one, drains)));
  return [...new Set(tests)].slice(0, MOST_TESTS);
}

/** The first test that passes on the original and fails on the new version. Null if none does. */
export async function checkedTest(
  smallest: Examined,
  input: Input,
  expectations: readonly Expectation[],
  { versions, syntax, passes }: { versions: Versions; syntax: InputSyntax; passes: PassRunner },
): Promise<string | null> {
  const projects = projectsForTests(versions.projects);
  const { guarded, trials } = smallest;
  const hangs = trials.new.ending === 'timeout';
  const run = async (side: Side, test: string): Promise<Trial['ending']> => {
    const { module, ...input } = syntax.testAsCall(test, versions.pairs[0]!.file.old);
    let project = projects[side];
    if (module) {
      const file = path.join(project.root, module.file);
      project = { ...project, file, overrides: { ...project.overrides, [file]: module.text } };
    }
    const seconds =
      hangs && side === 'new'
        ? Math.min(smallest.seconds, Math.max(LEAST_SECONDS, 20 * trials.old.seconds))
        : passes.timeoutSeconds;
    const runner = new TrialRunner(project, { observe: [], files: [], unseeded: true }, passes);
    try {
      const request = { ...input, variables: [], fresh: false, guarded, seconds };
      return (await runner.run([request], 0))[0]!.ending;
    } catch (error) {
      if (isAboutTheCall(error)) return 'invalid';
      throw error;
    }
  };
  const fails = (ending: Trial['ending']): boolean =>
    ending === 'raised' || ending === 'crashed' || (hangs && ending === 'timeout');

  for (const test of testsFor(smallest, input, expectations, versions, syntax)) {
    if (!guarded && !(await passes.mayRepeat())) break;
    passes.say('Running the test for the difference');
    if ((await run('old', test)) === 'returned' && fails(await run('new', test))) return test;
  }
  return null;
}
