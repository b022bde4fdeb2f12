import { createRequire, isBuiltin } from 'node:module';
import type { Compiled } from '../compile/job';
import { isLibrary } from '../load/workspace';
import { isDeclaredModule } from '../load/settings';
import type { Reach, Sources } from '../load/sources';

export interface Ahead {
  main: Compiled;
  /** Some of it uses `import`, so Node's hooks for that will be needed. */
  imports: boolean;
  /** It would `require` something that only `import` can load. */
  needsImport: boolean;
}

/**
 * Compiles a script and the project's files that it loads at its top, so that the probe's compiler
 * has no share in what is measured. Throws only for the script itself.
 */
export function readAhead(sources: Sources, reach: Reach): Ahead {
  const { file: script } = sources.recipe.request;
  const ahead = { main: sources.compiled(script, reach), imports: false, needsImport: false };
  const found = new Map([[script, ahead.main]]);
  for (const [importer, { needs, format, facts }] of found) {
    ahead.imports ||= format === 'module' || facts.dynamicImport;
    const require = createRequire(importer);
    for (const [specifier, written] of needs.filter(([name]) => !isBuiltin(name))) {
      const isConverted = written === 'import' && format === 'commonjs' && facts.moduleSyntax;
      try {
        const file = require.resolve(specifier);
        if (!found.has(file) && sources.covers(file))
          found.set(file, sources.compiled(file, isConverted ? 'require' : written));
        const isRefused = isLibrary(file)
          ? isDeclaredModule(file) && !process.features.require_module
          : found.get(file)?.facts.topLevelAwait;
        if (isConverted && isRefused) ahead.needsImport = true;
      } catch (error) {
        // Any other fault is the script's to meet, if it gets that far.
        const { code } = error as NodeJS.ErrnoException;
        if (isConverted && code === 'ERR_PACKAGE_PATH_NOT_EXPORTED') ahead.needsImport = true;
      }
    }
  }
  return ahead;
}
