import { InputError } from '../core/errors';
import { groupBy } from '../core/lists';
import type { Prediction } from '../core/prediction';
import type { Run } from '../core/run';
import type { Place } from '../core/step';
import { readName, type ReadExpression } from '../languages/expressions';
import { Expectations } from './expectation';
import { VariableHistory } from './history';
import { Milestones } from './milestones';
import { Timeline, type Frame } from './timeline';
import type { Recorded } from './windows';

export interface Breakpoint {
  id: number;
  place: Place;
  /** A string says why its condition has no answer there. */
  stopsAt(step: number): boolean | string;
}

/** Why a move ended where it did. */
export type Arrival =
  | { reason: 'step' | 'entry' | 'goto' | 'restart' | 'divergence' | 'checkpoint' }
  | { reason: 'breakpoint'; ids: number[] }
  /** It ran past the last step. */
  | { reason: 'end' };

/** A position in a run, and the ways to move it. It knows nothing of the protocol. */
export class Replay {
  readonly timeline: Timeline;
  readonly history: VariableHistory | undefined;
  readonly expectations: Expectations | undefined;
  readonly milestones: Milestones;
  /** A step's index, or `timeline.length` at the end; -1 before the first. */
  position = -1;
  stopsAtDivergences = false;
  /** For each line whose condition had no answer at a visit that was passed, the first reason. */
  readonly doubts = new Map<Place, string>();
  private breakpoints = new Map<Place, Breakpoint[]>();
  /** Where each step of the user's began, so that stepping back retraces them. */
  private trail: number[] = [];

  constructor(
    readonly run: Run,
    readonly prediction: Prediction | undefined,
    readonly readExpression: ReadExpression = readName,
  ) {
    const { trace } = run.actual;
    if (trace === null)
      throw new InputError(
        'not-in-run',
        'This run has no trace to replay.',
        'Run the call again with its trace.',
      );
    if (trace.path.places.length === 0)
      throw new InputError(
        'nothing-to-run',
        'The call took no step in the project.',
        'Call one of its functions.',
      );
    this.timeline = new Timeline(run, trace);
    this.milestones = new Milestones(run, prediction, this.timeline);
    this.history = run.recording && new VariableHistory(run.recording);
    const verdict = prediction?.judgement?.trace;
    if (verdict && run.question) {
      this.expectations = new Expectations(verdict, run.question, this.timeline.length);
    }
  }

  get ended(): boolean {
    return this.position >= this.timeline.length;
  }

  get stack(): Frame[] {
    return this.timeline.stackAt(this.position);
  }

  /** Where a frame's variables are at a position, if they were recorded. By default, the innermost's. */
  recordedAt(position: number, frame?: number | null): Recorded | undefined {
    const recorded = this.timeline.recordedAt(position);
    return recorded && frame !== null ? { ...recorded, frame: frame ?? recorded.frame } : undefined;
  }

  setBreakpoints(all: readonly Breakpoint[]): void {
    this.breakpoints = groupBy(all, ({ place }) => place);
  }

  step(how: 'in' | 'over' | 'out'): Arrival {
    const { position, timeline } = this;
    if (this.ended) return { reason: 'end' };
    this.trail.push(position);
    return this.travel(how === 'in' ? position + 1 : timeline[how](position), 'step');
  }

  /** Undoes the last step in, over or out. With none to undo, goes to the step before. */
  stepBack(): Arrival {
    this.position = this.trail.pop() ?? Math.max(0, this.position - 1);
    return { reason: 'step' };
  }

  continue(): Arrival {
    this.trail = [];
    return this.travel(this.timeline.length, 'step');
  }

  reverseContinue(): Arrival {
    this.trail = [];
    return this.travel(0, 'entry');
  }

  jump(
    position: number,
    reason: 'entry' | 'goto' | 'restart' | 'divergence' | 'checkpoint',
  ): Arrival {
    this.trail = [];
    this.position = position;
    return { reason };
  }

  /** The nearest divergence in a direction, if there is one. */
  divergence(direction: 1 | -1): number | undefined {
    const all = this.expectations?.divergences ?? [];
    const beyond = all.filter((position) => (position - this.position) * direction > 0);
    return direction > 0 ? beyond[0] : beyond.at(-1);
  }

  /** Moves towards a position, and stops early at a breakpoint. */
  private travel(goal: number, reason: 'step' | 'entry'): Arrival {
    const direction = goal > this.position ? 1 : -1;
    const divergence = this.stopsAtDivergences ? this.divergence(direction) : undefined;
    const { places } = this.timeline;
    while (this.position !== goal) {
      const step = (this.position += direction);
      if (step === divergence) return { reason: 'divergence' };
      const hit = this.breakpoints.get(places[step]!)?.filter((one) => {
        const stops = one.stopsAt(step);
        if (typeof stops === 'string' && !this.doubts.has(one.place))
          this.doubts.set(one.place, stops);
        return stops === true;
      });
      if (hit?.length) return { reason: 'breakpoint', ids: hit.map(({ id }) => id) };
    }
    return { reason: this.ended ? 'end' : reason };
  }
}
