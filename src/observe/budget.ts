/** How long the costly passes may take, in terms of the call's own time. */
import type { OptionsOf } from '../languages/protocol';
import type { Observation } from './observation';

const TIMES_THE_CALL = { memory: 4, allocation: 2.5 };
/** Nobody minds this long, and it keeps the figures of a short call exact. */
const LEAST_SECONDS = 1.5;
/** The rest of the timeout is the margin that lets a pass end with a figure. */
const SHARE_OF_TIMEOUT = 0.6;

export function budgetFor(
  { run, passes, untouchedSeconds }: Observation,
  pass: keyof typeof TIMES_THE_CALL,
): OptionsOf<typeof pass> {
  const seconds = run.actual.seconds ?? untouchedSeconds;
  const wanted = Math.max(LEAST_SECONDS, (seconds ?? 0) * TIMES_THE_CALL[pass]);
  return { seconds, budgetSeconds: Math.min(wanted, passes.timeoutSeconds * SHARE_OF_TIMEOUT) };
}
