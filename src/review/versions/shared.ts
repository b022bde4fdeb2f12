/** What the reviews of one change set have in common: work that is done, and time. */
import type { Both, Side } from '../format';

/** Seconds for one kind of work, which functions take in turn. What one leaves goes to the rest. */
export class TimeShare {
  private turn = 0;

  constructor(
    private left: number,
    private readonly each: { least: number; most: number },
  ) {
    this.nextTurn(1);
  }

  /** What the present function may still take. */
  get seconds(): number {
    return Math.min(this.each.most, Math.max(this.each.least, Math.round(this.turn)));
  }

  /** `waiting` counts the present one. Most need less than their part, so each is offered more. */
  nextTurn(waiting: number): void {
    this.turn = (2 * this.left) / (Math.max(1, waiting) + 1);
  }

  async spend<Result>(work: () => Promise<Result>): Promise<Result> {
    const began = performance.now();
    try {
      return await work();
    } finally {
      const taken = (performance.now() - began) / 1000;
      [this.left, this.turn] = [this.left - taken, this.turn - taken];
    }
  }
}

/** The same time for each review, whatever the others take. */
export const unshared = (seconds: number): TimeShare =>
  new TimeShare(seconds, { least: seconds, most: seconds });

export interface Shared {
  /** Results that hold wherever that version is the same. The original always is. */
  done: Both<Map<string, Promise<unknown>>>;
  time: Record<'growing' | 'testing' | 'timing', TimeShare>;
}

/** The work's result, or its error, from an earlier review if there is one. */
export function once<Result>(
  { shared }: { shared?: Shared },
  side: Side,
  key: readonly string[],
  work: () => Promise<Result>,
): Promise<Result> {
  const [done, name] = [shared?.done[side], JSON.stringify(key)];
  const result = (done?.get(name) as Promise<Result> | undefined) ?? work();
  done?.set(name, result);
  return result;
}
