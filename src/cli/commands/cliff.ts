import type { Command } from 'commander';
import { DEFAULTS } from '../../core/limits';
import {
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
    .command('cliff')
    .description("grow a call's size, and find where a model's trace stops being right");
  withCallFlags(command).option(
    '--size <name=values>',
    'a name in the call and its sizes, such as n=1,2,4',
    'n',
  );
  withQuestionFlags(withRuntimeFlags(withPromptFlag(withModelFlags(command))), DEFAULTS.cliffAsk);
  withOutputFlags(withRepeatFlags(command), '.ftstudy').action(
    async (file: string, flags: StudyFlags & { size: string }) =>
      (await import('../studies')).cliff(file, flags),
  );
}
