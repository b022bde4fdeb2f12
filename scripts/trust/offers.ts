/**
 * Draws public functions at random from real packages, and counts those for which Foretrace finds
 * a call that works. Each call is then run anew, unguarded: it must return, with steps in the function.
 *
 *   npm run build && npx tsx scripts/trust/offers.ts [--seed N] [--each N] [--larger] [NAME…]
 */
import { execSync } from 'node:child_process';
import { cpSync, mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { check, enlarge, findCalls, InputError } from '../../src/api';
import { invocationIn } from '../../src/core/invocation';
import { countsOf } from '../../src/core/lists';
import { seededRandom, shuffled } from '../../src/core/random';
import { targetFunction } from '../../src/core/scope';
import { relativeTo } from '../../src/host/files';
import { filesUnder } from '../../src/host/project-files';
import { languageOf } from '../../src/languages/registry';
import { readSource } from '../../src/languages/target';
import { installOnce } from '../tools/cache';
import { devPython } from '../tools/python';
import { rootOf } from './prompts/packages';
import { sourceOf } from './python-tools';

function npmPackage(name: string, version: string): string {
  const home = installOnce(`offers-${name}-${version}`, (dir) => {
    mkdirSync(dir);
    writeFileSync(path.join(dir, 'package.json'), '{}');
    execSync(`npm install --ignore-scripts --no-audit --no-fund ${name}@${version}`, { cwd: dir });
    // What lies in node_modules is a library, and takes no steps.
    cpSync(path.join(dir, 'node_modules', name), path.join(dir, name), { recursive: true });
  });
  return path.join(home, name);
}

/** Each package's root, and a pattern for its source files. */
type Packages = Record<string, [root: () => string, sources: RegExp]>;

/** The figure in docs/accuracy.md is for these. Tune on the others. */
const REPORTED: Packages = {
  tomlkit: [() => sourceOf('tomlkit==0.13.2'), /^tomlkit\/\w+\.py$/],
  pyrsistent: [() => sourceOf('pyrsistent==0.20.0'), /^pyrsistent\/\w+\.py$/],
  'simple-statistics': [() => npmPackage('simple-statistics', '7.8.8'), /^src\/\w+\.js$/],
  'css-tree': [
    () => npmPackage('css-tree', '3.1.0'),
    /^lib\/(utils|tokenizer|definition-syntax|lexer)\/.*\.js$/,
  ],
};
const FOR_TUNING: Packages = {
  packaging: [() => rootOf('packaging'), /^packaging\/[a-z]\w+\.py$/],
  sqlparse: [() => rootOf('sqlparse'), /^sqlparse\/(?!cli).*\.py$/],
  cachetools: [() => rootOf('cachetools'), /^src\/.*\.py$/],
  semver: [() => rootOf('semver'), /^(classes|functions|ranges|internal)\/.*\.js$/],
  diff: [() => npmPackage('diff', '8.0.2'), /^libesm\/.*\.js$/],
  'ts-graph': [
    () => npmPackage('data-structure-typed', '1.54.3'),
    /^src\/data-structures\/.*\.ts$/,
  ],
};

const { values: flags, positionals: names } = parseArgs({
  allowPositionals: true,
  options: {
    seed: { type: 'string', default: '2' },
    each: { type: 'string', default: '25' },
    larger: { type: 'boolean' },
  },
});

/** Functions and methods with no underscore first, that the top of their file can reach. */
async function publicFunctions(
  root: string,
  sources: RegExp,
): Promise<{ file: string; name: string }[]> {
  const isSource = (file: string): boolean => sources.test(relativeTo(root, file));
  const found = [];
  for (const file of (await filesUnder(root, /^node_modules$/, isSource)).files) {
    const [language, text] = [languageOf(file), await readSource(file)];
    const isExported = (name: string): boolean =>
      language.id === 'python' || new RegExp(`export.*\\b${name.split('.')[0]}\\b`).test(text);
    const own = (await language.syntax())
      .findFunctions(text, file)
      .filter(
        ({ name, template }) => template !== null && !/(^|\.)_/.test(name) && isExported(name),
      );
    found.push(...[...new Set(own.map(({ name }) => name))].map((name) => ({ file, name })));
  }
  return found;
}

/** What became of one function: where its call came from, or `none`, or `wrong`. */
async function fateOf(root: string, file: string, name: string): Promise<string[]> {
  const spec = { root, file, function: name, runtimes: { python: devPython() } };
  const options = { timeoutSeconds: 300 };
  const tell = (fate: string, text: string | null): string[] => {
    console.error(`${fate}: ${relativeTo(root, file)} ${name}: ${text?.replaceAll('\n', ' ⏎ ')}`);
    return [fate];
  };
  const { small, problem } = await findCalls(spec, options);
  if (small === null) return tell('none', problem);
  const chosen = { ...spec, ...invocationIn(small) };
  const run = await check(chosen, { ...options, only: ['trace'], maxSteps: 1000 });
  const { line = 0, endLine = 0 } = targetFunction(run) ?? {};
  const stepped = run.actual.trace?.hits.some(({ place }) => place >= line && place <= endLine);
  const text = [small.setup, small.call ?? small.test].filter(Boolean).join('\n');
  if (run.actual.outcome?.kind !== 'returned' || !stepped) return tell('wrong', text);
  const fates = tell(small.origin, `${text} (${small.lines?.ran}/${small.lines?.of})`);
  if (!flags.larger) return fates;
  try {
    const { judgeable, setup, call } = await enlarge(chosen, options);
    return [...fates, ...tell(`larger for ${judgeable.join(' and ')}`, `${setup}\n${call}`)];
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return fates;
  }
}

async function main(): Promise<void> {
  console.log('| Package | Public functions | Drawn | With a working call | Of which |');
  console.log('|---|--:|--:|--:|---|');
  let [working, drawn] = [0, 0];
  for (const name of names.length > 0 ? names : Object.keys(REPORTED)) {
    const [rootFor, sources] = { ...REPORTED, ...FOR_TUNING }[name]!;
    const root = rootFor();
    const all = await publicFunctions(root, sources);
    const sample = shuffled(all, seededRandom(flags.seed)).slice(0, Number(flags.each));
    const fates: string[] = [];
    for (const one of sample) fates.push(...(await fateOf(root, one.file, one.name)));
    const works = sample.length - fates.filter((fate) => /^(none|wrong)$/.test(fate)).length;
    const counts = [...countsOf(fates)].sort().map(([fate, count]) => `${fate} ${count}`);
    console.log(`| ${name} | ${all.length} | ${sample.length} | ${works} | ${counts.join(', ')} |`);
    [working, drawn] = [working + works, drawn + sample.length];
  }
  console.log(`\n${working} of ${drawn} got a working call.`);
}

void main();
