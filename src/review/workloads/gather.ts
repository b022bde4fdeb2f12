/** What a review starts from: the given calls and tests, or else saved or found ones. */
import path from 'node:path';
import { InputError } from '../../core/errors';
import { isSameInvocation, loadingIn } from '../../core/invocation';
import { goesBy, lastName } from '../../core/scope';
import { shellWord } from '../../host/programs';
import type { Syntax } from '../../languages/language';
import { readSource } from '../../languages/target';
import { savedCalls, type SavedCall } from '../../check/saved-calls';
import type { Seed, Seeds } from '../behaviour/seeds';
import { keyOf, type Input } from '../format';
import { unusedSize, usesName } from '../search/sized-input';
import type { ReviewOptions, ReviewSpec } from '../spec';
import { changedFunctions } from '../versions/changes';
import { once } from '../versions/shared';
import type { Versions } from '../versions/types';
import { isFair } from './aim';
import { examplesOf, tidy } from './examples';
import { findWorkloads, type Workloads } from './find';

const MOST = { functions: 8, foundTests: 3, testFiles: 3, callsFromTests: 60, ownCases: 3 };

const flagsFor = ({ prepare, root, envFile }: SavedCall): string =>
  Object.entries({ prepare, root, 'env-file': envFile })
    .flatMap(([flag, value]) => (value ? `--${flag} ${shellWord(value)}` : []))
    .join(' ');

export async function gatherSeeds(
  spec: ReviewSpec,
  versions: Versions,
  syntax: Syntax,
  options: ReviewOptions,
): Promise<Seeds> {
  const { signal } = options;
  const { root, language, file } = versions.projects.old;
  const pair = versions.pairs[0]!;
  const functions = syntax.findFunctions(pair.text.old, file);
  const changed = versions.isFocused
    ? []
    : changedFunctions(pair, syntax).flatMap(({ old }) => old?.name ?? []);
  const given = (spec.calls ?? []).map(tidy).filter(({ call }) => call !== '');
  const words = new Set(given.flatMap(({ call }) => call.split(/[^\p{L}\p{N}_$]+/u)));
  const called = functions.filter(({ name }) => words.has(lastName(name))).map(({ name }) => name);
  const named = functions.flatMap(({ name }) => (goesBy(name, spec.function) ? name : []));
  const isAlone = named.length > 0 && given.length === 0 && !spec.tests?.length;
  const near = isAlone ? named : [...new Set([...named, ...changed, ...called])];
  // When only a helper in another file changed, any of this file's functions may show it.
  const names = (near.length > 0 ? near : functions.map(({ name }) => name)).slice(
    0,
    MOST.functions,
  );

  const examples = functions.flatMap((found) =>
    names.includes(found.name) ? examplesOf(found, syntax) : [],
  );
  const reaching = [];
  for (const name of spec.findTests === false ? [] : names)
    reaching.push(
      ...(await once(versions, 'old', ['tests', file, name], () =>
        syntax.findTests({ root, file, name }, signal),
      )),
    );
  const foundTests = [...new Set(reaching.map(({ id }) => id))].slice(0, MOST.foundTests);
  const fromTests: Input[] = [];
  for (const testFile of [...new Set(reaching.map((test) => test.file))].slice(0, MOST.testFiles)) {
    // Running a test that cannot be read says why.
    const text = await readSource(path.resolve(root, testFile)).catch(() => '');
    const calls = names.flatMap((name) => syntax.inputs.findCalls(text, lastName(name)));
    // A call that needs the test's own variables would only fail.
    const known = new Set(syntax.inputs.findNames(pair.text.old));
    const closed = calls.filter((call) =>
      syntax.inputs.findNames(call).every((name) => known.has(name)),
    );
    fromTests.push(...closed.slice(0, MOST.callsFromTests).map((call) => ({ setup: '', call })));
  }

  let [calls, tests] = [given, spec.tests ?? []];
  let unused: SavedCall | undefined;
  if (calls.length + tests.length === 0) {
    const all = names.flatMap((name) => savedCalls(root, pair.file.old, name));
    // How a saved call loads the project is somebody else's word, until the user gives it too.
    const { given: loading } = versions.projects.old;
    const saved = all.filter((one) => isSameInvocation({ ...loading, ...loadingIn(one) }, loading));
    unused = all.find((one) => !saved.includes(one));
    const own = saved.flatMap(({ call, setup }) => (call ? [tidy({ call, setup })] : []));
    calls = own.slice(0, MOST.ownCases);
    tests = calls.length > 0 ? [] : saved.flatMap(({ test }) => test ?? []).slice(0, 1);
  }
  let workloads: Workloads = { cases: [], found: [], endless: [], notes: [] };
  // Sizes need a call that uses them, which no found one does.
  if (calls.length + tests.length === 0 && !spec.sizes) {
    const advice = unused && ` To use the saved one, add:\n${flagsFor(unused)}`;
    workloads = await findWorkloads(spec, versions, syntax, options, advice);
  }

  const { sizes } = spec;
  const values = [...new Set(sizes?.values)].sort((a, b) => a - b);
  const sized = ({ setup, call }: Input): Seeds['cases'] =>
    sizes && usesName({ setup, call }, sizes.name, syntax.inputs)
      ? values.map((value) => ({
          setup: [language.declare(sizes.name, String(value)), setup].filter(Boolean).join('\n'),
          call,
          test: null,
          size: { name: sizes.name, value },
        }))
      : [{ setup, call, test: null, size: null }];
  const cases = [
    ...workloads.cases,
    ...calls.flatMap(sized),
    ...tests.map((test) => ({ setup: '', call: null, test, size: null })),
  ];
  if (sizes && cases.every(({ size }) => size === null)) throw unusedSize(sizes.name);
  if (sizes && calls.some(({ setup }) => syntax.inputs.findAssigned(setup).includes(sizes.name))) {
    throw new InputError(
      'bad-option',
      `The set-up gives ${sizes.name} a value of its own.`,
      'Remove that line, so that each size can take its place.',
    );
  }
  const found = [
    ...examples.map((input): Seed => ({ input, origin: 'example' })),
    ...workloads.found,
    ...fromTests.map((input): Seed => ({ input, origin: 'test' })),
  ];
  const runsInBoth = isFair(pair, syntax);
  const endless = new Set(workloads.endless.map(keyOf));
  return {
    cases,
    found: found.filter(({ input }) => !endless.has(keyOf(input)) && runsInBoth(input)),
    tests: [...new Set([...cases.flatMap(({ test }) => test ?? []), ...foundTests])],
    notes: workloads.notes,
  };
}
