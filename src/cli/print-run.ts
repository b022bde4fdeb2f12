import { printable } from '../core/printable';
import type { Run } from '../core/run';
import { EXIT, exitWith } from './exit';
import type { OutputFlags } from './flags';
import { printerOf } from './printer';

export function runPrinter(flags: OutputFlags): (run: Run) => Promise<void> {
  return printerOf<Run>(flags, {
    extension: '.ftrace',
    terminal: async (run, options) =>
      (await import('../check/report/terminal')).renderTerminal(run, options),
    markdown: async (run) => (await import('../check/report/markdown')).renderMarkdown(run),
    html: async (run) => (await import('../check/report/html')).renderHtml(run),
  });
}

/** Names each model that gave no readable field, once, and sets the exit code for it. */
export function reportFailedModels(runs: readonly Run[]): void {
  const failed = runs
    .flatMap(({ predictions }) => predictions)
    .filter(({ error }) => error !== null);
  for (const message of new Set(failed.map(({ model, error }) => `error: ${model}: ${error}`))) {
    console.error(printable(message));
    exitWith(EXIT.noReply);
  }
}
