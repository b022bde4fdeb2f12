import { readSync } from 'node:fs';
import { withOwnBuiltins } from '../builtins';
import { writeAll, type Channel } from '../channel';
import type { Unit } from '../runtime';
import { HELD, MOST, WRITTEN } from './buffer-state';
import { BATCH, bytesOf, hold, release, sendHits, type EventBuffer } from './event-buffer';
import { StepLimit } from './step-limit';
import { setCounting } from './tally';

// Taken now, because a program may replace them.
const { floor, min } = Math;

/** A crash loses what is in the buffer, so the first events are written one at a time. */
const WRITTEN_SINGLY = 100;
/** Until there are this many events for each step wanted, they are written without being looked at. */
const EVENTS_PER_STEP = 3;

/** Records one thread's events. */
export class EventLog {
  readonly record: (site: number) => void;
  /** The target function's name, once it has been entered. */
  target: string | null = null;
  /** Absent until the trace is long, so that V8 takes it as a constant both before and after. */
  declare limit?: StepLimit;
  private readonly units: Unit[] = [];
  private recording = false;
  private written = 0;

  constructor(
    private readonly buffer: EventBuffer,
    private readonly channel: Channel,
  ) {
    const { events, state, tally } = buffer;
    const { credit } = tally;
    // V8 does not inline through a proxy, so the writing is not compiled into every hot loop.
    const flush = new Proxy(() => this.flush(), {});
    const renew = (site: number): void =>
      this.withLimit(() => {
        credit[site] = 0;
        setCounting(tally, site, true);
      });
    this.record = recorder(this, credit, renew, events, state, flush);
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
    if (limit === undefined) return;
    hold(buffer);
    withOwnBuiltins(() => work(limit));
    release(buffer);
  }

  private flush(): void {
    const { buffer, recording } = this;
    const { events, state } = buffer;
    const count = state[HELD]!;
    const isLong = recording && this.written + count > EVENTS_PER_STEP * buffer.maxSteps;
    if (isLong) reserveStack();
    hold(buffer);
    if (isLong) withOwnBuiltins(() => this.appendLimited(events.subarray(0, count)));
    else if (recording) this.append(events, count);
    const { written } = this;
    state[HELD] = 0;
    state[WRITTEN] = recording ? written : -1;
    // The system is quickest with writes that begin and end at round places in the file.
    const room = BATCH - 1 - (written % BATCH);
    state[MOST] = !recording ? BATCH : written < WRITTEN_SINGLY ? 0 : min(room, floor(written / 4));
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

/** The hot path. It uses only parameters, so that the code which V8 inlines is as short as can be. */
function recorder(
  log: EventLog,
  credit: Int32Array,
  renew: (site: number) => void,
  events: Int32Array,
  state: Int32Array,
  flush: () => void,
): EventLog['record'] {
  return (site) => {
    if (log.limit !== undefined) {
      const left = credit[site]!;
      if (left > 1) return void (credit[site] = left - 1);
      if (left > 0) return renew(site);
    }
    const at = state[HELD]!;
    events[at] = site;
    state[HELD] = at + 1;
    if (at < state[MOST]!) return;
    try {
      flush();
    } catch (error) {
      // The program is close to the end of the stack. The events wait in the buffer's spare room.
      if ((error as Error).name !== 'RangeError') throw error;
    }
  };
}

/** Overflows the stack now, if counting a batch and writing it could do so half-way. */
function reserveStack(frames = 600): number {
  return frames === 0 ? 0 : 1 + reserveStack(frames - 1);
}
