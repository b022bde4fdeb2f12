import { totalmem } from 'node:os';
import { sum } from '../core/numbers';
import { treeMemory, type Residents, type TreeMemory } from './tree-memory';

/** Half of the machine's memory, or of a container's. */
export const defaultMaxMemory = (): number =>
  Math.min(totalmem(), process.constrainedMemory() || Infinity) / 2;

/** Holds a probe and its descendants to a limit, and can follow how far each grows in the call. */
export class MemoryWatch {
  /** The most that they were seen to hold together. */
  highest = 0;
  private readonly memory: TreeMemory;
  private before: Residents = new Map();
  private readonly during: Residents[] = [];

  constructor(
    root: number,
    readonly limitBytes: number,
    private readonly followsGrowth: boolean,
  ) {
    this.memory = treeMemory(root, limitBytes);
  }

  /** Takes a reading, and says whether it is past the limit. */
  isOver(inCall: boolean): boolean {
    let reading = this.memory.read(this.followsGrowth);
    const total = (): number => sum([...(reading?.values() ?? [])]);
    if (total() > this.limitBytes) reading = this.memory.read(true) ?? reading;
    this.highest = Math.max(this.highest, total());
    if (reading && this.followsGrowth) {
      if (inCall) this.during.push(reading);
      else if (this.during.length === 0) this.before = reading;
    }
    return total() > this.limitBytes;
  }

  /** How far the processes other than the call's own grew together. Null if none was seen. */
  growthBeside(own: number): number | null {
    const growths = this.during.flatMap((reading) => {
      const others = [...reading].filter(([pid]) => pid !== own);
      const grown = others.map(([pid, bytes]) => Math.max(0, bytes - (this.before.get(pid) ?? 0)));
      return others.length > 0 ? [sum(grown)] : [];
    });
    return growths.length > 0 ? growths.reduce((a, b) => Math.max(a, b)) : null;
  }
}
