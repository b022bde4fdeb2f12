/** Chooses the checkpoints of a question from the code alone, so that asking gives nothing away. */
import { CodeMap } from '../code-map';
import type { OutlineFunction, Source } from '../outline';
import type { Checkpoint } from '../run';
import { stepAt, type Place } from '../step';
import { Body } from './body';
import { candidatesIn, type Candidate } from './candidates';

const VISITS = [10, 100, 1_000, 10_000, 'last'] as const;
const MOST = { variables: 3, lines: 2, functions: 60 };
/** What a candidate's worth loses for each call between it and the target, and for each rival on its line. */
const LOSS = { call: 0.5, rival: 0.75 };

/** The loops and recursion of the target, or else of the code in scope that it leads to. */
export function chooseCheckpoints(
  sources: Source[],
  target: OutlineFunction | undefined,
  inScope: (place: Place) => boolean,
): Checkpoint[] {
  const code = new CodeMap(sources);
  const first = (target ? [target] : sources[0]!.outline.functions).map(
    (item) => new Body(code, 0, item),
  );
  const candidates: Candidate[] = [];
  let distance = 0;
  for (const ring of ringsAround(first)) {
    const found = ring
      .filter((body) => inScope(body.placeOf(body.item.endLine)))
      .flatMap(candidatesIn);
    candidates.push(
      ...found.map((each) => ({ ...each, worth: each.worth - distance * LOSS.call })),
    );
    // A script's own loops often only print what its functions have worked out.
    if (distance++ === 0 && found.length > 0 && target !== code.topLevel()) break;
  }
  return best(candidates)
    .flatMap(({ place, name }) =>
      VISITS.map((visit) => ({ line: stepAt(place, sources), visit, name })),
    )
    .map((checkpoint, index) => ({ id: String.fromCharCode(97 + index), ...checkpoint }));
}

function best(candidates: Candidate[]): Candidate[] {
  const chosen: Candidate[] = [];
  const rivals = ({ place }: Candidate): number =>
    chosen.filter((each) => each.place === place).length;
  const worth = (each: Candidate): number => each.worth - rivals(each) * LOSS.rival;
  const tells = candidates.filter(({ isIndex }) => !isIndex);
  while (chosen.length < (tells.length > 0 ? MOST.variables : 1)) {
    const hasRoom = new Set(chosen.map(({ place }) => place)).size < MOST.lines;
    const [next] = (tells.length > 0 ? tells : candidates)
      .filter(
        (each) => (hasRoom || rivals(each) > 0) && !chosen.some(({ name }) => name === each.name),
      )
      .sort((a, b) => worth(b) - worth(a));
    if (next === undefined) break;
    chosen.push(next);
  }
  return chosen.sort((a, b) => a.place - b.place);
}

/** Some functions, then those that they lead to, and so on outwards. */
function* ringsAround(first: Body[]): Generator<Body[]> {
  const seen = new Set<OutlineFunction>();
  const isNew = ({ item }: Body): boolean =>
    seen.size < MOST.functions && !seen.has(item) && Boolean(seen.add(item));
  for (let ring = first.filter(isNew); ring.length > 0;) {
    yield ring;
    ring = ring
      .flatMap((body) => [...body.inner(), ...body.called(), ...body.implied()])
      .filter(isNew);
  }
}
