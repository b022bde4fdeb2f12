import { cpus } from 'node:os';
import { setTimeout as pause } from 'node:timers/promises';
import { sum } from '../core/numbers';

/** The system counts idle time in ticks of 10 to 16 ms. */
const LOOK_MS = 100;
const FREE_CORES = 0.5;

/** Whether other programs leave no processor free. Ask only while no pass runs. */
export async function machineIsBusy(signal?: AbortSignal): Promise<boolean> {
  const idleMs = (): number => sum(cpus().map(({ times }) => times.idle));
  const [before, began] = [idleMs(), performance.now()];
  // Some sandboxes keep no such count.
  if (before === 0) return false;
  await pause(LOOK_MS, undefined, { signal });
  return (idleMs() - before) / (performance.now() - began) < FREE_CORES;
}
