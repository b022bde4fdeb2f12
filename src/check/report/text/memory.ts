/** Memory over the call's time, for the terminal and Markdown. */
import { aligned, dim, mono, prose, type Blocks } from '../../../document/blocks';
import type { MemoryView } from '../view/memory';

const BARS = '▁▂▃▄▅▆▇█';
const COLUMNS = 40;
/** A smaller peak is seldom worth the room. */
const LEAST_BYTES = 1e6;

/** A point's bytes hold since the point before, so a brief spike keeps its column. */
export function sparkline(points: MemoryView['points'], top: number): string {
  return Array.from({ length: COLUMNS }, (_, column) => {
    const [from, to] = [column / COLUMNS, (column + 1) / COLUMNS];
    const within = points.filter(([at], index) => at > from && (points[index - 1]?.[0] ?? 0) < to);
    const most = Math.max(0, ...within.map(([, bytes]) => bytes));
    return BARS[Math.min(BARS.length - 1, Math.floor((most / top) * BARS.length))];
  }).join('');
}

export function memoryText({ points, peakBytes, peakText, peakAt }: MemoryView): Blocks {
  if (peakBytes < LEAST_BYTES) return null;
  return [
    aligned([[dim('Memory over the call  '), sparkline(points, peakBytes)]]),
    peakAt && prose([dim(`Its peak, ${peakText}, is at ${peakAt.label}: `), mono(peakAt.code)]),
  ];
}
