import type { Unit } from '../runtime';
import { CLOSES, KINDS, OPENS, STEP } from '../site-kinds';
import { setCounting, SITES, type Tally } from './tally';

/** The scopes, from the widest. */
const [PROJECT, FILE, FUNCTION, NONE] = [0, 1, 2, 3];

/** Once a trace is long, drops each scope that has its steps. Its sites then only count. */
export class StepLimit {
  private readonly kinds: number[] = [];
  /** The narrowest scope that holds each site. */
  private readonly scopes: number[] = [];
  /** The site at which each site's function is left. */
  private readonly exits: number[] = [];
  /** How many more steps each scope wants. */
  private readonly wanted: number[];
  /** The widest scope that has not been dropped. */
  private widest = PROJECT;
  /** Where each frame began that is open in the written events. */
  private readonly frames: number[] = [];

  constructor(
    maxSteps: number,
    private readonly targetFile: string,
    private readonly tally: Tally,
  ) {
    this.wanted = [maxSteps, maxSteps, maxSteps, Infinity];
  }

  /** `target` is the target function's name, if it is known yet. */
  add({ file, first, sites, outline, watched }: Unit, target: string | null): void {
    const { functions } = outline;
    const ranges = watched
      .map((index) => functions[index]!)
      .filter(({ name }) => target === null || name === target);
    const inTarget = functions.map(({ line, endLine }) =>
      ranges.some((range) => line <= range.endLine && endLine >= range.startLine),
    );
    const exits = new Map(
      sites.flatMap(({ kind, owner }, at) => (kind === 'leave' ? [[owner, first + at]] : [])),
    );
    sites.forEach(({ kind, owner }, at) => {
      this.kinds[first + at] = KINDS[kind];
      this.exits[first + at] = exits.get(owner)!;
      this.scopes[first + at] =
        file !== this.targetFile ? PROJECT : inTarget[owner] ? FUNCTION : FILE;
    });
    this.tally.extent[SITES] = this.kinds.length;
  }

  /** Counts these events, and gives them back with the ends of any dropped frames put in. */
  take(events: Int32Array): Int32Array {
    const { kinds, scopes, wanted, frames } = this;
    const { totals } = this.tally;
    let amended: number[] | undefined;
    for (let at = 0; at < events.length; at++) {
      const site = events[at]!;
      const kind = kinds[site]!;
      totals[site]!++;
      amended?.push(site);
      if (kind & STEP) for (let scope = scopes[site]!; scope >= PROJECT; scope--) wanted[scope]!--;
      if (kind & OPENS) frames.push(site);
      if (!(kind & CLOSES)) continue;
      frames.pop();
      if (this.inDroppedFrame())
        this.closeDropped((amended ??= Array.from(events.subarray(0, at + 1))));
    }
    return amended ? Int32Array.from(amended) : events;
  }

  /** Drops the scopes that have their steps, and gives the events that end their innermost frames. */
  narrow(): Int32Array {
    const widest = this.wanted.findIndex((steps) => steps > 0);
    const ends: number[] = [];
    if (widest > this.widest) {
      this.widest = widest;
      this.setCounting(true);
      if (widest < NONE) this.closeDropped(ends);
    }
    return Int32Array.from(ends);
  }

  /** While it is off, the dropped scopes' sites report their events like any others. */
  setCounting(on: boolean): void {
    this.scopes.forEach((scope, site) => scope < this.widest && setCounting(this.tally, site, on));
  }

  private inDroppedFrame(): boolean {
    const { frames } = this;
    return frames.length > 0 && this.scopes[frames[frames.length - 1]!]! < this.widest;
  }

  /** A dropped frame's own end will only be counted, so it ends as soon as it is the innermost. */
  private closeDropped(events: number[]): void {
    while (this.inDroppedFrame()) events.push(this.exits[this.frames.pop()!]!);
  }
}
