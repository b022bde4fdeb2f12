/**
 * Watches, hovers and conditions in a replay. A language works them out from recorded values, as
 * its runtime would. Wherever it cannot be sure of the answer, it throws one of the errors here.
 */
import { InputError } from '../core/errors';
import { formatCount } from '../core/format';
import type { RecordedValue } from '../core/recording';

/** What one frame can see at one step. */
export interface Visible {
  get(name: string): RecordedValue | undefined;
  childrenOf(value: RecordedValue): [string, RecordedValue][];
}

export interface Expression {
  value(visible: Visible): RecordedValue;
  isTrue(visible: Visible): boolean;
}

/** Throws for a text that no recording could answer. */
export type ReadExpression = (text: string) => Expression;

export const notAnExpression = (language: string): InputError =>
  new InputError('bad-call', `That is not a ${language} expression.`);

export const needsCode = (code: string): InputError =>
  new InputError('unsupported', `A replay runs no code, so it cannot work out ${code}.`);

export const notRecorded = (what: string): InputError =>
  new InputError('not-in-run', `${what} has no recorded value at this step.`);

/** `what` continues "The recording does not tell …". */
export const notKnown = (what: string): InputError =>
  new InputError('not-in-run', `The recording does not tell ${what}.`);

export const cutShort = (kept: number, more: number): InputError =>
  new InputError(
    'not-in-run',
    `The value was cut short: ${formatCount(kept)} of its ${formatCount(kept + more)} items were recorded.`,
  );

/** The error that the expression would end with in the program. */
export const raises = (name: string, message: string): InputError =>
  new InputError('call-failed', `${name}: ${message}`);

/** Why a number's or a string's text is not all of its value, if it is not. */
export function whyPartial({ text }: RecordedValue): InputError | undefined {
  if (/<\$[^<>\s]+>/.test(text))
    return new InputError('not-in-run', 'The value may hold a secret, and is hidden.');
  return /…$|^</.test(text)
    ? new InputError('not-in-run', 'The value was cut short when it was recorded.')
    : undefined;
}

export function variable(visible: Visible, name: string): RecordedValue {
  const found = visible.get(name);
  if (found) return found;
  throw notRecorded(name);
}

/** For a language that reads no expressions. */
export const readName: ReadExpression = (text) => ({
  value: (visible) => variable(visible, text.trim()),
  isTrue() {
    throw needsCode(text);
  },
});
