/** The whole process's peak, curve and rising lines, from its own samples and its children's. */
import type { MemoryCurve, ProcessMemory } from '../core/actual';
import type { MessagesOf } from '../languages/protocol';
import type { Growth } from './child-memory';

type Resident = MessagesOf<'resident'>['resident'];

const MOST_POINTS = 200;
/** A line is named if this share of the peak came during it. Less may be a neighbour's. */
const LEAST_SHARE = 0.1;

interface Moment {
  at: number;
  bytes: number;
  /** The part of `bytes` that may be only the start of child processes. */
  startBytes: number;
  place: Resident['samples'][number][2];
}

function momentsOf({ samples, garbageBytes, childBytes }: Resident, children: Growth[]): Moment[] {
  const ownPeak = samples.reduce((most, [, bytes]) => Math.max(most, bytes), 1);
  // When the garbage was there is not known, so each sample bears its share.
  const held = Math.max(0, 1 - garbageBytes / ownPeak);
  const none = { at: 0, bytes: 0, startBytes: 0 };
  let [next, latest, largest]: [number, Growth, Growth] = [0, none, none];
  const moments = samples.map(([at, bytes, place], index): Moment => {
    let beside = latest;
    for (; next < children.length && children[next]!.at <= at; next++) {
      latest = children[next]!;
      if (index === 0 || latest.bytes > beside.bytes) beside = latest;
    }
    if (beside.bytes > largest.bytes) largest = beside;
    const { startBytes } = beside;
    return { at, bytes: Math.max(0, bytes) * held + beside.bytes, startBytes, place };
  });
  // A child's last rise can come after the last reading. If none saw it, its time is not known.
  const missed = childBytes - largest.bytes;
  if (missed > 0) {
    const seen = moments.find(({ at }) => largest !== none && at >= largest.at);
    const moment = seen ?? Object.assign(moments.at(-1)!, { place: null });
    moment.bytes += missed;
  }
  return moments;
}

function curveOf(moments: readonly Moment[], peak: Moment): MemoryCurve {
  const [from, to] = [moments[0]!.at, moments.at(-1)!.at];
  const steps = new Map<number, number>();
  for (const { at, bytes } of moments) {
    const step = Math.ceil((MOST_POINTS * (at - from)) / (to - from || 1));
    steps.set(step, Math.max(steps.get(step) ?? 0, Math.round(bytes)));
  }
  return {
    points: [...steps].map(([step, bytes]) => [step / MOST_POINTS, bytes]),
    peakAt: peak.place && { file: peak.place[0], line: peak.place[1] },
  };
}

/** A line that takes and frees the same memory again and again rose only once. */
function linesOf(moments: readonly Moment[], peakBytes: number): ProcessMemory['lines'] {
  const lines = new Map<string, ProcessMemory['lines'][number] & { high: number }>();
  moments.forEach(({ bytes, place }, index) => {
    const before = moments[index - 1]?.bytes ?? 0;
    if (place === null) return;
    const [file, line] = place;
    const key = `${line} ${file}`;
    const known = lines.get(key) ?? { file, line, bytes: 0, high: 0 };
    const rise = Math.max(0, bytes - Math.max(before, known.high));
    lines.set(key, { ...known, bytes: known.bytes + rise, high: Math.max(known.high, bytes) });
  });
  return [...lines.values()]
    .filter(({ bytes }) => bytes > 0 && bytes >= peakBytes * LEAST_SHARE)
    .map(({ file, line, bytes }) => ({ file, line, bytes: Math.round(bytes) }))
    .sort((a, b) => b.bytes - a.bytes);
}

/** `whole`: nothing of its children's can have gone unseen. */
export function processMemoryOf(
  resident: Resident,
  children: Growth[],
  whole: boolean,
): { processPeakBytes: number; processMemory: ProcessMemory } {
  const moments = momentsOf(resident, children);
  const highest = moments.reduce((most, { bytes }) => Math.max(most, bytes), 0);
  const processPeakBytes = Math.round(highest);
  const least = moments.reduce((most, one) => Math.max(most, one.bytes - one.startBytes), 0);
  // It creeps on up after the line that made the peak.
  const peak = moments.find(({ bytes }) => bytes >= highest * (1 - LEAST_SHARE / 2))!;
  return {
    processPeakBytes,
    processMemory: {
      leastBytes: Math.max(0, Math.round(least - resident.slackBytes)),
      mostBytes: whole ? Math.round(highest + resident.garbageBytes) : null,
      curve: curveOf(moments, peak),
      lines: linesOf(moments, highest),
    },
  };
}
