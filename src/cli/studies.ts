import { CLIFF_SIZES, findCliff } from '../study/cliff';
import { STUDY } from '../study/kind';
import { shakeIt } from '../study/shake-it';
import { parseSizes } from '../core/sizes';
import { runsOf, type Study } from '../study/study';
import { describeEffects } from '../core/effects';
import { plural } from '../core/format';
import type { Shake } from '../core/variant';
import type { TargetSpec } from '../languages/target';
import type { CheckOptions } from '../check/check';
import { checkOptionsOf, targetSpecOf, type CheckFlags } from './check-call';
import { requireAskers, type PredictFlags } from './askers';
import { reportFailedModels } from './exit';
import { printerOf } from './printer';
import { say, withProgress } from './progress';

export type StudyFlags = CheckFlags & PredictFlags;

async function conduct(
  file: string,
  flags: StudyFlags,
  work: (spec: TargetSpec, options: CheckOptions) => Promise<Study>,
): Promise<void> {
  const print = printerOf(STUDY, flags);
  const spec = await targetSpecOf(file, flags);
  const options = checkOptionsOf(flags);
  const study = await withProgress((onProgress) => work(spec, { ...options, onProgress }));
  await print(study);
  // The control is the original's run, asked about again.
  const runs = runsOf(study).filter((run) => study.kind === 'cliff' || run !== study.control);
  const effects = runs.find(({ actual }) => actual.effects?.length)?.actual.effects;
  if (effects && !options.confirmRepeat) {
    const often = `The study ran it at least ${plural(runs.length, 'time')}`;
    say(`note: The call ${describeEffects(effects)}. ${often}.`);
  }
  reportFailedModels(runsOf(study).flatMap(({ predictions }) => predictions));
}

export async function cliff(file: string, flags: StudyFlags & { size: string }): Promise<void> {
  const sizes = parseSizes(flags.size, CLIFF_SIZES);
  const askers = await requireAskers(flags);
  await conduct(file, flags, (spec, options) => findCliff(spec, sizes, askers, options));
}

export async function shake(
  file: string,
  flags: StudyFlags & { seed: number; change?: Shake[] },
): Promise<void> {
  const askers = await requireAskers(flags);
  await conduct(file, flags, (spec, options) =>
    shakeIt(spec, askers, { ...options, seed: flags.seed, kinds: flags.change }),
  );
}
