import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { expect, test } from 'vitest';
import { peakOf } from '../../src/core/peak';
import type { Run } from '../../src/core/run';
import { pretend } from '../support/platform';
import { checked, codes, judged, runtimes } from './support';

const PYTHON = {
  'a.py': `import multiprocessing, sqlite3, subprocess, sys
def table(rows=800):
    base = sqlite3.connect(':memory:')
    base.execute('create table t(b)')
    base.executemany('insert into t values (zeroblob(100000))', [()] * rows)
    base.close()
def brief():
    subprocess.run([sys.executable, '-c', 'b"x" * int(1e8)'])
def pool():
    with multiprocessing.Pool(1) as workers:
        workers.apply(exec, ['import time; held = b"x" * int(1e8); time.sleep(0.2)'])
def idle():
    subprocess.run([sys.executable, '-c', ''])
def pinned():
    kept = [b'x' * (n % 2 + 2000) for n in range(15_000)][::50]
    return len(kept) + len(b'x' * int(3e7))
`,
};
const NODE = {
  'a.js': `const { Worker } = require('worker_threads');
function worker() {
  const code = 'require("worker_threads").parentPort.postMessage(new Float64Array(15e6).fill(0.5).length)';
  return new Promise((done) => new Worker(code, { eval: true }).on('message', done));
}
function child(ms = 0) {
  const code = 'const held = Buffer.alloc(15e7, 1); setTimeout(() => held, ' + ms + ')';
  require('child_process').execFileSync(process.execPath, ['-e', code]);
}
function garbage() {
  let kept;
  for (let i = 0; i < 60; i++) kept = Buffer.alloc(1e6, i);
  return kept.length;
}
`,
};
/** It leaves both an earlier spike and a freed heap that the call could use again. */
const HEAVY = 'held = [b"x" * (n % 2 + 50_000) for n in range(2_000)][-1:]';

const verdict = (run: Run, peakBytes: number) =>
  judged(run, { peakBytes }).judgement!.memory.verdict;

test.each([
  ['table()', PYTHON, 80e6, 5, HEAVY],
  ['brief()', PYTHON, 100e6, 8, undefined],
  ['pool()', PYTHON, 100e6, 11, undefined],
  ['worker()', NODE, 120e6, 4, undefined],
  ['child(100)', NODE, 150e6, 8, undefined],
])("the process's peak is the figure for %s", async (call, files, bytes, line, setup) => {
  const run = await checked(files, call, { only: ['memory'], setup });
  const peak = peakOf(run.actual)!;
  expect(peak.ofProcess).toBe(true);
  expect(Math.abs(peak.bytes / bytes - 1)).toBeLessThan(0.2);
  expect(run.actual.peakBytes).toBeLessThan(5e6);
  expect(run.actual.processMemory!.lines[0]!.line).toBe(line);
  expect(Math.max(...peak.curve!.points.map(([, held]) => held))).toBe(peak.bytes);
  expect(codes(run)).toContain('native-memory');
  expect([verdict(run, bytes), verdict(run, 1e6)]).toEqual(['right', 'too-low']);
});

test.each([
  ['idle()', PYTHON],
  ['pinned()', PYTHON],
  ['garbage()', NODE],
])("the allocator's peak stays the figure for %s", async (call, files) => {
  const run = await checked(files, call, { only: ['memory'] });
  expect(peakOf(run.actual)).toMatchObject({ ofProcess: false, bytes: run.actual.peakBytes });
  expect(codes(run)).not.toContain('native-memory');
  if (files === NODE) expect(verdict(run, 15e6)).toBe('too-high');
});

test('a call that does not grow the process is not run again for it', async () => {
  const { actual } = await checked(PYTHON, 'table(1)', { only: ['memory'] });
  expect(actual.processMemory).toBeUndefined();
  expect(actual.processPeakBytes).toBeLessThan(4.1e6);
});

test("small objects need no further run, since the untouched one shows the process's growth", async () => {
  const call = 'len([[n] for n in range(500_000)])';
  const { actual } = await checked(PYTHON, call, { only: ['time', 'memory'] });
  expect(actual.processMemory).toBeUndefined();
  expect(Math.abs(actual.processPeakBytes! / actual.peakBytes! - 1)).toBeLessThan(0.2);
});

test('native memory in freed heap is found, though the untouched process did not grow', async () => {
  const run = await checked(PYTHON, 'table()', { only: ['time', 'memory'], setup: HEAVY });
  expect(Math.abs(peakOf(run.actual)!.bytes / 80e6 - 1)).toBeLessThan(0.2);
});

test('where programs must be asked, a child is seen, and more of it may have been missed', async () => {
  pretend(process.platform === 'win32' ? 'win32' : 'darwin');
  const run = await checked(NODE, 'child(1000)', { only: ['memory'] });
  expect(peakOf(run.actual)).toMatchObject({ ofProcess: true, range: { most: Infinity } });
  expect([verdict(run, 150e6), verdict(run, 1e6), verdict(run, 2e9)]).toEqual([
    'right',
    'too-low',
    'not-judged',
  ]);
});

test('the gauges of macOS and Windows read their structures, and see past an earlier spike', () => {
  const script = `
import ctypes, os, struct, sys, types
probe = sys.modules['probe'] = types.ModuleType('probe')
probe.__path__ = [sys.argv[1]]
from probe.resident import MacGauge, ResidentPeak, WindowsGauge
sizes = {}
def usage(pid, flavour, into):
    now, peak = sizes[-1]
    struct.pack_into('16s29Q', into, 0, b'', *[1] * 7, now, *[1] * 20, peak)
    return flavour - 4
def counters(handle, into, size):
    now, peak = sizes[ctypes.c_ssize_t(handle.value).value]
    struct.pack_into('IINN', into, 0, size, 1, peak, now)
def job(handle, kind, into, size, written):
    pids = [os.getpid(), *(pid for pid in sizes if pid > 0)]
    struct.pack_into(f'II{len(pids)}N', into, 0, len(pids), len(pids), *pids)
system = types.SimpleNamespace(
    proc_pid_rusage=usage, malloc_zone_pressure_relief=lambda zone, goal: 0,
    K32GetProcessMemoryInfo=counters, QueryInformationJobObject=job, OpenProcess=lambda a, b, pid: pid)
for kind in MacGauge, WindowsGauge:
    peak, sizes = ResidentPeak(kind(system)), {-1: (40_000_000, 200_000_000)}
    peak.reset(closely=True)
    sizes[-1] = (90_000_000, 200_000_000)
    print(peak.read()[1], peak.growth())
    sizes = {-1: (40_000_000, 300_000_000), 7_000_000: (0, 70_000_000)}
    print(peak.growth())
print(peak.largest_child())`;
  const folder = path.resolve('src/languages/python/probe');
  const printed = execFileSync(runtimes.python, ['-B', '-c', script, folder], { encoding: 'utf8' });
  const each = ['50000000', 'None', '260000000'];
  expect(printed.trim().split(/\s+/)).toEqual([...each, ...each, '70000000']);
});
