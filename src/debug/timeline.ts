import type { Trace } from '../core/actual';
import { CodeMap, TOP_LEVEL } from '../core/code-map';
import { inScope } from '../core/question';
import type { Run } from '../core/run';
import type { Place } from '../core/step';
import { layWindows, type Recorded } from './windows';

export interface Frame {
  name: string;
  /** Null for a frame that took no kept step, such as a generator that only passes items on. */
  place: Place | null;
  /** Its index in the recording, if its variables were recorded. */
  recorded: number | null;
}

/**
 * A run's kept steps and then those around later checkpoints, with the call stack at each. Position
 * `length` is the end of the call.
 */
export class Timeline {
  readonly length: number;
  /** How many of them the trace kept. */
  readonly kept: number;
  /** The positions past those, before which steps are missing. */
  readonly gaps = new Set<number>();
  readonly code: CodeMap;
  readonly places: readonly Place[];
  /** For each step, which visit of its line it is, from 1. 0 if that is not known. */
  readonly visits: Int32Array;
  private readonly depths: readonly number[];
  private readonly windows: Map<number, Recorded>;
  private readonly entries: Set<number>;
  /** For each step, the step that its nearest known caller was at, or -1. */
  private readonly callers: Int32Array;

  constructor(
    private readonly run: Run,
    trace: Trace,
  ) {
    const { later, recorded } = layWindows(run, trace);
    this.windows = recorded;
    this.kept = trace.path.places.length;
    this.places = trace.path.places.concat(later.map(({ place }) => place));
    this.depths = trace.path.depths.concat(later.map(({ depth }) => depth));
    this.length = this.places.length;
    this.code = new CodeMap(run.sources);
    this.entries = new Set(trace.path.entries);
    this.visits = new Int32Array(this.length);
    this.callers = new Int32Array(this.length);

    // Once a trace has narrowed, only the target function's own steps are sure to be current.
    const narrowed = trace.partial || trace.projectSteps > this.kept;
    const gapless = narrowed ? (run.question?.ask ?? 0) : Infinity;
    const isTarget = inScope(run, 'function');
    const counts = new Map<Place, number>();
    const running: number[] = [];
    this.places.forEach((place, step) => {
      const extra = step < this.kept ? undefined : later[step - this.kept];
      counts.set(place, (this.visits[step] = extra?.visit ?? (counts.get(place) ?? 0) + 1));
      if (extra?.afterGap) {
        this.gaps.add(step);
        this.entries.add(step);
        running.length = 0;
      }
      const isStale = (caller: number): boolean =>
        this.depths[caller]! >= this.depths[step]! ||
        (step > gapless && !extra && !isTarget(this.places[caller]!));
      while (running.length > 0 && isStale(running.at(-1)!)) running.pop();
      this.callers[step] = running.at(-1) ?? -1;
      running.push(step);
    });
  }

  /** Where the variables of the step at a position are, if they were recorded. */
  recordedAt(position: number): Recorded | undefined {
    const step = Math.min(position, this.length - 1);
    const frame = this.run.recording?.stepFrames[step];
    return frame === undefined ? this.windows.get(step) : { step, frame };
  }

  positionOf(place: Place | null, visit: number | null): number | undefined {
    if (place === null || !visit) return undefined;
    const { visits, places } = this;
    let at = visits.indexOf(visit);
    while (at >= 0 && places[at] !== place) at = visits.indexOf(visit, at + 1);
    return at < 0 ? undefined : at;
  }

  /** Innermost first. The end of the call has its last step's. */
  stackAt(position: number): Frame[] {
    const step = Math.min(position, this.length - 1);
    const { recording } = this.run;
    const stack: Frame[] = [];
    const recorded = this.recordedAt(step);
    if (recording && recorded) {
      let place: Place | null = this.places[step]!;
      for (let at: number | null = recorded.frame; at !== null;) {
        const frame: (typeof recording.frames)[number] = recording.frames[at]!;
        const exists = place !== null && this.code.text(place) !== undefined;
        stack.push({ name: frame.name, place: exists ? place : null, recorded: at });
        [at, place] = [frame.caller, frame.calledFrom];
      }
      return stack;
    }
    for (let at = step; at >= 0; at = this.callers[at]!) {
      const place = this.places[at]!;
      const name = this.code.owner(place)?.name ?? TOP_LEVEL;
      stack.push({ name, place, recorded: null });
      const unknown = this.depths[at]! - (this.depths[this.callers[at]!] ?? 0) - 1;
      if (unknown > 0)
        stack.push({ name: '(frames with no kept step)', place: null, recorded: null });
    }
    return stack;
  }

  /** The next step that is not inside a call that this one makes. */
  over(position: number): number {
    return this.nextAtMost(position, this.depths[position]!);
  }

  /** The first step after this frame has returned. */
  out(position: number): number {
    return this.nextAtMost(position, this.depths[position]! - 1);
  }

  /** The first step since a frame of `stackAt(position)` was called or resumed. */
  frameStart(position: number, level: number): number {
    const step = Math.min(position, this.length - 1);
    const stack = this.stackAt(step);
    let start = step;
    const known = stack.slice(1, level + 1).filter(({ place }) => place !== null).length;
    for (let up = 0; up < known && this.callers[start]! >= 0; up++) start = this.callers[start]!;
    const depth = this.depths[start]!;
    for (let at = start; at >= 0 && this.depths[at]! >= depth; at--) {
      if (this.depths[at] !== depth) continue;
      start = at;
      if (this.entries.has(at)) break;
    }
    return start;
  }

  private nextAtMost(position: number, depth: number): number {
    let step = position + 1;
    while (step < this.length && this.depths[step]! > depth) step++;
    return step;
  }
}
