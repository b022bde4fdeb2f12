/**
 * Builds dist/. Entry points are found by name:
 *
 *   src/**\/NAME.page.ts                      → dist/pages/NAME.js, a browser script
 *   src/languages/L/probe/**\/NAME.entry.ts   → dist/probes/L/NAME.cjs (.entry.mts → .mjs)
 *   src/languages/L/probe/**\/*.py            → dist/probes/L/, copied
 */
import { spawnSync } from 'node:child_process';
import { chmodSync, cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { build, type BuildOptions, type Metafile, type Plugin } from 'esbuild';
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

/** Large libraries get files of their own, so that start-up does not even parse them. */
const LARGE =
  /^(openai|node-fetch|@babel\/parser|@lezer\/python|@modelcontextprotocol\/sdk\/.+|@vscode\/debugadapter|@secretlint\/(core|secretlint-rule-preset-recommend)|csv-(parse|stringify)\/sync|iconv-lite|jschardet|sucrase)$/;
const vendored = new Map<string, string>();
const vendor: Plugin = {
  name: 'vendor',
  setup(plugin) {
    plugin.onResolve({ filter: LARGE }, (found) => ({ path: found.path, namespace: 'vendor' }));
    plugin.onResolve({ filter: /^\..*\/node-llama-cpp$/ }, () => ({
      path: './vendor/node-llama-cpp.js',
      external: true,
    }));
    // Through `require`, because `import()` of a bundled CommonJS file would see no named exports.
    plugin.onLoad({ filter: LARGE, namespace: 'vendor' }, (library) => {
      const name = library.path.replace(/\W+/g, '-').replace(/^-/, '');
      vendored.set(name, library.path);
      return { contents: `module.exports = require('./vendor/${name}.js');` };
    });
  },
};

/** Code that runs from V8's cache, as in cli/start.ts, cannot `import()`. So what must is kept apart. */
const IMPORTER: BuildOptions = {
  ...forNode,
  entryPoints: ['src/predict/local/node-llama-cpp.ts'],
  outfile: 'dist/vendor/node-llama-cpp.js',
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

/** What is behind `await import()` stays in the file, and runs only when it is first imported. */
const PROGRAMS: BuildOptions = {
  ...forNode,
  entryPoints: {
    api: 'src/api.ts',
    cli: 'src/cli/start.ts',
    'cli-main': 'src/cli/main.ts',
    extension: 'src/editor/extension.ts',
    'local-model': 'src/predict/local/model-process.ts',
  },
  outdir: 'dist',
  external: ['vscode', './vendor/*'],
  plugins: [vendor],
  supported: { 'dynamic-import': false },
};

/**
 * Without `--`, Node reads an `--env-file` that is meant for Foretrace. Only `env -S` can pass that
 * on, and BusyBox and Windows lack it.
 */
function makeCommand(file: string): void {
  const splits = spawnSync('/usr/bin/env', ['-S', 'true --']).status === 0;
  const first = `#!/usr/bin/env ${splits ? '-S node --' : 'node'}`;
  writeFileSync(file, `${first}\n${readFileSync(file, 'utf8')}`);
  chmodSync(file, 0o755);
}

async function main(): Promise<void> {
  rmSync('dist', { recursive: true, force: true });
  const own = await buildAll([PROGRAMS, IMPORTER, ...probeBuilds(), ...pageBuilds()]);
  const libraries = await buildAll(
    [...vendored].map(([name, specifier]) => ({
      ...forNode,
      stdin: { contents: `module.exports = require('${specifier}');`, resolveDir: '.' },
      outfile: `dist/vendor/${name}.js`,
    })),
  );
  for (const file of sources.filter((source) => /\/probe\/.*\.py$/.test(source))) {
    cpSync(file, file.replace(/^src\/languages\/([^/]+)\/probe/, 'dist/probes/$1'));
  }
  makeCommand('dist/cli.js');
  writeNotices([...own, ...libraries], 'dist/THIRD-PARTY-NOTICES.txt');
}

main().catch((error: unknown) => {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
});
