/** Consent to run code again once it has been seen to have side effects. */
import type { Effect } from '../core/actual';
import { describeEffects } from '../core/effects';
import { plural } from '../core/format';
import type { Run } from '../core/run';

/** `mostRuns` is `Infinity` where the clock decides the number, as in a review's timing. */
export type ConfirmRepeat = (effects: Effect[], mostRuns: number) => Promise<boolean>;

/** `suite`: the answer stands for every call of a suite that has side effects. */
export type Repeated = 'call' | 'suite';

/** The question, in the same words wherever it is asked. */
export function repeatQuestion(
  effects: readonly Effect[],
  mostRuns: number,
  repeated: Repeated,
): { seen: string; question: string; otherwise: string } {
  const did = describeEffects(effects);
  if (repeated === 'suite') {
    return {
      seen: `A call or test of the suite ${did}.`,
      question: 'Repeat it, and every other that has side effects, perhaps hundreds of times?',
      otherwise: 'If not, only those without side effects are repeated.',
    };
  }
  const often = Number.isFinite(mostRuns)
    ? `${mostRuns > 1 ? 'up to ' : ''}${plural(mostRuns, 'more time')}`
    : 'again, perhaps thousands of times';
  return {
    seen: `The call ${did}.`,
    question: `Run it ${often}?`,
    otherwise: 'If not, what needs another run is not measured.',
  };
}

/** Whether a run's call may run `runs` more times. With nobody to ask, it may. */
export async function mayRepeat(
  { actual: { effects } }: Run,
  runs: number,
  confirm: ConfirmRepeat | undefined,
): Promise<boolean> {
  return !effects?.length || confirm === undefined || confirm(effects, runs);
}

/**
 * For work in several parts: the first question covers the runs that `later` foresees too. It is
 * asked again only if those are not enough, and never after a no.
 */
export function askingAhead(
  confirm: ConfirmRepeat | undefined,
  later: (mostRuns: number) => number,
): ConfirmRepeat | undefined {
  if (confirm === undefined) return undefined;
  let [agreed, left] = [true, 0];
  return async (effects, mostRuns) => {
    if (agreed && left < mostRuns) {
      left = mostRuns + later(mostRuns);
      agreed = await confirm(effects, left);
    }
    left -= mostRuns;
    return agreed;
  };
}

/** The first answer stands for every later question, also one that comes while it is open. */
export function askingOnce(confirm: ConfirmRepeat): ConfirmRepeat {
  let answer: Promise<boolean> | undefined;
  return (effects, mostRuns) => (answer ??= confirm(effects, mostRuns));
}
