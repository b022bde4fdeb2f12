import { existsSync } from 'node:fs';
import path from 'node:path';
import {
  createFilesMatcher,
  createPathsMatcher,
  getTsconfig,
  parseTsconfig,
  type TsConfigResult,
} from 'get-tsconfig';
import { InputError, messageOf } from '../../../../core/errors';
import { isTypeScript } from '../../source/extensions';
import type { TypeScriptOptions } from '../compile/job';
import { manifestOf, packageAround, remembered } from './workspace';

/** What a project's package.json and tsconfig.json say about one of its files. */

const packageIsModule = remembered((folder) => {
  const around = packageAround(folder);
  return around !== undefined && manifestOf(around).type === 'module';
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
