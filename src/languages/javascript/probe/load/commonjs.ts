import Module from 'node:module';
import path from 'node:path';
import { before, withOwnBuiltins } from '../builtins';
import type { Compiled } from '../compile/job';
import { hasPreloads, serveStandIns, standIns } from './other-hooks';
import { assetValue, isAsset, Resolver } from './resolve';
import type { Sources } from './sources';

interface Loading {
  filename: string | null;
  exports: unknown;
  _compile: (code: string, file: string, format?: string) => void;
  load: (this: Loading, file: string) => void;
}

type Handler = (module: Loading, file: string) => void;
type Run = (compiled: Compiled, start: () => void) => void;

/** The parts of Node's CommonJS loader that every compile-on-require tool replaces. */
interface Loader {
  prototype: Loading;
  _extensions: Record<string, Handler>;
  _resolveFilename: (specifier: string, parent?: Loading | null, ...rest: unknown[]) => string;
}

/** Makes `require` find and compile the project's files. `run` is given each to run. */
export function hookRequire(sources: Sources, run: Run): void {
  const loader = Module as unknown as Loader;
  const resolver = new Resolver(sources.recipe.request);

  const resolve = loader._resolveFilename;
  loader._resolveFilename = function (specifier, parent, ...rest) {
    const importer = parent?.filename;
    const preferred =
      importer &&
      withOwnBuiltins(() => {
        specifier = resolver.aliased(specifier, importer);
        return resolver.preferred(specifier, importer, ['node', 'require']);
      });
    if (preferred) return preferred;
    try {
      return Reflect.apply(resolve, this, [specifier, parent, ...rest]);
    } catch (error) {
      // A package's `imports` or `exports` may name the built file of a source.
      const missing = /^Cannot find module '(.*)'$/m.exec((error as Error).message)?.[1];
      const found =
        importer && withOwnBuiltins(() => resolver.fallback(missing ?? specifier, importer));
      if (found) return found;
      throw error;
    }
  };

  const loadJson = loader._extensions['.json']!;
  loader._extensions['.json'] = function (module, file) {
    sources.tellLoaded(file);
    const text = sources.recipe.request.overrides[file];
    if (text === undefined) Reflect.apply(loadJson, this, [module, file]);
    else module.exports = JSON.parse(text);
  };

  hookCompiling(loader, sources, run);
}

function hookCompiling(loader: Loader, sources: Sources, run: Run): void {
  const codeOf = (file: string): Compiled => {
    const compiled = sources.compiled(file, 'require');
    if (!compiled.facts.topLevelAwait) return compiled;
    const problem = `require() cannot load ${file}, because it has a top-level await.`;
    throw Object.assign(new Error(problem), { code: 'ERR_REQUIRE_ASYNC_MODULE' });
  };
  /** Hooks that this one would hide: those before it, and those that Node's own handler calls. */
  let hidesOthers = hasPreloads();
  if ('registerHooks' in Module) before(Module, ['registerHooks'], () => (hidesOthers = true));

  const ours = new Set<Handler>();
  /** The modules that `load` leaves to other hooks. */
  const shared = new WeakSet<Loading>();
  // Files with an ending that has no handler go to that of `.js`.
  for (const [ending, load] of Object.entries(loader._extensions)) {
    if (ending === '.json' || ending === '.node') continue;
    loader._extensions[ending] = function (module, file) {
      if (isAsset(file)) return module._compile(`module.exports=${assetValue(file)}`, file);
      if (!sources.covers(file) || (shared.has(module) && (hidesOthers || !standIns.has(file))))
        return Reflect.apply(load, this, [module, file]);
      if (shared.has(module)) return module._compile(standIns.get(file)!, file, 'commonjs');
      const compiled = codeOf(file);
      run(compiled, () => module._compile(sources.numbered(compiled), file, 'commonjs'));
    };
    ours.add(loader._extensions[ending]);
  }

  const { load } = loader.prototype;
  loader.prototype.load = function (file) {
    const start = (): void => Reflect.apply(load, this, [file]);
    const isShared = withOwnBuiltins(() => {
      const handler = loader._extensions[path.extname(file)] ?? loader._extensions['.js']!;
      return (hidesOthers || !ours.has(handler)) && sources.covers(file);
    });
    if (!isShared) return start();
    shared.add(this);
    let compiled: Compiled;
    try {
      compiled = codeOf(file);
    } catch {
      // The other hook may know syntax that the parser does not.
      return start();
    }
    serveStandIns();
    standIns.set(file, sources.numbered(compiled));
    this._compile = (code, name) => {
      standIns.delete(file);
      delete (this as Partial<Loading>)._compile;
      return loader.prototype._compile.call(this, code, name, 'commonjs');
    };
    try {
      run(compiled, start);
    } finally {
      standIns.delete(file);
    }
  };
}
