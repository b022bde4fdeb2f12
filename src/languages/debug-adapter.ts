import type { ProbeCommand } from './protocol';

/**
 * What `--recorder dap` must know of a language's own debugger. The program runs in the probe's
 * `debuggee` pass, which loads it unchanged and connects to the adapter. The pass pauses in
 * functions named `call_begins`, `file_loaded` and `call_ends`, each time after sending the new
 * `source`s and one `pausing`.
 */
export interface DebugAdapter {
  name: string;
  /** Starts the adapter on stdio. `folder` has a copy of it, for a runtime that has none. */
  command(executable: string, folder: string | undefined): ProbeCommand;
  /** The adapter's exit code when it is not installed, and how to install it. */
  missing: { exitCode: number; nextStep(executable: string): string };
  /** Arguments of `attach`, which make the adapter wait for the pass and stop only in `root`. */
  attach(root: string): object;
  /** The event that says where the adapter waits. Its body is handed to the pass. */
  waitingEvent: string;
  /** The file that has the functions in which the pass pauses. */
  passFile: string;
  /** Evaluated in a function's first step, it has the pass send the `entered` message. */
  sendEntered(name: string): string;
  /** Every breakpoint's condition. It passes over other threads, and code that has no steps. */
  condition: string;
  /** The name of a frame that is loading a module. Nothing that it runs is a step. */
  loadingFrame: string;
  /** What this version's stops leave out, as a sentence. */
  blindSpots(version: string): string | undefined;
}
