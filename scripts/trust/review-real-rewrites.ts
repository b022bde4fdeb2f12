/**
 * How many wrong rewrites of real packages' functions a review catches, given one ordinary call on
 * which both versions agree, and how many right ones it calls changed.
 *
 *   npm run build && npx tsx scripts/trust/review-real-rewrites.ts [--untuned] [--cli PATH] [--jobs N] [NAME…]
 *   npx tsx scripts/trust/review-real-rewrites.ts --verify [--untuned] [--jobs N] [NAME…]
 *
 * A model wrote and labelled the rewrites without seeing how reviews search. `--verify` checks each
 * label under plain Python or Node. A NAME is any part of a name such as `python/humanize/ordinal/right`.
 * `--untuned` picks the second set, which was kept from those who tuned the search.
 */
import { execFile } from 'node:child_process';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { parseArgs, promisify } from 'node:util';
import pMap from 'p-map';
import { abbreviate } from '../../src/core/format';
import { withScratchFolder } from '../../src/host/scratch';
import { languageOf } from '../../src/languages/registry';
import { python, rootOf } from './prompts/packages';
import { JAVASCRIPT as FIRST_JAVASCRIPT } from './rewrites/first/javascript';
import { PYTHON as FIRST_PYTHON } from './rewrites/first/python';
import type { Rewrite } from './rewrites/rewrite';
import { JAVASCRIPT as SECOND_JAVASCRIPT } from './rewrites/second/javascript';
import { PYTHON as SECOND_PYTHON } from './rewrites/second/python';

const TUNED = [...FIRST_PYTHON, ...FIRST_JAVASCRIPT];
const UNTUNED = [...SECOND_PYTHON, ...SECOND_JAVASCRIPT];
const SAMPLES = 500;

const { values: flags, positionals: names } = parseArgs({
  allowPositionals: true,
  options: {
    verify: { type: 'boolean' },
    untuned: { type: 'boolean' },
    cli: { type: 'string', default: 'dist/cli.js' },
    jobs: { type: 'string', default: '1' },
  },
});

/** A copy of the package, its original file, and the rewritten file, which lies outside it. */
type Versions = Record<'root' | 'file' | 'rewritten', string>;
type Result = [kind: string, detail: string];
type Outcome = { returned: boolean; text: string };
/** The part of `compare --json` that every release has. */
interface Compared {
  verdict: string;
  behaviour: {
    validInputs: number;
    finding: {
      origin: string | null;
      input: { call: string } | null;
      test: string | null;
      differences: { old: string; new: string }[];
    } | null;
  };
}

const isPython = ({ file }: Rewrite): boolean => file.endsWith('.py');
const labelOf = (row: Rewrite): string => ('slip' in row ? 'wrong' : 'right');
const nameOf = (row: Rewrite): string =>
  [isPython(row) ? 'python' : 'javascript', row.package, row.function, labelOf(row)].join('/');

async function printed<Json>(program: string, args: string[], input = ''): Promise<Json> {
  const running = promisify(execFile)(program, args, { maxBuffer: Infinity });
  running.child.stdin!.end(input);
  return JSON.parse((await running).stdout) as Json;
}

async function versionsIn(dir: string, row: Rewrite): Promise<Versions> {
  const root = path.join(dir, 'project');
  // The Python packages share one folder.
  const part = isPython(row) ? row.file.split('/')[0]! : '';
  cpSync(path.join(rootOf(row.package), part), path.join(root, part), { recursive: true });
  const file = path.join(root, row.file);
  const text = readFileSync(file, 'utf8');
  const functions = (await languageOf(file).syntax()).findFunctions(text, file);
  const [found, ...others] = functions.filter(({ name }) => name === row.function);
  if (found === undefined || others.length > 0)
    throw new Error(`${row.file} must have exactly one ${row.function}.`);
  const lines = text.split('\n');
  const [margin] = /^\s*/.exec(lines[found.line - 1]!)!;
  const replacement = row.text.trim().replace(/^(?=.)/gm, margin);
  lines.splice(found.startLine - 1, found.endLine - found.startLine + 1, replacement);
  const rewritten = path.join(dir, path.basename(file));
  writeFileSync(rewritten, lines.join('\n'));
  return { root, file, rewritten };
}

async function verified(row: Rewrite, { file, rewritten }: Versions): Promise<Result> {
  const others = 'slip' in row ? [row.witness] : Array<string>(SAMPLES).fill(row.sample);
  const calls = JSON.stringify([row.call, ...others]);
  const [program, script] = isPython(row) ? [python(), 'py'] : [process.execPath, 'mjs'];
  const args = [path.join(__dirname, `rewrites/outcomes.${script}`), file, row.setup ?? ''];
  const old = await printed<Outcome[]>(program, args, calls);
  cpSync(rewritten, file);
  const now = await printed<Outcome[]>(program, args, calls);

  const at = old.findIndex(({ text }, index) => text !== now[index]!.text);
  const difference = at === -1 ? '' : `${old[at]!.text}, now ${now[at]!.text}`;
  if (!old[0]!.returned) throw new Error(`The call fails: ${old[0]!.text}`);
  if (at === 0) throw new Error(`The call differs: ${difference}`);
  if ('slip' in row) {
    if (at === -1) throw new Error(`The witness agrees: ${old[1]!.text}`);
    return ['confirmed', difference];
  }
  if (at !== -1) throw new Error(`Sample ${at} differs: ${difference}`);
  const results = old.slice(1).flatMap(({ returned, text }) => (returned ? [text] : []));
  const detail = `${results.length} of ${SAMPLES} samples return, with ${new Set(results).size} results`;
  if (results.length < SAMPLES / 2) throw new Error(`Only ${detail}.`);
  return ['confirmed', detail];
}

async function reviewed(row: Rewrite, { root, file, rewritten }: Versions): Promise<Result> {
  const { verdict, behaviour } = await printed<Compared>(process.execPath, [
    ...[path.resolve(flags.cli), 'compare', file, rewritten, '--root', root, '--call', row.call],
    ...(row.setup === undefined ? [] : ['--setup', row.setup]),
    ...(isPython(row) ? ['--python', python()] : []),
    // A review takes no trace, so this leaves only behaviour.
    ...['--only', 'trace', '--timeout', '300', '--json'],
  ]);
  if (verdict !== 'behaviour-changed') {
    const tried = `${behaviour.validInputs} valid inputs`;
    return 'slip' in row ? ['missed', `${row.slip}; ${tried}`] : ['passed', tried];
  }
  const { origin, input, test, differences } = behaviour.finding!;
  const [first] = differences;
  const detail = `${origin}: ${input?.call ?? test}: ${first?.old}, now ${first?.new}`;
  return ['slip' in row ? 'caught' : 'falsely called changed', detail];
}

async function resultOf(row: Rewrite): Promise<Result> {
  try {
    return await withScratchFolder(async (dir) =>
      (flags.verify ? verified : reviewed)(row, await versionsIn(dir, row)),
    );
  } catch (error) {
    process.exitCode = 1;
    const { stderr, stdout, message } = error as Error & { stderr?: string; stdout?: string };
    return ['failed', stderr || stdout || message];
  }
}

async function main(): Promise<void> {
  const rows = (flags.untuned ? UNTUNED : TUNED).filter(
    (row) => names.length === 0 || names.some((name) => nameOf(row).includes(name)),
  );
  if (rows.length === 0) throw new Error(`No rewrite's name has ${names.join(' or ')} in it.`);
  const width = Math.max(...rows.map((row) => nameOf(row).length));
  const kinds = await pMap(
    rows,
    async (row) => {
      const [kind, detail] = await resultOf(row);
      const shown = kind === 'failed' ? detail : abbreviate(detail.replace(/\s+/g, ' '), 150);
      console.log(`${nameOf(row).padEnd(width)}  ${kind.padEnd(9)}  ${shown}`);
      return kind;
    },
    { concurrency: Number(flags.jobs) },
  );
  console.log();
  for (const [label, sought] of Object.entries({
    wrong: 'caught',
    right: 'falsely called changed',
  })) {
    const own = kinds.filter((_, at) => labelOf(rows[at]!) === label);
    const count = (kind: string): string => `${own.filter((each) => each === kind).length} ${kind}`;
    console.log(
      `Of ${own.length} ${label}: ${count(flags.verify ? 'confirmed' : sought)}, ${count('failed')}.`,
    );
  }
}

void main();
