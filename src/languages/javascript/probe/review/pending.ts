import { now } from '../clock';

const WAIT_MS = 100;
/** A socket or a server that stays open is no unfinished work. */
const WORK: [RegExp, string][] = [
  [/^(Timeout|Immediate)$/, 'a timer'],
  [/^(FSReq|CloseReq|FileHandleCloseReq)/, 'a file operation'],
];

// Taken now, because a program may replace them.
const { Promise, setImmediate, setTimeout } = globalThis;
const nextTick = process.nextTick.bind(process);
const resources = process.getActiveResourcesInfo.bind(process);

/** It calls no method of an array, as any may be the program's. */
function countOf(kind: RegExp): number {
  let count = 0;
  for (const name of resources()) if (kind.test(name)) count++;
  return count;
}

/** Sees whether a call returns before its work is done. */
export class Pending {
  private readonly earlier: number[] = [];
  /** Work that once outlasted the wait would cost every later input as much. */
  private waits = true;

  /** For just before the call. */
  begin(): void {
    for (let at = 0; at < WORK.length; at++) this.earlier[at] = countOf(WORK[at]![0]);
  }

  /**
   * What the call has left, in words. It then lets that finish, so that what it does is this
   * input's and not the next one's. `hasRun`: whether the project's code has run since the return.
   */
  async end(hasRun: () => boolean): Promise<string> {
    // This comes after every promise that can be settled without the event loop.
    await new Promise((resolve) => nextTick(resolve));
    const promised = hasRun() ? 'a promise' : '';
    let left = this.left();
    if (left !== '' && left !== WORK[0]![1]) {
      // The operation that the call last waited for is listed until the loop has turned.
      await new Promise((resolve) => setImmediate(resolve));
      left = this.left();
    }
    const stopAt = now() + WAIT_MS;
    while (this.waits && this.left() !== '') {
      await new Promise((resolve) => setTimeout(resolve, 1));
      this.waits = now() < stopAt;
    }
    return left || promised;
  }

  private left(): string {
    for (let at = 0; at < WORK.length; at++)
      if (countOf(WORK[at]![0]) > this.earlier[at]!) return WORK[at]![1];
    return '';
  }
}
