/** What the flame graph is drawn from. */
import type { Frame } from '../../../core/actual';
import { abbreviate } from '../../../core/format';
import { sum } from '../../../core/numbers';
import type { Prediction } from '../../../core/prediction';
import type { Run } from '../../../core/run';
import { functionRanks, TOP } from '../../../core/score/rankings';
import { frameKey, inDrawingOrder, totalsOf } from '../../../core/stacks';

export interface FlameFunction extends Frame {
  /** Its source is in the run. */
  linked: boolean;
  /** The share of the call that counts as its own, wherever it was called from. */
  heat: number;
  /** Its place among the predicted hot functions, from 1. */
  predicted: number | null;
}

export interface Flame {
  /** The page remembers the zoom under it. */
  key: string;
  functions: FlameFunction[];
  /** The first is the whole call. Each comes after its parent, and `seconds` includes its children's. */
  bars: { parent: number | null; function: number; seconds: number }[];
}

/** Each frame's predicted place. A function with no time of its own is found by its name alone. */
function predictedPlaces(run: Run, frames: Frame[], prediction?: Prediction): Map<string, number> {
  const names = prediction?.predicted?.hotFunctions?.slice(0, TOP).map(String) ?? [];
  const own = frames.flatMap((frame) =>
    frame.kind === 'project' ? { ...frame, seconds: null, bytes: null } : [],
  );
  const measured = run.actual.hotFunctions ?? [];
  const [judged, named] = [functionRanks(measured, names), functionRanks(own, names)];
  const places = names.flatMap((_, at) => {
    const found = measured[judged[at] ?? -1] ?? own[named[at] ?? -1];
    return found ? [[frameKey(found), at + 1] as const] : [];
  });
  return new Map(places.reverse());
}

export function flameOf(run: Run, prediction?: Prediction): Flame | null {
  const { callTree: tree, hotFunctions } = run.actual;
  const seconds = sum(tree?.nodes.map((node) => node.seconds) ?? []);
  if (tree === undefined || seconds === 0) return null;
  const places = predictedPlaces(run, tree.frames, prediction);
  const heats = new Map(hotFunctions?.map((hot) => [frameKey(hot), (hot.seconds ?? 0) / seconds]));
  const files = new Set(run.sources.map(({ file }) => file));
  const whole: Frame = { kind: 'group', name: 'The whole call', file: '', line: 0 };
  const functions = [...tree.frames, whole].map((frame) => ({
    ...frame,
    name: abbreviate(frame.name, 120),
    linked: frame.kind === 'project' && files.has(frame.file),
    heat: heats.get(frameKey(frame)) ?? 0,
    predicted: places.get(frameKey(frame)) ?? null,
  }));
  const [order, totals] = [inDrawingOrder(tree), totalsOf(tree)];
  const barOf = new Map<number | null, number>(order.map((node, at) => [node, at + 1]));
  const bars = order.map((node) => {
    const { parent, frame } = tree.nodes[node]!;
    return { parent: barOf.get(parent) ?? 0, function: frame, seconds: totals[node]! };
  });
  const first = { parent: null, function: tree.frames.length, seconds };
  return { key: `flame ${run.id}`, functions, bars: [first, ...bars] };
}
