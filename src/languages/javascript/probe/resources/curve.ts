import type { MemoryCurve } from '../../../../core/actual';

const POINTS = 200;
const MOST_CHANGES = 8192;

/** The live bytes over the call's own time. It is made in advance, so that it adds nothing to them. */
export class Curve {
  private readonly times = new Float64Array(MOST_CHANGES);
  private readonly levels = new Float64Array(MOST_CHANGES);
  private count = 1;

  get level(): number {
    return this.levels[this.count - 1]!;
  }

  /** `bytes` were live at `time`. If that is a rise, it came after `since`. */
  add(since: number, time: number, bytes: number): void {
    const rises = bytes > this.level;
    if (this.count === MOST_CHANGES) this.halve();
    this.times[this.count] = rises ? since : time;
    this.levels[this.count++] = bytes;
  }

  /** Even steps through the call's `duration`, without those inside a level stretch. */
  points(duration: number): MemoryCurve['points'] {
    const { times, levels, count } = this;
    let next = 1;
    const all = Array.from({ length: POINTS }, (_, at): [number, number] => {
      const share = (at + 1) / POINTS;
      let most = levels[next - 1]!;
      for (; next < count && (share === 1 || times[next]! < share * duration); next++)
        most = Math.max(most, levels[next]!);
      return [share, most];
    });
    all.unshift([0, 0]);
    return all.filter(([, bytes], at) => bytes !== all[at - 1]?.[1] || bytes !== all[at + 1]?.[1]);
  }

  private halve(): void {
    const { times, levels } = this;
    this.count /= 2;
    for (let at = 0; at < this.count; at++) {
      times[at] = times[2 * at]!;
      levels[at] = levels[levels[2 * at]! > levels[2 * at + 1]! ? 2 * at : 2 * at + 1]!;
    }
  }
}
