import type { TargetSpec } from '../languages/target';
import type { Predictor } from '../predict/predictor';
import { check, type CheckOptions } from '../run/check';
import { cancelSignal } from './exit';
import { runtimesOf, type CallFlags, type MeasureFlags, type OutputFlags } from './flags';
import { readProgramInput } from './input';
import { reportFailedModels, runPrinter } from './print-run';
import { withProgress } from './progress';

export type CheckFlags = CallFlags & MeasureFlags & OutputFlags & { values?: boolean };

export async function targetSpecOf(
  file: string,
  flags: CallFlags & MeasureFlags,
): Promise<TargetSpec> {
  const { call, setup, test, stdin } = flags;
  return {
    file,
    call,
    setup,
    test,
    function: flags.function,
    stdin: await readProgramInput(stdin),
    runtimes: runtimesOf(flags),
  };
}

export function checkOptionsOf(flags: MeasureFlags): CheckOptions {
  const { only, timeout, maxSteps, ask, scope, recorder } = flags;
  return { only, timeoutSeconds: timeout, maxSteps, ask, scope, recorder, signal: cancelSignal() };
}

/** `run` and `check`: they differ only in whether anything predicts. */
export async function checkCall(
  file: string,
  flags: CheckFlags,
  predictors: Predictor[],
): Promise<void> {
  const print = runPrinter(flags);
  const spec = await targetSpecOf(file, flags);
  if (flags.only?.length !== 1 || flags.values) {
    console.error(
      'The call runs several times. If it has side effects, --only trace runs it once.',
    );
  }
  const run = await withProgress(async (onProgress) => {
    const options = { ...checkOptionsOf(flags), onProgress };
    const checked = await check(spec, predictors, options);
    return flags.values
      ? (await import('../run/record')).withRecording(checked, spec, options)
      : checked;
  });
  await print(run);
  reportFailedModels([run]);
}
