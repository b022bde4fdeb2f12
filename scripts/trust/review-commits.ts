/**
 * Reviews real performance commits against their parents, with no call and no model. Give clones
 * of the repositories, or a folder of them. They are only read. A project's packages are installed
 * first, as a reviewer would have them, but nothing is built. `--stages` shows where the time goes.
 *
 *   npm run build && npx tsx scripts/trust/review-commits.ts CLONE… [--untuned] [--commit ID]…
 */
import { execFileSync, execSync, spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import {
  appendFileSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { loadavg } from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { messageOf, orNothing } from '../../src/core/errors';
import { withScratchFolder } from '../../src/host/scratch';
import { reviewChanges } from '../../src/review/changes/changes';
import type { Changes } from '../../src/review/changes/format';
import { changesHeadline, functionText, reviewOf } from '../../src/review/changes/words';
import { caseText, type Review } from '../../src/review/format';
import { installOnce } from '../tools/cache';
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
/** What the Python projects and their tests import. */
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
    stages: { type: 'boolean' },
    commit: { type: 'string', multiple: true },
    timeout: { type: 'string', default: '30' },
    budget: { type: 'string' },
    /** Seconds after which a commit is given up. */
    most: { type: 'string', default: '600' },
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

/** Links in what a JavaScript project asks of the registry. No package's own scripts are run. */
function installPackages(repository: string): void {
  const manifest = orNothing(() => readFileSync(path.join(repository, 'package.json'), 'utf8'));
  if (manifest === undefined) return;
  const { dependencies, devDependencies } = JSON.parse(manifest) as Record<string, object>;
  const all = Object.entries<string>({ ...devDependencies, ...dependencies });
  const inRegistry = all.filter(([, version]) => /^npm:|^[^:/]*$/.test(version));
  const wanted = JSON.stringify({ dependencies: Object.fromEntries(inRegistry) });
  const digest = createHash('sha256').update(wanted).digest('hex').slice(0, 8);
  try {
    const installed = installOnce(`npm-project-${digest}`, (cwd) => {
      mkdirSync(cwd, { recursive: true });
      writeFileSync(path.join(cwd, 'package.json'), wanted);
      const install = 'npm install --ignore-scripts --legacy-peer-deps --no-audit --no-fund';
      execSync(install, { cwd, stdio: 'pipe' });
    });
    const name = 'node_modules';
    symlinkSync(path.join(installed, name), path.join(repository, name), 'junction');
    mkdirSync(path.join(repository, '.git/info'), { recursive: true });
    appendFileSync(path.join(repository, '.git/info/exclude'), `${name}\n`);
  } catch (error) {
    console.log(`The next runs without its packages. ${messageOf(error).slice(0, 300)}`);
  }
}

/** Adds up the processor's seconds by what the review says that it is doing. */
class Stages {
  private readonly seconds = new Map<string, number>();
  private latest = { name: 'Starting', at: processorSeconds() };

  readonly begin = (status: string): void => {
    const [{ name, at }, now] = [this.latest, processorSeconds()];
    this.seconds.set(name, (this.seconds.get(name) ?? 0) + now - at);
    this.latest = { name: status.replace(/(, round|, of size|: [\d,]+ inputs|::).*/, ''), at: now };
  };

  print(): void {
    this.begin('Ending');
    for (const [name, seconds] of this.seconds)
      if (seconds >= 0.3) console.log(`  ${seconds.toFixed(1).padStart(5)} s  ${name}`);
  }
}

function printFunctions(changes: Changes): void {
  const shown = new Set<Review>();
  for (const one of changes.functions) {
    console.log(`  - ${functionText(changes, one)}`);
    const review = reviewOf(changes, one);
    if (review === undefined || shown.has(review)) continue;
    shown.add(review);
    for (const each of review.cases) {
      const input = JSON.stringify([each.setup, caseText(each)]).slice(0, 240);
      console.log(`      ${input} ${each.speed?.verdict ?? ''}`);
    }
    for (const { code, text } of review.notes)
      if (/-(cut|skipped|not-run)$/.test(code)) console.log(`      ${text.slice(0, 240)}`);
  }
}

async function reviewCommit(commit: Commit, python: string, repository: string): Promise<void> {
  const [name, id, written] = commit;
  const clone = cloneOf(commit);
  if (clone === undefined) throw new Error('No clone has it.');
  execFileSync('git', ['clone', '-q', '--shared', '--no-checkout', clone, repository]);
  execFileSync('git', ['-C', repository, 'checkout', '-q', id]);
  installPackages(repository);
  const [began, used, stages] = [performance.now(), processorSeconds(), new Stages()];
  const budget = flags.budget === undefined ? undefined : Number(flags.budget);
  const changes = await reviewChanges(
    { repository, ref: 'HEAD~1', runtimes: { python }, budget },
    {
      timeoutSeconds: Number(flags.timeout),
      onProgress: stages.begin,
      signal: AbortSignal.timeout(Number(flags.most) * 1000),
    },
  ).finally(() => flags.stages && stages.print());
  const [wall, busy] = [(performance.now() - began) / 1000, processorSeconds() - used];
  console.log(`${name} ${id}: ${changes.verdict}${written ? ` (written: ${written})` : ''}`);
  console.log(
    `  ${wall.toFixed(0)} s, ${busy.toFixed(0)} s of a processor, load ${loadavg()[0]!.toFixed(1)}`,
  );
  console.log(`  ${changesHeadline(changes)}`);
  printFunctions(changes);
  if (flags.out === undefined) return;
  mkdirSync(flags.out, { recursive: true });
  writeFileSync(path.join(flags.out, `${id}.json`), JSON.stringify(changes));
}

async function main(): Promise<void> {
  if (places.length === 0)
    throw new Error('Usage: review-commits.ts CLONE… [--untuned] [--commit ID]…');
  const python = pythonWith(REQUIREMENTS);
  const named =
    flags.commit && [...TUNED, ...UNTUNED].filter(([, id]) => flags.commit!.includes(id));
  for (const commit of named ?? (flags.untuned ? UNTUNED : TUNED)) {
    try {
      await withScratchFolder((dir) => reviewCommit(commit, python, path.join(dir, 'project')));
    } catch (error) {
      console.log(`${commit[0]} ${commit[1]}: failed. ${messageOf(error)}`);
      process.exitCode = 1;
    }
    console.log();
  }
}

void main();
