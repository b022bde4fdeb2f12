import { readSync } from 'node:fs';
import { withOwnBuiltins } from '../builtins';
import { writeAll, type Channel } from '../channel';
import type { Unit } from '../runtime';
import {
  BATCH,
  bytesOf,
  clear,
  hold,
  release,
  sendHits,
  WRITTEN,
  type EventBuffer,
} from './event-buffer';
import { StepLimit } from './step-limit';
import { setCounting } from './tally';

// Taken now, because a program may replace them.
const { floor, max, min } = Math;

/** A crash loses what is in the buffer, so the first events are written one at a time. */
const WRITTEN_SINGLY = 100;
/** Until there are this many events for each step wanted, they are written without being looked at. */
const EVENTS_PER_STEP = 3;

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
  private written = 0;

  constructor(
    private readonly buffer: EventBuffer,
    private readonly channel: Channel,
  ) {
    const { cursor } = this;
    const { events, tally } = buffer;
    const { credit } = tally;
    // V8 does not inline through a proxy, so the writing is not compiled into every hot loop.
    const flush = new Proxy(() => this.flush(), {});
    const renew = (site: number): void =>
      this.withLimit(() => {
        credit[site] = 0;
        setCounting(tally, site, true);
      });
    this.record = (site) => {
      const left = credit[site]!;
      if (left > 0) {
        if (left > 1) credit[site] = left - 1;
        else renew(site);
        return;
      }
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
    this.withLimit((limit) => {
      limit.add(unit, this.target);
      limit.setCounting(this.recording);
    });
  }

  /** While it is off, events are dropped. */
  setRecording(on: boolean): void {
    this.flush();
    this.recording = on;
    this.withLimit((limit) => limit.setCounting(on));
    this.flush();
  }

  /** Writes out all that is known so far. */
  finish(): void {
    this.flush();
    this.withLimit(() => sendHits(this.buffer, this.channel));
  }

  private withLimit(work: (limit: StepLimit) => void): void {
    const { limit, buffer } = this;
    if (limit === null) return;
    hold(buffer);
    withOwnBuiltins(() => work(limit));
    release(buffer);
  }

  private flush(): void {
    const { buffer, cursor, recording } = this;
    const { events, state } = buffer;
    const count = cursor.next;
    const isLong = recording && this.written + count > EVENTS_PER_STEP * buffer.maxSteps;
    if (isLong) reserveStack();
    hold(buffer);
    if (isLong) withOwnBuiltins(() => this.appendLimited(events.subarray(0, count)));
    else if (recording) this.append(events, count);
    cursor.next = 0;
    state[WRITTEN] = -1;
    // Those that follow the count are left from a time when the stack was too deep to clear them.
    if (events[0] !== 0) clear(events, max(count, events.indexOf(0, count)));
    cursor.most = !recording
      ? BATCH
      : this.written < WRITTEN_SINGLY
        ? 0
        : min(BATCH, floor(this.written / 4));
    if (recording) state[WRITTEN] = this.written;
    release(buffer);
  }

  private append(events: Int32Array, count = events.length): void {
    writeAll(this.buffer.descriptor, bytesOf(events, count), 4 * this.written);
    this.written += count;
  }

  private appendLimited(events: Int32Array): void {
    const limit = (this.limit ??= this.startLimiting());
    this.append(limit.take(events));
    this.append(limit.narrow());
  }

  private startLimiting(): StepLimit {
    const { maxSteps, tally, descriptor } = this.buffer;
    const limit = new StepLimit(maxSteps, this.channel.request.file, tally);
    for (const unit of this.units) limit.add(unit, this.target);
    const batch = new Int32Array(BATCH);
    for (let read = 0; read < this.written; read += BATCH) {
      const count = min(BATCH, this.written - read);
      readSync(descriptor, batch, 0, 4 * count, 4 * read);
      limit.take(batch.subarray(0, count));
    }
    return limit;
  }
}

/** Overflows the stack now, if counting a batch and writing it could do so half-way. */
function reserveStack(frames = 600): number {
  return frames === 0 ? 0 : 1 + reserveStack(frames - 1);
}
