/**
 * Measures the prompts of calls into real packages, and scores a model's replies to them.
 *
 *   npm run build && npx tsx scripts/trust/prompts.ts OUT --programs DIR [--older CLI] [NAME…]
 *   npx tsx scripts/trust/prompts.ts OUT --replies DIR [NAME…]
 *
 * The first writes OUT/prompts/NAME.txt, and measures each call that has no OUT/runs/NAME.ftrace
 * yet. `--programs` is the folder of long.py, and `--older` the cli.js of a release whose prompts'
 * sizes are compared. The second scores each DIR/NAME.txt, and lists every ✗. With `--fresh`, both
 * take another 20 calls. A NAME is the start of a call's name.
 */
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { check } from '../../src/check/check';
import { isShown } from '../../src/core/gate/withheld';
import { CodeMap } from '../../src/core/code-map';
import { median } from '../../src/core/numbers';
import type { Shown } from '../../src/core/prediction';
import { Run } from '../../src/core/run';
import { targetFunction } from '../../src/core/scope';
import { placeOfStep } from '../../src/core/step';
import { buildPrompt } from '../../src/predict/prompt';
import { CALLS, FRESH_CALLS, type Call } from './prompts/calls';
import { python, rootOf } from './prompts/packages';
import { scoreReplies } from './prompts/replies';

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    programs: { type: 'string' },
    older: { type: 'string' },
    replies: { type: 'string' },
    fresh: { type: 'boolean' },
  },
});
const [out, ...names] = positionals;

/** The text of a file under OUT, which is made only if it is not there. */
async function kept(file: string, make: () => string | Promise<string>): Promise<string> {
  const where = path.join(out!, file);
  mkdirSync(path.dirname(where), { recursive: true });
  if (!existsSync(where)) writeFileSync(where, await make());
  return readFileSync(where, 'utf8');
}

function specOf({ name, package: from, file, ...entry }: Call) {
  const root = from === null ? flags.programs : rootOf(from);
  if (root === undefined) throw new Error(`${name} needs --programs, the folder of ${file}.`);
  return { root: path.resolve(root), file: path.resolve(root, file), entry };
}

async function measured(call: Call): Promise<Run> {
  const text = await kept(`runs/${call.name}.ftrace`, async () => {
    const { entry, ...project } = specOf(call);
    const run = await check({ ...project, ...entry, runtimes: { python: python() } }, [], {
      // The first load of a large package is slow.
      timeoutSeconds: 120,
    });
    const { outcome } = run.actual;
    if (outcome?.kind === 'returned' && run.question?.steps.length) return JSON.stringify(run);
    throw new Error(`it took no step, or did not return: ${JSON.stringify(outcome)}`);
  });
  return Run.parse(JSON.parse(text));
}

/** Null if that release cannot make the call. */
async function olderSize(call: Call, cli: string): Promise<number | null> {
  const text = await kept(`older/${call.name}.txt`, () => {
    const { root, file, entry } = specOf(call);
    const given = Object.entries(entry).flatMap(([flag, value]) => [`--${flag}`, value]);
    const command = [path.resolve(cli), 'prompt', file, '--python', python(), ...given];
    try {
      return execFileSync(process.execPath, command, {
        cwd: root,
        encoding: 'utf8',
        stdio: 'pipe',
      });
    } catch {
      return '';
    }
  });
  return text.length || null;
}

function showsTarget(run: Run, shown: Shown): boolean {
  const { line = 1, endLine = 0 } = targetFunction(run) ?? {};
  const code = new CodeMap(run.sources);
  const lines = Array.from({ length: endLine - line + 1 }, (_, offset) => line + offset);
  return lines.every((at) => code.isNotCode(at) || isShown(run, shown, at));
}

/** By time. A call too short to be ranked has its most frequent lines stand in. */
function showsHottest(run: Run, shown: Shown): boolean {
  const { hotLines, trace } = run.actual;
  const places = hotLines?.length
    ? hotLines.map(({ file, line }) => placeOfStep(`${file}:${line}`, run.sources)!)
    : trace!.hits.toSorted((a, b) => b.hits - a.hits).map(({ place }) => place);
  return places.slice(0, 5).every((place) => isShown(run, shown, place));
}

async function measurePrompts(calls: Call[]): Promise<void> {
  const number = (n: number | null): string => n?.toLocaleString('en') ?? '–';
  const mark = (holds: boolean): string => (holds ? 'yes' : 'NO');
  const rows = [];
  mkdirSync(path.join(out!, 'prompts'), { recursive: true });
  console.log('| Call | Steps | Scope | Characters | Older | Target whole | Five hottest shown |');
  console.log('|---|--:|---|--:|--:|---|---|');
  for (const call of calls) {
    const run = await measured(call).catch((error: Error) => {
      console.error(`${call.name}: ${error.message}`);
      process.exitCode = 1;
    });
    if (!run) continue;
    const { trace, hotLines } = run.actual;
    const { text, shown } = buildPrompt(run, 'direct');
    writeFileSync(path.join(out!, 'prompts', `${call.name}.txt`), `${text}\n`);
    const row = {
      size: text.length,
      older: flags.older === undefined ? null : await olderSize(call, flags.older),
      whole: showsTarget(run, shown),
      hottest: showsHottest(run, shown),
      timed: Boolean(hotLines?.length),
      real: call.package !== null,
    };
    rows.push(row);
    const sizes = [number(row.size), number(row.older), mark(row.whole), mark(row.hottest)];
    const cells = [call.name, number(trace!.projectSteps), run.question!.scope, ...sizes];
    console.log(`| ${cells.join(' | ')} |`);
  }
  const sets = { 'All calls': rows, 'Calls into packages': rows.filter(({ real }) => real) };
  for (const [title, some] of Object.entries(sets).filter(([, { length }]) => length > 0)) {
    const share = (field: 'whole' | 'hottest', of = some): string =>
      `${of.filter((row) => row[field]).length} of ${of.length}`;
    console.log(`\n${title}\nMedian characters: ${number(median(some.map(({ size }) => size)))}`);
    const both = some.filter(({ older }) => older !== null);
    if (both.length > 0) {
      const [now, then] = [both.map(({ size }) => size), both.map(({ older }) => older!)].map(
        median,
      );
      const ratio = `${number(now!)} against ${number(then!)}, ${Math.round((100 * now!) / then!)}%`;
      console.log(`On the ${both.length} that the older release can make: ${ratio}`);
    }
    const timed = some.filter((row) => row.timed);
    console.log(`Target function whole: ${share('whole')}`);
    console.log(
      `Five hottest lines shown: ${share('hottest')} (by time: ${share('hottest', timed)})`,
    );
  }
}

async function main(): Promise<void> {
  if (out === undefined) throw new Error('Name a folder for the runs and prompts.');
  const calls = (flags.fresh ? FRESH_CALLS : CALLS).filter(
    ({ name }) => names.length === 0 || names.some((start) => name.startsWith(start)),
  );
  if (flags.replies === undefined) await measurePrompts(calls);
  else await scoreReplies(calls, path.join(out, 'runs'), flags.replies);
}

void main();
