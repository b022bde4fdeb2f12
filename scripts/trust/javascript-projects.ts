/**
 * Takes tests at random from a project whose dependencies are installed, and traces each one.
 * It must end as under the project's own runner, and each named function
 * that V8 saw run there must have steps in the trace, or be reported as unseen.
 *
 *   npm run build && npx tsx scripts/trust/javascript-projects.ts FOLDER FILES [COUNT] [SEED]
 *
 * FILES is a regular expression for the test files' paths. Leave out tests that use the network.
 */
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { InputError } from '../../src/core/errors';
import type { Outline } from '../../src/core/outline';
import type { Run } from '../../src/core/run';
import { placeOf } from '../../src/core/step';
import { testCommands } from '../../src/languages/javascript/probe/runners/test-script';
import { isSource } from '../../src/languages/javascript/source/extensions';
import { parseSource } from '../../src/languages/javascript/source/parse';
import { planOf } from '../../src/languages/javascript/source/plan';
import { testCallsIn, titlePattern } from '../../src/languages/javascript/source/test-calls';
import { check } from '../../src/check/check';
import { runOwn, type OwnResult, type OwnRunner } from './javascript-own-run';

const [folder, filePattern, count = '100', seed = '1'] = process.argv.slice(2);
if (filePattern === undefined)
  throw new Error("Give a project's folder and a pattern for its test files.");
const root = fs.realpathSync(folder!);

interface Test {
  file: string;
  title: string;
}

function planFor(file: string): ReturnType<typeof planOf> {
  const text = fs.readFileSync(path.join(root, file), 'utf8');
  return planOf(parseSource(text, file), text);
}

const filesUnder = (dir: string): string[] =>
  fs.readdirSync(path.join(root, dir), { withFileTypes: true }).flatMap((entry) => {
    const name = path.posix.join(dir, entry.name);
    if (!entry.isDirectory()) return isSource(name) ? name : [];
    return /^(node_modules|\..*)$/.test(entry.name) ? [] : filesUnder(name);
  });

function sample(): Test[] {
  const rank = (test: Test): string =>
    createHash('sha256')
      .update(JSON.stringify([seed, test]))
      .digest('hex');
  return filesUnder('')
    .filter((file) => new RegExp(filePattern!).test(file))
    .flatMap((file) => {
      const { program, text } = planFor(file);
      return testCallsIn(program, text).map(({ title }) => ({ file, title }));
    })
    .map((test) => [rank(test), test] as const)
    .sort(([a], [b]) => a.localeCompare(b))
    .slice(0, Number(count))
    .map(([, test]) => test);
}

const REPEATED = / \[(\d+)\]$/;
const patternOf = ({ title }: Test): string => titlePattern(title.replace(REPEATED, ''));

function ownResultOf(test: Test, results: OwnResult[]): OwnResult | undefined {
  // A helper function may declare the test within suites that are not written around it.
  const title = new RegExp(`(^| > )${patternOf(test)}$`, 's');
  const fitting = results.filter(
    (one) => one.file === path.join(root, test.file) && title.test(one.title),
  );
  return fitting[Number(REPEATED.exec(test.title)?.[1] ?? 1) - 1];
}

const outlines = new Map<string, Outline>();

/** What the run says of each function that V8 saw run, and that the source has by that name. */
function fates(
  { ran }: OwnResult,
  { sources, actual }: Run,
): [fate: 'traced' | 'unseen' | 'missing', name: string][] {
  const hit = new Set(actual.trace?.hits.map(({ place }) => place));
  return Object.entries(ran).flatMap(([url, names]) => {
    const file = path.relative(root, url.startsWith('file:') ? fileURLToPath(url) : url);
    if (/^\./.test(file) || !isSource(file) || !fs.existsSync(path.join(root, file))) return [];
    if (!outlines.has(file)) outlines.set(file, planFor(file).outline);
    const { functions, statements } = outlines.get(file)!;
    const source = sources.findIndex((one) => one.file === file);
    return [...new Set(names.map((name) => name.split(/[. ]/).at(-1)!))].flatMap((name) => {
      const own = statements.filter(
        ({ owner }) => owner !== null && functions[owner]!.name.split(/[. ]/).at(-1) === name,
      );
      // Babel calls every getter `get`.
      if (own.length === 0 || name === 'get' || name === 'set') return [];
      const traced = source >= 0 && own.some(({ line }) => hit.has(placeOf(source, line)));
      const unseen = actual.trace?.unseen?.some((one) => one.file === file);
      return [[traced ? 'traced' : unseen ? 'unseen' : 'missing', `${file}: ${name}`] as const];
    });
  }) as ReturnType<typeof fates>;
}

/** A run, or the reason why Foretrace refused it. */
function measured({ file, title }: Test): Promise<Run | InputError> {
  const target = { file: path.join(root, file), test: `${file}::${title}` };
  return check(target, [], { only: ['trace'], timeoutSeconds: 120 }).catch((error: unknown) => {
    if (error instanceof InputError) return error;
    throw error;
  });
}

async function main(): Promise<void> {
  const tests = sample();
  const runner = testCommands(root)[0]!.runner as OwnRunner;
  const anyTitle = tests.map((test) => `${patternOf(test).replaceAll(' > ', ' (> )?')}$`).join('|');
  const results = runOwn(root, runner, [...new Set(tests.map(({ file }) => file))], anyTitle);
  if (results.length === 0) throw new Error(`${runner} ran none of the tests.`);

  const endings = { passed: 0, failed: 0, 'not run': 0, differ: 0 };
  const functions = { traced: 0, unseen: 0, missing: 0 };
  for (const test of tests) {
    const say = (text: string): void => console.log(`${test.file}::${test.title}: ${text}`);
    const [own, run] = [ownResultOf(test, results), await measured(test)];
    const theirs = own === undefined ? 'not run' : own.failed ? 'failed' : 'passed';
    if (run instanceof InputError) {
      endings[theirs === 'not run' ? theirs : 'differ']++;
      say(`${theirs} under ${runner}, and refused: ${run.message}`);
      continue;
    }
    const { outcome, trace } = run.actual;
    const same = outcome?.test?.replace('error', 'failed') === theirs;
    endings[same ? theirs : 'differ']++;
    say(same ? theirs : `${theirs} under ${runner}, but ${JSON.stringify(outcome)}`);
    if (trace?.unseen) say(`unseen ${JSON.stringify(trace.unseen)}`);
    for (const [fate, name] of own ? fates(own, run) : []) {
      functions[fate]++;
      if (fate === 'missing') say(`no steps in ${name}`);
    }
  }
  console.log({ endings, functions });
  process.exitCode = endings.differ + functions.missing > 0 ? 1 : 0;
}

void main();
