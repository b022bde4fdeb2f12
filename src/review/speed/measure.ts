import type { Note } from '../../core/actual';
import type { Measurement } from '../../core/vocabulary';
import { abbreviate, formatSeconds, plural } from '../../core/format';
import { scriptEntry, testEntry, type CallEntry } from '../../languages/project';
import type { Project } from '../../languages/target';
import type { PassRunner } from '../../observe/pass-runner';
import type { Profile } from '../../observe/profile';
import type { Check } from '../behaviour/check';
import {
  caseText,
  missesMemory,
  onBothAtOnce,
  onBothSides,
  peaksOf,
  SIDES,
  type Both,
  type Case,
  type Growth,
  type Side,
} from '../format';
import { projectsForTests } from '../versions/in-place';
import type { TimeShare } from '../versions/shared';
import { basisOf, growthOf } from './growth';
import { Resources } from './resources';
import { CaseTimer, timeAll, type Workload } from './speed';
import { extraLoadSeconds, isTooNoisy } from './statistics';

export const BUDGET_SECONDS = 30;
/** A call this short says little about real inputs. */
const TINY_SECONDS = 100e-6;

export interface Measured {
  cases: Case[];
  memoryRatio: number | null;
  growth: Growth[];
  heat: { index: number; profiles: Both<Profile | null> } | null;
  notes: Note[];
}

interface Wanted {
  cases: Case[];
  /** It has run the cases that are calls, in order. */
  check: Check;
  function: string | null;
  only: readonly Measurement[];
  /** For timing. */
  time: TimeShare;
}

/** Time, then memory, of each case; then the profile of the longest. */
export async function measureCases(
  versions: Both<Project>,
  wanted: Wanted,
  passes: PassRunner,
): Promise<Measured> {
  const { only, check } = wanted;
  const cases = wanted.cases.map((one) => ({ ...one, peakBytes: { ...one.peakBytes } }));
  const notes: Note[] = only.includes('time')
    ? []
    : [{ code: 'time-left-out', text: 'Speed was not measured, because time was not asked for.' }];
  const { inputs } = await versions.old.language.syntax();
  const workloads = cases.map(({ setup, call, test, script }, index): Workload => {
    if (script) return { projects: versions, once: scriptEntry(script, wanted.function) };
    if (test !== null)
      return { projects: projectsForTests(versions), once: testEntry(test, wanted.function) };
    const calls = onBothSides((side): CallEntry => ({
      kind: 'call',
      // An iterator, such as a `map`, has done none of its work when it is returned.
      call: check.given[index]?.trials[side].drawn ? inputs.drained(call!) : call!,
      setup: setup || null,
      function: null,
    }));
    return { projects: versions, calls };
  });
  const resources = workloads.map((workload) =>
    onBothSides((side) => new Resources(workload, side, check.varies, passes)),
  );
  const which = (index: number): string =>
    cases.length > 1 ? ` case ${index + 1} of ${cases.length}` : ' both versions';
  const timers = (only.includes('time') ? workloads : []).map((workload, index) => {
    const trials = check.given[index]?.trials;
    const estimate = trials ? Math.max(trials.old.seconds, trials.new.seconds) : 1;
    const remembers = check.remembers.get(index) ?? null;
    return new CaseTimer(workload, { estimate, remembers }, passes);
  });
  const budget = wanted.time.seconds;
  await wanted.time.spend(() =>
    timeAll(timers, budget, (index, round) => passes.say(`Timing${which(index)}, round ${round}`)),
  );

  for (const [index, one] of cases.entries()) {
    const { speed = null, failure } = timers[index] ?? {};
    one.speed = speed;
    if (failure)
      notes.push({
        code: 'not-timed',
        text: `${abbreviate(caseText(one), 60)} could not be timed. ${failure.message}`,
      });
    const measureMemory = async (side: Side): Promise<void> => {
      passes.say(`Measuring the memory of${which(index)}`);
      const { peakBytes, processPeakBytes } = await resources[index]![side].peaks();
      one.peakBytes[side] = peakBytes;
      if (processPeakBytes !== null)
        (one.processPeakBytes ??= { old: null, new: null })[side] = processPeakBytes;
    };
    if (!only.includes('memory')) continue;
    // A found call is small and has run beside its other version before. A given one may be neither.
    if (one.found && passes.effects.length === 0) await onBothAtOnce(measureMemory);
    else for (const side of SIDES) await measureMemory(side);
  }

  const groups = sizeGroupsOf(cases);
  // A call's speed-up at each size is then the gap between its two curves.
  for (const speeds of groups.map((group) => group.flatMap((at) => cases[at]!.speed ?? []))) {
    const basis = basisOf(speeds);
    for (const speed of speeds) speed.basis = basis;
  }
  const noisy = cases.filter(({ speed }) => speed && isTooNoisy(speed));
  if (noisy.length > 0) {
    const what = noisy.length === cases.length ? '' : ` in ${plural(noisy.length, 'case')}`;
    const text = `After ${formatSeconds(budget)} of timing, the times${what} still varied too much to give a speed-up. Raise the budget, or try again when the machine is quieter.`;
    notes.push({ code: 'too-noisy', text });
  }

  const longest = ({ speed }: Case): number =>
    speed ? Math.max(...Object.values(speed[speed.basis].seconds)) : 0;
  const index = cases.reduce(
    (best, one, at) => (longest(one) >= longest(cases[best]!) ? at : best),
    0,
  );
  const top = cases[index]!;
  if (top.speed && longest(top) < TINY_SECONDS) {
    const what =
      cases.length === 1
        ? 'one tiny input, which takes'
        : 'tiny inputs, of which the longest takes';
    const text = `The verdict on speed rests on ${what} ${formatSeconds(longest(top))}. ${top.script ? 'Give it an input of a realistic size' : 'Add a call of a realistic size, or several sizes'}.`;
    notes.unshift({ code: 'tiny-input', text });
  }
  const extra = extraLoadSeconds(timers.find(({ speed }) => speed)?.loads ?? []);
  if (extra !== null) {
    const text = `The new version takes ${formatSeconds(extra)} longer to load. What it does or keeps while it loads is in neither the speed-up nor the peak memory.`;
    notes.unshift({ code: 'slower-load', text });
  }
  let heat: Measured['heat'] = null;
  if (only.includes('profile')) {
    passes.say('Finding hot spots');
    const profile = (side: Side): Promise<Profile | null> =>
      resources[index]![side].profile(top.speed?.first.seconds[side] ?? null);
    const profiles = { old: await profile('old'), new: await profile('new') };
    if (profiles.old || profiles.new) heat = { index, profiles };
  }
  notes.push(...resources.flatMap((both) => [...both.old.notes, ...both.new.notes]));
  // Peaks that leave out much of a call's memory are shown, but no conclusion rests on them.
  const floorBytes = missesMemory(notes) ? null : versions.old.language.memory.floorBytes;
  const memoryRatio = floorBytes === null ? null : memoryRatioOf(cases, floorBytes);
  const growth = groups.map((group) => growthOf(cases, group, floorBytes ?? Infinity));
  return { cases, memoryRatio, growth, heat, notes };
}

/** For each call that has several sizes, the indexes of its cases. */
function sizeGroupsOf(cases: readonly Case[]): number[][] {
  const groups: number[][] = [];
  for (const [index, { size }] of cases.entries()) {
    if (size === null) continue;
    // Each call's sizes follow each other, from the smallest.
    const before = cases[index - 1]?.size;
    if (before && before.value < size.value) groups.at(-1)!.push(index);
    else groups.push([index]);
  }
  return groups.filter(({ length }) => length > 1);
}

/** New peak over old where either is greatest. Null if both are too small to judge. */
function memoryRatioOf(cases: readonly Case[], floorBytes: number): number | null {
  const [top] = cases
    .map(peaksOf)
    .flatMap(({ old, new: next }) => (old === null || next === null ? [] : [{ old, next }]))
    .sort((a, b) => Math.max(b.old, b.next) - Math.max(a.old, a.next));
  if (top === undefined || Math.max(top.old, top.next) < floorBytes) return null;
  // Under the floor a figure is mostly noise, so the ratio is then the least that it could be.
  return Math.max(top.next, floorBytes) / Math.max(top.old, floorBytes);
}
