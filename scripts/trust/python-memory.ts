/** Compares peak memory with memray's: `npx tsx scripts/trust/python-memory.ts`. */
import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { check } from '../../src/check/check';
import { functionsIn, SCRIPTS, trustPython } from './python-tools';

const TOLERANCE = 0.02;

async function main(): Promise<void> {
  const [python, file] = [trustPython(), path.join(SCRIPTS, 'hungry.py')];
  console.log('| Call | Foretrace, MB | memray, MB | Difference | Says native |');
  console.log('|---|--:|--:|--:|---|');
  for (const name of await functionsIn(file)) {
    const spec = { file, root: SCRIPTS, call: `${name}()`, runtimes: { python } };
    const run = await check(spec, [], { only: ['memory'], timeoutSeconds: 300 });
    const script = ['-B', path.join(SCRIPTS, 'memray_peak.py'), name];
    const [ours, theirs] = [run.actual.peakBytes!, Number(execFileSync(python, script))];
    const native = run.notes.some(({ code }) => code === 'native-memory');
    const off = ours / theirs - 1;
    const cells = [
      (ours / 1e6).toFixed(2),
      (theirs / 1e6).toFixed(2),
      `${(off * 100).toFixed(1)}%`,
    ];
    console.log(`| ${name} | ${cells.join(' | ')} | ${native ? 'yes' : 'no'} |`);
    const right = name.startsWith('native_') ? native : !native && Math.abs(off) <= TOLERANCE;
    if (!right) process.exitCode = 1;
  }
}

void main();
