import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { compileFunction } from 'node:vm';
import { orNothing } from '../../../../core/errors';
import { EXTENSIONS } from '../../source/extensions';
import { loadBundle } from '../bundles';
import type { Compiler } from '../compile/job';
import type { Cache } from './cache';
import { fileAt } from './files';
import { packageAround, remembered } from './workspace';

interface Alias {
  find: string | RegExp;
  replacement: string;
}

/** Runs only the part of the file that makes the aliases, and so none of its plugins. */
function aliasesIn(file: string, cache: Cache): Alias[] {
  const text = readFileSync(file, 'utf8');
  if (!text.includes('alias')) return [];
  let code = cache.read<string>(file, text);
  if (code === undefined) {
    code = loadBundle<Compiler>('compiler').compileAliases(text, file, loadBundle);
    cache.write(file, text, code);
  }
  const [dirname, url] = [path.dirname(file), pathToFileURL(file).href];
  const scope = {
    exports: {} as { default?: Alias[] | Record<string, string> },
    require: createRequire(file),
    __filename: file,
    __dirname: dirname,
    __ftMeta: { url, dirname, filename: file },
  };
  Reflect.apply(
    compileFunction(`{${code}\n}`, Object.keys(scope)),
    undefined,
    Object.values(scope),
  );
  const given = scope.exports.default ?? [];
  const all = Array.isArray(given)
    ? given
    : Object.entries(given).map(([find, replacement]) => ({ find, replacement }));
  return all.filter((alias) => typeof alias?.replacement === 'string');
}

/** Gives what the `vite.config` of an importer's package makes of a specifier. */
export function viteAliases(cache: Cache): (specifier: string, importer: string) => string {
  const aliasesOf = remembered((folder) => {
    const names = EXTENSIONS.map((ending) => path.join(folder, `vite.config${ending}`));
    const file = names.find((name) => existsSync(name));
    return (file === undefined ? [] : orNothing(() => aliasesIn(file, cache))) ?? [];
  });
  const packageOf = remembered((importer) => packageAround(path.dirname(importer)));
  return (specifier, importer) => {
    const folder = packageOf(importer);
    const alias = (folder === undefined ? [] : aliasesOf(folder)).find(({ find }) =>
      typeof find === 'string'
        ? `${specifier}/`.startsWith(find.endsWith('/') ? find : `${find}/`)
        : specifier.search(find) >= 0,
    );
    if (alias === undefined) return specifier;
    const replaced = specifier.replace(alias.find, alias.replacement);
    // To Vite, `/src` may be a folder of the project.
    const places = /^\.{0,2}\//.test(replaced) ? [path.join(folder!, replaced)] : [];
    if (path.isAbsolute(replaced)) places.push(path.normalize(replaced));
    return places.map((place) => fileAt(place, true)).find(Boolean) ?? replaced;
  };
}
