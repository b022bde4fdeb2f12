/** Compares peak memory with memray's: `npx tsx scripts/trust/python-memory.ts [NAME…]`. */
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { check } from '../../src/check/check';
import { peakOf } from '../../src/core/peak';
import { functionsIn, SCRIPTS, trustPython } from './python-tools';

const TOLERANCE = { allocator: 0.02, process: 0.2 };

async function main(): Promise<void> {
  const [python, file] = [trustPython(), path.join(SCRIPTS, 'hungry.py')];
  const wanted = process.argv.slice(2);
  console.log('| Call | Foretrace, MB | memray or known, MB | Difference | Figure |');
  console.log('|---|--:|--:|--:|---|');
  for (const name of wanted.length > 0 ? wanted : await functionsIn(file)) {
    const spec = { file, root: SCRIPTS, call: `${name}()`, runtimes: { python } };
    const run = await check(spec, [], { only: ['memory'], timeoutSeconds: 300 });
    const known = new RegExp(`def ${name}\\(.*\\n *"""(\\d+)"""`).exec(readFileSync(file, 'utf8'));
    const script = ['-B', path.join(SCRIPTS, 'memray_peak.py'), name];
    const theirs = known ? Number(known[1]) * 1e6 : Number(execFileSync(python, script));
    const { bytes: ours, ofProcess, range } = peakOf(run.actual)!;
    const off = ours / theirs - 1;
    const cells = [
      (ours / 1e6).toFixed(2),
      (theirs / 1e6).toFixed(2),
      `${(off * 100).toFixed(1)}%`,
      ofProcess ? 'process' : range ? 'allocator, in doubt' : 'allocator',
    ];
    console.log(`| ${name} | ${cells.join(' | ')} |`);
    const tolerance = ofProcess
      ? TOLERANCE.process
      : (run.actual.sampled?.memory?.error ?? 0) + TOLERANCE.allocator;
    const right = ofProcess === name.startsWith('native_') && Math.abs(off) <= tolerance;
    if (!right) process.exitCode = 1;
  }
}

void main();
