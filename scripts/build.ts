/**
 * Builds dist/. Entry points are found by name:
 *
 *   src/**\/NAME.page.ts                      → dist/pages/NAME.js, a browser script
 *   src/languages/L/probe/**\/NAME.entry.ts   → dist/probes/L/NAME.cjs (.entry.mts → .mjs)
 *   src/languages/L/probe/**\/*.py            → dist/probes/L/, copied
 */
import { chmodSync, cpSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { build, transform, type BuildOptions, type Metafile, type Plugin } from 'esbuild';
import { joinChunks } from './join-chunks';
import { writeNotices } from './notices';

const debug = process.argv.includes('--debug');
const common: BuildOptions = {
  bundle: true,
  minify: !debug,
  sourcemap: debug,
  metafile: true,
  logLevel: 'warning',
};
const forNode: BuildOptions = {
  ...common,
  platform: 'node',
  target: 'node20',
  format: 'cjs',
  mainFields: ['module', 'main'],
};

/** A real `import()` of a bundled CommonJS file would not see its named exports. */
const IMPORT_AS_REQUIRE = { 'dynamic-import': false };
/** An import of a computed path loads an ES module from outside, which bytecode cannot do itself. */
const REAL_IMPORT = 'require("./vendor/import.js")';

/** Large libraries get files of their own, so that start-up does not even parse them. */
const LARGE =
  /^(openai|@babel\/parser|@lezer\/python|@modelcontextprotocol\/sdk\/.+|@vscode\/debugadapter|@secretlint\/(core|secretlint-rule-preset-recommend)|iconv-lite|jschardet|sucrase)$/;
const vendored = new Map<string, string>();
const vendor: Plugin = {
  name: 'vendor',
  setup(plugin) {
    plugin.onResolve({ filter: LARGE }, (found) => {
      const name = found.path.replace(/\W+/g, '-').replace(/^-/, '');
      vendored.set(name, found.path);
      return { path: `./vendor/${name}.js`, external: true };
    });
  },
};

const sources = readdirSync('src', { recursive: true, encoding: 'utf8' }).map((file) =>
  path.posix.join('src', ...file.split(path.sep)),
);

function probeBuilds(): BuildOptions[] {
  return sources.flatMap((file) => {
    const [, language, name, extension] =
      /^src\/languages\/([^/]+)\/probe\/(?:.*\/)?([^/]+)\.entry\.(m?ts)$/.exec(file) ?? [];
    if (language === undefined) return [];
    const outfile = `dist/probes/${language}/${name}.${extension === 'mts' ? 'mjs' : 'cjs'}`;
    const asModule: BuildOptions = {
      format: 'esm',
      banner: {
        js: "import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url);",
      },
    };
    return [{ ...forNode, ...(extension === 'mts' && asModule), entryPoints: [file], outfile }];
  });
}

function pageBuilds(): BuildOptions[] {
  return sources
    .filter((file) => file.endsWith('.page.ts'))
    .map((file) => ({
      ...common,
      entryPoints: [file],
      outfile: `dist/pages/${path.basename(file, '.page.ts')}.js`,
      format: 'iife',
      target: 'es2022',
    }));
}

async function buildAll(builds: BuildOptions[]): Promise<Metafile[]> {
  const results = await Promise.all(builds.map((options) => build(options)));
  return results.flatMap((result) => result.metafile ?? []);
}

/** Builds the CLI or the extension, and makes each file of it CommonJS that has no `import()`. */
async function buildProgram(options: BuildOptions): Promise<Metafile> {
  const { outputFiles, metafile } = await build({
    ...forNode,
    ...options,
    outdir: 'dist',
    external: ['vscode'],
    plugins: [vendor],
    sourcemap: debug && 'inline',
    metafile: true,
    write: false,
  });
  for (const file of outputFiles) {
    const text = file.text
      .replace(/\bimport\((?!")/g, `${REAL_IMPORT}(`)
      // As an import, the editor's API would be copied name by name for each module that uses it.
      .replace(/\bimport\s*\*\s*as ([\w$]+) from\s*"vscode"/g, 'var $1=require("vscode")');
    const { code } = await transform(text, {
      format: 'cjs',
      platform: 'node',
      minify: !debug,
      sourcemap: debug && 'inline',
      supported: IMPORT_AS_REQUIRE,
    });
    writeFileSync(file.path, code);
  }
  return metafile;
}

/** One file, so that one piece of bytecode holds all that a command needs. */
const CLI: BuildOptions = { entryPoints: { 'cli-main': 'src/cli/main.ts' } };

/**
 * What is behind `await import()` gets files of its own, so that activation does not parse it.
 * esbuild splits only ES modules.
 */
const EXTENSION: BuildOptions = {
  entryPoints: { extension: 'src/editor/extension.ts' },
  chunkNames: 'extension-[hash]',
  format: 'esm',
  splitting: true,
};

async function main(): Promise<void> {
  rmSync('dist', { recursive: true, force: true });
  const binary = { ...forNode, entryPoints: ['src/cli/start.ts'], outfile: 'dist/cli.js' };
  const own = await buildAll([binary, ...probeBuilds(), ...pageBuilds()]);
  const extension = await buildProgram(EXTENSION);
  if (!debug) joinChunks('dist/extension.js', extension);
  own.push(extension, await buildProgram(CLI));
  const libraries = await buildAll(
    [...vendored].map(([name, specifier]) => ({
      ...forNode,
      stdin: { contents: `module.exports = require('${specifier}');`, resolveDir: '.' },
      outfile: `dist/vendor/${name}.js`,
    })),
  );
  writeFileSync('dist/vendor/import.js', 'module.exports = (url) => import(url);\n');
  for (const file of sources.filter((source) => /\/probe\/.*\.py$/.test(source))) {
    cpSync(file, file.replace(/^src\/languages\/([^/]+)\/probe/, 'dist/probes/$1'));
  }
  chmodSync('dist/cli.js', 0o755);
  writeNotices([...own, ...libraries], 'dist/THIRD-PARTY-NOTICES.txt');
}

main().catch((error: unknown) => {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
});
