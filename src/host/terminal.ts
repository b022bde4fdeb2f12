/** Questions for a user at a terminal. They go to standard error, so that `--json` stays clean. */
import { printable } from '../core/printable';

export const canAsk = (): boolean =>
  Boolean(process.stderr.isTTY && process.stdin.isTTY) && !process.stdin.readableEnded;

/** The answer in lower case, which is empty at the end of the input. It rejects if the signal aborts. */
export async function ask(question: string, signal?: AbortSignal): Promise<string> {
  const { createInterface } = await import('node:readline');
  process.stderr.write(`${printable(question)} `);
  let answer: string | undefined;
  if (canAsk()) {
    // The terminal keeps its own line editing, so Ctrl+C is still a signal.
    const lines = createInterface({ input: process.stdin, terminal: false, signal });
    answer = await new Promise<string | undefined>((resolve) =>
      lines.once('line', resolve).once('close', () => resolve(undefined)),
    );
    lines.close();
  }
  if (answer === undefined) process.stderr.write('\n');
  signal?.throwIfAborted();
  return answer?.trim().toLowerCase() ?? '';
}

export const isYes = (answer: string): boolean => answer === 'y' || answer === 'yes';
