import { functionToName, type Run } from '../core/run';
import { SHAKES, type Shake } from '../core/variant';
import type { TargetSpec } from '../languages/target';
import type { Predictor } from '../predict/predictor';
import { addPredictions, check, type CheckOptions } from '../check/check';
import { askingAhead } from '../observe/repeats';
import { shake } from '../check/shake';
import { badCallIn } from '../core/unreached';
import { STUDY_FORMAT, type Shaking } from './study';

export interface Samples {
  first: readonly Predictor[];
  /** The same models, in the same order, set to answer anew. */
  second: readonly Predictor[];
}

export async function shakeIt(
  spec: TargetSpec,
  { first, second }: Samples,
  options: CheckOptions & { seed?: number; kinds?: readonly Shake[] } = {},
): Promise<Shaking> {
  const { seed = 1, kinds = SHAKES, signal, timeoutSeconds, maxMemoryBytes } = options;
  // Each kind of change may be tried in two forms.
  const confirmRepeat = askingAhead(options.confirmRepeat, () => 2 * kinds.length);
  const limits = { signal, timeoutSeconds, maxMemoryBytes, confirmRepeat };
  const progress = (label: string) => (status: string) =>
    options.onProgress?.(`${label}: ${status}`);
  const ask = (run: Run, predictors: readonly Predictor[], label: string): Promise<Run> =>
    addPredictions(run, predictors, { signal, onProgress: progress(label) });

  const traced = await check(spec, [], {
    ...options,
    ...limits,
    only: ['trace'],
    crossCheck: true,
    explain: true,
  });
  const badCall = badCallIn(traced);
  if (badCall) throw badCall;
  const shaking: Shaking = {
    format: STUDY_FORMAT,
    kind: 'shake',
    seed,
    original: await ask(traced, first, 'original'),
    control: await ask({ ...traced, id: `${traced.id}-control` }, second, 'control'),
    variants: [],
    skipped: [],
  };
  for (const kind of kinds) {
    progress(kind)('checking that it runs the same');
    const named = { ...spec, function: functionToName(traced.target) };
    const shaken = await shake(traced, kind, seed, { spec: named, ...limits });
    if ('skipped' in shaken) shaking.skipped.push(shaken);
    else shaking.variants.push({ ...shaken, run: await ask(shaken.run, first, kind) });
  }
  return shaking;
}
