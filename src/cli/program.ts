/** The commands, in the order of `--help`. Each loads its code only when it runs. */
import { Command, InvalidArgumentError } from 'commander';
import { version } from '../../package.json';
import { DEFAULTS } from '../core/limits';
import { parseSizes, type Sizes } from '../core/sizes';
import { SHAKES } from '../core/variant';
import { addBenchCommands } from './bench/commands';
import {
  cellNumber,
  lazily,
  numberWhere,
  repeated,
  someOf,
  wholeNumber,
  withCallFlags,
  withEndpointFlags,
  withHidden,
  withMeasureFlags,
  withModelFlags,
  withOutputFlags,
  withPromptFlag,
  withQuestionFlags,
  withRepeatFlags,
  withRuntimeFlags,
  withCheckFlags,
} from './flags';

export function createProgram(): Command {
  const program = new Command('foretrace')
    .description('Ask a model what a call will do, run it for real, and see where the two part.')
    .version(version)
    .showHelpAfterError('Add --help to see the usage.')
    .exitOverride();
  const add = (name: string, description: string): Command =>
    program.command(name).description(description);

  const run = withCallFlags(add('run', 'measure one call, with no model'));
  withHidden(withOutputFlags(withCheckFlags(withMeasureFlags(run))), withEndpointFlags);
  run.action(lazily(() => import('./check-call'), 'run'));

  const check = withCallFlags(
    add('check', 'predict one call, measure it, and score the prediction'),
  );
  withPromptFlag(withModelFlags(check)).option(
    '--prediction <file>',
    "a reply to score as a model's, or - for standard input; may repeat",
    repeated,
  );
  withOutputFlags(withCheckFlags(withMeasureFlags(check)));
  check.action(lazily(() => import('./check-call'), 'checkCall'));

  const show = add(
    'show',
    'print or convert a saved run, study, review or benchmark; no code runs',
  );
  withOutputFlags(show)
    .argument(
      '<file>',
      'an .ftrace, .ftstudy, .ftreview or .ftchanges file, or the folder of a benchmark',
    )
    .action(lazily(() => import('./show'), 'show'));

  const prompt = add(
    'prompt',
    'print the prompt for a chat window; score the reply with check --prediction',
  );
  withHidden(withMeasureFlags(withPromptFlag(withCallFlags(prompt))), withEndpointFlags)
    .option('--json', 'print the prompt, its style and its warnings as one JSON document')
    .option('--out <path>', 'write the prompt to a file instead')
    .action(lazily(() => import('./print-prompt'), 'printPrompt'));

  const compare = add(
    'compare',
    'review an optimization: does it behave the same, and is it faster?',
  );
  compare
    .argument('<old>', 'the original file; with --ref, the working copy')
    .argument(
      '[new]',
      "the new file; outside the original's project, it runs in the original's place",
    );
  withCompareFlags(compare, '.ftreview').action(lazily(() => import('./compare'), 'compare'));

  const review = add('review', 'review every function that a branch or the working copy changes')
    .argument(
      '[paths...]',
      'only the changes in these files and folders; before them, A..B reviews commit B against A',
    )
    .option(
      '--base <ref>',
      'the original is where the working copy left this branch (default: the main branch)',
    )
    .option('--fail-on-unreviewed', 'exit with 1 if a changed function could not be reviewed');
  withCompareFlags(review, '.ftchanges, .sarif').action(lazily(() => import('./review'), 'review'));

  addBenchCommands(program);

  const cliff = add(
    'cliff',
    "grow a call's size, and find the smallest call that a model gets wrong",
  );
  withCallFlags(cliff)
    .option(
      '--size <name=values>',
      'a name in the call, with sizes such as n=1,3,10 or else a search for them',
      'n',
    )
    .option(
      '--requests <count>',
      'the most sizes that a search asks each model about',
      wholeNumber(1, 100),
      DEFAULTS.cliffRequests,
    );
  withStudyFlags(cliff, DEFAULTS.cliffAsk).action(lazily(() => import('./studies'), 'cliff'));

  const dap = add('dap', 'serve the debug adapter on stdio, to step through a call or a saved run');
  withQuestionFlags(withRuntimeFlags(dap)).action(lazily(() => import('./serve'), 'dap'));

  const mcp = add(
    'mcp',
    'serve measuring and comparing to a coding agent, as an MCP server on stdio',
  );
  withRuntimeFlags(mcp).action(lazily(() => import('./serve'), 'mcp'));

  add('present', 'make a saved run into one offline page that quizzes a class and steps through it')
    .argument('<run>', 'an .ftrace file')
    .option('--out <path>', 'the page to write (default: beside the run, ending in .class.html)')
    .option(
      '--prediction <name>',
      'whose to open on; your own quiz answer is left out unless you name You',
    )
    .option('--json', 'print where the page is, as JSON')
    .action(lazily(() => import('./present-run'), 'presentRun'));

  const shake = add('shake', 'change names, comments and layout, and see which predictions move');
  withCallFlags(shake)
    .option('--change <list>', `make only these changes: ${SHAKES.join(',')}`, someOf(SHAKES))
    .option('--seed <n>', 'picks the names and comments', wholeNumber(0, 2 ** 32), 1);
  withStudyFlags(shake).action(lazily(() => import('./studies'), 'shake'));
  return program;
}

function withStudyFlags(command: Command, ask?: number): Command {
  withQuestionFlags(withRuntimeFlags(withPromptFlag(withModelFlags(command))), ask);
  return withOutputFlags(withRepeatFlags(command), '.ftstudy');
}

function sizes(text: string, earlier: unknown): Sizes {
  if (earlier !== undefined)
    throw new InvalidArgumentError('Give one variable, with all of its sizes.');
  return parseSizes(text);
}

/** A factor may end in x or ×. */
const factorWhere = (fits: (value: number) => boolean, advice: string) => (text: string) =>
  numberWhere(fits, advice)(text.replace(/[x×]$/, ''));

function withCompareFlags(command: Command, extensions: string): Command {
  command
    .option('--ref <ref>', 'take the original from this git branch, tag or commit')
    .option(
      '--call <expr>',
      "a call to compare and time; may repeat (default: the changed functions' examples)",
      repeated,
    )
    .option('--setup <code>', 'code to run before each call, unmeasured')
    .option('--test <id>', 'a test to compare and time; may repeat', repeated)
    .option('--script', 'run both versions as the main program; its arguments follow --')
    .option(
      '--cell <n>',
      "a notebook's code cell to compare; with --call, the last cell of the set-up",
      cellNumber,
    )
    .allowExcessArguments()
    .option(
      '--function <name>',
      'the function under review; with --test or --script, only its first call is timed',
    )
    .option('--stdin <file>', 'a file for the program to read as its input, or - for this input')
    .option('--size <name=list>', 'run each call at these sizes, such as n=100,1000,10000', sizes)
    .option('--ignore-field <name>', 'a field or key that does not count; may repeat', repeated)
    .option(
      '--accept <id>',
      'go on past this difference, by the identity in the report; * is any text; may repeat',
      repeated,
    )
    .option(
      '--observe <expr>',
      'also compare this after each call, whose value is `result`; may repeat',
      repeated,
    )
    .option(
      '--tolerance <share>',
      'how far floats may differ, relative to their size (default: 1e-9)',
      factorWhere(
        (share) => share >= 0 && share < 1,
        'Give a share from 0 to under 1, such as 1e-6.',
      ),
    )
    .option(
      '--search <n>',
      'how many varied inputs to try (default: 1000)',
      wholeNumber(0, 1_000_000),
    )
    .option('--seed <n>', 'the seed of the search (default: 0)', wholeNumber(0, 2 ** 32))
    .option(
      '--budget <seconds>',
      'how long to go on timing while the answer is unclear (default: 30)',
      factorWhere((seconds) => seconds > 0 && seconds < Infinity, 'Give seconds, such as 60.'),
    )
    .option('--no-find-tests', "do not look for the project's tests, or run them")
    .option('--fail-on-change', 'exit with 1 if behaviour changed')
    .option(
      '--min-speedup <factor>',
      'exit with 1 unless the speed-up is at least this',
      factorWhere(
        (factor) => factor > 0 && factor < Infinity,
        'Give a factor above 0, such as 1.5.',
      ),
    );
  withModelFlags(command)
    .option('--send', 'send the code under review to the model without asking first')
    .option(
      '--prediction <file>',
      "a claim to judge as a model's, or - for standard input; may repeat",
      repeated,
    );
  withOutputFlags(withMeasureFlags(command), extensions);
  // A review records no trace, but accepts the flags that all commands share.
  for (const option of command.options)
    option.hidden ||= /^--(ask|scope|max-steps|recorder)$/.test(option.long ?? '');
  return command;
}
