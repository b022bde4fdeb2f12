import { formatBytes } from '../core/format';
import type { PassLimits } from '../core/limits';
import { defaultMaxMemory, MemoryWatch, type Following } from './memory-watch';
import type { ProcessTree } from './process-tree';

const POLL_MS = 15;
/** A child process cannot take much memory and end within this. */
const CLOSE_POLL_MS = 3;
const TICK_MS = 200;
/** Imports and set-up get at least this long, however short the call's own deadline. */
const LOAD_SECONDS = 10;
/** After the kill, output still in the pipes gets this long to arrive. */
const DRAIN_MS = 500;
/** A probe's wait for pending work is shorter, unless that work never lets go. */
const WAITING_MS = 1000;
const LARGE_BYTES = 1e9;

export interface Ending {
  /** The limit that stopped it, if one did. */
  limit?: 'time' | 'memory';
  /** Continues "The process …". */
  how: string;
}

interface Tick {
  begun: boolean;
  seconds: number;
  readMessages: () => void;
}

/** Reads the pass's report until the probe is done, dies, passes a limit or is cancelled. */
export async function watchProbe<Report extends { readNew(): string[] }>(
  tree: ProcessTree,
  opening: Promise<Report>,
  {
    timeoutSeconds,
    maxMemoryBytes = defaultMaxMemory(),
    signal,
    onTick,
  }: PassLimits & { signal?: AbortSignal; onTick: (report: Report, tick: Tick) => void },
  following: Following,
): Promise<{ report: Report; ending: Ending; memory: MemoryWatch }> {
  const { child } = tree;
  const memory = new MemoryWatch(child.pid ?? -1, maxMemoryBytes, following);
  let inCall = false;
  let [begun, since, nextTick] = [false, performance.now(), 0];
  const loadSeconds = Math.max(timeoutSeconds, LOAD_SECONDS);
  let deadline = performance.now() + loadSeconds * 1000;
  let ending: Ending | undefined;
  let wake = (): void => {};
  const end = (how: string, limit?: Ending['limit']): void => {
    ending ??= { how, limit };
    wake();
  };
  const closed = new Promise((resolve) => child.once('close', resolve));
  child.once('error', (error) => end(`could not start (${error.message})`));
  child.once('exit', (code, by) => {
    // A runtime or the system may end a process for its size before the limit is reached.
    const held =
      memory.highest > LARGE_BYTES ? `, holding ${formatBytes(memory.highest)} of memory` : '';
    end(`${by ? `was killed by ${by}` : `exited with code ${code}`}${held}`);
  });

  const report = await opening;
  const readMessages = (): void => {
    for (const type of report.readNew()) {
      if (type === 'started') deadline = performance.now() + timeoutSeconds * 1000;
      if (type === 'started' || type === 'outcome') inCall = type === 'started';
      if (type === 'started' && !begun) [begun, since] = [true, performance.now()];
      if (type === 'compiling' && !begun) deadline += 1000;
      if (type === 'waiting') deadline = performance.now() + WAITING_MS;
      if (type === 'done' || type === 'failed') end('finished');
    }
  };

  let timer: NodeJS.Timeout | undefined;
  const pause = (ms: number): Promise<void> =>
    new Promise((resolve) => {
      clearTimeout(timer);
      timer = setTimeout((wake = resolve), ms);
    });
  try {
    while (ending === undefined) {
      if (performance.now() >= nextTick) {
        nextTick = performance.now() + TICK_MS;
        onTick(report, { begun, seconds: (performance.now() - since) / 1000, readMessages });
      }
      await pause(following === 'closely' ? CLOSE_POLL_MS : POLL_MS);
      signal?.throwIfAborted();
      readMessages();
      if (performance.now() > deadline) end(`took over ${loadSeconds} s`, 'time');
      if (ending === undefined && memory.isOver(inCall))
        end(
          `was stopped, because its memory passed the limit of ${formatBytes(maxMemoryBytes)}`,
          'memory',
        );
    }
  } finally {
    await tree.kill();
    const drained = pause(DRAIN_MS);
    wake = (): void => {};
    await Promise.race([closed, drained]);
    clearTimeout(timer);
    for (const stream of [child.stdin, child.stdout, child.stderr]) stream.destroy();
  }
  readMessages();
  return { report, ending, memory };
}
