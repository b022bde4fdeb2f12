import { createRequire } from 'node:module';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { couldNotRun } from '../load/failures';
import type { LoadedProject } from '../load/project';
import { optionIn, testHome } from './test-script';

/** The probe compiles TypeScript itself, so it leaves these out. */
export const isCompiler = (name: string): boolean =>
  /^(ts-node|tsx|@swc(-node)?\/register|esbuild-register|source-map-support)\b/.test(name);

/** Loads files and packages that are named in the `test` script, and gives their exports. */
export async function loadModules(project: LoadedProject, names: string[]): Promise<unknown[]> {
  const { request } = project.recipe;
  const require = createRequire(path.join(testHome(request.root), 'package.json'));
  const loaded: unknown[] = [];
  for (const name of names.filter((one) => !isCompiler(one))) {
    try {
      const file = require.resolve(name);
      const isOwn = project.sources.isProject(file);
      loaded.push(
        isOwn ? (await project.run(file, true)).exports : await import(pathToFileURL(file).href),
      );
    } catch (error) {
      throw couldNotRun(`${name} could not be loaded`, error, request);
    }
  }
  return loaded;
}

/** Loads what these flags would make Node load first. */
export async function preload(project: LoadedProject, nodeArgs: string[]): Promise<void> {
  await loadModules(project, [
    ...optionIn(nodeArgs, 'require', 'r'),
    ...optionIn(nodeArgs, 'import'),
  ]);
}
