import type { Ending } from './attempt';
import { shielded } from './builtins';
import type { Listener } from './runtime';
import type { EventBuffer } from './trace/event-buffer';

/** One way of measuring a call, a test or a script. It lives in the process where the user's code runs. */
export interface Meter extends Listener {
  /** It reads the clock, so the probe's own threads must have gone quiet. */
  timed?: boolean;
  /** Where a new worker thread's steps go. Without it, threads run uninstrumented. */
  threadEvents?: () => EventBuffer;
  /** The target function was first entered. Only a meter that has this pays for it. */
  entered?: (name: string, parameters: string[], values: unknown[]) => void;
  /** For a pass that runs all of a file's tests: the one that begins next. */
  nextTest?: (id: string) => void;
  /** These two run just around the call, and around each repeat. */
  begin(): void;
  end(ending: Ending): void;
  /** Runs the call more times. Tests and scripts are not repeated, nor is a call that would end the process. */
  repeat?(again: Again): Promise<void>;
  /** Sends what was measured. It is the last thing called. */
  report: () => void;
}

/** Each runs the set-up and the call again, and says whether that could be done. */
export interface Again {
  /** With all of the project's modules run anew. */
  fresh(): Promise<boolean>;
  warm(): Promise<boolean>;
}

/** What is called at each step, or just around the call, is too hot for this and sees to itself. */
export const shieldedMeter = (meter: Meter): Meter => ({
  ...meter,
  entered: meter.entered && shielded(meter.entered),
  nextTest: meter.nextTest && shielded(meter.nextTest),
  report: shielded(meter.report),
});
