/** The benchmark's commands, and the flags that they share. Declaring them loads nothing heavy. */
import { Argument, InvalidArgumentError, Option, type Command } from 'commander';
import {
  BENCH_DEFAULTS,
  BUILTIN,
  BUILTIN_SEED,
  LARGEST_SIZE,
  PROMPTS,
  RECORD_DEFAULTS,
  TIERS,
  type PromptName,
  type Shard,
} from '../../bench/options';
import { LIMITS } from '../../core/limits';
import { SHAKES } from '../../core/variant';
import {
  lazily,
  repeated,
  seconds,
  someOf,
  wholeNumber,
  withEndpointFlags,
  withHidden,
  withMeasureFlags,
  withModelFlags,
  withRepeatFlags,
  withRuntimeFlags,
} from '../flags';

const TIER_NAMES = Object.keys(TIERS).join(', ');
const SUITE_ARGUMENT = `a suite's file, ${TIER_NAMES}, CoCoNUT's CSV or folder, or CRUXEval's JSON Lines`;

function shard(text: string): Shard {
  const [, index = 0, count = 0] = /^\s*(\d+)\s*\/\s*(\d+)\s*$/.exec(text)?.map(Number) ?? [];
  if (index >= 1 && index <= count) return { index, count };
  throw new InvalidArgumentError('Give I/N, such as 2/4. Shards count from 1.');
}

/** `0.6` or `60%`. A bare 60 is refused, since a bare 1 could then mean either. */
function share(text: string): number {
  const [, digits, percent] = /^\s*(\d*\.?\d+)\s*(%?)\s*$/.exec(text) ?? [];
  const value = Number(digits) / (percent ? 100 : 1);
  if (value >= 0 && value <= 1) return value;
  throw new InvalidArgumentError('Give a fraction such as 0.6, or a percentage such as 60%.');
}

function withBuiltinFlags(command: Command): Command {
  const usual = Object.entries(TIERS).map(([name, { sizes }]) => `${sizes.join()} for ${name}`);
  const readSizes = (text: string): number[] => text.split(',').map(wholeNumber(1, LARGEST_SIZE));
  return command
    .option(
      '--seed <n>',
      `for builtin: decides the arguments (default: ${BUILTIN_SEED})`,
      wholeNumber(0, 2 ** 32),
    )
    .option(
      '--sizes <list>',
      `for builtin: one case of each size (default: ${usual.join('; ')})`,
      readSizes,
    );
}

/** For a command that measures many cases. */
function withTruthFlags(command: Command): Command {
  const kinds = `also use variants that mean the same: ${SHAKES.join(',')}`;
  withBuiltinFlags(withMeasureFlags(command))
    .addOption(new Option('--shake [kinds]', kinds).argParser(someOf(SHAKES)).preset(SHAKES.join()))
    .option(
      '--jobs <n>',
      'cases to measure at once (default: one for each core)',
      wholeNumber(1, 256),
    );
  const { maxSteps } = BENCH_DEFAULTS;
  command.options.find(({ long }) => long === '--max-steps')?.default(maxSteps);
  return command.setOptionValueWithSource('maxSteps', maxSteps, 'default');
}

function withGateFlags(command: Command): Command {
  return command
    .option('--json', 'print the figures as one JSON document')
    .option(
      '--fail-under <share>',
      "exit with 1 if a model's share of right traces is under this: 0.6 or 60%",
      share,
    );
}

function withSaveFlags(command: Command, what = 'file'): Command {
  return command
    .requiredOption(`--out <${what}>`, 'where to write')
    .option('--force', 'replace what is there')
    .option('--json', 'print the counts as one JSON document');
}

const prompts = (text: string, earlier: PromptName[] = []): PromptName[] => [
  ...new Set([...earlier, ...someOf(PROMPTS)(text)]),
];

function addBench(program: Command): void {
  const { concurrency, chunkSteps, samplingTemperature } = BENCH_DEFAULTS;
  const command = program
    .command('bench')
    .description('score models on many calls')
    .argument('<suite>', SUITE_ARGUMENT)
    .requiredOption('--out <dir>', 'the folder for results and reports; a run there is resumed');
  withGateFlags(withModelFlags(command))
    .option('--prompt <list>', `${PROMPTS.join(',')}; may repeat (default: direct)`, prompts)
    .option(
      '--samples <n>',
      `answers to ask for each case; with several, the temperature is ${samplingTemperature}`,
      wholeNumber(1, 1000),
      1,
    )
    .option(
      '--chunk-steps <n>',
      'steps in each part of a chunked answer',
      wholeNumber(1, LIMITS.ask),
      chunkSteps,
    )
    .option('--concurrency <n>', 'requests to each model at once', wholeNumber(1, 256), concurrency)
    .option('--rpm <n>', 'the most requests to each model in a minute', wholeNumber(1, 1_000_000))
    .option('--budget <tokens>', 'stop asking before this many are spent', wholeNumber(1, 1e12))
    .option('--dry-run', 'measure, and estimate the tokens, but send nothing')
    .option('--shard <i/n>', 'run only this share of the cases, for merge to join', shard);
  withTruthFlags(command).action(lazily(() => import('./run-bench'), 'bench'));
}

function addSuite(program: Command): void {
  const actions = () => import('./suite');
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
    .action(lazily(actions, 'record'));

  const builtin = suite
    .command('builtin')
    .description('write out the built-in suite')
    .addArgument(new Argument('[tier]', 'which tier').choices(Object.keys(TIERS)).default(BUILTIN));
  withBuiltinFlags(withSaveFlags(builtin)).action(lazily(actions, 'save'));

  const imported = suite
    .command('import')
    .description(
      "turn CoCoNUT's CSV or folder, CRUXEval's JSON Lines or a spreadsheet into a suite",
    )
    .argument('<file>', "the file to read, or your copy of CoCoNUT's repository");
  withSaveFlags(imported).action(lazily(actions, 'save'));

  const exported = suite
    .command('export')
    .description('write prompts with their true answers, for fine-tuning')
    .argument('<suite>', SUITE_ARGUMENT);
  withTruthFlags(withSaveFlags(exported, 'dir'))
    .option('--holdout <share>', 'the share of functions to keep for validation', share, 0.1)
    .action(lazily(actions, 'exportSuite'));
}

export function addBenchCommands(program: Command): void {
  addBench(program);
  addSuite(program);

  const merge = program
    .command('merge')
    .description('join the shards of a benchmark')
    .argument('<dirs...>', 'folders that bench wrote')
    .requiredOption('--out <dir>', 'the folder for the joined results and reports')
    .option('--partial', 'allow shards to be missing');
  withGateFlags(merge).action(lazily(() => import('./run-bench'), 'merge'));

  const score = program
    .command('score')
    .description('give the figures for traces made elsewhere, or for a finished benchmark')
    .argument(
      '<results>',
      "CSV or JSON Lines of predicted and actual traces, or a benchmark's folder",
    )
    .option(
      '--out <path>',
      'also save them, as .json, .csv, .txt or, for a folder, .html',
      repeated,
    )
    .option('--model <name>', 'score only the rows with this in their Model column')
    .option('--case <id>', "show one case of a benchmark's folder, as check would");
  withHidden(withHidden(withGateFlags(score), withMeasureFlags), withEndpointFlags);
  score.action(lazily(() => import('./score'), 'score'));
}
