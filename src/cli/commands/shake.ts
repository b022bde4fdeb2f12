import type { Command } from 'commander';
import { SHAKES, type Shake } from '../../core/variant';
import {
  someOf,
  wholeNumber,
  withCallFlags,
  withModelFlags,
  withOutputFlags,
  withPromptFlag,
  withQuestionFlags,
  withRepeatFlags,
  withRuntimeFlags,
} from '../flags';
import type { StudyFlags } from '../studies';

export function register(program: Command): void {
  const command = program
    .command('shake')
    .description('change names, comments and layout, and see which predictions move');
  withCallFlags(command)
    .option('--change <list>', `make only these changes: ${SHAKES.join(',')}`, someOf(SHAKES))
    .option('--seed <n>', 'picks the names and comments', wholeNumber(0, 2 ** 32), 1);
  withQuestionFlags(withRuntimeFlags(withPromptFlag(withModelFlags(command))));
  withOutputFlags(withRepeatFlags(command), '.ftstudy').action(
    async (file: string, flags: StudyFlags & { seed: number; change?: Shake[] }) =>
      (await import('../studies')).shake(file, flags),
  );
}
