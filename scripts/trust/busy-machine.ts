/**
 * Checks that load does not change a verdict: `npx tsx scripts/trust/busy-machine.ts [CLI]`, on an
 * idle machine. Each call's own idle figures are a right reply. It must get no ✗ beside eight busy
 * processes, and the same reply with its time 10× off must still get one when idle.
 */
import { execFileSync, spawn } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import type { Prediction } from '../../src/core/prediction';
import type { Run } from '../../src/core/run';
import { withScratchFolder } from '../../src/host/scratch';
import { devPython } from '../tools/python';

const BUSY_PROCESSES = 8;
const CLI = path.resolve(process.argv[2] ?? 'dist/cli.js');

const PROGRAMS = {
  'work.py': `import hashlib, time
from concurrent.futures import ThreadPoolExecutor
def count(n):
    total = 0
    for i in range(n * 150_000):
        total += i * i % 7
    return total
def order(n):
    items = [i * 7919 % 100_003 for i in range(n * 20_000)]
    return len(sorted(items, key=str))
def burn(n):
    began = time.thread_time()
    while time.thread_time() - began < n * 0.02:
        pass
def nap(n):
    time.sleep(n * 0.03)
    return sum(range(n * 500_000))
def digest(data):
    return hashlib.pbkdf2_hmac("sha256", data, b"salt", 30_000).hex()
def pooled(n):
    with ThreadPoolExecutor(1) as pool:
        return len(list(pool.map(digest, [b"x"] * n)))
`,
  'work.js': `const { pbkdf2 } = require('node:crypto');
function order(n) {
  const items = Array.from({ length: n * 15000 }, (_, i) => (i * 7919) % 100003);
  return items.sort().length;
}
function parse(n) {
  const text = JSON.stringify(new Array(n * 20000).fill({ a: 1, b: 'x' }));
  return JSON.parse(text).length;
}
function spin(n) {
  const until = Date.now() + n * 20;
  while (Date.now() < until);
}
async function nap(n) {
  await new Promise((wake) => setTimeout(wake, n * 30));
  return order(n);
}
function pooled(n) {
  return new Promise((done) => pbkdf2('x', 'salt', n * 50000, 8, 'sha256', () => done(n)));
}
`,
};
const NAMES = {
  'work.py': ['count', 'order', 'burn', 'nap', 'pooled'],
  'work.js': ['order', 'parse', 'spin', 'nap', 'pooled'],
};

const isCrossed = ({ judgement }: Prediction): boolean =>
  [judgement!.time, judgement!.hotLines].some(({ verdict }) =>
    /^(wrong|too-(low|high))$/.test(verdict),
  );

function report(title: string, predictions: Prediction[]): number {
  const crossed = predictions.filter(isCrossed).length;
  const times = (verdict: string): number =>
    predictions.filter(({ judgement }) => judgement!.time.verdict === verdict).length;
  console.log(
    `${title}: ${crossed} of ${predictions.length} get a ✗. Time is right on ${times('right')}, and not judged on ${times('not-judged')}.`,
  );
  return crossed;
}

function main(dir: string): void {
  for (const [name, text] of Object.entries(PROGRAMS)) writeFileSync(path.join(dir, name), text);
  const calls = Object.entries(NAMES).flatMap(([file, names]) =>
    names.flatMap((name) => [1, 2, 3].map((size) => [file, '--call', `${name}(${size})`])),
  );
  const check = (call: string[], replies: object[]): Run => {
    const flags = replies.flatMap((reply, index) => {
      writeFileSync(path.join(dir, `${index}.json`), JSON.stringify(reply));
      return ['--prediction', `${index}.json`];
    });
    const command = [replies.length > 0 ? 'check' : 'run', ...call, ...flags, '--json'];
    const limits = ['--only', 'time,profile', '--python', devPython()];
    const options = { cwd: dir, encoding: 'utf8', stdio: 'pipe' } as const;
    return JSON.parse(execFileSync(process.execPath, [CLI, ...command, ...limits], options)) as Run;
  };

  const right = calls.map((call) => {
    const { seconds, hotLines } = check(call, []).actual;
    return { seconds: seconds!, hotLines: hotLines?.map(({ line }) => line) };
  });
  const idle = calls.map((call, at) => {
    const off = { seconds: right[at]!.seconds * (at % 2 === 0 ? 10 : 0.1) };
    return check(call, [right[at]!, off]).predictions;
  });
  report(
    'Right, idle',
    idle.map(([first]) => first!),
  );
  const caught = report(
    '10× off, idle',
    idle.map(([, second]) => second!),
  );

  // Each in a session of its own, as with setsid, or the scheduler may shield the call from them.
  const spinning = 'for (const until = Date.now() + 1_800_000; Date.now() < until; );';
  const busy = Array.from({ length: BUSY_PROCESSES }, () =>
    spawn(process.execPath, ['-e', spinning], { detached: true, stdio: 'ignore' }),
  );
  const stop = (): void => busy.forEach((child) => child.kill('SIGKILL'));
  try {
    const loaded = calls.map((call, at) => check(call, [right[at]!]).predictions[0]!);
    if (report('Right, busy', loaded) > 0 || caught < calls.length) process.exitCode = 1;
  } finally {
    stop();
  }
}

void withScratchFolder((dir) => Promise.resolve(dir).then(main));
