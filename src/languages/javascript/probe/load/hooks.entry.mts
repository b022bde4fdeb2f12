/** Node's hooks for `import`. They run in a thread of their own. */
import { existsSync } from 'node:fs';
import {
  createRequire,
  type InitializeHook,
  type LoadFnOutput,
  type LoadHook,
  type ResolveHook,
} from 'node:module';
import path from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { orNothing } from '../../../../core/errors';
import { serveStandIns, standIns } from './other-hooks';
import { assetValue, isAsset, Resolver } from './resolve';
import { COUNTER, Sources, type Recipe } from './sources';
import { isLibrary } from './workspace';

let sources: Sources;
let resolver: Resolver;

export const initialize: InitializeHook<{ recipe: Recipe; probeFile: string }> = (data) => {
  // The bundles are found by these, which an ES module lacks.
  Object.assign(globalThis, {
    __filename: data.probeFile,
    __dirname: fileURLToPath(new URL('.', import.meta.url)).slice(0, -1),
  });
  sources = new Sources(data.recipe);
  serveStandIns();
  resolver = new Resolver(data.recipe.request);
};

const fileOf = (url: string | undefined): string | null =>
  url?.startsWith('file:') ? fileURLToPath(url) : null;

/** A new address makes Node run a module anew. */
function fresh(url: string): string {
  const generation = Atomics.load(sources.recipe.counters, COUNTER.generation);
  const file = fileOf(url);
  if (
    generation === 0 ||
    file === null ||
    (isLibrary(file) && file !== sources.recipe.request.file)
  )
    return url;
  const address = new URL(url);
  address.searchParams.set('foretrace', String(generation));
  return address.href;
}

/** What a bundler would find where Node finds nothing. */
function lenientlyResolved(specifier: string, importer: string, error: unknown): string | null {
  const missing = fileOf((error as { url?: string }).url);
  const found =
    resolver.fallback(fileOf(specifier) ?? specifier, importer) ??
    (missing && resolver.fallback(missing, importer));
  if (found || isLibrary(importer)) return found;
  return orNothing(() => createRequire(importer).resolve(specifier)) ?? null;
}

export const resolve: ResolveHook = async (written, context, next) => {
  const importer = fileOf(context.parentURL);
  const aliased = importer ? resolver.aliased(written, importer) : written;
  const specifier =
    path.isAbsolute(aliased) && aliased !== written ? pathToFileURL(aliased).href : aliased;
  const at = (file: string): { url: string; shortCircuit: true } => ({
    url: fresh(pathToFileURL(file).href),
    shortCircuit: true,
  });
  const preferred = importer && resolver.preferred(specifier, importer, context.conditions);
  if (preferred) return at(preferred);
  try {
    const found = await next(specifier, context);
    return { ...found, url: fresh(found.url) };
  } catch (error) {
    const found = importer && lenientlyResolved(specifier, importer, error);
    if (!found) throw error;
    return at(found);
  }
};

function jsonModule(file: string): string {
  const text = sources.text(file);
  const value: unknown = JSON.parse(text);
  const keys = value?.constructor === Object ? Object.keys(value) : [];
  const named = keys
    .filter((key) => /^[\w$]+$/.test(key) && key !== 'default')
    .map((key, at) => `const key${at}=json["${key}"];export{key${at} as "${key}"};`);
  return `const json=JSON.parse(${JSON.stringify(text)});export default json;${named.join('')}`;
}

/** Hands the probe's code to the hooks that were there first. Node's own gives `source` back. */
async function throughOthers(
  file: string,
  source: string,
  next: (source: string) => ReturnType<LoadHook>,
): Promise<LoadFnOutput> {
  standIns.set(file, source);
  try {
    const loaded = await next(source);
    // A compiler may leave TypeScript to `require`, which the probe has decided against.
    return loaded.format === 'module' ? loaded : { format: 'module', source };
  } finally {
    standIns.delete(file);
  }
}

export const load: LoadHook = (url, context, next) => {
  const file = fileOf(url);
  const module = (source: string): ReturnType<LoadHook> => ({
    format: 'module',
    source,
    shortCircuit: true,
  });
  if (file === null) return next(url, context);
  if (isAsset(file)) return module(`export default ${assetValue(file)}`);
  if (file.endsWith('.json')) {
    if (!context.importAttributes?.type) return module(jsonModule(file));
    sources.tellLoaded(file);
    const source = sources.recipe.request.overrides[file];
    if (source !== undefined) return { format: 'json', source, shortCircuit: true };
  }
  if (!sources.covers(file)) return next(url, context);
  const compiled = sources.compiled(file, 'import');
  if (compiled.format === 'module')
    return throughOthers(file, sources.numbered(compiled), (source) =>
      next(url, { ...context, format: 'module', ...{ source } }),
    );
  // With no source, Node hands it to `require`, but it still reads the file for its exports' names.
  if (existsSync(file)) return { format: 'commonjs', shortCircuit: true };
  return module(
    `export default __ft.requireFrom(${JSON.stringify(file)})(${JSON.stringify(file)})`,
  );
};
