/** Asks before a call with side effects is repeated. */
import { ask, canAsk, isYes } from '../host/terminal';
import { askingOnce, repeatQuestion, type ConfirmRepeat, type Repeated } from '../observe/repeats';
import { cancelSignal } from './exit';
import type { RepeatFlags } from './flags';
import { say, withoutProgress } from './progress';

/** Undefined with no flag and nobody to ask: the call is then repeated, with a note. */
export function confirmRepeatOf(
  { repeat }: RepeatFlags,
  repeated: Repeated = 'call',
): ConfirmRepeat | undefined {
  if (repeat !== undefined) return () => Promise.resolve(repeat);
  if (!canAsk()) return undefined;
  const confirm: ConfirmRepeat = (effects, mostRuns) =>
    withoutProgress(async () => {
      const { seen, question, otherwise } = repeatQuestion(effects, mostRuns, repeated);
      return isYes(await ask(`${seen}\n${question} ${otherwise} [y/N]`, cancelSignal()));
    });
  return repeated === 'suite' ? askingOnce(confirm) : confirm;
}

/** For a suite, whose reports have no notes: with nobody to ask, it says what it repeats. */
export const confirmSuiteRepeat = (flags: RepeatFlags): ConfirmRepeat =>
  confirmRepeatOf(flags, 'suite') ??
  askingOnce((effects, mostRuns) =>
    withoutProgress(() => {
      const { seen } = repeatQuestion(effects, mostRuns, 'suite');
      const advice = 'Such calls are repeated, perhaps hundreds of times; --no-repeat prevents it.';
      say(`note: ${seen} ${advice}`);
      return true;
    }),
  );
