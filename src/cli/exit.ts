import { CommanderError } from 'commander';
import { InputError } from '../core/errors';
import { printable } from '../core/printable';

export const EXIT = { done: 0, gateFailed: 1, badInput: 2, noReply: 3, fault: 70, cancelled: 130 };

const RANK = [EXIT.done, EXIT.noReply, EXIT.gateFailed, EXIT.badInput, EXIT.fault, EXIT.cancelled];

/** Sets the exit code, unless one that outranks it is already set. */
export function exitWith(code: number): void {
  if (RANK.indexOf(code) > RANK.indexOf(Number(process.exitCode ?? 0))) process.exitCode = code;
}

let interrupt: AbortController | undefined;

/** Aborts on Ctrl+C or a request to terminate, so that processes and files are cleaned up. */
export function cancelSignal(): AbortSignal {
  if (interrupt === undefined) {
    const controller = (interrupt = new AbortController());
    for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
      // Not `once`: the lock library ends the process if it finds no other listener. A second
      // signal is meant to.
      process.on(name, function cancel() {
        controller.abort();
        setImmediate(() => process.off(name, cancel));
      });
    }
  }
  return interrupt.signal;
}

export function reportFailure(error: unknown): void {
  if (error instanceof CommanderError) {
    exitWith(error.exitCode === 0 ? EXIT.done : EXIT.badInput);
  } else if (interrupt?.signal.aborted) {
    exitWith(EXIT.cancelled);
    // A request that waits for its retry would keep the process alive.
    process.stderr.write('Cancelled.\n', () => process.exit());
  } else if (error instanceof InputError) {
    console.error(printable(`error: ${error.problem}\n${error.nextStep}`));
    exitWith(EXIT.badInput);
  } else {
    const detail = error instanceof Error ? error.stack : String(error);
    console.error(printable(`Foretrace itself failed. Please report this:\n${detail}`));
    exitWith(EXIT.fault);
  }
}
