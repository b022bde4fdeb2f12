/** What a changed file is for, told from its path. */
import path from 'node:path';
import { isOfNotebook } from '../../core/cells';
import { relativeTo } from '../../host/files';
import { findLanguage } from '../../languages/registry';
import { projectRoot } from '../../languages/target';

export type Role = 'source' | 'notebook' | 'test' | 'tooling' | 'other-language' | 'not-code';

const TEST_NAME =
  /^((test|bench)_.*|.*_(test|bench)|tests|conftest)\.py$|[._-](test|spec|bench)\.[cm]?[jt]sx?$|^test\.[cm]?[jt]s$/;
const TEST_FOLDER = /(^|\/)(tests|__tests__|__mocks__)\//;
/** Further down, a folder of such a name may be a part of the product, as `django/test` is. */
const TOP_TEST_FOLDER = /^(test|spec|bench|benches|benchmarks?|asv_bench|perf|perf-testing)\//;
const TOOLING =
  /(^|\/)(node_modules|site-packages)\/|\.(min\.[cm]?js|d\.[cm]?ts)$|^dist\/|^(setup|noxfile|docs?\/(\w+\/)?conf)\.py$|^([^/]+\.config|\.\w+rc)\.[cm]?[jt]s$/;
const OTHER_LANGUAGE =
  /\.(c|h|cc|cpp|cxx|hpp|cu|pyx|pxd|rs|go|java|kt|scala|cs|fs|swift|m|mm|zig|f|f90|rb|php|pl|lua|jl|r|dart|exs?|erl|hs|ml|clj|sql|sh|vue|svelte|astro|wat|wasm)$/i;

/** `file` is absolute, and may be gone. */
export function roleOf(file: string, top: string): Role {
  const isSource = findLanguage(file) !== undefined;
  const places = [top, ...(isSource ? [projectRoot(file)] : [])].map((dir) =>
    relativeTo(dir, file),
  );
  const isIn = (pattern: RegExp): boolean => places.some((place) => pattern.test(place));
  if (isIn(TOOLING)) return 'tooling';
  if (TEST_NAME.test(path.basename(file)) || isIn(TEST_FOLDER) || isIn(TOP_TEST_FOLDER))
    return 'test';
  if (isSource) return 'source';
  if (isOfNotebook(file)) return 'notebook';
  return OTHER_LANGUAGE.test(file) ? 'other-language' : 'not-code';
}
