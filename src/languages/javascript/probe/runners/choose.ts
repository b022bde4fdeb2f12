import { existsSync, realpathSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { InputError, orNothing } from '../../../../core/errors';
import type { ProbeRequest } from '../../../protocol';
import { isSource } from '../../source/extensions';
import { ID_SEPARATOR } from '../../source/test-ids';
import { howToInstall } from '../load/workspace';
import { dependenciesOf, testCommands, type RunnerName } from './test-script';

/** `FILE::TITLE`; or a title in the target file; or a file with one test, whose title is then empty. */
export function locateTest(
  test: string,
  { root, file: target, overrides }: ProbeRequest,
): {
  file: string;
  title: string;
} {
  const [head = '', ...rest] = test.split(ID_SEPARATOR);
  if (!isSource(head)) return { file: target, title: test };
  const file = path.resolve(root, head);
  if (file in overrides) return { file, title: rest.join(ID_SEPARATOR) };
  if (existsSync(file)) return { file: realpathSync.native(file), title: rest.join(ID_SEPARATOR) };
  throw new InputError(
    'not-found',
    `The test file ${head} does not exist.`,
    `Give its path from ${root}.`,
  );
}

const isInstalled = (name: string, from: string): boolean =>
  orNothing(() => createRequire(from).resolve(`${name}/package.json`)) !== undefined;

/** The runner that the file imports; else the one that the project's `test` script or manifest names. */
export function chooseRunner(file: string, text: string, root: string): RunnerName {
  const imported =
    /(?:from|require\(|import\()\s*['"](node:test|vitest|@jest\/globals|mocha)['"]/.exec(text)?.[1];
  if (imported === 'node:test') return imported;
  const [commands, dependencies] = [testCommands(root), dependenciesOf(root)];
  const known = ['vitest', 'jest', 'mocha'] as const;
  const name =
    known.find((one) => imported?.includes(one)) ??
    known.find((one) => commands.some(({ runner }) => runner === one)) ??
    known.find((one) => dependencies.includes(one)) ??
    known.find((one) => isInstalled(one, file));
  if (name === undefined) {
    throw new InputError(
      'missing-tool',
      `No test runner was found for ${path.basename(file)}.`,
      'Foretrace runs tests of node:test, Vitest, Jest and Mocha. For another runner, give a call.',
    );
  }
  if (isInstalled(name, file)) return name;
  throw new InputError(
    'missing-tool',
    `${path.basename(file)} needs ${name}, which is not installed.`,
    howToInstall(root),
  );
}
