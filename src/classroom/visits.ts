/**
 * Names each step of a list by the call and the passes of loops that it is in. So "the `if` in the
 * third pass" can be found in two lists that took different ways there. A reply gives no depths,
 * so calls are told from the code's shape alone, in the real list too.
 */
import { isLoop, type CodeMap } from '../core/code-map';
import { append } from '../core/lists';
import type { Statement } from '../core/outline';
import { lastName } from '../core/scope';
import { sourceOf, type Place } from '../core/step';

/** A step, or a call, which has the place and index of its first step. */
export interface Visit {
  place: Place;
  index: number;
  depth: number;
  /** The pass or the call that holds a step; the step that made a call. */
  parent: Visit | null;
  /** With `nth`, it tells this from the parent's other children. */
  name: string;
  nth: number;
  children: Map<string, Visit[]>;
}

interface Frame {
  call: Visit;
  last: Visit;
  /** The latest visit to each loop's header. */
  passes: Map<Statement, Visit>;
}

function childOf(
  parent: Visit | null,
  name: string,
  step: Pick<Visit, 'place' | 'index' | 'depth'>,
): Visit {
  const nth = parent?.children.get(name)?.length ?? 0;
  const visit = { ...step, parent, name, nth, children: new Map<string, Visit[]>() };
  if (parent) append(parent.children, name, visit);
  return visit;
}

const inOneFunction = (code: CodeMap, a: Place, b: Place): boolean =>
  sourceOf(a) === sourceOf(b) && code.owner(a) === code.owner(b);

/** Whether one call could take these two steps in turn. */
function mayFollow(code: CodeMap, last: Place, place: Place): boolean {
  if (!inOneFunction(code, last, place)) return false;
  if (place === last) return code.isOneLineLoop(place);
  const [own] = code.statements(last);
  const around = code.ancestors(last);
  if (own?.kind === 'return' && !around.some(({ kind }) => kind === 'try')) return false;
  const loops = [...code.statements(last), ...around].filter(isLoop);
  return place > last || loops.some((loop) => code.within(last, loop, place));
}

/** The outline names each callee once, so the statement's text says how often it is called. */
function timesCalled(code: CodeMap, place: Place, name: string): number {
  const statement = code.statements(place).find(({ calls }) => calls.includes(name));
  if (!statement) return 0;
  const { line, headerEnd } = statement;
  const lines = Array.from({ length: headerEnd - line + 1 }, (_, at) => code.text(place + at));
  const called = lines.join('\n').match(/[\p{ID_Continue}$]+(?=\()/gu) ?? [];
  return Math.max(1, called.filter((each) => each === name).length);
}

/** The frame that takes a step, or else the one that makes a call for it; -1 if there is none. */
function frameFor(code: CodeMap, frames: Frame[], place: Place): { at: number; calls: boolean } {
  const top = frames.length - 1;
  const latest = (fits: (frame: Frame) => boolean): number | undefined => {
    const at = frames.findLastIndex(fits);
    return at < 0 ? undefined : at;
  };
  const goesOn = latest(({ last }) => mayFollow(code, last.place, place));
  if (!code.beginsFunction(place)) {
    const at = goesOn ?? latest(({ last }) => inOneFunction(code, last.place, place));
    return { at: at ?? top, calls: at === undefined };
  }
  const name = lastName(code.owner(place)!.name);
  const callsOf = ({ last }: Frame): number => timesCalled(code, last.place, name);
  const made = ({ last }: Frame): number => last.children.get(`call ${place}`)?.length ?? 0;
  const due = latest((frame) => made(frame) < callsOf(frame));
  if (goesOn !== undefined && goesOn > (due ?? -1)) return { at: goesOn, calls: false };
  return { at: due ?? latest((frame) => callsOf(frame) > 0) ?? top, calls: true };
}

/** A visit for each step. Those of two lists are alike for as long as the lists are. */
export function visitsOf(code: CodeMap, places: readonly Place[]): Visit[] {
  const root = childOf(null, 'root', { place: 0, index: -1, depth: 0 });
  const frames: Frame[] = [];
  return places.map((place, index) => {
    const { at, calls } = frameFor(code, frames, place);
    frames.length = at + 1;
    const step = { place, index, depth: frames.length + Number(calls) };
    if (calls) {
      const call = childOf(frames[at]?.last ?? root, `call ${place}`, step);
      frames.push({ call, last: call, passes: new Map() });
    }
    const frame = frames.at(-1)!;
    const holder = code
      .ancestors(place)
      .filter((outer) => code.inFirstBlock(place, outer, place))
      .flatMap((loop) => frame.passes.get(loop) ?? [])
      .reduce((a, b) => (b.index >= a.index ? b : a), frame.call);
    frame.last = childOf(holder, `step ${place}`, step);
    const loop = code.statements(place).find(isLoop);
    if (loop) frame.passes.set(loop, frame.last);
    return frame.last;
  });
}

/** The other list's visits to the same line, in the same call and pass. `visit.nth` is its match. */
export function alike(visit: Visit, others: readonly Visit[]): Visit[] {
  const path: Visit[] = [];
  for (let each = visit; each.parent; each = each.parent) path.unshift(each);
  let holder = others[0]?.parent?.parent;
  for (const { name, nth } of path.slice(0, -1)) holder = holder?.children.get(name)?.[nth];
  return holder?.children.get(visit.name) ?? [];
}
