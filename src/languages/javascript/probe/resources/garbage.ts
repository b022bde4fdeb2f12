/** How much of a process's growth is only V8's room for garbage, or the start of threads. */
import { subscribe } from 'node:diagnostics_channel';
import { GCProfiler, getHeapStatistics } from 'node:v8';
import {
  getEnvironmentData,
  MessagePort,
  setEnvironmentData,
  type Worker,
} from 'node:worker_threads';
import { before, withOwnBuiltins } from '../builtins';

/** V8 collects before garbage passes these: buffers, and the heap as the pass's flags set it. */
const MOST_GARBAGE = { buffers: 68_000_000, heap: 24_000_000, heapShare: 0.4 };
/** What a worker thread takes before it does anything. */
const THREAD_BYTES = 12_000_000;
/** Loading the probe into a thread takes no more, whatever else grew meanwhile. */
const MOST_PROBE_BYTES = 16_000_000;
const KEY = 'foretrace-garbage';

/** Gives a function that tells this thread's garbage since now, given what was seen to be live. */
export function garbageMeter(): (peakBytes: number) => number {
  const start = getHeapStatistics();
  const profiler = new GCProfiler();
  profiler.start();
  return (peakBytes) => {
    const end = getHeapStatistics();
    let [heap, buffers] = [end.total_physical_size, end.external_memory];
    let [room, live] = [heap + buffers, peakBytes];
    for (const { gcType, beforeGC, afterGC } of profiler.stop().statistics) {
      const { totalPhysicalSize, externalMemory } = beforeGC.heapStatistics;
      [heap, buffers] = [Math.max(heap, totalPhysicalSize), Math.max(buffers, externalMemory)];
      room = Math.max(room, totalPhysicalSize + externalMemory);
      const { usedHeapSize, externalMemory: kept } = afterGC.heapStatistics;
      if (gcType === 'MarkSweepCompact')
        live = Math.max(live, usedHeapSize + kept - start.used_heap_size - start.external_memory);
    }
    // Any more than this was live at some time, though perhaps only inside a library.
    const most =
      Math.min(buffers - start.external_memory, MOST_GARBAGE.buffers) +
      Math.min(
        heap - start.total_physical_size,
        MOST_GARBAGE.heap + MOST_GARBAGE.heapShare * (start.used_heap_size + live),
      );
    const rise = room - start.total_physical_size - start.external_memory;
    return Math.max(0, Math.min(rise - live, most));
  };
}

/** What threads tell, in kB: the most garbage in one, and the least that the probe took in one. */
const [GARBAGE, PROBE] = [0, 1];

function keep(told: Int32Array, at: number, bytes: number, choose: typeof Math.max): void {
  Atomics.store(told, at, choose(Atomics.load(told, at), bytes / 1000));
}

/** Follows the program's threads. The bytes are for the most that ran at once since `begin`. */
export function watchThreads(): {
  begin(): void;
  bytes(): { probe: number; slack: number };
} {
  const told = new Int32Array(new SharedArrayBuffer(8));
  told[PROBE] = MOST_PROBE_BYTES / 1000;
  setEnvironmentData(KEY, told);
  let [running, before, most] = [0, 0, 0];
  subscribe('worker_threads', (message) => {
    most = Math.max(most, ++running);
    (message as { worker: Worker }).worker.once('exit', () => running--);
  });
  return {
    begin: () => void (before = most = running),
    bytes: () => ({
      probe: (most - before) * told[PROBE]! * 1000,
      slack: (most - before) * THREAD_BYTES + most * told[GARBAGE]! * 1000,
    }),
  };
}

/** In a worker thread, around the probe's start. It may be ended at any time, so it tells whenever it sends anything. */
export function tellOfThread(start: () => void): void {
  const told = getEnvironmentData(KEY) as Int32Array | undefined;
  if (told === undefined) return start();
  const resident = process.memoryUsage.rss();
  start();
  keep(told, PROBE, Math.max(0, process.memoryUsage.rss() - resident), Math.min);
  const profiler = new GCProfiler();
  const tell = (): void =>
    withOwnBuiltins(() => {
      for (const { beforeGC, afterGC } of profiler.stop().statistics) {
        const [from, to] = [beforeGC.heapStatistics, afterGC.heapStatistics];
        const freed = from.usedHeapSize + from.externalMemory - to.usedHeapSize - to.externalMemory;
        keep(told, GARBAGE, Math.min(freed, MOST_GARBAGE.buffers), Math.max);
      }
      profiler.start();
    });
  profiler.start();
  before(MessagePort.prototype, ['postMessage'], tell);
  process.on('exit', tell);
}
