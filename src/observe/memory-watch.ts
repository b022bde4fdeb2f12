import { totalmem } from 'node:os';
import { sum } from '../core/numbers';
import { ChildMemory } from './child-memory';
import { treeMemory, type TreeMemory } from './tree-memory';

/** Whether the children's memory is followed: only to know that there are some, or to measure it. */
export type Following = 'loosely' | 'closely' | undefined;

/** Half of the machine's memory, or of a container's. */
export const defaultMaxMemory = (): number =>
  Math.min(totalmem(), process.constrainedMemory() || Infinity) / 2;

/** Holds a probe and its descendants to a limit, and can follow how far each grows in the call. */
export class MemoryWatch {
  /** The most that they were seen to hold together. */
  highest = 0;
  readonly children: ChildMemory;
  private readonly memory: TreeMemory;

  constructor(
    root: number,
    readonly limitBytes: number,
    private readonly following: Following,
  ) {
    this.memory = treeMemory(root, limitBytes, following === 'closely');
    this.children = new ChildMemory(root, process.platform === 'linux');
  }

  /** Takes a reading, and says whether it is past the limit. */
  isOver(inCall: boolean): boolean {
    let reading = this.memory.read(false);
    const total = (): number => sum([...(reading?.values() ?? [])]);
    if (total() > this.limitBytes) reading = this.memory.read(true) ?? reading;
    this.highest = Math.max(this.highest, total());
    const shares = this.following && this.memory.shares();
    if (shares) this.children.add(shares, inCall);
    return total() > this.limitBytes;
  }
}
