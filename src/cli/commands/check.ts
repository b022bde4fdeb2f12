import type { Command } from 'commander';
import type { CheckFlags } from '../check-call';
import {
  repeated,
  withCallFlags,
  withMeasureFlags,
  withModelFlags,
  withOutputFlags,
  withPromptFlag,
  withValuesFlag,
} from '../flags';
import type { PredictFlags } from '../askers';

export function register(program: Command): void {
  const command = program
    .command('check')
    .description('predict one call, measure it, and score the prediction');
  withPromptFlag(withModelFlags(withCallFlags(command))).option(
    '--prediction <file>',
    "a reply to score as a model's, or - for standard input; may repeat",
    repeated,
  );
  withOutputFlags(withValuesFlag(withMeasureFlags(command))).action(
    async (file: string, flags: CheckFlags & PredictFlags) => {
      const [{ checkCall }, { requireAskers }] = await Promise.all([
        import('../check-call'),
        import('../askers'),
      ]);
      await checkCall(file, flags, await requireAskers(flags));
    },
  );
}
