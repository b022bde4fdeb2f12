/** Puts V8's samples, the marks of calling statements and the worker threads into one profile. */
import type { Frame } from '../../../../core/actual';
import { sum } from '../../../../core/numbers';
import { functionAt, TOP_OWNER } from '../../../../core/scope';
import { frameKey } from '../../../../core/stacks';
import type { MessagesOf } from '../../../protocol';
import { LineCosts, type LineCost } from './line-costs';
import { projectFrame, type Samples, type Stack } from './samples';

/** The two samplers never agree exactly, so one's figures may be stretched a little to fit the other's. */
const MOST_STRETCH = 1.25;
const BLOCKING = ['wait', 'execSync', 'execFileSync', 'spawnSync'];
const OTHER_THREADS: Frame = { kind: 'group', name: '(other threads)', file: '', line: 0 };

export interface Shares {
  lines: (LineCost & { waited: number })[];
  stacks: Stack[];
}

const total = (costs: LineCost[]): number => sum(costs.map(({ cost }) => cost));

/** What is in a function's lines but in none of its stacks, such as a wait, is its own. */
function withRest(stacks: Stack[], lines: LineCost[]): Stack[] {
  const rests = new Map<string, Stack & { most: number }>();
  for (const { unit, line, cost } of lines) {
    const frame = projectFrame(unit, functionAt(unit, line) ?? TOP_OWNER);
    const rest = rests.get(frameKey(frame)) ?? { frames: [frame], seconds: 0, most: 0 };
    rests.set(frameKey(frame), { ...rest, seconds: rest.seconds + cost });
  }
  for (const { frames, seconds } of stacks) {
    const owner = frames.findLastIndex(({ kind }) => kind === 'project');
    frames.forEach((frame, at) => {
      const rest = frame.kind === 'project' && rests.get(frameKey(frame));
      if (!rest) return;
      if (at === owner) rest.seconds -= seconds;
      // After an `await`, a function has no caller. So the way to it that was seen longest wins.
      const weight = at > 0 ? seconds : 0;
      if (weight > rest.most)
        Object.assign(rest, { frames: frames.slice(0, at + 1), most: weight });
    });
  }
  return [...stacks, ...[...rests.values()].filter(({ seconds }) => seconds > 0)];
}

/**
 * The calling thread's `seconds`. What its own lines did not take went to libraries and to
 * waiting, and belongs to the statements that were `marked` as calling for longer than they ran.
 */
export function ownShares({ own, stacks }: Samples, marked: LineCost[], seconds: number): Shares {
  const rest = Math.max(0, seconds - total(own.all()));
  const claims = marked.map((at) => ({ ...at, cost: Math.max(0, at.cost - own.of(at)) }));
  const share = Math.min(MOST_STRETCH, rest / total(claims)) || 0;
  const claimed = new LineCosts();
  for (const { unit, line, cost } of claims)
    for (const costs of [own, claimed]) costs.add(unit, line, cost * share);
  const lines = own.all().flatMap((at) => {
    const here = at.unit.outline.statements.filter(({ line }) => line === at.line);
    const blocks = here.some(({ calls }) => calls.some((name) => BLOCKING.includes(name)));
    const waited = blocks ? at.cost : here.some(({ suspends }) => suspends) ? claimed.of(at) : 0;
    return at.cost > 0 ? { ...at, waited } : [];
  });
  return { lines, stacks: withRest(stacks, lines) };
}

/**
 * Worker threads take their seconds from the calling thread's waiting, and share the rest with its
 * computing. The wait for the probe to load their files is nobody's.
 */
export function withThreads(main: Shares, threads: Samples): Shares {
  for (const { unit, line, cost } of threads.libraries.all()) threads.own.add(unit, line, cost);
  const theirs = threads.own.all().filter(({ cost }) => cost > 0);
  if (theirs.length === 0) return main;
  const waited = sum(main.lines.map((line) => line.waited));
  const worked = total(main.lines) - waited;
  const busy = total(theirs);
  const alone = Math.min(busy, waited);
  const shared = Math.min(busy - alone, worked) / 2;
  const taken = Math.min(waited, alone + threads.probeSeconds);
  const [waits, works] = [1 - (taken / waited || 0), 1 - (shared / worked || 0)];
  const scale = (alone + shared) / busy;
  const lines = main.lines.map((at) => ({
    ...at,
    cost: at.waited * waits + (at.cost - at.waited) * works,
    waited: at.waited * waits,
  }));
  return {
    lines: [...lines, ...theirs.map((at) => ({ ...at, cost: at.cost * scale, waited: 0 }))],
    stacks: [
      ...main.stacks,
      ...threads.stacks.map(({ frames, seconds }) => ({
        frames: [OTHER_THREADS, ...frames],
        seconds: seconds * scale,
      })),
    ],
  };
}

/** The mean of `runs` runs, as it is sent. */
export function meanOf(
  { lines, stacks }: Shares,
  runs: number,
): Pick<MessagesOf<'profile'>['profile'], 'lines' | 'stacks'> {
  const frames: Frame[] = [];
  const numbers = new Map<string, number>();
  const numberOf = (frame: Frame): number => {
    if (!numbers.has(frameKey(frame))) numbers.set(frameKey(frame), frames.push(frame) - 1);
    return numbers.get(frameKey(frame))!;
  };
  const merged = new Map<string, { frames: number[]; seconds: number }>();
  for (const stack of stacks) {
    const own = stack.frames.map(numberOf);
    const seconds = (merged.get(own.join())?.seconds ?? 0) + stack.seconds / runs;
    merged.set(own.join(), { frames: own, seconds });
  }
  return {
    lines: lines.map(({ unit, line, cost, waited }) => ({
      file: unit.name,
      line,
      seconds: cost / runs,
      waited: waited / runs,
    })),
    stacks: { frames, stacks: [...merged.values()] },
  };
}
