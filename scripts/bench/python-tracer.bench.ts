import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { median } from '../../src/core/numbers';
import { onePass } from '../tools/one-pass';
import { devPython } from '../tools/python';
import type { BenchRow } from './row';

const FOLDER = path.join(__dirname, 'python');
const ROUNDS = 7;
/** Each takes about a million steps. */
const PROGRAMS = [
  { work: 'a tight loop', call: 'tight_loop(499_000)' },
  { work: 'recursive fib', call: 'fib(26)' },
  { work: 'counting words', call: 'count_words(WORDS)' },
];
const PEERS = ['sys.settrace', 'line_profiler', 'coverage.py'] as const;
type Times = Record<'ours' | (typeof PEERS)[number], number>;

/** Timed inside the probe, from the call's start until its last step is in the file. */
async function traced(call: string): Promise<number> {
  const target = {
    file: path.join(FOLDER, 'programs.py'),
    root: FOLDER,
    call,
    runtimes: { python: devPython() },
  };
  const { sent } = await onePass(target, 'trace', { maxSteps: 1_000_000 });
  return sent.traceTime[0]!.seconds;
}

async function timesOf(call: string): Promise<Times> {
  const rounds: Times[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    const script = ['-B', path.join(FOLDER, 'peers.py'), call];
    const peers = JSON.parse(execFileSync(devPython(), script, { encoding: 'utf8' })) as Times;
    rounds.push({ ...peers, ours: await traced(call) });
  }
  const names = ['ours', ...PEERS] as const;
  return Object.fromEntries(
    names.map((name) => [name, median(rounds.map((times) => times[name]))]),
  ) as Times;
}

export async function bench(): Promise<BenchRow[]> {
  const rows: BenchRow[] = [];
  for (const { work, call } of PROGRAMS) {
    const times = await timesOf(call);
    for (const peer of PEERS) {
      rows.push({
        work: `Python trace, a million steps: ${work}`,
        ours: times.ours,
        peer,
        theirs: times[peer],
        unit: 'seconds',
        goal: 1,
      });
    }
  }
  return rows;
}
