import { functionToName, type Run } from '../core/run';
import { SHAKES, type Shake } from '../core/variant';
import type { TargetSpec } from '../languages/target';
import type { Asker } from '../predict/asker';
import { addPredictions, check, type CheckOptions } from '../check/check';
import { askingAhead } from '../observe/repeats';
import { shake } from '../check/shake';
import { badCallIn } from '../core/unreached';
import { STUDY_FORMAT, type Shaking } from './study';

export async function shakeIt(
  spec: TargetSpec,
  askers: readonly Asker[],
  options: CheckOptions & { seed?: number; shakes?: readonly Shake[] } = {},
): Promise<Shaking> {
  const { seed = 1, shakes = SHAKES, signal, timeoutSeconds, maxMemoryBytes } = options;
  // Each kind of change may be tried in two forms.
  const confirmRepeat = askingAhead(options.confirmRepeat, () => 2 * shakes.length);
  const limits = { signal, timeoutSeconds, maxMemoryBytes, confirmRepeat };
  const progress = (label: string) => (status: string) =>
    options.onProgress?.(`${label}: ${status}`);
  const anew = askers.map((asker) => ({ ...asker, sample: 1 }));
  const ask = (run: Run, label: string, asked = askers): Promise<Run> =>
    addPredictions(run, asked, { signal, onProgress: progress(label) });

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
    original: await ask(traced, 'original'),
    control: await ask({ ...traced, id: `${traced.id}-control` }, 'control', anew),
    variants: [],
    skipped: [],
  };
  for (const kind of shakes) {
    progress(kind)('checking that it runs the same');
    const named = { ...spec, function: functionToName(traced.target) };
    const shaken = await shake(traced, kind, seed, { spec: named, ...limits });
    if ('skipped' in shaken) shaking.skipped.push(shaken);
    else shaking.variants.push({ ...shaken, run: await ask(shaken.run, kind) });
  }
  return shaking;
}
