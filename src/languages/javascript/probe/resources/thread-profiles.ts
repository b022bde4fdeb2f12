/** Each worker thread has Node profile it, and leaves that and its files in the pass's folder. */
import fs from 'node:fs';
import type { Profiler } from 'node:inspector';
import path from 'node:path';
import { threadId, type Worker } from 'node:worker_threads';
import { orNothing } from '../../../../core/errors';
import { shielded } from '../builtins';
import { now } from '../clock';
import type { Listener, Unit } from '../runtime';

// Taken now, because a program or its tests may replace them.
const { readdirSync, readFileSync, writeFileSync } = fs;

/** How long a thread that is ending gets to write its profile. */
const WAIT_MS = { stopped: 1500, left: 300 };

const running = new Map<number, Worker>();

/** Node writes the profile when the thread ends, also when it is terminated. */
export const profilingFlags = (dir: string): string[] => [
  '--cpu-prof',
  `--cpu-prof-dir=${dir}`,
  '--cpu-prof-interval=500',
];

export function followThread(worker: Worker): void {
  const id = worker.threadId;
  running.set(id, worker);
  worker.once('exit', () => running.delete(id));
}

/** For use inside the thread. Nothing reads its marks. */
export const threadListener = (dir: string): Listener => ({
  marks: new Int32Array(1),
  loaded: shielded((unit: Unit) =>
    writeFileSync(path.join(dir, `${threadId}-${unit.first}.unit`), JSON.stringify(unit)),
  ),
});

/** With `stop`, threads that still run are terminated. Otherwise they have no profile. */
export function threadProfiles(
  dir: string,
  stop: boolean,
): { units: Unit[]; profiles: Profiler.Profile[] } {
  const read = <Content>(isWanted: (name: string) => boolean): Content[] =>
    readdirSync(dir)
      .filter(isWanted)
      .map((name) =>
        orNothing(() => JSON.parse(readFileSync(path.join(dir, name), 'utf8')) as Content),
      )
      .filter((content) => content !== undefined && content !== null);
  if (stop) for (const worker of running.values()) void worker.terminate();
  const [until, nap] = [now() + WAIT_MS[stop ? 'stopped' : 'left'], new SharedArrayBuffer(4)];
  for (const id of running.keys()) {
    // Its name ends in the thread's number, a serial number and the extension.
    const isOwn = (name: string): boolean => name.split('.').at(-3) === String(id);
    while (read(isOwn).length === 0 && now() < until) Atomics.wait(new Int32Array(nap), 0, 0, 5);
  }
  return {
    units: read((name) => name.endsWith('.unit')),
    profiles: read((name) => name.endsWith('.cpuprofile')),
  };
}
