import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import {
  createFilesMatcher,
  createPathsMatcher,
  getTsconfig,
  parseTsconfig,
  type TsConfigResult,
} from 'get-tsconfig';
import { InputError, messageOf, orNothing } from '../../../../core/errors';
import { isTypeScript } from '../../source/extensions';
import type { TypeScriptOptions } from '../compile/job';

/** What a project's package.json and tsconfig.json say about one of its files. */

function remembered<Value>(find: (key: string) => Value): (key: string) => Value {
  const known = new Map<string, Value>();
  return (key) => {
    if (!known.has(key)) known.set(key, find(key));
    return known.get(key)!;
  };
}

const packageIsModule: (folder: string) => boolean = remembered((folder) => {
  const file = path.join(folder, 'package.json');
  if (!existsSync(file))
    return folder !== path.dirname(folder) && packageIsModule(path.dirname(folder));
  // Node's own loader reports a damaged package.json.
  const read = () => JSON.parse(readFileSync(file, 'utf8').trim()) as { type?: string };
  return orNothing(read)?.type === 'module';
});

export const isDeclaredModule = (file: string): boolean =>
  /\.m[jt]s$/i.test(file) || (!/\.c[jt]s$/i.test(file) && packageIsModule(path.dirname(file)));

const parsed = new Map<string, unknown>();

/** The folder's tsconfig, after those that it refers to, as in a project made by Vite. */
const configsAbove = remembered((folder): TsConfigResult[] => {
  const [nearest] = ['tsconfig.json', 'jsconfig.json']
    .flatMap((name) => getTsconfig(folder, name, parsed) ?? [])
    .sort((a, b) => b.path.length - a.path.length);
  if (nearest === undefined) return [];
  const referred = (nearest.config.references ?? []).flatMap((reference) => {
    const file = path.resolve(path.dirname(nearest.path), reference.path);
    return file.endsWith('.json') && existsSync(file)
      ? { path: file, config: parseTsconfig(file) }
      : [];
  });
  return [...referred, nearest];
});

function configOf(file: string): TsConfigResult | undefined {
  try {
    const configs = configsAbove(path.dirname(file));
    return configs.slice(0, -1).find((one) => createFilesMatcher(one)(file)) ?? configs.at(-1);
  } catch (error) {
    // Node runs JavaScript whatever a tsconfig says.
    if (!isTypeScript(file)) return undefined;
    throw new InputError(
      'cannot-read',
      `The tsconfig.json for ${path.basename(file)} cannot be read: ${messageOf(error).replace(/\.$/, '')}.`,
      "Install the project's dependencies, or correct that file.",
    );
  }
}

export function typeScriptOptions(file: string): TypeScriptOptions {
  const given = configOf(file)?.config.compilerOptions ?? {};
  const oldTarget = /^es([356]|201\d|202[01])$/i.test(given.target ?? '');
  return {
    useDefineForClassFields: given.useDefineForClassFields ?? !oldTarget,
    experimentalDecorators: given.experimentalDecorators,
    emitDecoratorMetadata: given.emitDecoratorMetadata,
    verbatimModuleSyntax: given.verbatimModuleSyntax,
    esModuleInterop: given.esModuleInterop,
    module: given.module?.toLowerCase(),
    jsx: given.jsx,
    jsxFactory: given.jsxFactory,
    jsxFragmentFactory: given.jsxFragmentFactory,
    jsxImportSource: given.jsxImportSource,
  };
}

/** Where `paths` and `baseUrl` send a file's imports. */
export const aliasesOf = remembered((file): ((specifier: string) => string[]) => {
  const config = configOf(file);
  return (config && createPathsMatcher(config)) || (() => []);
});
