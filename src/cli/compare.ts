import type { Command } from 'commander';
import { InputError } from '../core/errors';
import { REVIEW } from '../review/kind';
import { review, type Changes, type ReviewOptions } from '../api';
import type { ReviewSpec } from '../review/spec';
import { askersOf, type AskerFlags } from './askers';
import { cancelSignal, EXIT, fail, reportFailedModels } from './exit';
import { limitsOf, projectOptionsOf, type MeasureFlags, type OutputFlags } from './flags';
import { readProgramInput } from './input';
import { printerOf } from './printer';
import { withProgress } from './progress';
import { confirmRepeatOf } from './questions';
import { confirmSendOf } from './sending';

export interface CompareFlags extends MeasureFlags, AskerFlags, OutputFlags {
  ref?: string;
  call?: string[];
  setup?: string;
  test?: string[];
  script?: boolean;
  cell?: number;
  function?: string;
  stdin?: string;
  size?: ReviewSpec['sizes'];
  ignoreField?: string[];
  accept?: string[];
  observe?: string[];
  tolerance?: number;
  search?: number;
  budget?: number;
  seed?: number;
  findTests: boolean;
  failOnChange?: boolean;
  minSpeedup?: number;
  send?: boolean;
}

export function failedGate(
  { verdict, speedup }: Pick<Changes, 'verdict' | 'speedup'>,
  { failOnChange, minSpeedup }: CompareFlags,
): string | undefined {
  if (verdict === 'behaviour-changed')
    return failOnChange || minSpeedup ? 'behaviour changed' : undefined;
  if (minSpeedup === undefined || (speedup !== null && speedup >= minSpeedup)) return undefined;
  return speedup === null
    ? 'no speed-up was measured'
    : `the speed-up is ${Number(speedup.toPrecision(4))}×, which is under ${minSpeedup}×`;
}

/** What the flags that `compare` and `review` share ask for. */
export async function comparingOf(
  flags: CompareFlags,
): Promise<{ spec: Omit<ReviewSpec, 'file'>; options: ReviewOptions }> {
  if (flags.setup !== undefined && flags.call === undefined)
    throw new InputError('bad-option', '--setup has no call to go with.', 'Add --call EXPR.');
  if (flags.minSpeedup !== undefined && flags.only?.includes('time') === false)
    throw new InputError(
      'bad-option',
      '--min-speedup needs the time, which --only leaves out.',
      'Add time to --only.',
    );
  const spec = {
    ref: flags.ref,
    calls: flags.call?.map((call) => ({ call, setup: flags.setup })),
    tests: flags.test,
    script: flags.script,
    cell: flags.cell,
    cwd: flags.script ? process.cwd() : undefined,
    function: flags.function,
    stdin: await readProgramInput(flags),
    sizes: flags.size,
    ignoreFields: flags.ignoreField,
    accept: flags.accept,
    observe: flags.observe,
    tolerance: flags.tolerance,
    seed: flags.seed,
    searchInputs: flags.search,
    budget: flags.budget,
    findTests: flags.findTests,
    ...projectOptionsOf(flags),
  };
  const options = {
    models: await askersOf(flags),
    confirmSend: confirmSendOf(flags),
    only: flags.only,
    ...limitsOf(flags),
    confirmRepeat: confirmRepeatOf(flags),
    signal: cancelSignal(),
  };
  return { spec, options };
}

export async function compare(
  file: string,
  second: string | undefined,
  flags: CompareFlags,
  { args: words }: Pick<Command, 'args'>,
): Promise<void> {
  // Against a ref there is no second file, so a script's arguments begin at once.
  const newFile = flags.script && flags.ref !== undefined ? undefined : second;
  const print = printerOf(REVIEW, flags);
  const { spec, options } = await comparingOf(flags);
  const args = words.slice(newFile === undefined ? 1 : 2);
  const result = await withProgress((onProgress) =>
    review({ ...spec, file, newFile, args }, { ...options, onProgress }),
  );
  await print(result);

  reportFailedModels(result.claims);
  const failure = failedGate(result, flags);
  if (failure) fail(EXIT.gateFailed, `The gate failed: ${failure}.`);
}
