/** Lays the steps that were recorded around checkpoints along a run's kept steps, and after them. */
import type { Trace } from '../core/actual';
import type { RecordedWindow, Recording } from '../core/recording';
import type { Run } from '../core/run';
import { placeOfStep, type Place } from '../core/step';

/** Where a step's variables are: its number in the call, from 0, and its frame in the recording. */
export interface Recorded {
  step: number;
  frame: number;
}

/** A step that the trace did not keep. */
export interface LaterStep {
  place: Place;
  depth: number;
  /** Which visit to its line it is. 0 if that is not known. */
  visit: number;
  /** The step before it is not the one that ran before it. */
  afterGap: boolean;
}

/** The positions of each line's steps in the path. */
function positionsOf(places: readonly Place[], lines: Iterable<Place>): Map<Place, number[]> {
  const positions = new Map([...lines].map((line) => [line, [] as number[]]));
  places.forEach((place, at) => positions.get(place)?.push(at));
  return positions;
}

function depthsOf({ frames }: Recording): number[] {
  const depths: number[] = [];
  for (const { caller } of frames) depths.push(caller === null ? 1 : depths[caller]! + 1);
  return depths;
}

/** For each of a window's steps, which visit it is to a line that has checkpoints; else 0. */
function visitsIn({ places, visits }: RecordedWindow): number[] {
  const counts = new Map(visits);
  return places.map((place) =>
    counts.has(place) ? counts.set(place, counts.get(place)! + 1).get(place)! : 0,
  );
}

/** `later` follows the path, and `recorded` is by position in the two together. */
export function layWindows(
  { recording, question, actual, sources }: Run,
  { path }: Trace,
): { later: LaterStep[]; recorded: Map<number, Recorded> } {
  const [later, recorded] = [[] as LaterStep[], new Map<number, Recorded>()];
  const checkpoints = (question?.checkpoints ?? []).flatMap(({ id, line }) => {
    const place = placeOfStep(line, sources);
    const visit = actual.checkpoints?.find((real) => real.id === id)?.visit;
    return place !== null && visit ? { place, visit } : [];
  });
  const kept = positionsOf(path.places, new Set(checkpoints.map(({ place }) => place)));
  const depths = recording?.windows ? depthsOf(recording) : [];

  for (const window of recording?.windows ?? []) {
    const { places, stepFrames, step } = window;
    const visits = visitsIn(window);
    const note = (position: number, at: number): unknown =>
      recorded.set(position, { step: step + at, frame: stepFrames[at]! });
    let at = visits.findIndex(Boolean);
    if (at < 0) continue;
    // Past its limit a path leaves whole lines out, so a step that it lacks is only passed over.
    let next = kept.get(places[at]!)?.[visits[at]! - 1] ?? Infinity;
    for (; at < places.length && next < path.places.length; at++) {
      if (path.places[next] === places[at]) note(next++, at);
      else if (visits[at]) break;
    }
    for (const first = at; at < places.length; at++) {
      note(path.places.length + later.length, at);
      const depth = depths[stepFrames[at]!]!;
      later.push({ place: places[at]!, depth, visit: visits[at]!, afterGap: at === first });
    }
  }

  // With no steps around it, a visit still has its line and its checkpoints' values.
  for (const { place, visit } of checkpoints.sort((a, b) => a.visit - b.visit)) {
    const isThere =
      visit <= kept.get(place)!.length ||
      later.some((each) => each.place === place && each.visit === visit);
    if (!isThere) later.push({ place, depth: 1, visit, afterGap: true });
  }
  return { later, recorded };
}
