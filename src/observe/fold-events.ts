import type { Path } from '../core/actual';
import type { LineRange } from '../core/scope';
import { sourceOf, type Place } from '../core/step';
import type { SiteKind } from '../languages/passes';

const STEP = 1;
const DEEPER = 2;
const BEGINS = 4;
const LEAVES = 8;
const IN_FILE = 16;
const IN_FUNCTION = 32;
const FLAGS: Record<SiteKind, number> = {
  step: STEP,
  enter: DEEPER | BEGINS,
  'enter-step': DEEPER | BEGINS | STEP,
  resume: DEEPER,
  leave: LEAVES,
  task: 0,
};

export const takesStep = (kind: SiteKind | undefined): boolean =>
  kind !== undefined && (FLAGS[kind] & STEP) !== 0;

/** What each site means, in a form that is quick to look up for millions of events. */
export interface SiteTable {
  flags: Uint8Array;
  places: Place[];
}

/** `range` is the target function's. */
export function siteTable(
  kinds: (SiteKind | undefined)[],
  places: Place[],
  range: LineRange | null,
): SiteTable {
  const flags = Uint8Array.from(kinds, (kind, id) => {
    if (kind === undefined) return 0;
    const place = places[id]!;
    const inFunction = range !== null && place >= range.from && place <= range.to;
    return FLAGS[kind] | (sourceOf(place) === 0 ? IN_FILE : 0) | (inFunction ? IN_FUNCTION : 0);
  });
  return { flags, places };
}

/** Keeps the first `maxSteps` steps of each scope, with the depth of each. */
export function foldEvents(events: Int32Array, table: SiteTable, maxSteps: number): Path {
  // Counted first, because lists that grow are copied again and again.
  const counts = walk(events, table, maxSteps, null);
  const path: Path = {
    places: new Array<number>(counts.steps),
    depths: new Array<number>(counts.steps),
    entries: new Array<number>(counts.entries),
  };
  walk(events, table, maxSteps, path);
  return path;
}

function walk(
  events: Int32Array,
  { flags, places }: SiteTable,
  maxSteps: number,
  path: Path | null,
): { steps: number; entries: number } {
  let [steps, entries, depth, fileSteps, functionSteps] = [0, 0, 0, 0, 0];
  // The depth of the frame that has begun and not yet taken a step.
  let fresh = -1;
  for (let index = 0; index < events.length; index++) {
    const id = events[index]!;
    const site = flags[id] ?? 0;
    if (site & DEEPER) depth++;
    if (site & BEGINS) fresh = depth;
    if (site & LEAVES) {
      if (fresh === depth) fresh = -1;
      if (depth > 0) depth--;
    }
    if (!(site & STEP)) continue;
    let keep = steps < maxSteps;
    if (site & IN_FILE && ++fileSteps <= maxSteps) keep = true;
    if (site & IN_FUNCTION && ++functionSteps <= maxSteps) keep = true;
    if (keep) {
      if (path !== null) {
        if (fresh === depth) path.entries[entries] = steps;
        path.places[steps] = places[id]!;
        path.depths[steps] = Math.max(1, depth);
      }
      if (fresh === depth) entries++;
      steps++;
    } else if (fileSteps >= maxSteps && functionSteps >= maxSteps) break;
    fresh = -1;
  }
  return { steps, entries };
}
