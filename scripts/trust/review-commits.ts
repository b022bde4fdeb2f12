/**
 * Reviews real performance commits against their parents, with no call and no model. Give clones
 * of the repositories, or a folder of them. They are only read.
 *
 *   npm run build && npx tsx scripts/trust/review-commits.ts CLONE… [--untuned] [--commit ID]…
 */
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { loadavg, tmpdir } from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { orNothing } from '../../src/core/errors';
import { reviewChanges } from '../../src/review/changes/changes';
import { changesHeadline, functionText, reviewOf } from '../../src/review/changes/words';
import { caseText } from '../../src/review/format';
import { pythonWith } from '../tools/environments';

/** `written` is the verdict that `compare` gave with a call written for the commit. */
type Commit = [repository: string, id: string, written?: string];

/** Finding workloads was developed on these. */
const TUNED: Commit[] = [
  ['more-itertools/more-itertools', '237388c', 'faster'],
  ['more-itertools/more-itertools', '3f43b98', 'behaviour-changed'],
  ['pypa/packaging', 'f2bbd4f5', 'no-clear-difference'],
  ['pypa/packaging', 'cf100d20', 'depends'],
  ['networkx/networkx', '090cc0910', 'faster'],
  ['Textualize/rich', '46150cdb', 'faster'],
  ['npm/node-semver', 'e37e0ca', 'faster'],
  ['npm/node-semver', '73a3d79', 'behaviour-changed'],
  ['markedjs/marked', '4f87b2ac', 'faster'],
  ['immerjs/immer', 'e1996ce', 'no-clear-difference'],
];
/** Chosen by their messages alone. */
const UNTUNED: Commit[] = [
  ['more-itertools/more-itertools', '45a9b51'],
  ['more-itertools/more-itertools', 'bc8c7ac'],
  ['more-itertools/more-itertools', '610e148'],
  ['pypa/packaging', 'd2ac6ba3'],
  ['networkx/networkx', '4714bb5cf'],
  ['networkx/networkx', '0bad061e0'],
  ['Textualize/rich', '76dfb965'],
  ['npm/node-semver', 'f66cc45'],
  ['npm/node-semver', '61e6ea1'],
  ['immerjs/immer', '744d2d9'],
];
/** What the Python projects and their tests import. No JavaScript package is installed. */
const REQUIREMENTS = [
  'pytest>=8.4,<9',
  'pretend',
  'tomli_w',
  'markdown-it-py',
  'commonmark',
  'attrs',
  'typing_extensions',
];

const { values: flags, positionals: places } = parseArgs({
  allowPositionals: true,
  options: {
    untuned: { type: 'boolean' },
    commit: { type: 'string', multiple: true },
    timeout: { type: 'string', default: '30' },
    budget: { type: 'string' },
    /** A folder for the saved reviews. */
    out: { type: 'string' },
  },
});

const foldersIn = (dir: string): string[] =>
  readdirSync(dir, { withFileTypes: true })
    .filter((entry) => entry.isDirectory())
    .map(({ name }) => path.join(dir, name));

/** A folder with the repository's name, or one just inside it, that has the commit. */
function cloneOf([repository, id]: Commit): string | undefined {
  return places
    .flatMap((place) => [path.resolve(place), ...foldersIn(place)])
    .filter((dir) => path.basename(dir).endsWith(path.basename(repository)))
    .flatMap((dir) => [dir, ...foldersIn(dir)])
    .find((dir) => spawnSync('git', ['-C', dir, 'cat-file', '-e', `${id}^{commit}`]).status === 0);
}

/** Of this process and its children, on Linux. Unlike the wall time, it holds on a busy machine. */
function processorSeconds(): number {
  const fields = orNothing(() =>
    readFileSync('/proc/self/stat', 'utf8').split(') ')[1]!.split(' '),
  );
  return fields?.slice(11, 15).reduce((total, ticks) => total + Number(ticks) / 100, 0) ?? NaN;
}

async function reviewCommit(commit: Commit, python: string): Promise<void> {
  const [name, id, written] = commit;
  const clone = cloneOf(commit);
  if (clone === undefined) return console.log(`${name} ${id}: no clone has it\n`);
  const repository = mkdtempSync(path.join(tmpdir(), 'foretrace-trust-'));
  try {
    execFileSync('git', ['clone', '-q', '--shared', '--no-checkout', clone, repository]);
    execFileSync('git', ['-C', repository, 'checkout', '-q', id]);
    const [began, used] = [performance.now(), processorSeconds()];
    const budget = flags.budget === undefined ? undefined : Number(flags.budget);
    const changes = await reviewChanges(
      { repository, ref: 'HEAD~1', runtimes: { python }, budget },
      { timeoutSeconds: Number(flags.timeout) },
    );
    const [wall, busy] = [(performance.now() - began) / 1000, processorSeconds() - used];
    console.log(`${name} ${id}: ${changes.verdict}${written ? ` (written: ${written})` : ''}`);
    console.log(
      `  ${wall.toFixed(0)} s, ${busy.toFixed(0)} s of a processor, load ${loadavg()[0]!.toFixed(1)}`,
    );
    console.log(`  ${changesHeadline(changes)}`);
    for (const one of changes.functions) {
      const cases = reviewOf(changes, one)?.cases ?? [];
      console.log(`  - ${functionText(changes, one)}`);
      for (const each of cases)
        console.log(
          `      ${JSON.stringify([each.setup, caseText(each)]).slice(0, 240)} ${each.speed?.verdict ?? ''}`,
        );
    }
    console.log();
    if (flags.out === undefined) return;
    mkdirSync(flags.out, { recursive: true });
    writeFileSync(path.join(flags.out, `${id}.json`), JSON.stringify(changes));
  } finally {
    rmSync(repository, { recursive: true, force: true });
  }
}

async function main(): Promise<void> {
  if (places.length === 0)
    throw new Error('Usage: review-commits.ts CLONE… [--untuned] [--commit ID]…');
  const python = pythonWith(REQUIREMENTS);
  const named =
    flags.commit && [...TUNED, ...UNTUNED].filter(([, id]) => flags.commit!.includes(id));
  for (const commit of named ?? (flags.untuned ? UNTUNED : TUNED))
    await reviewCommit(commit, python);
}

void main();
