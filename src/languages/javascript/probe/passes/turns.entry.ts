import fs from 'node:fs';
import { types } from 'node:util';
import { attempt, isAwaitable } from '../attempt';
import { withOwnBuiltins } from '../builtins';
import { sleep } from '../channel';
import { now } from '../clock';
import type { LoadedProject, Scope } from '../load/project';
import { openProject, servePass, type Probe } from '../probe';
import { seedRandom } from '../review/seeding';

// Taken now, because a program may replace them.
const { appendFileSync, existsSync, openSync, readSync, statSync } = fs;

const POLL_MS = 0.5;
/** A call shorter than this is near the clock's own cost, and is timed in a loop. */
const TINY_MS = 0.2;
/** Node never frees an ES module, so they cannot be loaded without end. */
const MOST_REPEATS = { first: 5, steady: 200 };
const QUEUE_CLOCK = '/proc/thread-self/schedstat';

/** Leaves out the time that Linux shows this thread waited while other programs ran. */
class Stopwatch {
  milliseconds = 0;
  private readonly queueClock = existsSync(QUEUE_CLOCK) ? openSync(QUEUE_CLOCK, 'r') : null;
  private readonly buffer = Buffer.alloc(100);
  private began = 0;
  private queuedBefore = 0;

  private queued(): number {
    if (this.queueClock === null) return 0;
    const length = readSync(this.queueClock, this.buffer, 0, this.buffer.length, 0);
    return Number(this.buffer.toString('latin1', 0, length).split(' ')[1]) / 1e6;
  }

  readonly start = (): void => {
    this.queuedBefore = this.queued();
    this.began = now();
  };

  readonly stop = (): void => {
    const wall = now() - this.began;
    const queued = this.queued() - this.queuedBefore;
    // A wait that fell just outside the timed stretch was no part of it.
    this.milliseconds = queued < wall ? wall - queued : wall;
  };
}

class TurnTimer {
  private readonly watch = new Stopwatch();
  private readonly sliceMs: number;
  calls = 0;
  /** The last call returned at once, with nothing left to await or drain. */
  private isPlain = false;
  private last: unknown;

  constructor(
    private readonly probe: Probe<'turns'>,
    private readonly project: LoadedProject,
    private scope: Scope,
  ) {
    this.sliceMs = probe.request.options.sliceSeconds * 1000;
  }

  /** The middle of as many calls as fit in a slice. */
  async take(mode: 'first' | 'steady'): Promise<number> {
    if (this.calls === 0) return this.once(false);
    const [stopAt, times] = [now() + this.sliceMs, [] as number[]];
    do {
      const time = await this.once(mode === 'first');
      if (mode === 'steady' && time < TINY_MS && this.isPlain && !this.probe.request.entry.setup)
        return this.looped();
      times[times.length] = time;
    } while (now() < stopAt && times.length < MOST_REPEATS[mode]);
    return withOwnBuiltins(() => times.sort((a, b) => a - b))[times.length >> 1]!;
  }

  private prepare(): Promise<() => unknown> {
    this.probe.rewindStdin();
    const { setup, call } = this.probe.request.entry;
    return this.scope.prepare(setup, call);
  }

  private async once(fresh: boolean): Promise<number> {
    this.calls++;
    seedRandom();
    if (fresh) this.scope = await this.project.load();
    const call = await this.prepare();
    const ending = await attempt(() => (this.last = call()), this.watch.start, this.watch.stop);
    this.isPlain =
      ending.kind === 'returned' && !isAwaitable(this.last) && !types.isGeneratorObject(this.last);
    return this.watch.milliseconds;
  }

  private async looped(): Promise<number> {
    const call = await this.prepare();
    let count = 0;
    const loop = (): void => {
      const stopAt = now() + this.sliceMs;
      for (let batch = 1; now() < stopAt || count === 0; count += batch, batch *= 2) {
        for (let left = batch; left > 0; left--) this.last = call();
      }
    };
    const ending = await attempt(loop, this.watch.start, this.watch.stop);
    this.calls += count;
    return ending.kind === 'returned' ? this.watch.milliseconds / count : this.once(false);
  }
}

servePass<'turns'>(async (probe) => {
  const { channel, request } = probe;
  const { turnFile, turns } = request.options;
  seedRandom();
  const project = openProject(probe);
  const loading = new Stopwatch();
  loading.start();
  const timer = new TurnTimer(probe, project, await project.load());
  loading.stop();
  const loadSeconds = loading.milliseconds / 1000;
  probe.watchdog.waitUntilQuiet();
  for (const [number, mode] of turns) {
    channel.send({ type: 'started' });
    while (statSync(turnFile).size < number) sleep(POLL_MS);
    if (mode !== 'ready') {
      channel.send({ type: 'started' });
      const seconds = (await timer.take(mode)) / 1000;
      channel.send({ type: 'turn', mode, seconds, loadSeconds });
      channel.calls = timer.calls;
    }
    appendFileSync(turnFile, '.');
  }
});
