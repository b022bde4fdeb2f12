import { openSync } from 'node:fs';
import path from 'node:path';
import { threadId } from 'node:worker_threads';
import { writeAll, type Channel } from '../channel';
import { HELD, HOLDER, WRITTEN } from './buffer-state';
import { newHits, newTally, type Tally } from './tally';

// Taken now, because a program may replace them.
const { compareExchange, load, store, wait } = Atomics;

/** Small enough to stay in the processor's cache. */
export const BATCH = 65_536;
/** Room to go on in while the stack is too deep for a write. */
const SPARE = 1_000_000;

const PATIENCE_MS = 200;
const SELF = threadId + 1;

/** A thread's latest events, in memory that other threads can read. */
export interface EventBuffer {
  thread: number;
  /** The `trace` pass's limit on the steps written. */
  maxSteps: number;
  descriptor: number;
  events: Int32Array;
  state: Int32Array;
  tally: Tally;
}

export function newEventBuffer(dir: string, thread: number, maxSteps: number): EventBuffer {
  const shared = (length: number): Int32Array => new Int32Array(new SharedArrayBuffer(4 * length));
  return {
    thread,
    maxSteps,
    descriptor: openSync(path.join(dir, `events-${thread}.bin`), 'w+'),
    events: shared(BATCH + SPARE),
    state: shared(4).fill(-1, WRITTEN, WRITTEN + 1),
    tally: newTally(),
  };
}

export const bytesOf = (events: Int32Array, count = events.length): Uint8Array =>
  new Uint8Array(events.buffer, 0, 4 * count);

/** Waits for any other thread. A thread that ran out of stack while holding it may take it again. */
export function hold({ state }: EventBuffer, patienceMs = Infinity): boolean {
  for (let waited = 0; waited < patienceMs; waited++) {
    const holder = compareExchange(state, HOLDER, 0, SELF);
    if (holder === 0 || holder === SELF) return true;
    wait(state, HOLDER, holder, 1);
  }
  return false;
}

export const release = ({ state }: EventBuffer): void => void store(state, HOLDER, 0);

/** The buffer's own thread may have been ended while it held it, so this one does not wait for ever. */
function ifFree(buffer: EventBuffer, work: () => void): void {
  if (!hold(buffer, PATIENCE_MS)) return;
  try {
    work();
  } finally {
    release(buffer);
  }
}

/** Writes another thread's pending events where that thread will write them itself, if it ever does. */
export const rescueEvents = (buffer: EventBuffer): void =>
  ifFree(buffer, () => {
    const { descriptor, events, state } = buffer;
    const written = state[WRITTEN]!;
    if (written >= 0) writeAll(descriptor, bytesOf(events, load(state, HELD)), 4 * written);
  });

/** The last `hits` counts, so they are sent only while the buffer is held. */
export function sendHits({ thread, tally }: EventBuffer, channel: Channel): void {
  const hits = newHits(tally);
  if (hits) channel.send({ type: 'hits', thread, hits });
}

export const rescueHits = (buffer: EventBuffer, channel: Channel): void =>
  ifFree(buffer, () => sendHits(buffer, channel));
