/**
 * A loop of some hundred million steps in the passes that follow each step, beside the plain call;
 * and its trace beside that of a tenth of it. The call gives its own time and its process's size.
 */
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { DEFAULTS } from '../../src/core/limits';
import type { OptionsOf } from '../../src/languages/protocol';
import { onePass } from '../tools/one-pass';
import type { BenchRow } from './row';

const ROUNDS = 1e8;
const SOURCE = `function run(rounds) {
  const start = performance.now();
  const found = [];
  for (let i = 1; i < rounds; i++) {
    if (2000000011 % i < 3) found.push(i);
  }
  return [(performance.now() - start) / 1000, process.memoryUsage.rss()];
}`;

export async function bench(): Promise<BenchRow[]> {
  const dir = mkdtempSync(path.join(tmpdir(), 'foretrace-bench-'));
  const file = path.join(dir, 'program.js');
  writeFileSync(file, SOURCE);
  async function under<P extends 'time' | 'trace' | 'memory' | 'allocation'>(
    pass: P,
    options: OptionsOf<P>,
    rounds = ROUNDS,
  ): Promise<[seconds: number, bytes: number]> {
    const { outcome } = await onePass({ file, call: `run(${rounds})` }, pass, options);
    if (outcome?.kind !== 'returned') throw new Error(`The ${pass} pass did not end.`);
    return JSON.parse(outcome.value) as [number, number];
  }
  try {
    const [seconds] = await under('time', { budgetSeconds: 0 });
    const steps = { maxSteps: DEFAULTS.maxSteps };
    const [whole, tenth] = [await under('trace', steps), await under('trace', steps, ROUNDS / 10)];
    const [memory] = await under('memory', { seconds, budgetSeconds: 4 * seconds });
    const [allocation] = await under('allocation', { seconds, budgetSeconds: 2.5 * seconds });
    const plain = { peer: 'the plain call', theirs: seconds, unit: 'seconds' } as const;
    const peer = 'a tenth of the steps';
    const work = 'A long JavaScript loop';
    return [
      { work: `${work}, traced`, ours: whole[0], ...plain },
      {
        work: `${work}, traced`,
        ours: whole[0],
        peer,
        theirs: tenth[0],
        unit: 'seconds',
        goal: 12,
      },
      {
        work: `${work}, traced: memory`,
        ours: whole[1],
        peer,
        theirs: tenth[1],
        unit: 'bytes',
        goal: 1.1,
      },
      { work: `${work}, finding its peak`, ours: memory, ...plain, goal: 4 },
      { work: `${work}, allocation by line`, ours: allocation, ...plain, goal: 2.5 },
    ];
  } finally {
    rmSync(dir, { recursive: true, force: true });
  }
}
