import { Worker } from 'node:worker_threads';
import type { ProbeRequest } from '../../protocol';
import { bundlePath } from './bundles';
import type { ResidentLog } from './resources/resident-log';
import type { EventBuffer } from './trace/event-buffer';

/** A thread that goes on working when the program never lets the main one. */
export interface WatchdogData {
  /** The folder to remove when Foretrace is gone. Null in a process that is not the probe's first. */
  dir: string | null;
  /** Set to 1 once the thread has started. */
  ready: Int32Array;
}

export type WatchdogJob =
  /** Follow the process's resident memory. */
  | { resident: ResidentLog }
  /** Save the steps and hits that a busy or stuck thread has not yet written. */
  | { rescue: EventBuffer; request: ProbeRequest }
  /** Tick for a `Pace`. */
  | { alarm: Int32Array }
  /** Add up, in `seconds`, how long each site stands in `marks[0]`, while `marks[1]` is set. */
  | { marks: Int32Array; seconds: Float64Array };

export class Watchdog {
  private readonly ready = new Int32Array(new SharedArrayBuffer(4));
  private readonly worker: Worker;

  constructor(dir: string | null) {
    const workerData: WatchdogData = { dir, ready: this.ready };
    this.worker = new Worker(bundlePath('watchdog'), {
      workerData,
      execArgv: [],
      env: { ...process.env, NODE_OPTIONS: '' },
    });
    this.worker.unref();
  }

  give(job: WatchdogJob): void {
    this.worker.postMessage(job);
  }

  /** Its start takes a processor for a while, which would be charged to a timed call. */
  waitUntilQuiet(): void {
    Atomics.wait(this.ready, 0, 0, 2000);
  }
}
