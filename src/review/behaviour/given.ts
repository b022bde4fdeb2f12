import type { Note } from '../../core/actual';
import { InputError } from '../../core/errors';
import { abbreviate, formatSeconds } from '../../core/format';
import type { InputSyntax } from '../../languages/inputs';
import type { Trial } from '../../languages/trial';
import type { Input } from '../format';

/** What to say of a call that the user gave, from how the original ran it. Throws if it could not. */
export function notesOnGiven(
  { call }: Input,
  { ending, exception, message, seconds, observed }: Trial,
  syntax: InputSyntax,
): Note[] {
  const shown = abbreviate(call, 80);
  if (ending === 'invalid')
    throw new InputError('bad-call', message, 'Mend it, so that it runs with the original.');
  if (ending === 'crashed')
    throw new InputError(
      'call-failed',
      `The original crashes on ${shown}. ${message}`,
      'Give a call that it can run.',
    );
  if (ending === 'timeout') {
    const how = message || `does not end within ${formatSeconds(seconds)}`;
    throw new InputError(
      'call-failed',
      `The original ${how} on ${shown}.`,
      'Give a smaller call, or raise the timeout.',
    );
  }
  // A misspelt call would raise alike in both versions, and pass for sameness.
  const unknown =
    /^(Name|Reference)Error$/.test(exception) &&
    /([\p{L}\p{N}_$]+)'? is not defined/u.exec(message)?.[1];
  if (unknown && syntax.findNames(call).includes(unknown))
    throw new InputError(
      'bad-call',
      `The original has nothing named ${unknown}, which the call uses.`,
      'Check the call and its set-up.',
    );
  if (ending === 'raised') {
    const said = message && ` (${abbreviate(message, 120)})`;
    const text = `${shown} raises ${exception} in the original${said}, so that is what was compared.`;
    return [{ code: 'call-raises', text }];
  }
  return observed.flatMap(([expression, value]) =>
    typeof value === 'string' && value.startsWith('<raises')
      ? {
          code: 'observe-raises',
          text: `${expression} ${value.slice(1, -1)} in the original, after ${shown}.`,
        }
      : [],
  );
}
