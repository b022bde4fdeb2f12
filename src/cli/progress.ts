import pLimit from 'p-limit';
import { abbreviate } from '../core/format';
import { printable } from '../core/printable';

const LOG_EVERY_MS = 2000;

let [drawn, paused] = [false, false];
const oneAtATime = pLimit(1);

/** Progress on stderr: one line that is rewritten in a terminal, and now and then a line in a log. */
export class Progress {
  private loggedAt = -Infinity;

  readonly show = (status: string): void => {
    const { stderr } = process;
    if (paused) return;
    if (stderr.isTTY) {
      stderr.write(`\r\x1b[2K${abbreviate(printable(status), (stderr.columns || 80) - 1)}`);
      drawn = true;
    } else if (performance.now() - this.loggedAt > LOG_EVERY_MS) {
      stderr.write(`${abbreviate(printable(status), 200)}\n`);
      this.loggedAt = performance.now();
    }
  };

  clear(): void {
    if (drawn) process.stderr.write('\r\x1b[2K');
    drawn = false;
  }
}

/** Gives stderr to one message or question at a time, with no progress drawn over it. */
export function withoutProgress<Result>(work: () => Result | Promise<Result>): Promise<Result> {
  return oneAtATime(async () => {
    new Progress().clear();
    paused = true;
    try {
      return await work();
    } finally {
      paused = false;
    }
  });
}

export async function withProgress<Result>(
  work: (show: (status: string) => void) => Promise<Result>,
): Promise<Result> {
  const progress = new Progress();
  try {
    return await work(progress.show);
  } finally {
    progress.clear();
  }
}
