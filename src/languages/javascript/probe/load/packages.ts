/** Follows a package's `imports`, `exports` and `main` to the source of what it builds. */
import { existsSync, readdirSync, realpathSync } from 'node:fs';
import Module from 'node:module';
import path from 'node:path';
import { parseTsconfig } from 'get-tsconfig';
import { resolveExports, resolveImports } from 'resolve-pkg-maps';
import { orNothing } from '../../../../core/errors';
import { foldersFrom } from '../../../../host/files';
import { isTypeScript } from '../../source/extensions';
import { fileAt } from './files';
import { isLibrary, manifestOf, packageAround } from './workspace';

/** Bundlers put each format in a folder of its own. */
const FORMAT_FOLDER = /^(esm?|[cm]js|commonjs)[\\/]/;
const USUAL_OUTPUT = ['dist', 'lib', 'build', 'out'];

interface Build {
  output: string;
  /** Where its sources may begin, the likeliest first. */
  roots: string[];
  /** A tsconfig says so. */
  declared?: true;
}

const buildsOf = (folder: string): Build[] =>
  readdirSync(folder)
    .filter((name) => /^tsconfig.*\.json$/.test(name))
    .flatMap((name) => {
      const { compilerOptions: { outDir, rootDir } = {}, include = [] } =
        orNothing(() => parseTsconfig(path.join(folder, name))) ?? {};
      // Without `rootDir`, it is the folder that all of the sources share.
      const included = include.map((pattern) => pattern.replace(/[^/]*\*.*/, ''));
      const roots = rootDir === undefined ? [...included, 'src', '.'] : [rootDir];
      const within = (place: string): string => path.resolve(folder, place);
      return outDir === undefined
        ? []
        : { output: within(outDir), roots: roots.map(within), declared: true };
    });

function sourceOf(built: string, folder: string): string | null {
  const usual: Build[] = USUAL_OUTPUT.map((name) => ({
    output: path.join(folder, name),
    roots: [path.join(folder, 'src')],
  }));
  for (const { output, roots, declared } of [...buildsOf(folder), ...usual]) {
    if (!`${built}${path.sep}`.startsWith(output + path.sep)) continue;
    const inside = path.relative(output, built) || 'index';
    const bare = inside.replace(/\.[cm]?js$/, '');
    for (const name of new Set([inside, bare, bare.replace(FORMAT_FOLDER, '')])) {
      const found = roots.map((root) => fileAt(path.join(root, name), true)).find(Boolean);
      // JavaScript in `src` may need a Babel plugin, or be no source of that file at all.
      if (found && (declared || isTypeScript(found) || !fileAt(built, false))) return found;
    }
  }
  return null;
}

interface Pnp {
  resolveToUnqualified(name: string, importer: string): string | null;
}

function folderOf(name: string, importer: string): string | undefined {
  const { findPnpApi } = Module as { findPnpApi?: (file: string) => Pnp | null };
  const pnp = findPnpApi?.(importer);
  if (pnp) return orNothing(() => path.resolve(pnp.resolveToUnqualified(name, importer)!));
  const link = foldersFrom(path.dirname(importer))
    .map((folder) => path.join(folder, 'node_modules', name))
    .find((folder) => existsSync(folder));
  return link && realpathSync.native(link);
}

/** The package that a specifier leads into, and the paths that it may mean there. */
function targetsOf(
  specifier: string,
  importer: string,
  conditions: string[],
): [string, string[]] | null {
  const around = packageAround(path.dirname(importer));
  const own = around === undefined ? {} : manifestOf(around);
  if (specifier.startsWith('#'))
    return own.imports ? [around!, resolveImports(own.imports, specifier, conditions)] : null;
  const [, name = '', subpath = ''] = /^((?:@[^/]+\/)?[^/]+)\/?(.*)$/.exec(specifier) ?? [];
  const folder = own.name === name && own.exports ? around : folderOf(name, importer);
  if (folder === undefined || isLibrary(folder + path.sep)) return null;
  const { exports, main = 'index' } = manifestOf(folder);
  return [folder, exports ? resolveExports(exports, subpath, conditions) : [subpath || main]];
}

/**
 * Where a specifier leads in the importer's own package, or in one that is linked in. `source` is
 * what that file is built from, or else `found`, if another resolver chose that. Null for a library, and for a fault, which Node then reports.
 */
export function inOwnPackage(
  specifier: string,
  importer: string,
  conditions: string[],
  found?: string,
): { file: string; source: string | null } | null {
  const [folder, [target] = []] = orNothing(() => targetsOf(specifier, importer, conditions)) ?? [];
  if (folder === undefined || target === undefined) return null;
  // `imports` may name another package.
  if (specifier.startsWith('#') && !target.startsWith('./'))
    return target.startsWith('#') ? null : inOwnPackage(target, importer, conditions, found);
  const file = found ?? path.resolve(folder, target);
  return { file, source: sourceOf(file, folder) };
}
