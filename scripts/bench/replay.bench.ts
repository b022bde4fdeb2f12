/** Moving through a run of 100,000 steps, beside debugpy's time for one step of the same call. */
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import type { DebugProtocol } from '@vscode/debugprotocol';
import { median } from '../../src/core/numbers';
import { AdapterClient } from '../../src/observe/dap/client';
import { nextHalt, stackOf } from '../../src/observe/dap/link';
import { check } from '../../src/check/check';
import { devPython } from '../tools/python';
import type { BenchRow } from './row';

const PROGRAM = `def tally(n):
    counts = {}
    for i in range(n):
        key = bucket(i)
        counts[key] = counts.get(key, 0) + i
    return counts

def bucket(i):
    square = i * i
    return square % 17
`;
/** Five steps for each round and three more, so that every step has its variables. */
const CALL = 'tally(19_999)';
const [FIRST_LINE, LAST_LINE] = [2, 6];
const STEP_BUDGET_SECONDS = 0.05;
const MEMORY_BUDGET_BYTES = 300e6;

/** The slowest of many moves, each with what an editor then asks for, and the peak memory. */
async function replay(
  dir: string,
  program: string,
): Promise<Record<'step' | 'jump' | 'bytes', number>> {
  const [hook, peakFile] = [path.join(dir, 'peak.cjs'), path.join(dir, 'peak')];
  const report = `require('fs').writeFileSync(${JSON.stringify(peakFile)}, String(process.resourceUsage().maxRSS * 1024))`;
  writeFileSync(hook, `process.on('exit', () => ${report});`);
  const args = ['--require', hook, path.join(__dirname, '../../dist/cli.js'), 'dap'];
  const client = new AdapterClient(
    { command: process.execPath, args: [...args, '--python', devPython()], env: {} },
    { name: 'foretrace', patienceSeconds: 120 },
  );
  const move = async (command: string): Promise<number> => {
    const [start, halt] = [performance.now(), nextHalt(client)];
    await client.request(command, { threadId: 1 });
    await halt;
    const frameId = (await stackOf(client, 1))[0]!.id;
    const { scopes } = await client.request<DebugProtocol.ScopesResponse['body']>('scopes', {
      frameId,
    });
    const { variables } = await client.request<DebugProtocol.VariablesResponse['body']>(
      'variables',
      scopes[0],
    );
    if (variables.some(({ name }) => name === 'not recorded')) {
      throw new Error(`The replay has no variables after ${command}.`);
    }
    return (performance.now() - start) / 1000;
  };
  const slowest = async (commands: string[], rounds: number): Promise<number> => {
    let seconds = 0;
    for (let round = 0; round < rounds; round++) {
      for (const command of commands) seconds = Math.max(seconds, await move(command));
    }
    return seconds;
  };
  try {
    await client.request('initialize', { adapterID: 'foretrace' });
    await client.request('launch', { program, call: CALL, stopOnEntry: true });
    const breakpoints = [{ line: FIRST_LINE }, { line: LAST_LINE }];
    await client.request('setBreakpoints', { source: { path: program }, breakpoints });
    await move('configurationDone');
    const jump = await slowest(['continue', 'reverseContinue'], 10);
    await move('continue');
    const step = await slowest(['stepBack', 'stepBack', 'stepBack', 'stepIn', 'stepBack'], 20);
    const exited = once(client.signal, 'abort');
    await client.request('disconnect');
    await exited;
    return { step, jump, bytes: Number(readFileSync(peakFile, 'utf8')) };
  } finally {
    await client.close();
  }
}

/** The median time from one of debugpy's stops to the next, with its stack. */
async function debugpyStep(file: string): Promise<number> {
  const times: number[] = [];
  await check({ file, call: 'tally(6)', runtimes: { python: devPython() } }, [], {
    only: ['trace'],
    recorder: 'dap',
    onProgress: () => times.push(performance.now() / 1000),
  });
  return median(times.slice(1).map((time, at) => time - times[at]!));
}

export async function bench(): Promise<BenchRow[]> {
  const dir = mkdtempSync(path.join(tmpdir(), 'foretrace-bench-'));
  try {
    const program = path.join(dir, 'tally.py');
    writeFileSync(program, PROGRAM);
    const { step, jump, bytes } = await replay(dir, program);
    const budget = {
      peer: 'budget',
      theirs: STEP_BUDGET_SECONDS,
      unit: 'seconds',
      goal: 1,
    } as const;
    const work = 'Replay of 100,000 steps: the slowest step';
    return [
      { work, ours: step, ...budget },
      {
        work,
        ours: step,
        peer: 'debugpy, a median step',
        theirs: await debugpyStep(program),
        unit: 'seconds',
      },
      { work: 'Replay of 100,000 steps: the slowest jump, end to end', ours: jump, ...budget },
      {
        work: 'Replay of 100,000 steps: peak memory',
        ours: bytes,
        ...budget,
        theirs: MEMORY_BUDGET_BYTES,
        unit: 'bytes',
      },
    ];
  } finally {
    rmSync(dir, { recursive: true, force: true });
  }
}
