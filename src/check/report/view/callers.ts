import { CodeMap } from '../../../core/code-map';
import type { Divergence } from '../../../core/judgement';
import type { Run } from '../../../core/run';
import { startOf } from '../../../core/scope';
import { sourceOf, stepAt, type Place, type Step } from '../../../core/step';

/** The calls in other functions that were running at a divergence, the innermost first. */
export function callersOf(run: Run, { index, marker }: Divergence): Step[] {
  const { question, sources } = run;
  const marked = question?.steps.lastIndexOf(marker, index) ?? -1;
  const at = question?.pathIndexes[marked];
  if (at === undefined || run.actual.trace === null) return [];
  const { places, depths } = run.actual.trace.path;
  const code = new CodeMap(sources);
  const ownerOf = (place: Place): unknown =>
    code.owner(place) ?? (sourceOf(place) === 0 ? code.topLevel() : sources[sourceOf(place)]);
  const [own, start] = [ownerOf(places[at]!), startOf(run)];
  const callers = new Set<Place>();
  for (let step = at, depth = depths[at]!; step >= 0 && depth > 1; step--) {
    if (depths[step]! >= depth) continue;
    depth = depths[step]!;
    if (ownerOf(places[step]!) !== own) callers.add(places[step]!);
  }
  // After an `await`, the function that waits is on no stack. Its latest step is where it waits.
  if (own !== start && ![...callers].some((place) => ownerOf(place) === start)) {
    const waiting = places.findLast((place, step) => step < at && ownerOf(place) === start);
    if (waiting !== undefined) callers.add(waiting);
  }
  return [...callers].map((place) => stepAt(place, sources));
}
