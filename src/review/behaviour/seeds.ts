import path from 'node:path';
import { InputError } from '../../core/errors';
import { isSameInvocation, loadingIn } from '../../core/invocation';
import { lastName } from '../../core/scope';
import { withPlainLineEndings } from '../../host/files';
import { shellWord } from '../../host/programs';
import type { Syntax } from '../../languages/language';
import { readSource } from '../../languages/target';
import { savedCalls, type SavedCall } from '../../check/saved-calls';
import type { Case, Input, Origin } from '../format';
import { usesName } from '../search/sized-input';
import type { ReviewSpec } from '../spec';
import { changedFunctions } from '../versions/changes';
import type { Versions } from '../versions/types';

export interface Seed {
  input: Input;
  origin: Origin;
}

/** What a review starts from. */
export interface Seeds {
  /** What is timed. Its calls are the given inputs. */
  cases: Pick<Case, 'setup' | 'call' | 'test' | 'size' | 'script'>[];
  /** Examples in the documentation, and calls that stand in tests. */
  found: Seed[];
  /** Tests to run in both versions, the given ones first. */
  tests: string[];
}

const MOST = { functions: 8, foundTests: 3, testFiles: 3, callsFromTests: 60, ownCases: 3 };

/** With common indentation and a closing semicolon removed, so that more can be put around it. */
function tidy({ setup = '', call }: { setup?: string; call: string }): Input {
  const lines = withPlainLineEndings(setup).trimEnd().split('\n');
  const indent = Math.min(...lines.filter((line) => line.trim()).map((line) => line.search(/\S/)));
  const plain = lines
    .map((line) => line.slice(indent))
    .join('\n')
    .replace(/^\n+/, '');
  return { setup: plain, call: withPlainLineEndings(call).trim().replace(/;$/, '') };
}

const flagsFor = ({ prepare, root, envFile }: SavedCall): string =>
  Object.entries({ prepare, root, 'env-file': envFile })
    .flatMap(([flag, value]) => (value ? `--${flag} ${shellWord(value)}` : []))
    .join(' ');

export async function gatherSeeds(
  spec: ReviewSpec,
  versions: Versions,
  syntax: Syntax,
  signal?: AbortSignal,
): Promise<Seeds> {
  const { root, language, file } = versions.projects.old;
  const pair = versions.pairs[0]!;
  const functions = syntax.findFunctions(pair.text.old, file);
  const changed = changedFunctions(pair, syntax).flatMap(({ old }) => old?.name ?? []);
  const given = (spec.calls ?? []).map(tidy).filter(({ call }) => call !== '');
  const words = new Set(given.flatMap(({ call }) => call.split(/[^\p{L}\p{N}_$]+/u)));
  const called = functions.filter(({ name }) => words.has(lastName(name))).map(({ name }) => name);
  // When only a helper in another file changed, any of this file's functions may show it.
  const near = [...new Set([...(spec.function ? [spec.function] : []), ...changed, ...called])];
  const names = (near.length > 0 ? near : functions.map(({ name }) => name)).slice(
    0,
    MOST.functions,
  );

  // A doctest's set-up is all that stands above it, with the examples that need none.
  const apart = (inputs: Input[]): Input[] => {
    const alone = new Set<string>();
    return inputs.map(({ setup, call }) => {
      const assigned = syntax.inputs.findAssigned(setup);
      const own = setup
        .split('\n')
        .filter((line) => !alone.has(line))
        .join('\n');
      if (!syntax.inputs.findNames(call).some((name) => assigned.includes(name))) alone.add(call);
      return { setup: own, call };
    });
  };
  const examples = functions.flatMap((found) =>
    names.includes(found.name) ? apart(found.examples.map(tidy)) : [],
  );
  const reaching = [];
  for (const name of spec.findTests === false ? [] : names)
    reaching.push(...(await syntax.findTests({ root, file, name }, signal)));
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
    calls = (own.length > 0 ? own : examples).slice(0, MOST.ownCases);
    tests =
      calls.length > 0
        ? []
        : [...saved.flatMap(({ test }) => test ?? []), ...foundTests].slice(0, 1);
  }
  if (calls.length + tests.length === 0) {
    throw new InputError(
      'nothing-to-run',
      changed.length > 0
        ? `There is no call, example or test for what changed: ${changed.join(', ')}.`
        : 'There is nothing to run.',
      `Give a call (--call EXPR), a test (--test ID) or --script.${unused ? ` To use the saved one, add:\n${flagsFor(unused)}` : ''}`,
    );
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
    ...calls.flatMap(sized),
    ...tests.map((test) => ({ setup: '', call: null, test, size: null })),
  ];
  if (sizes && cases.every(({ size }) => size === null)) {
    throw new InputError(
      'bad-option',
      `No call or set-up uses the size ${sizes.name}.`,
      `Use it as a variable, such as in --call "f(${sizes.name})".`,
    );
  }
  if (sizes && calls.some(({ setup }) => syntax.inputs.findAssigned(setup).includes(sizes.name))) {
    throw new InputError(
      'bad-option',
      `The set-up gives ${sizes.name} a value of its own.`,
      'Remove that line, so that each size can take its place.',
    );
  }
  return {
    cases,
    found: [
      ...examples.map((input): Seed => ({ input, origin: 'example' })),
      ...fromTests.map((input): Seed => ({ input, origin: 'test' })),
    ],
    tests: [...new Set([...tests, ...foundTests])],
  };
}
