/** The resident memory of a process and its descendants, seen from outside. */
import { readdirSync, readFileSync } from 'node:fs';
import { freemem } from 'node:os';
import { orNothing } from '../core/errors';

/** Bytes by process id. */
export type Residents = Map<number, number>;

export interface TreeMemory {
  /**
   * Null when there is no new reading. With `exact`, pages that forked processes share are counted
   * once, which takes longer and can hold up a call that is being timed.
   */
  read(exact: boolean): Residents | null;
}

export const readProc = (file: string): string =>
  orNothing(() => readFileSync(`/proc/${file}`, 'latin1')) ?? '';

const bytesOf = (text: string, field: RegExp): number =>
  [...text.matchAll(field)].reduce((total, [, kB]) => total + Number(kB) * 1024, 0);

/** The code of programs and libraries is left out: the system can drop it, and all share it. */
function fromProc(root: number): TreeMemory {
  const members = new Set([root]);
  let others: Set<number> | undefined;
  const discover = (): void => {
    const running = readdirSync('/proc').map(Number).filter(Boolean);
    others ??= new Set(running.filter((pid) => pid < root));
    for (const pid of running.filter((each) => !members.has(each) && !others!.has(each))) {
      const stat = readProc(`${pid}/stat`);
      const [, parent, , session] = stat
        .slice(stat.lastIndexOf(')') + 2)
        .split(' ')
        .map(Number);
      (members.has(parent!) || session === root ? members : others).add(pid);
    }
  };
  return {
    read(exact) {
      discover();
      const shared = exact && members.size > 1;
      const residents: Residents = new Map();
      for (const pid of members) {
        const rollup = shared ? readProc(`${pid}/smaps_rollup`) : '';
        const bytes =
          bytesOf(rollup, /^Pss_(?:Anon|Shmem):\s*(\d+)/gm) ||
          bytesOf(readProc(`${pid}/status`), /^Rss(?:Anon|Shmem):\s*(\d+)/gm);
        if (bytes > 0) residents.set(pid, bytes);
      }
      return residents;
    },
  };
}

const ASK_EVERY_MS = 200;

/** Elsewhere a program has to be started for each reading, so they come late and seldom. */
function fromPrograms(root: number, limitBytes: number): TreeMemory {
  const freeAtStart = freemem();
  let next = performance.now() + ASK_EVERY_MS;
  let latest: Residents | null = null;
  const ask = async (): Promise<void> => {
    const { default: pidtree } = await import('pidtree');
    const { default: pidusage } = await import('pidusage');
    const usage = await pidusage(await pidtree(root, { root: true }));
    latest = new Map(Object.values(usage).flatMap((one) => (one ? [[one.pid, one.memory]] : [])));
    pidusage.clear();
  };
  return {
    read() {
      // On Windows that program is slow enough to spoil a timing, and free memory is a good sign.
      const needless = process.platform === 'win32' && freeAtStart - freemem() < limitBytes / 2;
      if (performance.now() > next && !needless) {
        next = Infinity;
        ask()
          // A process may end while it is asked about.
          .catch(() => {})
          .finally(() => (next = performance.now() + ASK_EVERY_MS));
      }
      const reading = latest;
      latest = null;
      return reading;
    },
  };
}

export const treeMemory = (root: number, limitBytes: number): TreeMemory =>
  process.platform === 'linux' ? fromProc(root) : fromPrograms(root, limitBytes);
