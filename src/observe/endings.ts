import type { Outcome } from '../core/actual';
import { abbreviate } from '../core/format';
import { judgeOutcome } from '../core/score/outcome';

/** Whether two runs ended in the same way. Text for display may hold an address, so it is left out. */
export function endAlike(one: Outcome, other: Outcome, language: string): boolean {
  if (one.kind !== other.kind || one.test !== other.test) return false;
  if (one.kind === 'raised' && other.kind === 'raised') return one.exception === other.exception;
  if (one.kind !== 'returned' || other.kind !== 'returned') return true;
  if (!one.literal || !other.literal) return one.literal === other.literal;
  // The same set may be written in another order.
  return one.value === other.value || judgeOutcome(one, other, { language }) === 'right';
}

/** Continues "The call …". */
export function howItEnded(outcome: Outcome): string {
  const inTest = outcome.test && outcome.test !== 'passed' ? ` in a test that did not pass` : '';
  switch (outcome.kind) {
    case 'returned':
      return `returned ${outcome.literal ? abbreviate(outcome.value, 50) : 'an object'}${inTest}`;
    case 'raised':
      return `raised ${outcome.exception}`;
    case 'timeout':
      return 'timed out';
    case 'crashed':
      return 'crashed';
  }
}
