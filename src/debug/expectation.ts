import type { AlignedStep, TraceVerdict } from '../core/judgement';
import type { Question } from '../core/run';
import type { Step } from '../core/step';

/** What a prediction says of one step. */
export type Expected =
  | { kind: 'not-asked' | 'unanswered' | 'not-judged' }
  /** `next` is the line that it has after this one; null if it ends here. */
  | { kind: 'agrees'; next: Step | null }
  /** `instead` is what it has in this step's place; null if it had ended. */
  | { kind: 'diverges' | 'differs'; instead: Step | null; first: boolean };

const isPredicted = ({ kind, predicted }: AlignedStep): boolean =>
  kind !== 'forgiven' && predicted !== null;

/** A prediction laid along the timeline. */
export class Expectations {
  /** The positions at which it parts from the run, ascending. */
  readonly divergences: number[];
  private readonly byPosition = new Map<number, Expected>();

  /** `end` is the position after the last step. */
  constructor(
    { alignment, divergence }: TraceVerdict,
    { pathIndexes, cut }: Question,
    end: number,
  ) {
    const positionOf = (asked: number): number => pathIndexes[asked] ?? end;
    const predictedFrom = new Array<Step | null>(alignment.length + 1).fill(null);
    for (let at = alignment.length - 1; at >= 0; at--) {
      predictedFrom[at] = isPredicted(alignment[at]!)
        ? alignment[at]!.step
        : predictedFrom[at + 1]!;
    }

    /** Where the two parted, while they have not met again. */
    let parted: { instead: Step | null; placed: boolean } | undefined;
    alignment.forEach(({ kind, actual }, at) => {
      if (kind === 'missed' || kind === 'extra') {
        parted ??= { instead: predictedFrom[at]!, placed: false };
      }
      if (actual === null) return;
      let expected: Expected = { kind: 'agrees', next: predictedFrom[at + 1]! };
      if (kind === 'unanswered' || kind === 'not-judged') expected = { kind };
      else if (parted && (!parted.placed || kind === 'missed')) {
        const { placed, instead } = parted;
        expected = { kind: placed ? 'differs' : 'diverges', instead, first: false };
        parted.placed = true;
      }
      this.byPosition.set(positionOf(actual), expected);
      if (kind === 'match') parted = undefined;
    });
    if (parted && !parted.placed && !cut) {
      this.byPosition.set(end, { kind: 'diverges', instead: parted.instead, first: false });
    }
    if (divergence) {
      const first = { kind: 'diverges', instead: divergence.expected, first: true } as const;
      this.byPosition.set(positionOf(divergence.index), first);
    }
    this.divergences = [...this.byPosition]
      .flatMap(([position, { kind }]) => (kind === 'diverges' ? position : []))
      .sort((a, b) => a - b);
  }

  at(position: number): Expected {
    return this.byPosition.get(position) ?? { kind: 'not-asked' };
  }
}
