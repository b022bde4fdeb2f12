/** The resident memory of a process and its descendants, seen from outside. */
import { readdirSync } from 'node:fs';
import { freemem } from 'node:os';
import { sharesFromProc, type Reading, type Share } from './child-memory';
import { bytesOf, readProc, statOf } from './proc';

/** Bytes by process id. */
export type Residents = Map<number, number>;

export interface TreeMemory {
  /**
   * Null when there is no new reading. With `exact`, pages that forked processes share are counted
   * once, which takes longer and can hold up a call that is being timed.
   */
  read(exact: boolean): Residents | null;
  /** What each process adds, to follow the children's memory. Null when there is no new reading. */
  shares(): Reading | null;
}

/** While no process has begun, the list of them is read only once in this many readings. */
const LOOK_EVERY = 8;

/** The code of programs and libraries is left out: the system can drop it, and all share it. */
function fromProc(root: number): TreeMemory {
  const members = new Set([root]);
  let others: Set<number> | undefined;
  let newest: string | undefined;
  let quiet = 0;
  const shareOf = sharesFromProc(root);
  const discover = (): void => {
    // The last field is the newest process's id. A process shows a moment after it has one.
    const latest = readProc('loadavg').split(' ')[4];
    if (Number(latest) > 0 && latest === newest && quiet++ % LOOK_EVERY > 1) return;
    if (latest !== newest) [newest, quiet] = [latest, 0];
    const running = readdirSync('/proc').map(Number).filter(Boolean);
    others ??= new Set(running.filter((pid) => pid < root));
    for (const pid of running.filter((each) => !members.has(each) && !others!.has(each))) {
      const { parent, session } = statOf(pid);
      (members.has(parent) || session === root ? members : others).add(pid);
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
    shares() {
      discover();
      const shares = new Map<number, Share>([[root, { bytes: 0 }]]);
      for (const pid of [...members].filter((each) => each !== root)) {
        const share = shareOf(pid);
        if (share) shares.set(pid, share);
        else members.delete(pid);
      }
      return { at: Date.now(), shares };
    },
  };
}

const ASK_EVERY_MS = { usually: 200, following: 20 };

/** Elsewhere a program has to be started for each reading, so they come late and seldom. */
function fromPrograms(root: number, limitBytes: number, closely: boolean): TreeMemory {
  const pause = closely ? ASK_EVERY_MS.following : ASK_EVERY_MS.usually;
  const freeAtStart = freemem();
  let next = performance.now() + pause;
  let latest: Residents | null = null;
  let shares: Reading | null = null;
  const ask = async (): Promise<void> => {
    const { default: pidtree } = await import('pidtree');
    const { default: pidusage } = await import('pidusage');
    const usage = await pidusage(await pidtree(root, { root: true }));
    latest = new Map(Object.values(usage).flatMap((one) => (one ? [[one.pid, one.memory]] : [])));
    const each = [...latest].map(([pid, bytes]) => [pid, { bytes, start: 'interpreter' }] as const);
    shares = { at: Date.now(), shares: new Map(each) };
    pidusage.clear();
  };
  return {
    read() {
      // On Windows that program is slow enough to spoil a timing, and free memory is a good sign.
      const needless = process.platform === 'win32' && freeAtStart - freemem() < limitBytes / 2;
      if (performance.now() > next && (closely || !needless)) {
        next = Infinity;
        ask()
          // A process may end while it is asked about.
          .catch(() => {})
          .finally(() => (next = performance.now() + pause));
      }
      const reading = latest;
      latest = null;
      return reading;
    },
    shares() {
      const reading = shares;
      shares = null;
      return reading;
    },
  };
}

/** `closely`: readings are wanted as often as can be, and nothing is being timed. */
export const treeMemory = (root: number, limitBytes: number, closely: boolean): TreeMemory =>
  process.platform === 'linux' ? fromProc(root) : fromPrograms(root, limitBytes, closely);
