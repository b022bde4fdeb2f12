import { badCallIn } from '../../core/unreached';
import type { Run } from '../../core/run';
import { isNotAsked } from '../../core/vocabulary';
import type { TargetSpec } from '../../languages/target';
import type { Asker } from '../../predict/asker';
import { check } from '../../api';
import type { Watchers } from '../../check/check';
import { notingStart } from '../calls/used';
import type { CheckSettings } from '../settings';

/** A setting made long ago must not leave the user wondering why a figure is missing. */
function namingSetting(run: Run, reason: string): Run {
  const reasons = Object.entries(run.actual.notMeasured).map(([figure, why]): [string, string] => [
    figure,
    isNotAsked(why) ? reason : why,
  ]);
  return { ...run, actual: { ...run.actual, notMeasured: Object.fromEntries(reasons) } };
}

/** `check` as the editor runs it. */
export async function checkInEditor(
  spec: TargetSpec,
  askers: readonly Asker[],
  { replyLater = false, ...settings }: CheckSettings & { replyLater?: boolean },
  { signal, onProgress, onUpdate }: Watchers,
): Promise<Run> {
  const leftOut = settings.explain ? 'not in foretrace.measure' : 'foretrace.runOnce is on';
  const checked = check(spec, {
    ...settings,
    models: askers,
    explain: settings.explain && (replyLater || askers.length > 0),
    signal,
    onProgress,
    onUpdate: (update) => {
      if (!badCallIn(update)) onUpdate?.(namingSetting(update, leftOut));
    },
  });
  const run = await notingStart(spec, checked, badCallIn);
  const badCall = badCallIn(run);
  if (badCall) throw badCall;
  return namingSetting(run, leftOut);
}
