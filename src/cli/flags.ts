/** The flags that commands share. Declaring them loads nothing heavy. */
import { InvalidArgumentError, Option, type Command } from 'commander';
import { formatCount } from '../core/format';
import type { Invocation, Loading } from '../core/invocation';
import { bytesOfMegabytes, DEFAULTS, LIMITS, type PassLimits } from '../core/limits';
import { EFFORTS, MEASUREMENTS, SCOPES, type Measurement, type Scope } from '../core/vocabulary';
import type { ProjectOptions, TargetSpec } from '../languages/target';
import type { Sampling } from '../predict/sampling';
import { LANGUAGES } from '../languages/registry';

const LONGEST_SECONDS = 86_400;

/** An action that is the export `name` of a module, which loads when the command runs. */
export const lazily =
  <Name extends string>(
    load: () => Promise<Record<Name, (...args: never[]) => unknown>>,
    name: Name,
  ) =>
  async (...args: unknown[]): Promise<void> =>
    void (await (await load())[name](...(args as never[])));

export function numberWhere(
  fits: (value: number) => boolean,
  advice: string,
): (text: string) => number {
  return (text) => {
    if (/\d/.test(text) && fits(Number(text))) return Number(text);
    throw new InvalidArgumentError(advice);
  };
}

export const seconds = numberWhere(
  (value) => value > 0 && value <= LONGEST_SECONDS,
  'Give a number of seconds, above 0 and up to a day.',
);

export function wholeNumber(least: number, most: number): (text: string) => number {
  const fits = (value: number): boolean =>
    Number.isInteger(value) && value >= least && value <= most;
  const read = numberWhere(fits, `Give a whole number from ${least} to ${formatCount(most)}.`);
  return (text) => read(text.replaceAll('_', ''));
}

export const cellNumber = wholeNumber(1, 100_000);

/** For a flag that may be given several times. */
export const repeated = (text: string, earlier: string[] = []): string[] => [...earlier, text];

/** Reads a list with commas between. */
export function someOf<Name extends string>(choices: readonly Name[]): (text: string) => Name[] {
  return (text) => {
    const names = text
      .toLowerCase()
      .split(/[\s,]+/)
      .filter(Boolean);
    const known = choices.filter((name) => names.includes(name));
    if (known.length > 0 && known.length === new Set(names).size) return known;
    throw new InvalidArgumentError(`Choose from ${choices.join(', ')}, with commas between.`);
  };
}

/** `stdin` names a file. */
export type CallFlags = Invocation & Pick<TargetSpec, 'function' | 'realDatabase'>;

export function withCallFlags(command: Command): Command {
  return command
    .argument('<file>', 'the source file or notebook')
    .option('--call <expr>', "an expression in the file's scope; all of it is measured")
    .option('--setup <code>', 'code to run first, unmeasured')
    .option('--test <id>', 'a test to run in place of a call, such as tests/test_a.py::test_b')
    .option('--script', 'run the whole file as the main program; its arguments follow --')
    .option(
      '--cell <n>',
      "a notebook's code cell to run, counted from 1; with --call, the last cell of the set-up",
      cellNumber,
    )
    .allowExcessArguments()
    .hook('preAction', (own) => {
      own.setOptionValue('args', own.args.slice(1));
      if (own.getOptionValue('script')) own.setOptionValue('cwd', process.cwd());
    })
    .option(
      '--function <name>',
      'the target function; alone, a call is found for it; with --test or --script, only its first call counts',
    )
    .option('--stdin <file>', 'a file for the program to read as its input, or - for this input')
    .option('--real-database', 'in a Django project, use its own database, and not a test one');
}

export interface RuntimeFlags extends Loading {
  timeout: number;
  maxMemory?: number;
}

export function withRuntimeFlags(command: Command): Command {
  command.option(
    '--timeout <seconds>',
    'the longest that one pass may take',
    seconds,
    DEFAULTS.timeoutSeconds,
  );
  command.option(
    '--max-memory <MB>',
    "stop a call that takes more memory than this (default: half of the machine's)",
    wholeNumber(1, 100_000_000),
  );
  for (const { name, help } of LANGUAGES.map(({ runtimeOption }) => runtimeOption)) {
    command.option(`--${name} <path>`, `${help} (default: the project's, then PATH)`);
  }
  return command
    .option('--prepare <code>', 'code to run before the file is imported, unmeasured')
    .option('--root <dir>', "the project's root (default: found from the file)")
    .option(
      '--env-file <file>',
      'variables for the program (default for Python: .env in the root)',
    );
}

export const limitsOf = ({ timeout, maxMemory }: RuntimeFlags): PassLimits => ({
  timeoutSeconds: timeout,
  maxMemoryBytes: bytesOfMegabytes(maxMemory),
});

export interface RepeatFlags {
  repeat?: boolean;
}

export const withRepeatFlags = (command: Command): Command =>
  command
    .option('--repeat', 'repeat a call that has side effects (default: ask, if on a terminal)')
    .option('--no-repeat', 'do not repeat such a call, and leave unmeasured what needs that');

export function projectOptionsOf(flags: RuntimeFlags): ProjectOptions {
  const { prepare, root, envFile } = flags;
  const given = new Map<string, string>(Object.entries(flags));
  const runtimes = Object.fromEntries(
    LANGUAGES.map(({ id, runtimeOption }) => [id, given.get(runtimeOption.name)]),
  );
  return { prepare, root, envFile, runtimes };
}

export interface MeasureFlags extends RuntimeFlags, RepeatFlags {
  only?: Measurement[];
  maxSteps: number;
  ask: number;
  scope: Scope | 'auto';
  recorder: 'probe' | 'dap';
}

export function withQuestionFlags(command: Command, ask: number = DEFAULTS.ask): Command {
  const scope = new Option('--scope <scope>', 'whose steps to ask for');
  return command
    .option('--ask <n>', 'the most steps to ask of a model', wholeNumber(1, LIMITS.ask), ask)
    .addOption(scope.choices(['auto', ...SCOPES]).default('auto'));
}

export function withMeasureFlags(command: Command): Command {
  const recorder = new Option(
    '--recorder <name>',
    'record the trace with the probe, or by stepping a debugger',
  );
  return withQuestionFlags(withRepeatFlags(withRuntimeFlags(command)))
    .option('--only <list>', `measure only these: ${MEASUREMENTS.join(',')}`, someOf(MEASUREMENTS))
    .option('--max-steps <n>', 'steps to keep', wholeNumber(1, LIMITS.maxSteps), DEFAULTS.maxSteps)
    .addOption(recorder.choices(['probe', 'dap']).default('probe'));
}

export interface ModelFlags extends Pick<Sampling, 'maxTokens' | 'reasoningEffort'> {
  temperature?: number | 'default';
  model?: string[];
  baseUrl?: string;
  modelTimeout: number;
  cache: boolean;
}

const temperature = (text: string): number | 'default' =>
  text === 'default'
    ? text
    : numberWhere(
        (value) => value >= 0 && value <= 2,
        'Give a number from 0 to 2, or default.',
      )(text);

/** For a command that accepts some of the shared flags, but has no use for them. */
export function withHidden(command: Command, withFlags: (command: Command) => Command): Command {
  const before = command.options.length;
  for (const option of withFlags(command).options.slice(before)) option.hideHelp();
  return command;
}

export function withEndpointFlags(command: Command): Command {
  const effort = new Option('--reasoning-effort <level>', 'how hard a reasoning model thinks');
  return command
    .option(
      '--model-timeout <seconds>',
      "the longest that a model's answer may take",
      seconds,
      DEFAULTS.modelTimeoutSeconds,
    )
    .option('--temperature <t>', "0 to 2, or default for the server's own (usually 0)", temperature)
    .option('--max-tokens <n>', 'the most tokens in one reply', wholeNumber(1, 10_000_000))
    .addOption(effort.choices(EFFORTS))
    .option('--no-cache', 'ask again, even if the answer is in the cache');
}

export function withModelFlags(command: Command): Command {
  return withEndpointFlags(
    command
      .option(
        '--model <name>',
        'baseline, local, PRESET:MODEL, or a name at --base-url; may repeat',
        repeated,
      )
      .option('--base-url <url>', 'an OpenAI-compatible endpoint; the key is FORETRACE_API_KEY'),
  );
}

export function withPromptFlag(command: Command): Command {
  const option = new Option('--prompt <style>', 'ask directly, or for a chain of thought');
  return command.addOption(option.choices(['direct', 'cot']).default('direct'));
}

export interface OutputFlags {
  json?: boolean;
  out?: string[];
}

export const withCheckFlags = (command: Command): Command =>
  command
    .option('--larger', 'first make the inputs large enough to judge time and memory')
    .option(
      '--values',
      'also record the variables, so that the saved run shows them in the debugger',
    );

export function withOutputFlags(command: Command, extension = '.ftrace'): Command {
  const profiles =
    extension === '.ftrace' ? ", or a run's profile as .cpuprofile or .speedscope.json" : '';
  return command
    .option('--json', 'print the result as one JSON document')
    .option(
      '--out <path>',
      `also save it, as ${extension}, .json, .md, .html or .txt${profiles}; may repeat`,
      repeated,
    );
}
