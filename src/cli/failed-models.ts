import { printable } from '../core/printable';
import type { Run } from '../core/run';
import { EXIT, exitWith } from './exit';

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
