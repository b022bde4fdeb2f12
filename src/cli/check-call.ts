import { setTimeout } from 'node:timers/promises';
import { check, type Asker, type CheckOptions, type Run, type TargetSpec } from '../api';
import { invocationIn } from '../core/invocation';
import type { PredictFlags } from './askers';
import { cancelSignal, reportFailedModels } from './exit';
import {
  limitsOf,
  projectOptionsOf,
  type CallFlags,
  type MeasureFlags,
  type OutputFlags,
} from './flags';
import { readProgramInput } from './input';
import { withProgress } from './progress';
import { confirmRepeatOf } from './questions';

export type CheckFlags = CallFlags &
  MeasureFlags &
  OutputFlags &
  Pick<CheckOptions, 'values' | 'larger'>;

export async function targetSpecOf(
  file: string,
  flags: CallFlags & MeasureFlags,
): Promise<TargetSpec> {
  return {
    file,
    ...invocationIn(flags),
    function: flags.function,
    realDatabase: flags.realDatabase,
    stdin: await readProgramInput(flags),
    ...projectOptionsOf(flags),
  };
}

export function checkOptionsOf(flags: MeasureFlags): CheckOptions {
  const { only, maxSteps, ask, scope, recorder } = flags;
  return {
    ...{ only, maxSteps, ask, scope, recorder },
    ...limitsOf(flags),
    confirmRepeat: confirmRepeatOf(flags),
    signal: cancelSignal(),
  };
}

/** `run` and `check`: they differ only in whether anything predicts. */
async function measure(file: string, flags: CheckFlags, askers: Asker[]): Promise<void> {
  const printer = async (): Promise<(run: Run) => Promise<void>> =>
    (await import('./printer')).printerOf((await import('../check/kind')).RUN, flags);
  // A mistake in `--out` must cost no measurement. Else the report's code loads while a probe starts.
  const print = flags.out ? printer() : setTimeout(0).then(printer);
  if (flags.out) await print;
  const spec = await targetSpecOf(file, flags);
  // A run that is only printed can never take a reply.
  const isKept = askers.length > 0 || flags.json || flags.out?.length;
  const options = { ...checkOptionsOf(flags), ...(!isKept && { checkpoints: false }) };
  const run = await withProgress((onProgress) =>
    check(spec, {
      ...options,
      models: askers,
      values: flags.values,
      larger: flags.larger,
      onProgress,
    }),
  );
  await (
    await print
  )(run);
  reportFailedModels(run.predictions);
}

export const run = (file: string, flags: CheckFlags): Promise<void> => measure(file, flags, []);

export async function checkCall(file: string, flags: CheckFlags & PredictFlags): Promise<void> {
  const { requireAskers } = await import('./askers');
  await measure(file, flags, await requireAskers(flags));
}
