import type { Command } from 'commander';
import { InputError } from '../core/errors';
import type { Review } from '../review/format';
import { REVIEW } from '../review/kind';
import { review } from '../api';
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
  observe?: string[];
  tolerance?: number;
  search?: number;
  seed?: number;
  findTests: boolean;
  failOnChange?: boolean;
  minSpeedup?: number;
  send?: boolean;
}

function failedGate(
  { verdict, speedup }: Review,
  { failOnChange, minSpeedup }: CompareFlags,
): string | undefined {
  if (verdict === 'behaviour-changed')
    return failOnChange || minSpeedup ? 'behaviour changed' : undefined;
  if (minSpeedup === undefined || (speedup !== null && speedup >= minSpeedup)) return undefined;
  return speedup === null
    ? 'no speed-up was measured'
    : `the speed-up is ${Number(speedup.toPrecision(4))}×, which is under ${minSpeedup}×`;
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
  if (flags.setup !== undefined && flags.call === undefined)
    throw new InputError('bad-option', '--setup has no call to go with.', 'Add --call EXPR.');
  if (flags.minSpeedup !== undefined && flags.only?.includes('time') === false)
    throw new InputError(
      'bad-option',
      '--min-speedup needs the time, which --only leaves out.',
      'Add time to --only.',
    );
  const spec: ReviewSpec = {
    file,
    newFile,
    ref: flags.ref,
    calls: flags.call?.map((call) => ({ call, setup: flags.setup })),
    tests: flags.test,
    script: flags.script,
    cell: flags.cell,
    args: words.slice(newFile === undefined ? 1 : 2),
    cwd: flags.script ? process.cwd() : undefined,
    function: flags.function,
    stdin: await readProgramInput(flags.stdin),
    sizes: flags.size,
    ignoreFields: flags.ignoreField,
    observe: flags.observe,
    tolerance: flags.tolerance,
    seed: flags.seed,
    searchInputs: flags.search,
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
  const result = await withProgress((onProgress) => review(spec, { ...options, onProgress }));
  await print(result);

  reportFailedModels(result.claims);
  const failure = failedGate(result, flags);
  if (failure) fail(EXIT.gateFailed, `The gate failed: ${failure}.`);
}
