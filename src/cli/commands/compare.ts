import { InvalidArgumentError, type Command } from 'commander';
import { parseSizes, type Sizes } from '../../core/sizes';
import type { CompareFlags } from '../compare';
import { repeated, wholeNumber, withMeasureFlags, withModelFlags, withOutputFlags } from '../flags';

function sizes(text: string, earlier: unknown): Sizes {
  if (earlier !== undefined)
    throw new InvalidArgumentError('Give one variable, with all of its sizes.');
  return parseSizes(text);
}

function number(least: number, most: number, advice: string): (text: string) => number {
  return (text) => {
    const value = /\d/.test(text) ? Number(text.replace(/[x×]$/, '')) : NaN;
    if (value >= least && value < most) return value;
    throw new InvalidArgumentError(advice);
  };
}

export function register(program: Command): void {
  const command = program
    .command('compare')
    .description('review an optimization: does it behave the same, and is it faster?')
    .argument('<old>', 'the original file; with --ref, the working copy')
    .argument(
      '[new]',
      "the new file; outside the original's project, it runs in the original's place",
    )
    .option('--ref <ref>', 'take the original from this git branch, tag or commit')
    .option(
      '--call <expr>',
      "a call to compare and time; may repeat (default: the changed functions' examples)",
      repeated,
    )
    .option('--setup <code>', 'code to run before each call, unmeasured')
    .option('--test <id>', 'a test to compare and time; may repeat', repeated)
    .option(
      '--function <name>',
      'the function under review; with --test, only its first call is timed',
    )
    .option('--stdin <file>', 'a file for the program to read as its input, or - for this input')
    .option('--size <name=list>', 'run each call at these sizes, such as n=100,1000,10000', sizes)
    .option('--ignore-field <name>', 'a field or key that does not count; may repeat', repeated)
    .option(
      '--observe <expr>',
      'also compare this after each call, whose value is `result`; may repeat',
      repeated,
    )
    .option(
      '--tolerance <share>',
      'how far floats may differ, relative to their size (default: 1e-9)',
      number(0, 1, 'Give a share from 0 to under 1, such as 1e-6.'),
    )
    .option(
      '--search <n>',
      'how many varied inputs to try (default: 1000)',
      wholeNumber(0, 1_000_000),
    )
    .option('--seed <n>', 'the seed of the search (default: 0)', wholeNumber(0, 2 ** 32))
    .option('--no-find-tests', "do not look for the project's tests, or run them")
    .option('--fail-on-change', 'exit with 1 if behaviour changed')
    .option(
      '--min-speedup <factor>',
      'exit with 1 unless the speed-up is at least this',
      number(Number.MIN_VALUE, Infinity, 'Give a factor above 0, such as 1.5.'),
    );
  withModelFlags(command)
    .option('--send', 'send the code under review to the model without asking first')
    .option(
      '--prediction <file>',
      "a claim to judge as a model's, or - for standard input; may repeat",
      repeated,
    );
  withOutputFlags(withMeasureFlags(command), '.ftreview').action(
    async (old: string, next: string | undefined, flags: CompareFlags) =>
      (await import('../compare')).compare(old, next, flags),
  );
  // A review records no trace, but accepts the flags that all commands share.
  for (const option of command.options)
    option.hidden ||= /^--(ask|scope|max-steps|recorder)$/.test(option.long ?? '');
}
