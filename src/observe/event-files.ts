import { closeSync, openSync, readdirSync, readSync } from 'node:fs';
import path from 'node:path';

const FIRST_EVENTS = 1 << 14;

/** The events that a `trace` pass wrote, by thread. Reading stops at about `most` of each. */
export function readEvents(dir: string, most = Infinity): Map<number, Int32Array> {
  const events = new Map<number, Int32Array>();
  for (const name of readdirSync(dir)) {
    const thread = /^events-(\d+)\.bin$/.exec(name)?.[1];
    if (thread !== undefined) events.set(Number(thread), readUntilZero(path.join(dir, name), most));
  }
  return events;
}

/** A killed probe leaves its file at full size and mostly empty, so it is read bit by bit. */
function readUntilZero(file: string, most: number): Int32Array {
  const descriptor = openSync(file, 'r');
  try {
    let events = new Int32Array(FIRST_EVENTS);
    for (let count = 0; ;) {
      const read = readSync(descriptor, events, count * 4, (events.length - count) * 4, count * 4);
      const total = count + (read >> 2);
      const zero = events.subarray(0, total).indexOf(0, count);
      if (zero >= 0 || total === count || total >= most)
        return events.subarray(0, zero >= 0 ? zero : total);
      count = total;
      if (count < events.length) continue;
      const larger = new Int32Array(count * 2);
      larger.set(events);
      events = larger;
    }
  } finally {
    closeSync(descriptor);
  }
}
