/** Compares peak memory with known sizes: `npx tsx scripts/trust/javascript-memory.ts [NAME…]`. */
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { check } from '../../src/check/check';
import { peakOf } from '../../src/core/peak';

const TOLERANCE = { share: 0.2, bytes: 4e6 };

async function main(): Promise<void> {
  const [file, wanted] = [path.join(__dirname, 'javascript-hungry.cjs'), process.argv.slice(2)];
  const calls = readFileSync(file, 'utf8').matchAll(
    /^\/\/ ([\d.]+).*\n(?:async )?function (\w+)/gm,
  );
  console.log('| Call | Foretrace, MB | Known, MB | Difference | Figure |');
  console.log('|---|--:|--:|--:|---|');
  for (const [, size, name] of calls) {
    if (wanted.length > 0 && !wanted.includes(name!)) continue;
    const run = await check({ file, root: __dirname, call: `${name}()` }, [], { only: ['memory'] });
    const [{ bytes, ofProcess, range }, known] = [peakOf(run.actual)!, Number(size) * 1e6];
    const figure = ofProcess ? 'process' : range ? 'allocator, in doubt' : 'allocator';
    const off = `${((bytes / known - 1) * 100).toFixed(1)}%`;
    console.log(`| ${name} | ${(bytes / 1e6).toFixed(1)} | ${size} | ${off} | ${figure} |`);
    if (Math.abs(bytes - known) > Math.max(known * TOLERANCE.share, TOLERANCE.bytes))
      process.exitCode = 1;
  }
}

void main();
