/** The calls, tests or script that the user gave, each in the file that it belongs to. */
import { existsSync, statSync } from 'node:fs';
import { isOfNotebook } from '../../core/cells';
import { InputError } from '../../core/errors';
import { groupBy } from '../../core/lists';
import { namesIn } from '../../core/words';
import { findLanguage } from '../../languages/registry';
import { requireScriptFor } from '../../languages/target';
import { unusedSize } from '../search/sized-input';
import { oldName, type Change, type ReadFile } from './changed';
import { isCallable } from './judge';
import type { Entry } from './reviewer';
import type { Sides } from './sides';
import type { ChangesSpec } from './spec';
import type { Users } from './users';

const isInBoth = ({ text, language }: ReadFile): boolean =>
  language !== undefined && text.old !== null && text.new !== null;

const usesSize = (calls: NonNullable<ChangesSpec['calls']>, name: string): boolean =>
  calls.some(({ call, setup = '' }) => namesIn(`${setup} ${call}`).includes(name));

export function checkGiven(spec: ChangesSpec): void {
  const { calls = [], tests = [], sizes, script, paths = [], cell } = spec;
  requireScriptFor(spec);
  const refuse = (problem: string, nextStep: string): never => {
    throw new InputError('bad-option', problem, nextStep);
  };
  if (script && paths.length !== 1)
    refuse('--script needs the one file to run.', 'Name it, as in `review main.py --script`.');
  if (script && calls.length + tests.length > 0)
    refuse('A script takes no call or test.', 'Leave one of them out.');
  if (cell !== undefined && !paths.some((one) => isOfNotebook(one)))
    refuse('--cell needs a notebook.', 'Name it, as in `review sales.ipynb --cell 3`.');
  if (sizes && !usesSize(calls, sizes.name)) throw unusedSize(sizes.name);
}

/** `chosen` holds the changes that are to get a verdict. */
export async function givenEntries(
  spec: ChangesSpec,
  chosen: readonly Change[],
  sides: Sides,
  users: Users,
): Promise<Entry[]> {
  const { calls = [], tests = [], sizes, script, args, cwd, paths = [] } = spec;
  if (chosen.length === 0 || (calls.length + tests.length === 0 && !script)) return [];
  const named = paths
    .map(sides.inFolder)
    .filter((one) => findLanguage(one) && existsSync(one) && statSync(one).isFile());
  const own = await Promise.all(named.map((one) => users.fileAt(one)));
  if (script)
    return own
      .filter(isInBoth)
      .map((file) => ({ file, given: { script, args, cwd: cwd && sides.inFolder(cwd) } }));
  const files = [...new Set([...own, ...chosen.map(({ file }) => file)])].filter(isInBoth);

  const placed = new Map<(typeof calls)[number], Change | ReadFile>();
  for (const one of calls) {
    const [called, all] = [namesIn(one.call), namesIn(`${one.setup ?? ''} ${one.call}`)];
    const isNamed = (change: Change): boolean => {
      const [last, owner] = oldName(change).split('.').reverse();
      return (
        isCallable(change) && called.includes(last!) && (owner === undefined || all.includes(owner))
      );
    };
    const defines = ({ parts }: ReadFile): boolean =>
      parts.old.some(({ kind, name }) => kind !== 'import' && all.includes(name));
    const caller = async (): Promise<ReadFile | undefined> => {
      for (const change of chosen) {
        const found = (await users.callersOf(change)).find(({ file }) => defines(file));
        if (found) return found.file;
      }
      return undefined;
    };
    const place =
      chosen.find(isNamed) ??
      files.find(defines) ??
      (await caller()) ??
      own.find(isInBoth) ??
      (files.length === 1 ? files[0] : undefined);
    if (place === undefined)
      throw new InputError(
        'bad-call',
        `No changed file defines a name in ${one.call}.`,
        'Name the file in whose scope it is to run, as a path.',
      );
    placed.set(one, place);
  }
  const ofCalls = [...groupBy(calls, (one) => placed.get(one)!)].map(([place, group]): Entry => {
    const isSized = sizes && usesSize(group, sizes.name);
    const given = { calls: group, sizes: isSized ? sizes : undefined };
    return 'change' in place
      ? { file: place.file, name: place.name, change: place, given }
      : { file: place, given };
  });
  const fileFor = (test: string): ReadFile | undefined =>
    files.find(({ language }) => language === findLanguage(test.split('::')[0]!)) ?? files[0];
  const ofTests = [...groupBy(tests, fileFor)].flatMap(([file, group]) =>
    file ? { file, given: { tests: group } } : [],
  );
  return [...ofCalls, ...ofTests];
}
