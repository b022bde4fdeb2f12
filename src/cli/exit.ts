import { CommanderError } from 'commander';
import { InputError } from '../core/errors';
import { printable } from '../core/printable';

export const EXIT = { done: 0, gateFailed: 1, badInput: 2, noReply: 3, fault: 70, cancelled: 130 };

const RANK = [EXIT.done, EXIT.noReply, EXIT.gateFailed, EXIT.badInput, EXIT.fault, EXIT.cancelled];

/** Says why, and sets the exit code unless one that outranks it is already set. */
export function fail(code: number, message?: string): void {
  if (message) console.error(printable(message));
  if (RANK.indexOf(code) > RANK.indexOf(Number(process.exitCode ?? 0))) process.exitCode = code;
}

/** Names each model that gave no readable answer, once. */
export function reportFailedModels(
  answers: readonly { model: string; error: string | null }[],
): void {
  const failed = answers.filter(({ error }) => error !== null);
  for (const message of new Set(failed.map(({ model, error }) => `error: ${model}: ${error}`)))
    fail(EXIT.noReply, message);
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
    if (error.exitCode !== 0) fail(EXIT.badInput);
  } else if (interrupt?.signal.aborted) {
    fail(EXIT.cancelled, 'Cancelled.');
  } else if (error instanceof InputError) {
    fail(EXIT.badInput, `error: ${error.problem}\n${error.nextStep}`);
  } else {
    const detail = error instanceof Error ? error.stack : String(error);
    fail(EXIT.fault, `Foretrace itself failed. Please report this:\n${detail}`);
  }
}
