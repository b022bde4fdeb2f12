/** Standard error: messages, and progress that a terminal rewrites and a log gets now and then. */
import pLimit from 'p-limit';
import { abbreviate } from '../core/format';
import { printable } from '../core/printable';

const LOG_EVERY_MS = 2000;

let [drawn, paused] = [false, false];
const oneAtATime = pLimit(1);

function clear(): void {
  if (drawn) process.stderr.write('\r\x1b[2K');
  drawn = false;
}

/** Prints a line of its own, above any progress. */
export function say(text: string): void {
  clear();
  console.error(printable(text));
}

/** Gives stderr to one message or question at a time, with no progress drawn over it. */
export function withoutProgress<Result>(work: () => Result | Promise<Result>): Promise<Result> {
  return oneAtATime(async () => {
    clear();
    paused = true;
    try {
      return await work();
    } finally {
      paused = false;
    }
  });
}

export function withProgress<Result>(
  work: (show: (status: string) => void) => Promise<Result>,
): Promise<Result> {
  const { stderr } = process;
  let loggedAt = -Infinity;
  return work((status) => {
    if (paused) return;
    if (stderr.isTTY) {
      stderr.write(`\r\x1b[2K${abbreviate(printable(status), (stderr.columns || 80) - 1)}`);
      drawn = true;
    } else if (performance.now() - loggedAt > LOG_EVERY_MS) {
      stderr.write(`${abbreviate(printable(status), 200)}\n`);
      loggedAt = performance.now();
    }
  }).finally(clear);
}
