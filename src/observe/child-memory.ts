/** What the processes that a call starts add to its memory, seen from outside. */
import { sum } from '../core/numbers';
import { bytesOf, readProc, statOf } from './proc';

/** What one process holds that its parent does not. */
export interface Share {
  bytes: number;
  /**
   * What it took only to start: the pages that it copied from its parent, or as much as the probe's
   * interpreter if it has loaded as much. Absent for any other program.
   */
  start?: number | 'interpreter';
}

export interface Reading {
  /** Milliseconds since 1970. */
  at: number;
  shares: Map<number, Share>;
}

/** In a process's flags: it was forked, and has not started a program of its own. */
const FORKED = 0x40;
/** What any program takes to start, and the most that is put down to an interpreter's start. */
const START_BYTES = { least: 8_000_000, most: 64_000_000 };
/** Other work can hold up the readings. */
const LONGEST_GAP_MS = 400;

const fieldsOf = (file: string): ((name: string) => number) => {
  const text = readProc(file);
  return (name) => bytesOf(text, new RegExp(`^${name}:\\s*(\\d+)`, 'gm'));
};

/** Gives a function that reads a process's share in `/proc`, at its highest since the last time. */
export function sharesFromProc(root: number): (pid: number) => Share | null {
  const seen = new Map<number, { peak: number; inherited: number }>();
  return (pid) => {
    const { parent, flags } = statOf(pid);
    const [own, parents] = [fieldsOf(`${pid}/status`), fieldsOf(`${parent}/status`)];
    if (parent === 0) {
      seen.delete(pid);
      return null;
    }
    const [peak, last] = [own('VmHWM'), seen.get(pid)];
    const inherited = last?.inherited ?? Math.min(own('RssAnon'), parents('RssAnon'));
    seen.set(pid, { peak, inherited });
    const spike = peak === last?.peak ? 0 : Math.max(0, peak - own('VmRSS'));
    if (flags & FORKED) {
      // On its way to another program, it may have its parent's very pages, and seem to own them.
      const isTwin = ['VmSize', 'VmRSS'].every((name) => own(name) === parents(name));
      if (last === undefined || isTwin) return { bytes: 0 };
      const bytes = fieldsOf(`${pid}/smaps_rollup`)('Private_Dirty');
      const taken = Math.max(0, own('RssAnon') - inherited) + own('RssShmem');
      return { bytes: bytes + spike, start: Math.max(0, bytes - taken) };
    }
    const shared = Math.max(0, own('RssShmem') - parents('RssShmem'));
    const isAlike = own('RssFile') > fieldsOf(`${root}/status`)('RssFile') / 2;
    return { bytes: own('RssAnon') + shared + spike, ...(isAlike && { start: 'interpreter' }) };
  };
}

export interface Growth {
  at: number;
  bytes: number;
  /** The part that may be only their start, or pages copied from the parent. */
  startBytes: number;
}

/** The readings of one pass. Those with no child are left out. */
export class ChildMemory {
  private before: Reading['shares'] = new Map();
  private readonly during: Reading[] = [];
  private lastAt = Infinity;

  /** `isSharp`: readings come often enough to see even a brief child. */
  constructor(
    private readonly root: number,
    public isSharp: boolean,
  ) {}

  add(reading: Reading, inCall: boolean): void {
    if (this.during.length > 0 && reading.at - this.lastAt > LONGEST_GAP_MS) this.isSharp = false;
    this.lastAt = inCall ? reading.at : Infinity;
    if (!inCall && this.during.length === 0) this.before = reading.shares;
    else if (inCall && (reading.shares.size > 1 || this.during.at(-1)?.shares.size !== 1))
      this.during.push(reading);
  }

  /** How far the processes beside the call's own, which began at `baseBytes`, had grown at each reading. */
  growth(own: number, baseBytes = 0): Growth[] {
    const interpreter = Math.min(Math.max(baseBytes, START_BYTES.least), START_BYTES.most);
    return this.during.map(({ at, shares }) => {
      const others = [...shares].filter(([pid]) => pid !== own && pid !== this.root);
      const grown = others.map(([pid, { bytes, start = START_BYTES.least }]) => {
        const rise = Math.max(0, bytes - (this.before.get(pid)?.bytes ?? 0));
        return [rise, Math.min(rise, start === 'interpreter' ? interpreter : start)] as const;
      });
      return {
        at,
        bytes: sum(grown.map(([rise]) => rise)),
        startBytes: sum(grown.map(([, start]) => start)),
      };
    });
  }
}
