/** Where a package stands among others: its manifest, its workspace and Yarn's Plug'n'Play. */
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import type { PathConditions, PathConditionsMap } from 'resolve-pkg-maps';
import { orNothing } from '../../../../core/errors';
import { foldersFrom } from '../../../../host/files';

// Taken now, because a test may mock them.
const { existsSync, readFileSync } = fs;

export function remembered<Value>(find: (key: string) => Value): (key: string) => Value {
  const known = new Map<string, Value>();
  return (key) => {
    if (!known.has(key)) known.set(key, find(key));
    return known.get(key)!;
  };
}

const has = (name: string) => (folder: string) => existsSync(path.join(folder, name));

export interface Manifest extends Partial<
  Record<'scripts' | 'dependencies' | 'devDependencies', Record<string, string>>
> {
  name?: string;
  type?: string;
  main?: string;
  exports?: PathConditions;
  imports?: PathConditionsMap;
  workspaces?: unknown;
  jest?: unknown;
  mocha?: unknown;
}

/** Empty if it is missing or damaged, which Node's own loader reports. */
export function manifestOf(folder: string): Manifest {
  const text = (): string => readFileSync(path.join(folder, 'package.json'), 'utf8').trim();
  return Object(orNothing<unknown>(() => JSON.parse(text()))) as Manifest;
}

export const packageAround = (folder: string): string | undefined =>
  foldersFrom(folder).find(has('package.json'));

/** The top of the workspace that a project is in, within its repository; else its own root. */
export function workspaceOf(root: string): string {
  for (const folder of isLibrary(root) ? [] : foldersFrom(root)) {
    if (has('pnpm-workspace.yaml')(folder) || manifestOf(folder).workspaces) return folder;
    if (has('.git')(folder)) break;
  }
  return root;
}

export const isLibrary = (file: string): boolean =>
  /[\\/](node_modules[\\/]|\.pnp\.(c?js|loader\.mjs)$)/.test(file);

const topOf = remembered(workspaceOf);

/** Whether a file belongs to the project or to another package of its workspace. */
export function isInWorkspace(root: string, file: string): boolean {
  const inside = path.relative(topOf(root), file);
  const outside = inside.startsWith(`..${path.sep}`) || path.isAbsolute(inside);
  return !outside && !isLibrary(path.sep + inside);
}

/** Yarn gives a package that has peer dependencies a path of its own for each user. */
export function withoutVirtual(file: string): string {
  const [, base, up, rest] =
    /^(.*)[\\/]__virtual__[\\/][^\\/]+[\\/](\d+)[\\/](.*)$/.exec(file) ?? [];
  return base === undefined ? file : path.join(base, '../'.repeat(Number(up)), rest!);
}

/** What `yarn node` adds to NODE_OPTIONS, if the project is installed with Plug'n'Play. */
export function pnpOptions(root: string): string[] {
  const top = foldersFrom(root).find(has('yarn.lock'));
  if (top === undefined || !has('.pnp.cjs')(top)) return [];
  const loader = path.join(top, '.pnp.loader.mjs');
  return [
    `--require ${JSON.stringify(path.join(top, '.pnp.cjs'))}`,
    ...(existsSync(loader) ? [`--experimental-loader ${pathToFileURL(loader).href}`] : []),
  ];
}

/** The command that installs a project's dependencies, and where. */
export function howToInstall(root: string): string {
  const top = topOf(root);
  const manager = has('pnpm-lock.yaml')(top) ? 'pnpm' : has('yarn.lock')(top) ? 'yarn' : 'npm';
  return `Install the project's dependencies (${manager} install in ${top}).`;
}
