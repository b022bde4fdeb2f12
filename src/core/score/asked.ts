import type { Path } from '../actual';
import { isLoop, type CodeMap } from '../code-map';
import type { AlignedStep } from '../judgement';
import type { Place } from '../step';
import { momentsOf, type Moment } from './moments';
import { NotationRules } from './notation';

/** An `AlignedStep` by place. Null is a predicted step that names no known file and line. */
export type Row = Omit<AlignedStep, 'step'> & { place: Place | null };

/** Of the forgiven lines in a row (a comprehension's rounds), this many are listed. */
export const MOST_FORGIVEN = 20;

/** One thread's asked steps, ready to be compared with any number of predictions. */
export interface Asked {
  code: CodeMap;
  moments: Moment[];
  rules: NotationRules;
  /** The real trace goes on after these. */
  cut: boolean;
  /** The most steps that a reply was told to give. */
  ask: number;
}

export interface Asking {
  code: CodeMap;
  inScope: (place: Place) => boolean;
  ask: number;
}

export function prepareAsked(
  { code, inScope, ask }: Asking,
  { path, indexes, cut }: { path: Path; indexes: readonly number[]; cut: boolean },
  undercounted?: readonly Place[],
): Asked {
  const moments = momentsOf(path, indexes, code);
  const rules = new NotationRules(code, moments, inScope, undercounted);
  return { code, moments, rules, cut, ask };
}

/** Whether the real step is a loop's last test, and the prediction is past that loop already. */
export function goesOnAfterLoop(
  { code, moments }: Asked,
  at: number,
  listed: Place | null,
): boolean {
  const { next, lastTest, callers } = moments[at]!;
  if (!lastTest || next === null) return false;
  if (listed === null) return true;
  if (code.inFirstBlock(next, code.statements(next).find(isLoop)!, listed)) return false;
  return [next, ...callers].some((frame) => code.owner(frame) === code.owner(listed));
}

export function omittedRow({ moments }: Asked, actual: number): Row {
  const place = moments[actual]!.next;
  return { kind: 'forgiven', place, actual, predicted: null, notation: 'last-loop-test' };
}

export function realRows({ moments }: Asked, from: number, kind: Row['kind']): Row[] {
  return moments
    .slice(from, -1)
    .map(({ next }, offset) => ({ kind, place: next, actual: from + offset, predicted: null }));
}
