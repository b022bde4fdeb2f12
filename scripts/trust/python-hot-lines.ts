/**
 * Compares the hottest line with py-spy's, which samples the untouched program from another
 * process: `npx tsx scripts/trust/python-hot-lines.ts [NAME…]`. Run it on a quiet machine.
 */
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { sum } from '../../src/core/numbers';
import type { Run } from '../../src/core/run';
import { entryOf, resolveProject } from '../../src/languages/target';
import { HotSpots } from '../../src/observe/hot-spots';
import { Observation } from '../../src/observe/observation';
import { PassRunner } from '../../src/observe/pass-runner';
import { ONE_CALL, timesIn } from '../../src/observe/time';
import { pythonWith } from '../tools/environments';
import { PACKAGE_CALLS } from './python-package-calls';
import { functionsIn, SCRIPTS } from './python-tools';

/** How long py-spy watches a small program, and a package. */
const SECONDS = { program: 1.2, package: 4 };
/** Foretrace takes about this many samples. */
const OUR_SAMPLES = 900;

interface Subject {
  name: string;
  root: string;
  file: string;
  setup: string;
  call: string;
  seconds: number;
}

/** Each line's share, the hottest first. */
type Shares = [line: string, share: number][];

function ranked(costs: [string, number][]): Shares {
  const total = sum(costs.map(([, cost]) => cost));
  return costs.map(([line, cost]): Shares[0] => [line, cost / total]).sort((a, b) => b[1] - a[1]);
}

const python = pythonWith(['py-spy', ...PACKAGE_CALLS.map(({ requirement }) => requirement)]);

/** As a check finds them, without its other passes. */
async function ours({ root, file, setup, call }: Subject): Promise<Run> {
  const spec = { file: path.join(root, file), root, setup, call, runtimes: { python } };
  const observation = new Observation(
    await resolveProject(spec),
    entryOf(spec),
    new PassRunner({}),
  );
  observation.untouchedSeconds = timesIn(
    await observation.pass('time', ONE_CALL),
  )!.first[0]!.seconds;
  const found = await new HotSpots(observation).measureTime();
  if (typeof found === 'string') throw new Error(`${call} has no hot lines, because ${found}.`);
  return observation.run;
}

/** The statement that a frame is in. One on a `def` line is being called, which is its caller's work. */
function statementAt({ sources }: Run, file: string, line: number): string | undefined {
  const source = sources.find((each) => each.file === file);
  if (source === undefined) return `${file}:${line}`;
  const found = source.outline.statements.findLast(
    ({ startLine, headerEnd }) => startLine <= line && line <= headerEnd,
  );
  return found && found.kind !== 'definition' ? `${file}:${found.line}` : undefined;
}

function theirs(subject: Subject, run: Run, out: string): { shares: Shares; samples: number } {
  const { root, file, setup, call, seconds } = subject;
  const record = ['record', '--idle', '--full-filenames', '-r', '700', '-f', 'raw'];
  const module = file.replace(/(\/__init__)?\.py$/, '').replaceAll('/', '.');
  const program = [
    python,
    '-B',
    path.join(SCRIPTS, 'repeat.py'),
    module,
    setup,
    call,
    `${seconds}`,
  ];
  rmSync(out, { force: true });
  const spy = path.join(path.dirname(python), 'py-spy');
  const { stderr } = spawnSync(spy, [...record, '-o', out, '--', ...program], { encoding: 'utf8' });
  if (/permission/i.test(stderr)) throw new Error(stderr);
  const project = path.join(root, file.split('/')[0]!);
  const samples = new Map<string, number>();
  for (const stack of readFileSync(out, 'utf8').split('\n')) {
    const line = [
      ...stack
        .split('<measured>')
        .slice(1)
        .join()
        .matchAll(/\(([^()]+):(\d+)\)/g),
    ]
      .filter(([, name, at]) => name!.startsWith(project) && at !== '0')
      .map(([, name, at]) => statementAt(run, path.relative(root, name!), Number(at)))
      .findLast(Boolean);
    if (line) samples.set(line, (samples.get(line) ?? 0) + Number(stack.split(' ').at(-1)));
  }
  return { shares: ranked([...samples]), samples: sum([...samples.values()]) };
}

/** Whether `line` is within two standard errors of the hottest. */
function isTied(shares: Shares, line: string, samples: number): boolean {
  const [top, other] = [shares[0]![1], new Map(shares).get(line) ?? 0];
  return top - other < 2 * Math.sqrt((top + other - (top - other) ** 2) / samples);
}

/** Prints a table, and says how many calls differ by more than chance. */
async function compare(subjects: Subject[], out: string): Promise<number> {
  const shown = ([line, share]: Shares[0]): string =>
    `${path.basename(line).replace('busy.py:', '')} (${Math.round(share * 100)}%)`;
  const counts = { yes: 0, tied: 0, no: 0 };
  console.log('\n| Call | Hottest line, Foretrace | py-spy | Same |\n|---|--:|--:|---|');
  for (const subject of subjects) {
    const run = await ours(subject);
    const hotLines = run.actual.hotLines!;
    const our = ranked(hotLines.map(({ file, line, seconds }) => [`${file}:${line}`, seconds!]));
    // Now and then py-spy fails to attach.
    const first = theirs(subject, run, out);
    const { shares: their, samples } = first.samples > 0 ? first : theirs(subject, run, out);
    if (samples === 0) throw new Error(`py-spy took no sample of ${subject.name}.`);
    const [a, b] = [our[0]![0], their[0]![0]];
    const tied = isTied(their, a, samples) || isTied(our, b, OUR_SAMPLES);
    const verdict = a === b ? 'yes' : tied ? 'tied' : 'no';
    counts[verdict]++;
    const crossed = (shares: Shares, line: string): string =>
      a === b ? '' : `; ${shown([line, new Map(shares).get(line) ?? 0])}`;
    const cells = [shown(our[0]!) + crossed(our, b), shown(their[0]!) + crossed(their, a)];
    const same = { yes: 'yes', tied: 'within sampling error', no: '**no**' }[verdict];
    console.log(`| ${[subject.name, ...cells, same].join(' | ')} |`);
  }
  console.log(`\n${counts.yes} of ${subjects.length} agree, and ${counts.tied} more within error.`);
  return counts.no;
}

async function main(wanted: string[]): Promise<void> {
  const dir = mkdtempSync(path.join(tmpdir(), 'foretrace-trust-'));
  const where = 'import sysconfig; print(sysconfig.get_path("purelib"))';
  const installed = realpathSync(execFileSync(python, ['-c', where], { encoding: 'utf8' }).trim());
  const programs = (await functionsIn(path.join(SCRIPTS, 'busy.py'))).map((name) => ({
    ...{ name, root: SCRIPTS, file: 'busy.py', setup: '', call: `${name}()` },
    seconds: SECONDS.program,
  }));
  const packages = PACKAGE_CALLS.map((each) => ({
    ...each,
    name: each.requirement.replace('==', ' '),
    root: installed,
    seconds: SECONDS.package,
  }));
  for (const group of [programs, packages]) {
    const chosen = group.filter(
      ({ name }) => wanted.length === 0 || wanted.includes(name.split(' ')[0]!),
    );
    if (chosen.length > 0 && (await compare(chosen, path.join(dir, 'samples.txt'))) > 0)
      process.exitCode = 1;
  }
  rmSync(dir, { recursive: true });
}

void main(process.argv.slice(2));
