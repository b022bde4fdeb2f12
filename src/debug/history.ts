import type { RecordedValue, Recording } from '../core/recording';
import type { Visible } from '../languages/expressions';

const [STEP, FRAME, NAME, VALUE, GROUP] = [0, 1, 2, 3, 4];

/** The variables at one step of one frame. */
export interface Locals {
  /** The value that a name had, if it had one. */
  get(name: string): RecordedValue | undefined;
  /** In the order in which they were first bound. */
  all(): [string, RecordedValue][];
}

/** Finds what a variable held at any step, by binary search, however long the run. */
export class VariableHistory {
  /** Offsets into `changes`, by frame, then name, then step. */
  private readonly order: Int32Array;
  private readonly nameNumbers: Map<string, number>;

  constructor(private readonly recording: Recording) {
    const { changes, names, frames } = recording;
    const offsets = Int32Array.from({ length: changes.length / GROUP }, (_, at) => at * GROUP);
    this.order = this.sorted(this.sorted(offsets, NAME, names.length), FRAME, frames.length);
    this.nameNumbers = new Map(names.map((name, number) => [name, number]));
  }

  childrenOf({ children = [] }: RecordedValue): [string, RecordedValue][] {
    return children.map(([name, index]) => [name, this.recording.values[index]!]);
  }

  /** The globals of a frame's module, if any were recorded. */
  globalsAt(frame: number, step: number): Locals | undefined {
    const { globals } = this.recording.frames[frame]!;
    return globals === undefined ? undefined : this.localsAt(globals, step);
  }

  visibleAt(frame: number, step: number): Visible {
    const [locals, globals] = [this.localsAt(frame, step), this.globalsAt(frame, step)];
    return {
      get: (name) => locals.get(name) ?? globals?.get(name),
      childrenOf: (value) => this.childrenOf(value),
    };
  }

  localsAt(frame: number, step: number): Locals {
    const { changes, names, values } = this.recording;
    const valueOf = (name: number): RecordedValue | undefined => {
      const last = this.order[this.countUpTo(frame, name, step) - 1];
      const found = last !== undefined && changes[last + FRAME] === frame;
      return found && changes[last + NAME] === name
        ? values[changes[last + VALUE]! - 1]
        : undefined;
    };
    const all = (): [string, RecordedValue][] => {
      const firsts: number[] = [];
      for (let at = this.countUpTo(frame, -1, 0); changes[this.order[at]! + FRAME] === frame;) {
        firsts.push(this.order[at]!);
        at = this.countUpTo(frame, changes[this.order[at]! + NAME]!, Infinity);
      }
      return firsts
        .sort((a, b) => a - b)
        .flatMap((first): [string, RecordedValue][] => {
          const value = valueOf(changes[first + NAME]!);
          return value ? [[names[changes[first + NAME]!]!, value]] : [];
        });
    };
    return { get: (name) => valueOf(this.nameNumbers.get(name) ?? -1), all };
  }

  /** How many of `order` come no later than this. */
  private countUpTo(frame: number, name: number, step: number): number {
    const { changes } = this.recording;
    let [low, high] = [0, this.order.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      const at = this.order[middle]!;
      const later =
        changes[at + FRAME]! - frame || changes[at + NAME]! - name || changes[at + STEP]! - step;
      if (later > 0) high = middle;
      else low = middle + 1;
    }
    return low;
  }

  /** A stable counting sort by one field. */
  private sorted(offsets: Int32Array, field: number, keys: number): Int32Array {
    const { changes } = this.recording;
    const starts = new Int32Array(keys + 1);
    for (const at of offsets) starts[changes[at + field]! + 1]!++;
    for (let key = 1; key <= keys; key++) starts[key]! += starts[key - 1]!;
    const result = new Int32Array(offsets.length);
    for (const at of offsets) result[starts[changes[at + field]!]!++] = at;
    return result;
  }
}
