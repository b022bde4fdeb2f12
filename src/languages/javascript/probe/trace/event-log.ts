import { readSync } from 'node:fs';
import { withOwnBuiltins } from '../builtins';
import { writeAll, type Channel } from '../channel';
import { now } from '../clock';
import type { Unit } from '../runtime';
import { BATCH, bytesOf, clear, EPOCH, WRITTEN, type EventBuffer } from './event-buffer';
import { StepLimit } from './step-limit';

// Taken now, because a program may replace them.
const { floor, max, min } = Math;

/** A crash loses what is in the buffer, so the first events are written one at a time. */
const WRITTEN_SINGLY = 100;
/** Until there are this many events for each step wanted, they are written without being looked at. */
const EVENTS_PER_STEP = 3;
const HITS_EVERY_MS = 100;

/** Records one thread's events. */
export class EventLog {
  readonly record: (site: number) => void;
  /** The target function's name, once it has been entered. */
  target: string | null = null;
  /** The next place in the buffer, and how many events it may hold before they are written. */
  private readonly cursor = { next: 0, most: 0 };
  private readonly units: Unit[] = [];
  private limit: StepLimit | null = null;
  private recording = false;
  private seen = 0;
  private written = 0;
  private hitsSentAt = 0;

  constructor(
    private readonly buffer: EventBuffer,
    private readonly channel: Channel,
  ) {
    const { cursor } = this;
    const { events } = buffer;
    // V8 does not inline through a proxy, so the writing is not compiled into every hot loop.
    const flush = new Proxy(() => this.flush(), {});
    this.record = (site) => {
      events[cursor.next++] = site;
      if (cursor.next <= cursor.most) return;
      try {
        flush();
      } catch (error) {
        // The program is close to the end of the stack. The events wait in the buffer's spare room.
        if ((error as Error).name !== 'RangeError') throw error;
      }
    };
  }

  add(unit: Unit): void {
    const { name: file, text, outline, first, sites } = unit;
    this.channel.send({ type: 'source', file, text, outline });
    this.channel.send({
      type: 'sites',
      file,
      first,
      sites: sites.map(({ line, kind }) => [line, kind]),
    });
    this.units.push(unit);
    this.limit?.add(unit, this.target);
  }

  /** While it is off, events are dropped. */
  setRecording(on: boolean): void {
    this.flush();
    this.recording = on;
    this.flush();
  }

  /** Writes out all that is known so far. */
  finish(): void {
    this.flush();
    if (this.limit) this.sendHits(this.limit);
  }

  private flush(): void {
    // Only a long trace's batches are looked into.
    if (this.written > this.buffer.maxSteps) withOwnBuiltins(() => this.write());
    else this.write();
  }

  private write(): void {
    const { events, state, descriptor } = this.buffer;
    const count = this.cursor.next;
    if (this.limit) reserveStack();
    Atomics.store(state, WRITTEN, -1);
    if (this.recording && count > 0) {
      const kept = this.limit?.take(events, count) ?? count;
      writeAll(descriptor, bytesOf(events, kept), 4 * this.written);
      this.written += kept;
      this.seen += count;
    }
    this.cursor.next = 0;
    // Those that follow the count are left from a time when the stack was too deep to clear them.
    if (events[0] !== 0) clear(events, max(count, events.indexOf(0, count)));
    this.cursor.most = !this.recording
      ? BATCH
      : this.seen < WRITTEN_SINGLY
        ? 0
        : min(BATCH, floor(this.seen / 4));
    if (!this.recording) return;
    if (this.limit === null && this.written > EVENTS_PER_STEP * this.buffer.maxSteps)
      this.startLimiting();
    if (this.limit === null) {
      Atomics.add(state, EPOCH, 1);
      Atomics.store(state, WRITTEN, this.written);
    } else if (now() - this.hitsSentAt > HITS_EVERY_MS) this.sendHits(this.limit);
  }

  private startLimiting(): void {
    const limit = new StepLimit(this.buffer.maxSteps, this.channel.request.file);
    for (const unit of this.units) limit.add(unit, this.target);
    const batch = new Int32Array(BATCH);
    for (let read = 0; read < this.written; read += BATCH) {
      const count = min(BATCH, this.written - read);
      readSync(this.buffer.descriptor, batch, 0, 4 * count, 4 * read);
      limit.take(batch, count, true);
    }
    this.limit = limit;
  }

  private sendHits(limit: StepLimit): void {
    this.channel.send({ type: 'hits', thread: this.buffer.thread, hits: limit.hits() });
    this.hitsSentAt = now();
  }
}

/** Overflows the stack now, if counting a batch and writing it could do so half-way. */
function reserveStack(frames = 600): number {
  return frames === 0 ? 0 : 1 + reserveStack(frames - 1);
}
