/** Whole commands on calls of about a second, beside the plain program with its start-up. */
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { AMOUNTS, RANKINGS } from '../../src/core/figures';
import { geometricMean } from '../../src/core/numbers';
import type { Run } from '../../src/core/run';
import { withScratchFolder } from '../../src/host/scratch';
import { pythonWith } from '../tools/environments';
import { onePass } from '../tools/one-pass';
import type { BenchRow } from './row';
import { medianSeconds } from './timing';

const CLI = path.join(__dirname, '../../dist/cli.js');
const [PY, JS] = ['programs.py', 'programs.mjs'];
const PROGRAMS = [
  [PY, 'fib(34)'],
  [PY, "lcs('abcde' * 450, 'badce' * 450)"],
  [PY, 'index(700000)'],
  [JS, 'group(6000)'],
  [JS, 'primes(8000000)'],
] as const;
/** The second call takes about ten times the steps of the first, which is past the cap already. */
const LONGER = [
  [PY, 'fib(30)', 'fib(35)'],
  [JS, 'primes(1500000)', 'primes(8000000)'],
] as const;
const ROUNDS = 3;
const PLAIN = { peer: 'the plain program', unit: 'seconds' } as const;

class Commands {
  readonly python = pythonWith(['scalene>=1.5,<3', 'memray>=1.15,<2']);

  constructor(readonly dir: string) {
    writeFileSync(path.join(dir, 'package.json'), '{}');
    for (const file of [PY, JS]) writeFileSync(path.join(dir, file), this.source(file));
  }

  plain = (file: string, call: string): string =>
    this.start(file === PY ? this.python : process.execPath, this.script(file, call));

  scalene = (call: string): string =>
    this.start(this.python, '-m', 'scalene', 'run', '-o', 'scalene.json', this.script(PY, call));

  memray = (call: string): string => {
    const flags = ['--trace-python-allocators', '--aggregate', '-fqo', 'memray.bin'];
    return this.start(this.python, '-m', 'memray', 'run', ...flags, this.script(PY, call));
  };

  /** Throws unless the run has exact counts. */
  traced = (file: string, call: string): Run => this.run(file, call, '--only', 'trace');

  /** Throws unless the run has every figure. */
  whole = (file: string, call: string): void => {
    const { actual } = this.run(file, call);
    const lost = [...AMOUNTS, ...RANKINGS].find(({ field }) => actual[field] === null);
    if (lost) throw new Error(`${call} lost its ${lost.name}: ${actual.notMeasured[lost.pass]}`);
  };

  private run(file: string, call: string, ...flags: string[]): Run {
    const command = [CLI, 'run', file, '--call', call, '--python', this.python, '--json', ...flags];
    const run = JSON.parse(this.start(process.execPath, ...command)) as Run;
    if (run.actual.trace?.partial !== false) throw new Error(`${call} lost its counts.`);
    return run;
  }

  private source(file: string): string {
    return readFileSync(path.join(__dirname, 'workloads', file), 'utf8');
  }

  private script(file: string, call: string): string {
    writeFileSync(path.join(this.dir, `main-${file}`), `${this.source(file)}\n${call}\n`);
    return `main-${file}`;
  }

  private start(command: string, ...args: string[]): string {
    // Extra certificates slow Node's start, which would flatter the ratio.
    const env = { ...process.env, NODE_EXTRA_CA_CERTS: undefined };
    const options = { cwd: this.dir, env, maxBuffer: Infinity, stdio: 'pipe' } as const;
    return execFileSync(command, args, options).toString();
  }
}

async function programRows(commands: Commands): Promise<BenchRow[]> {
  const [rows, wholes]: [BenchRow[], BenchRow[]] = [[], []];
  for (const [file, call] of PROGRAMS) {
    const name = `\`${call.replace(/\(.*/, '')}\``;
    const { plain, ...times } = await medianSeconds(
      {
        plain: () => commands.plain(file, call),
        whole: () => commands.whole(file, call),
        traced: () => commands.traced(file, call),
      },
      ROUNDS,
      { warmUp: false },
    );
    const row = (what: string, ours: number, goal?: number): BenchRow => ({
      ...{ work: `${name}, ${what}`, ours, theirs: plain, goal },
      ...PLAIN,
    });
    wholes.push(row('every figure', times.whole, 16));
    rows.push(wholes.at(-1)!, row('`--only trace`', times.traced, file === PY ? 3 : 4));
    for (const peer of file === PY ? (['Scalene', 'memray'] as const) : []) {
      // Once is enough for a tool that takes up to 25 times as long as the call.
      const task = (): string => (peer === 'memray' ? commands.memray : commands.scalene)(call);
      const { theirs } = await medianSeconds({ theirs: task }, 1, { warmUp: false });
      const ratio = Number((theirs / plain).toPrecision(2));
      rows.push({
        ...wholes.at(-1)!,
        peer: `${peer}, at ${ratio}× plain`,
        theirs,
        goal: undefined,
      });
    }
  }
  const mean = (side: 'ours' | 'theirs'): number => geometricMean(wholes.map((row) => row[side]));
  const work = 'Every figure: geometric mean of the five';
  return [...rows, { work, ours: mean('ours'), theirs: mean('theirs'), goal: 10, ...PLAIN }];
}

async function sleepRows(commands: Commands): Promise<BenchRow[]> {
  const rows: BenchRow[] = [];
  for (const file of [PY, JS]) {
    const { ours, theirs } = await medianSeconds(
      { ours: () => commands.whole(file, 'nap(5)'), theirs: () => commands.plain(file, 'nap(5)') },
      1,
      { warmUp: false },
    );
    const work = `Sleeping 5 s in ${file === PY ? 'Python' : 'JavaScript'}, every figure`;
    rows.push({ work, ours, theirs, goal: 3.5, ...PLAIN });
  }
  return rows;
}

async function growthRows(commands: Commands): Promise<BenchRow[]> {
  const rows: BenchRow[] = [];
  for (const [file, few, many] of LONGER) {
    const steps: number[] = [];
    const times = await medianSeconds(
      {
        theirs: () => (steps[0] = commands.traced(file, few).actual.trace!.projectSteps),
        ours: () => (steps[1] = commands.traced(file, many).actual.trace!.projectSteps),
      },
      1,
      { warmUp: false },
    );
    const held = async (call: string): Promise<{ traced: number; untouched: number }> => {
      const runtimes = { python: commands.python };
      const target = { file: path.join(commands.dir, file), call, runtimes };
      const traced = await onePass(target, 'trace', { maxSteps: 1_000_000 });
      const untouched = await onePass(target, 'time', { budgetSeconds: 0 }, { once: true });
      return { traced: traced.highestBytes, untouched: untouched.highestBytes };
    };
    const work = `Tracing \`${many}\`, ${Math.round(steps[1]! / steps[0]!)}× the steps`;
    const peer = `\`${few}\``;
    const [long, short] = [await held(many), await held(few)];
    // What the longer call itself holds more, such as its list of primes, is not the probe's.
    const own = Math.max(0, long.untouched - short.untouched);
    const bytes = { ours: long.traced - own, theirs: short.traced };
    rows.push(
      { work, peer, ...times, unit: 'seconds', goal: 12 },
      { work: `${work}: the probe's memory`, peer, ...bytes, unit: 'bytes', goal: 1.2 },
    );
  }
  const times = await medianSeconds(
    {
      ours: () => commands.whole(PY, 'descend(100000)'),
      theirs: () => commands.whole(PY, 'descend(10000)'),
    },
    1,
    { warmUp: false },
  );
  const work = 'Python recursion 100,000 deep, every figure';
  return [...rows, { work, peer: '10,000 deep', ...times, unit: 'seconds', goal: 12 }];
}

export const bench = (): Promise<BenchRow[]> =>
  withScratchFolder(async (dir) => {
    const commands = new Commands(dir);
    const rows = [];
    for (const part of [programRows, sleepRows, growthRows]) rows.push(...(await part(commands)));
    return rows;
  });
