import { openSync } from 'node:fs';
import path from 'node:path';
import { writeAll } from '../channel';

/** Small enough to stay in the processor's cache. */
export const BATCH = 16_384;
/** Room to go on in while the stack is too deep for a write. */
const SPARE = 1_000_000;

/** `state[WRITTEN]` is how many events the file holds, or -1 while the buffer does not continue it. */
export const [WRITTEN, EPOCH] = [0, 1];

/** A thread's latest events, in memory that other threads can read. Unused places hold 0. */
export interface EventBuffer {
  thread: number;
  /** The `trace` pass's limit on the steps written. */
  maxSteps: number;
  descriptor: number;
  events: Int32Array;
  state: Int32Array;
}

export function newEventBuffer(dir: string, thread: number, maxSteps: number): EventBuffer {
  const shared = (length: number): Int32Array => new Int32Array(new SharedArrayBuffer(4 * length));
  return {
    thread,
    maxSteps,
    descriptor: openSync(path.join(dir, `events-${thread}.bin`), 'w+'),
    events: shared(BATCH + SPARE),
    state: shared(2).fill(-1),
  };
}

export const bytesOf = (events: Int32Array, count = events.length): Uint8Array =>
  new Uint8Array(events.buffer, 0, 4 * count);

const ZEROS = Buffer.alloc(64);

/** A typed array's own `fill` writes shared memory one item at a time, and a Buffer's does not. */
export function clear(events: Int32Array, count: number): void {
  Buffer.from(events.buffer, 0, 4 * count).fill(ZEROS);
}

/**
 * Writes another thread's pending events where that thread will write them itself, if it ever
 * does. The copy counts only if the owner did not touch the buffer's state meanwhile.
 */
export function rescueEvents({ descriptor, events, state }: EventBuffer): void {
  const epoch = Atomics.load(state, EPOCH);
  const written = Atomics.load(state, WRITTEN);
  const copy = events.slice(0, Math.max(0, events.indexOf(0)));
  if (
    written < 0 ||
    Atomics.load(state, WRITTEN) !== written ||
    Atomics.load(state, EPOCH) !== epoch
  )
    return;
  writeAll(descriptor, bytesOf(copy), 4 * written);
}
