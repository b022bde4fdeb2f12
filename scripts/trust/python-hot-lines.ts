/**
 * Compares the hottest line with py-spy's, which samples the untouched program from another
 * process: `npx tsx scripts/trust/python-hot-lines.ts`. Run it on a quiet machine.
 */
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { sum } from '../../src/core/numbers';
import { onePass } from '../tools/one-pass';
import { functionsIn, SCRIPTS, trustPython } from './python-tools';

const FILE = path.join(SCRIPTS, 'busy.py');
const SAMPLED_SECONDS = 4;
const MOST_MISSES = 1;

/** Each line's share, the hottest first. */
function ranked(costs: Map<number, number>): [number, number][] {
  const total = sum([...costs.values()]);
  return [...costs]
    .map(([line, cost]): [number, number] => [line, cost / total])
    .sort((a, b) => b[1] - a[1]);
}

async function ours(name: string): Promise<[number, number][]> {
  const runtimes = { python: trustPython() };
  const target = { file: FILE, root: SCRIPTS, call: `${name}()`, runtimes };
  const options = { seconds: null };
  const result = await onePass(target, 'profile', options);
  return ranked(new Map(result.sent.profile.at(-1)!.lines.map((at) => [at.line, at.seconds])));
}

function theirs(name: string, out: string): [number, number][] {
  const program = `import busy, time
end = time.time() + ${SAMPLED_SECONDS}
while time.time() < end: busy.${name}()`;
  const record = ['record', '--idle', '--nonblocking', '-r', '500', '-f', 'raw', '-o', out];
  const spy = path.join(path.dirname(trustPython()), 'py-spy');
  rmSync(out, { force: true });
  const { stderr } = spawnSync(spy, [...record, '--', trustPython(), '-B', '-c', program], {
    cwd: SCRIPTS,
    encoding: 'utf8',
  });
  if (/permission/i.test(stderr)) throw new Error(stderr);
  const source = readFileSync(FILE, 'utf8').split('\n');
  const samples = new Map<number, number>();
  for (const stack of readFileSync(out, 'utf8').split('\n')) {
    if (!stack.includes(`;${name} (`)) continue;
    // A frame on its `def` line is being called, which is work of the line that calls it.
    const line = [...stack.matchAll(/busy\.py:(\d+)/g)]
      .map((frame) => Number(frame[1]))
      .findLast((at) => at > 0 && !/^\s*def /.test(source[at - 1] ?? ''));
    if (line) samples.set(line, (samples.get(line) ?? 0) + Number(stack.split(' ').at(-1)));
  }
  return ranked(samples);
}

async function main(): Promise<void> {
  const dir = mkdtempSync(path.join(tmpdir(), 'foretrace-trust-'));
  const shown = ([line, share]: [number, number]): string =>
    `${line} (${Math.round(share * 100)}%)`;
  const names = await functionsIn(FILE);
  let misses = 0;
  console.log('| Call | Hottest line, Foretrace | py-spy | Same |\n|---|--:|--:|---|');
  for (const name of names) {
    const [[our], [their]] = [await ours(name), theirs(name, path.join(dir, 'samples.txt'))];
    const same = our![0] === their![0];
    misses += Number(!same);
    console.log(`| ${name} | ${shown(our!)} | ${shown(their!)} | ${same ? 'yes' : 'NO'} |`);
  }
  rmSync(dir, { recursive: true });
  console.log(`\n${names.length - misses} of ${names.length} agree.`);
  if (misses > MOST_MISSES) process.exitCode = 1;
}

void main();
