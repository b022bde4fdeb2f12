/**
 * A million steps of three programs: the real `trace` pass, which writes each step to its file,
 * beside Istanbul's instrumented code, which only counts, and beside the plain call. Each figure is
 * a first call in a new process, timed from inside by the same expression.
 */
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { createInstrumenter } from 'istanbul-lib-instrument';
import { DEFAULTS } from '../../src/core/limits';
import { geometricMean, median } from '../../src/core/numbers';
import { resolveProject } from '../../src/languages/target';
import { onePass } from '../tools/one-pass';
import type { BenchRow } from './row';

const ROUNDS = 9;

const PROGRAMS = [
  {
    name: 'a tight loop',
    source: `function run(n) {
      let total = 0;
      for (let i = 0; i < n; i++) {
        total = (total + i * 3) | 0;
      }
      return total;
    }`,
    input: '500000',
  },
  {
    name: 'recursive fib',
    source: `function run(n) {
      if (n < 2) {
        return n;
      }
      return run(n - 1) + run(n - 2);
    }`,
    input: '27',
  },
  {
    name: 'counting words',
    source: `function run(words) {
      const counts = new Map();
      for (const word of words) {
        counts.set(word, (counts.get(word) ?? 0) + 1);
      }
      return counts.size;
    }`,
    input: "Array.from({ length: 500000 }, (_, i) => 'w' + ((i * 7919) % 5000))",
  },
];

/** The pause lets the threads of a process that has just started go quiet. */
const setupFor = (input: string): string =>
  `const input = ${input}; Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 100);`;
const TIMED =
  '((start) => (run(input), Number(process.hrtime.bigint() - start) / 1e9))(process.hrtime.bigint())';

async function rowsFor(
  dir: string,
  { name, source, input }: (typeof PROGRAMS)[number],
): Promise<BenchRow[]> {
  const file = path.join(dir, 'program.js');
  writeFileSync(file, source);
  const setup = setupFor(input);
  const { executable } = await resolveProject({ file });
  const target = { file, call: TIMED, setup, function: 'run' };
  const counted = createInstrumenter({ esModules: false }).instrumentSync(source, file);
  const alone = (code: string): number => {
    const script = path.join(dir, 'alone.js');
    writeFileSync(script, `${code}\n${setup}\nconsole.log(String(${TIMED}));`);
    return Number(execFileSync(executable, [script], { encoding: 'utf8' }));
  };
  const times = { traced: [] as number[], istanbul: [] as number[], plain: [] as number[] };
  for (let round = 0; round < ROUNDS; round++) {
    const options = { maxSteps: DEFAULTS.maxSteps };
    const { outcome, events } = await onePass(target, 'trace', options);
    if (outcome?.kind !== 'returned' || events.get(0)!.length < 1e6)
      throw new Error(`${name} was not traced.`);
    times.traced.push(Number(outcome.value));
    times.istanbul.push(alone(counted));
    times.plain.push(alone(source));
  }
  const row = {
    work: `JavaScript tracing, ${name}`,
    ours: median(times.traced),
    unit: 'seconds',
  } as const;
  return [
    { ...row, peer: "Istanbul's counters", theirs: median(times.istanbul), goal: 2 },
    { ...row, peer: 'the plain call', theirs: median(times.plain) },
  ];
}

export async function bench(): Promise<BenchRow[]> {
  const dir = mkdtempSync(path.join(tmpdir(), 'foretrace-bench-'));
  try {
    const rows: BenchRow[] = [];
    for (const program of PROGRAMS) rows.push(...(await rowsFor(dir, program)));
    const counted = rows.filter(({ goal }) => goal !== undefined);
    const [ours, theirs] = (['ours', 'theirs'] as const).map((side) =>
      geometricMean(counted.map((row) => row[side])),
    ) as [number, number];
    const work = 'JavaScript tracing: geometric mean of the three';
    return [...rows, { ...counted[0]!, work, ours, theirs }];
  } finally {
    rmSync(dir, { recursive: true, force: true });
  }
}
