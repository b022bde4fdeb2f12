import { GCProfiler } from 'node:v8';
import { measure } from '../measure';
import { bytesInUse } from '../resources/heap';
import { LineBytes } from '../resources/line-bytes';
import { LineCosts, sendSources } from '../resources/line-costs';
import { apart, Pace } from '../resources/pace';
import type { Unit } from '../runtime';

/** A change larger than this, or below zero, may hide a collection. */
const SUSPECT_BYTES = 16_000;
/** V8 allocates this much for itself, in compiled code, at whatever line is running. */
const NOISE_BYTES = 64_000;
/** Any two runs differ by this share, because V8 optimizes at another moment in each. */
const LEAST_ERROR = 0.05;
/** What a reading allocates changes as V8 optimizes it, so it is found anew after this many. */
const CHECK_EVERY = 16;

measure<'allocation'>('marks', ({ request, channel, watchdog }) => {
  const units: Unit[] = [];
  const collections = new GCProfiler();
  const table = new LineBytes();
  const pace = new Pace(request.options, watchdog, look);
  // The same code makes every reading, and so leaves the same garbage.
  const read = apart(bytesInUse);
  let importing = false;
  let [last, readingCost, looks] = [0, 0, 0];

  function freedSinceAsked(): number {
    const { statistics } = collections.stop();
    collections.start();
    const held = ({ heapStatistics }: (typeof statistics)[0]['afterGC']): number =>
      heapStatistics.usedHeapSize + heapStatistics.externalMemory;
    let freed = 0;
    for (let at = 0; at < statistics.length; at++)
      freed += held(statistics[at]!.beforeGC) - held(statistics[at]!.afterGC);
    return freed;
  }

  /** Charges what was allocated since the last look. The probe's own work lies between two readings. */
  function look(site: number, isEnd = false): void {
    if (!pace.running) return pace.idle();
    const inUse = read();
    const again = looks++ % CHECK_EVERY === 0 ? read() : inUse;
    if (again > inUse) readingCost = again - inUse;
    let change = inUse - last - readingCost;
    const { weight } = pace;
    if (isEnd) pace.end();
    else pace.advance(site, true);
    if (change < -readingCost || change > SUSPECT_BYTES) change += freedSinceAsked();
    if (!importing) table.charge(change > 0 ? change : 0, weight, pace);
    // What a collection freed during this look is not the next statement's.
    last = read();
    if (last > inUse) return;
    freedSinceAsked();
    last = read();
  }

  return {
    step: pace.step,
    marks: pace.cells,
    members: { sized: pace.sized },
    importing(active) {
      if (pace.running) pace.lookNow();
      importing = active;
    },
    loaded(unit) {
      units.push(unit);
      pace.add(unit);
      table.add(unit);
    },
    begin() {
      collections.start();
      pace.begin();
      last = read();
    },
    end: () => look(0, true),
    report() {
      const { bytes, doubt } = table.result();
      const found = new LineCosts()
        .addSites(units, bytes)
        .all()
        .filter(({ cost }) => cost > NOISE_BYTES);
      const total = found.reduce((sum, { cost }) => sum + cost, NOISE_BYTES);
      sendSources(channel, units, found);
      channel.send({
        type: 'allocation',
        lines: found.map(({ unit, line, cost }) => ({
          file: unit.name,
          line,
          bytes: Math.round(cost),
        })),
        sampled: pace.skipped
          ? { error: LEAST_ERROR + Math.max(0, doubt - NOISE_BYTES) / total }
          : undefined,
      });
    },
  };
});
