import { existsSync, rmSync } from 'node:fs';
import { Socket } from 'node:net';
import { parentPort, workerData } from 'node:worker_threads';
import { isRunning } from '../../../host/programs';
import { Channel } from './channel';
import { tick } from './resources/alarm';
import { followResident } from './resources/resident-log';
import { rescueEvents, rescueHits } from './trace/event-buffer';
import type { WatchdogData, WatchdogJob } from './watchdog';

const RESCUE_MS = 50;
const HITS_MS = 150;
const PARENT_MS = 500;
const SAMPLE_MS = 0.2;
/** The sampler lets the thread's other work run this often. */
const SPELL_MS = 100;

const { dir, ready } = workerData as WatchdogData;

function endEverything(folder: string): void {
  try {
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  } finally {
    // On Windows, Node's children end with it.
    process.kill(process.platform === 'win32' ? process.pid : -process.pid, 'SIGKILL');
  }
}

function whenForetraceEnds(then: () => void): void {
  if (process.platform === 'win32') {
    // A read that waits on the pipe would hang each child that inherits it and looks at it.
    const parent = process.ppid;
    setInterval(() => isRunning(parent) || then(), PARENT_MS);
  } else {
    new Socket({ fd: 0, readable: true, writable: false })
      .on('error', () => {})
      .on('close', then)
      .resume();
  }
}

function sample(marks: Int32Array, seconds: Float64Array): void {
  let last = performance.now();
  for (const until = last + SPELL_MS; last < until;) {
    const on = Atomics.load(marks, 1);
    Atomics.wait(marks, 1, on, on ? SAMPLE_MS : SPELL_MS);
    const now = performance.now();
    if (on) seconds[marks[0]!]! += (now - last) / 1000;
    last = now;
  }
  setImmediate(sample, marks, seconds);
}

let channel: Channel | undefined;
parentPort!.on('message', (job: WatchdogJob) => {
  if ('rescue' in job) {
    setInterval(rescueEvents, RESCUE_MS, job.rescue);
    setInterval(rescueHits, HITS_MS, job.rescue, (channel ??= new Channel(job.request)));
  } else if ('alarm' in job) tick(job.alarm);
  else if ('resident' in job) followResident(job.resident);
  else sample(job.marks, job.seconds);
});

if (dir !== null) {
  whenForetraceEnds(() => endEverything(dir));
  // The folder goes with Foretrace. A job may fail for that before this thread has heard of the end.
  process.on('uncaughtExceptionMonitor', () => existsSync(dir) || endEverything(dir));
}
Atomics.store(ready, 0, 1);
Atomics.notify(ready, 0);
