import { formatBytes } from '../../core/format';
import { printable } from '../../core/printable';
import { ask, canAsk, isYes } from '../../host/terminal';

/** How set-up speaks with the user. */
export interface Dialogue {
  /** Null when nobody is there to answer. */
  confirm: ((question: string) => Promise<boolean>) | null;
  say(line: string): void;
  progress(doneBytes: number, totalBytes: number): void;
}

const BAR_WIDTH = 24;

/** All on stderr, so that `--json` stays clean. A log gets a line for each tenth, and no bar. */
export function terminalDialogue(env: NodeJS.ProcessEnv, signal?: AbortSignal): Dialogue {
  const { stderr } = process;
  const confirm = (question: string): Promise<boolean> =>
    ask(`${question} [y/N]`, signal).then(isYes);
  let shown = -1;
  return {
    confirm: canAsk() && !env.CI ? confirm : null,
    say: (line) => void stderr.write(`${printable(line)}\n`),
    progress(done, total) {
      const share = done / total;
      const tick = Math.floor(share * (stderr.isTTY ? 500 : 10));
      if (tick === shown) return;
      shown = tick;
      const figures = `${Math.floor(share * 100)}% (${formatBytes(done)} of ${formatBytes(total)})`;
      const bar = '█'.repeat(Math.floor(share * BAR_WIDTH)).padEnd(BAR_WIDTH, '░');
      const end = done === total ? '\n' : '';
      stderr.write(stderr.isTTY ? `\r${bar} ${figures}\x1b[K${end}` : `${figures}\n`);
    },
  };
}
