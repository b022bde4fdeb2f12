import type { Command } from 'commander';
import { BUILTIN, RECORD_DEFAULTS, type BuiltinOptions } from '../../bench/options';
import { share, SUITE_ARGUMENT, withBuiltinFlags, withTruthFlags } from '../bench/flags';
import type { ExportFlags, RecordFlags, SaveFlags } from '../bench/suite';
import { seconds, wholeNumber, withRepeatFlags, withRuntimeFlags } from '../flags';

const actions = () => import('../bench/suite');

function withSaveFlags(command: Command, what = 'file'): Command {
  return command
    .requiredOption(`--out <${what}>`, 'where to write')
    .option('--force', 'replace what is there')
    .option('--json', 'print the counts as one JSON document');
}

export function register(program: Command): void {
  const suite = program.command('suite').description('make a suite of calls, or export one');
  const { calls, tests, perFunction, seconds: testTime } = RECORD_DEFAULTS;

  const record = suite
    .command('record')
    .description("record real calls from a project's tests and doctests")
    .argument('[project]', "the project's folder", '.');
  withRepeatFlags(withRuntimeFlags(withSaveFlags(record)))
    .option('--calls <n>', 'the most calls to keep', wholeNumber(0, 100_000), calls)
    .option('--tests <n>', 'the most whole tests to keep', wholeNumber(0, 100_000), tests)
    .option(
      '--per-function <n>',
      'the most calls of one function',
      wholeNumber(1, 1000),
      perFunction,
    )
    .option('--test-time <seconds>', 'begin no more tests after this long', seconds, testTime)
    .option('--seed <n>', 'decides which calls are sampled', wholeNumber(0, 2 ** 32), 1)
    .option(
      '--jobs <n>',
      'processes to run at once (default: one for each core)',
      wholeNumber(1, 256),
    )
    .action(async (project: string, flags: RecordFlags) =>
      (await actions()).record(project, flags),
    );

  const builtin = suite.command('builtin').description('write out the built-in suite');
  withBuiltinFlags(withSaveFlags(builtin)).action(async (flags: SaveFlags & BuiltinOptions) =>
    (await actions()).save(BUILTIN, flags),
  );

  const imported = suite
    .command('import')
    .description("turn CoCoNUT's CSV, CRUXEval's JSON Lines or a spreadsheet into a suite")
    .argument('<file>', 'the file to read');
  withSaveFlags(imported).action(async (file: string, flags: SaveFlags) =>
    (await actions()).save(file, flags),
  );

  const exported = suite
    .command('export')
    .description('write prompts with their true answers, for fine-tuning')
    .argument('<suite>', SUITE_ARGUMENT);
  withTruthFlags(withSaveFlags(exported, 'dir'))
    .option('--holdout <share>', 'the share of functions to keep for validation', share, 0.1)
    .action(async (name: string, flags: ExportFlags) => (await actions()).exportSuite(name, flags));
}
