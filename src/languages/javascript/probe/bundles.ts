import { readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { compileFunction } from 'node:vm';

/** Where `NAME.entry.ts` is once it is built. */
export const bundlePath = (name: string, extension = 'cjs'): string =>
  path.join(__dirname, `${name}.${extension}`);

/** Changes with every build and every install. */
export function bundleStamp(name: string): string {
  const { size, mtimeMs, ctimeMs } = statSync(bundlePath(name));
  return `${size} ${mtimeMs} ${ctimeMs}`;
}

export type LoadBundle = <Exports>(name: string) => Exports;

const loaded = new Map<string, unknown>();

/**
 * Loads one of the probe's large bundles, which are separate so that most runs skip them. With
 * `require`, they would pass through the program's own loaders and show in its `require.cache`.
 */
export const loadBundle: LoadBundle = <Exports>(name: string): Exports => {
  if (!loaded.has(name)) {
    const filename = bundlePath(name);
    const scope = { module: { exports: {} }, require, __filename: filename, __dirname };
    const run = compileFunction(readFileSync(filename, 'utf8'), Object.keys(scope), { filename });
    Reflect.apply(run, undefined, Object.values(scope));
    loaded.set(name, scope.module.exports);
  }
  return loaded.get(name) as Exports;
};
