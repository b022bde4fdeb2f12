/** Tells an input that the original refuses on purpose from one that merely breaks it. */
import { escapeForPattern } from '../../core/words';
import type { Trial } from '../../languages/trial';
import type { Both } from '../format';

/** Nearly any wrong value raises one of these by itself. */
const ACCIDENTS = /^(TypeError|AttributeError|Error)$/;

/** `code` is the original's changed functions, with their documentation. */
export function refusalRule(code: string): (trials: Both<Trial>) => boolean {
  const names = (exception: string): boolean =>
    new RegExp(`\\b([Rr]aises?|[Tt]hrows?)\\b[^.]{0,60}\\b${escapeForPattern(exception)}\\b`).test(
      code,
    );
  return ({ old, new: next }) => {
    if (old.ending !== 'raised') return false;
    // An input with two faults may be refused for either.
    if (next.deliberate && next.exception !== old.exception && names(next.exception)) return false;
    return old.deliberate || (!ACCIDENTS.test(old.exception) && names(old.exception));
  };
}
