/** Questions for a user at a terminal. */
import { printable } from '../core/printable';
import { askingOnce, repeatQuestion, type ConfirmRepeat, type Repeated } from '../observe/repeats';
import { cancelSignal } from './exit';
import type { RepeatFlags } from './flags';
import { say, withoutProgress } from './progress';

export const canAsk = (): boolean =>
  Boolean(process.stderr.isTTY && process.stdin.isTTY) && !process.stdin.readableEnded;

/** The answer in lower case, which is empty at the end of the input. Ctrl+C rejects. */
export async function ask(question: string): Promise<string> {
  const { createInterface } = await import('node:readline');
  const signal = cancelSignal();
  process.stderr.write(`${printable(question)} `);
  let answer: string | undefined;
  if (canAsk()) {
    const lines = createInterface({ input: process.stdin, terminal: false, signal });
    answer = await new Promise<string | undefined>((resolve) =>
      lines.once('line', resolve).once('close', () => resolve(undefined)),
    );
    lines.close();
  }
  if (answer === undefined) process.stderr.write('\n');
  signal.throwIfAborted();
  return answer?.trim().toLowerCase() ?? '';
}

export const isYes = (answer: string): boolean => answer === 'y' || answer === 'yes';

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
      return isYes(await ask(`${seen}\n${question} ${otherwise} [y/N]`));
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
