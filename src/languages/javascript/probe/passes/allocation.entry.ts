import { GCProfiler } from 'node:v8';
import { now } from '../clock';
import { measure } from '../measure';
import { bytesInUse, grown } from '../resources/heap';
import { LineCosts, sendSources } from '../resources/line-costs';
import type { Unit } from '../runtime';
import { CLOSES, KINDS, OPENS } from '../site-kinds';

/** A change larger than this, or below zero, may hide a collection. */
const SUSPECT_BYTES = 16_000;
/** V8 allocates this much for itself, in compiled code, at whatever line is running. */
const NOISE_BYTES = 64_000;
/** After this long, a site that has run this often is weighed only now and then. */
const PATIENCE = { ms: 1500, hits: 5000, every: 257 };
const MOST_FRAMES = 1 << 18;

measure<'allocation'>('steps', ({ channel }) => {
  const units: Unit[] = [];
  const collections = new GCProfiler();
  const callers = new Int32Array(MOST_FRAMES);
  let kinds: Float64Array = new Float64Array(1);
  let hits: Float64Array = new Float64Array(1);
  let bytes: Float64Array = new Float64Array(1);
  let [running, importing, hurried, sampled] = [false, false, false, false];
  /** The running statement's site, and how many of its runs this one stands for. */
  let [current, weight] = [0, 0];
  let [began, depth, last, readingCost] = [0, 0, 0, 0];

  function freedSinceAsked(): number {
    const { statistics } = collections.stop();
    collections.start();
    const held = ({ heapStatistics }: (typeof statistics)[0]['afterGC']): number =>
      heapStatistics.usedHeapSize + heapStatistics.externalMemory;
    let freed = 0;
    for (const { beforeGC, afterGC } of statistics) freed += held(beforeGC) - held(afterGC);
    return freed;
  }

  /** Charges what was allocated since the last reading. A second reading shows what one costs. */
  function weigh(): void {
    const inUse = bytesInUse();
    const again = bytesInUse();
    if (again > inUse) readingCost = again - inUse;
    let change = inUse - last - readingCost;
    last = again;
    if (change < -readingCost || change > SUSPECT_BYTES || again < inUse) {
      const freed = freedSinceAsked();
      if (again > inUse) change += freed;
      last = bytesInUse();
    }
    // A rare large allocation, such as an array's growth, does not stand for the runs between.
    if (change > 0)
      bytes[current]! += change * (change > SUSPECT_BYTES ? Math.min(1, weight) : weight);
  }

  function step(site: number): void {
    if (!running || importing) return;
    const kind = kinds[site]!;
    let next = site;
    if (kind & OPENS) callers[depth++] = current;
    else if (kind & CLOSES) next = depth > 0 ? callers[--depth]! : 0;
    const count = ++hits[site]!;
    if (count % PATIENCE.hits === 0) hurried = now() - began > PATIENCE.ms;
    const busy = hurried && count > PATIENCE.hits && bytes[next]! < count * 1000;
    const nextWeight = !busy ? 1 : count % PATIENCE.every === 0 ? PATIENCE.every : 0;
    sampled ||= busy;
    if (weight > 0 || nextWeight > 0) weigh();
    current = next;
    weight = nextWeight;
  }

  return {
    step,
    importing: (active) => (importing = active),
    loaded(unit) {
      units.push(unit);
      const length = unit.first + unit.sites.length;
      [kinds, hits, bytes] = [grown(kinds, length), grown(hits, length), grown(bytes, length)];
      unit.sites.forEach(({ kind }, at) => (kinds[unit.first + at] = KINDS[kind]));
    },
    begin() {
      collections.start();
      began = now();
      weigh();
      running = true;
    },
    end() {
      weigh();
      running = false;
    },
    report() {
      const found = new LineCosts()
        .addSites(units, bytes)
        .all()
        .filter(({ cost }) => cost > NOISE_BYTES);
      if (sampled) {
        const text = `The call is long, so the bytes of its busiest lines are estimates, from one run in ${PATIENCE.every}.`;
        channel.send({ type: 'note', code: 'allocation-sampled', text });
      }
      sendSources(channel, units, found);
      channel.send({
        type: 'allocation',
        lines: found.map(({ unit, line, cost }) => ({
          file: unit.name,
          line,
          bytes: Math.round(cost),
        })),
      });
    },
  };
});
