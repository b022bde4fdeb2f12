/** V8's `Profiler.Profile`. A function's line counts from 0 there, but a line's ticks from 1. */
import type { Profiler, Runtime } from 'node:inspector';
import { pathToFileURL } from 'node:url';
import type { CallTree, Frame } from '../../core/actual';
import { sum } from '../../core/numbers';
import type { Run } from '../../core/run';
import { functionAt } from '../../core/scope';
import { inDrawingOrder } from '../../core/stacks';
import { fileOf, isWindowsPath } from './paths';

/** Viewers differ on whether a delta is its sample's or the one's before, so all are equal. */
const MOST_SAMPLES = 10_000;
const ROOT: Frame = { kind: 'group', name: '(root)', file: '', line: 0 };

/** Whole numbers in proportion to `weights`, which add up to `total`. */
function apportioned(weights: number[], total: number): number[] {
  const whole = sum(weights);
  let [passed, given] = [0, 0];
  return weights.map((weight) => {
    const before = given;
    given = Math.round(((passed += weight) / whole) * total) || 0;
    return given - before;
  });
}

function callFrameOf(run: Run, frame: Frame, scripts: string[]): Runtime.CallFrame {
  const file = fileOf(run, frame);
  const windows = isWindowsPath(file);
  const url = windows || file.startsWith('/') ? pathToFileURL(file, { windows }).href : file;
  if (!scripts.includes(url)) scripts.push(url);
  return {
    functionName: frame.name,
    scriptId: String(scripts.indexOf(url)),
    url,
    lineNumber: frame.line - 1,
    columnNumber: frame.line > 0 ? 0 : -1,
  };
}

/** A function's lines are not known for each of its stacks, so each has the same mix of them. */
function ticksOf(run: Run, frame: Frame, ticks: number): Profiler.PositionTickInfo[] {
  const source = run.sources.find(({ file }) => file === frame.file);
  if (source === undefined || frame.kind !== 'project' || ticks === 0) return [];
  const lines = (run.actual.hotLines ?? []).filter(({ file, line }) => {
    const owner = file === frame.file ? functionAt(source, line) : undefined;
    return owner?.line === frame.line && owner.name === frame.name;
  });
  const weights = lines.map(({ seconds }) => seconds ?? 0);
  return apportioned(weights, ticks).flatMap((count, at) =>
    count > 0 ? { line: lines[at]!.line, ticks: count } : [],
  );
}

export function cpuProfileOf(run: Run, tree: CallTree): Profiler.Profile {
  const weights = tree.nodes.map(({ seconds }) => seconds);
  const microseconds = sum(weights) * 1e6;
  const interval = Math.max(1, Math.ceil(microseconds / MOST_SAMPLES));
  const counts = apportioned(weights, Math.round(microseconds / interval));
  const scripts = [''];
  const idOf = (node: number | null): number => (node ?? -1) + 2;
  const nodeOf = (node: number | null, frame: Frame): Profiler.ProfileNode => {
    const hitCount = node === null ? 0 : counts[node]!;
    const positionTicks = ticksOf(run, frame, hitCount);
    return {
      id: idOf(node),
      callFrame: callFrameOf(run, frame, scripts),
      hitCount,
      children: tree.nodes.flatMap(({ parent }, at) => (parent === node ? idOf(at) : [])),
      ...(positionTicks.length > 0 && { positionTicks }),
    };
  };
  const samples = inDrawingOrder(tree).flatMap((at) => Array<number>(counts[at]!).fill(idOf(at)));
  return {
    nodes: [
      nodeOf(null, ROOT),
      ...tree.nodes.map(({ frame }, at) => nodeOf(at, tree.frames[frame]!)),
    ],
    startTime: 0,
    endTime: samples.length * interval,
    samples,
    timeDeltas: samples.map((_, at) => (at === 0 ? 0 : interval)),
  };
}
