import { expect, test } from 'vitest';
import { onePass } from '../../scripts/tools/one-pass';
import { interpreter, measure, project } from './calls';

const SOURCE = `
  import asyncio, random, threading, time
  def mixed(data, n):
      ordered = sorted(data)
      total = 0
      for i in range(n):
          total += i
      return total
  def without_calls(a):
      big = a * a
      small = 1
      return len([small])
  async def waits():
      await asyncio.gather(nap(), nap())
  async def nap():
      await asyncio.sleep(0.05)
  def delegates(a):
      worker = threading.Thread(target=without_calls, args=(a,))
      worker.start()
      worker.join()
  def refused():
      for i in range(20_000):
          try:
              int('x')
          except ValueError:
              last = i
  def spin(seconds):
      end = time.thread_time() + seconds
      while time.thread_time() < end: sum(range(300))
  def sleeps():
      time.sleep(0.02)
      spin(0.01)
  def short_threads():
      for _ in range(10):
          thread = threading.Thread(target=spin, args=(0.003,))
          thread.start()
          thread.join()
  def doze():
      time.sleep(0.1)
  def beside_a_sleeper():
      thread = threading.Thread(target=doze)
      thread.start()
      spin(0.07)
      thread.join()
  def down(n):
      return down(n - 1) if n else spin(0.3)`;

async function shares(call: string, setup: string, python: string, withoutSignals = false) {
  const runtimes = { python: interpreter(python) };
  const target = { file: project(SOURCE).file, call, setup, runtimes };
  const options = { seconds: null, withoutSignals };
  const result = await onePass(target, 'profile', options);
  const { seconds, lines } = result.sent.profile.at(-1)!;
  return Object.fromEntries(lines.map((line) => [line.line, line.seconds / seconds]));
}

test('a sleep is timed within 10%, also behind a cache in another module', async () => {
  const files = {
    'subject.py': 'import slow\ndef main():\n    return slow.fetch()\n',
    'slow.py': 'import functools, time\n@functools.cache\ndef fetch():\n    time.sleep(0.2)\n',
  };
  const { seconds, steadySeconds } = (await measure(files, 'main()', { only: ['trace', 'time'] }))
    .actual;
  expect(Math.abs(seconds! / 0.2 - 1)).toBeLessThan(0.1);
  expect(steadySeconds).toBeLessThan(0.001);
});

test("a first call that fills a library's cache is timed and sampled in new processes", async () => {
  const source = `
    import sys, time
    def main():
        if not hasattr(sys, 'warmed'):
            sys.warmed = time.sleep(0.02)
        time.sleep(0.03)`;
  const { actual } = await measure(source, 'main()', { only: ['time', 'profile'] });
  expect([actual.timing!.method, actual.seconds! >= 0.05]).toEqual(['new-process', true]);
  expect(actual.hotLines!.slice(0, 2).map(({ line }) => line)).toEqual([5, 4]);
  expect(actual.hotLines![1].seconds! / actual.seconds!).toBeCloseTo(0.4, 1);
});

test('sampling does not wake a program that listens for every signal', async () => {
  const source = `
    import select, signal, socket
    def main():
        ours, theirs = socket.socketpair()
        ours.setblocking(False)
        signal.set_wakeup_fd(ours.fileno())
        woken = select.select([theirs], [], [], 0.05)[0]
        signal.set_wakeup_fd(-1)
        return len(woken)`;
  const { actual, notes } = await measure(source, 'main()', { only: ['trace', 'profile'] });
  expect([actual.hotLines![0].line, notes]).toEqual([6, []]);
});

/** Sizes the loop, on this machine and at this moment, so that the sort takes 60% of the call. */
const BALANCED = `
import sys
def best(*given):
    times = []
    for _ in range(5):
        began = time.perf_counter(); mixed(*given); times.append(time.perf_counter() - began)
    return sorted(times)[2]
if not hasattr(sys, 'sized'):
    data = [random.random() for _ in range(100_000)]
    sys.sized = data, int(300_000 * best(data, 0) / best([], 300_000) * 40 / 60)`;

test.each([
  ['3.9', false],
  ['3.15', false],
  ['dev', false],
  ['dev', true],
])(
  'one costly call outranks a cheap, frequent line on %s (no signals: %s)',
  { retry: 2 },
  async (python, off) => {
    const found = await shares('mixed(*sys.sized)', BALANCED, python, off);
    expect(Math.abs(found[3] - 0.6)).toBeLessThan(0.1);
  },
);

test.each([
  ['a line with no call in it', 'without_calls(a)', 9],
  ['the line that raises', 'refused()', 23],
  ['the line that awaits', 'waits()', 15],
  ["another thread's line", 'delegates(a)', 9],
])('time goes to %s', async (_, call, line) => {
  expect((await shares(call, 'a = 7 ** 200_000', 'dev'))[line]).toBeGreaterThan(0.5);
});

test.each([false, true])('waits and threads get their shares (no signals: %s)', async (off) => {
  const near = async (call: string, line: number, share: number): Promise<void> =>
    expect(Math.abs((await shares(call, '', 'dev', off))[line] - share), call).toBeLessThan(0.15);
  await near('sleeps()', 30, 2 / 3);
  // What starting a thread takes differs much between machines.
  expect((await shares('short_threads()', '', 'dev', off))[28]).toBeGreaterThan(0.55);
  await near('beside_a_sleeper()', 28, 0.7);
});

test('a stack 100,000 deep is sampled, and its tree stays small', async () => {
  const source = `${SOURCE}\n  import sys; sys.setrecursionlimit(10**6)`;
  const target = { file: project(source).file, call: 'down(100_000)' };
  const runtimes = { python: interpreter('dev') };
  const { sent } = await onePass(
    { ...target, runtimes },
    'profile',
    { seconds: 1 },
    { once: true },
  );
  const { samples, stacks } = sent.profile.at(-1)!;
  const [longest] = stacks!.stacks.sort((a, b) => b.seconds - a.seconds);
  expect(samples).toBeGreaterThan(100);
  expect(longest.frames.map((at) => stacks!.frames[at].name)).toEqual([
    '(deep calls)',
    'down',
    'spin',
  ]);
});
