/** What the system tells of this process. */
import fs from 'node:fs';
import { orNothing } from '../../../../core/errors';
import type { ProcessorUse } from '../../../passes';
import { withOwnBuiltins } from '../builtins';

// Taken now, because a program or its tests may replace them.
const { readFileSync, writeFileSync } = fs;
const cpuUsage = process.cpuUsage.bind(process);
const resourceUsage = process.resourceUsage.bind(process);
const residentNow = process.memoryUsage.rss.bind(process);
const onLinux = process.platform === 'linux';

const readProc = (file: string): string =>
  (onLinux && orNothing(() => readFileSync(`/proc/${file}`, 'latin1'))) || '';

/** The totals so far. Undefined where the system does not count waiting. */
export const processorUse = (): ProcessorUse | undefined =>
  withOwnBuiltins(() => {
    // First, because asking brings the thread's own running time up to date.
    const { user, system } = cpuUsage();
    const [ran = 0, waited = 0, slices] = readProc('thread-self/schedstat').split(' ').map(Number);
    return slices
      ? { waited: waited / 1e9, ran: ran / 1e9, cpu: (user + system) / 1e6 }
      : undefined;
  });

function resident(): { now: number; peak: number } {
  const status = readProc('self/status');
  const field = (name: string): number =>
    Number(new RegExp(`^${name}:\\s*(\\d+)`, 'm').exec(status)?.[1] ?? 0) * 1024;
  if (status === '') return { now: residentNow(), peak: resourceUsage().maxRSS * 1024 };
  // Node's own code, read in as it first runs, is not memory that the call asked for.
  return { now: field('VmRSS') - field('RssFile'), peak: field('VmHWM') - field('RssFile') };
}

function forgetPeak(): void {
  try {
    if (onLinux) writeFileSync('/proc/self/clear_refs', '5');
  } catch {
    // An earlier spike may then hide a brief one.
  }
}

/** Less than this is noise. */
const LITTLE = 4_000_000;

/** Each call of `read` gives the highest resident memory since the one before. */
export function residentGauge(): { base: number; hidden: number; read: () => number } {
  forgetPeak();
  let last = resident();
  return {
    base: last.now,
    hidden: last.peak - last.now,
    read() {
      const reading = resident();
      const most = reading.peak > last.peak ? reading.peak : reading.now;
      last = reading;
      if (onLinux && reading.peak > reading.now + LITTLE) {
        forgetPeak();
        last = resident();
      }
      return most;
    },
  };
}

/**
 * `risen` tells how far the resident memory has risen from `base`, where it is now, at its highest.
 * Where an earlier spike may have hidden the rise, it tells the most that it can have been.
 */
export function residentRise(): { base: number; risen: () => number } {
  const { base, hidden, read } = withOwnBuiltins(residentGauge);
  return { base, risen: () => withOwnBuiltins(() => Math.max(hidden, read() - base)) };
}
