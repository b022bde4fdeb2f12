import { withOwnBuiltins } from '../builtins';
import { now } from '../clock';
import { measure } from '../measure';
import { bytesInUse, collector, grown } from '../resources/heap';
import { residentRise } from '../resources/process';

/** How far memory in use must pass the peak before a collection shows whether it is live. */
const GAP = { least: 64_000, most: 4_000_000, share: 0.1 };
/** The readings leave garbage of their own, which is allowed for up to this much. */
const MOST_OWN_GARBAGE = 2_000_000;
/** After this long, a site that has run this often with no jump in memory is read only now and then. */
const PATIENCE = { ms: 1500, hits: 5000, jump: 16_000, every: 256 };

// Taken now, because a program may replace them.
const { max, min, round } = Math;
const { pid } = process;

function costOfReading(): number {
  const readings = Array.from({ length: 20 }, bytesInUse);
  const costs = readings.slice(1).map((reading, at) => reading - readings[at]!);
  return min(...costs.filter((cost) => cost > 0));
}

measure<'memory'>('memory', ({ channel }) => {
  const collect = collector();
  /** For each site, how often it has been reached; below zero once memory has jumped there. */
  let hits: Float64Array = new Float64Array(0);
  let [running, hurried, skipped] = [false, false, false];
  let [began, baseline, peak, gap, limit, last, readingCost, ownGarbage] = [0, 0, 0, 0, 0, 0, 0, 0];
  let risen = (): number => 0;
  let residentBytes = 0;

  function findLive(): void {
    const garbageSeen = last - ownGarbage > limit;
    collect();
    last = bytesInUse();
    if (last - peak > gap / 2) gap = GAP.least;
    else if (garbageSeen) gap = min(GAP.most, gap * 2);
    peak = max(peak, last);
    limit = peak + max(gap, round((peak - baseline) * GAP.share));
    ownGarbage = 0;
    hurried = now() - began > PATIENCE.ms;
  }

  function poll(site: number): void {
    if (!running) return;
    const count = ++hits[site]!;
    if (hurried && count > PATIENCE.hits && count % PATIENCE.every !== 0) {
      skipped = true;
      return;
    }
    const inUse = bytesInUse();
    if (inUse - last > PATIENCE.jump && !skipped) hits[site] = -Infinity;
    ownGarbage = inUse < last ? 0 : ownGarbage + readingCost;
    last = inUse;
    if (inUse - ownGarbage > limit || ownGarbage > MOST_OWN_GARBAGE) findLive();
    else if (count % PATIENCE.hits === 0) hurried = now() - began > PATIENCE.ms;
  }

  return {
    step: poll,
    members: {
      held<T>(value: T, site: number): T {
        poll(site);
        return value;
      },
    },
    loaded: ({ first, sites }) => (hits = grown(hits, first + sites.length)),
    begin() {
      readingCost = withOwnBuiltins(costOfReading);
      began = now();
      // What one collection finalizes, only the next can free.
      for (let turn = 0; turn < 3; turn++) {
        peak = 0;
        findLive();
      }
      risen = residentRise();
      // Those readings left garbage.
      peak = 0;
      findLive();
      baseline = peak;
      limit = baseline + (gap = GAP.least);
      running = true;
    },
    end() {
      running = false;
      findLive();
      residentBytes = risen();
    },
    report() {
      if (skipped) {
        const text = `The call is long, so memory at its busiest statements was read once in ${PATIENCE.every} times. A brief spike there could be missed.`;
        channel.send({ type: 'note', code: 'memory-sampled', text });
      }
      const peakBytes = peak - baseline;
      channel.send({ type: 'memory', peakBytes, residentBytes, pid });
    },
  };
});
