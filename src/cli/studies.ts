import * as api from '../api';
import { RUN } from '../check/kind';
import { writeWhole } from '../host/files';
import { jsonText } from '../results/forms';
import { smallestFailure } from '../study/failure';
import { STUDY } from '../study/kind';
import { parseSizes } from '../core/sizes';
import { runsOf, type Study } from '../study/study';
import { describeEffects } from '../core/effects';
import { plural } from '../core/format';
import type { Shake } from '../core/variant';

import { checkOptionsOf, targetSpecOf, type CheckFlags } from './check-call';
import { requireAskers, type PredictFlags } from './askers';
import { cancelSignal, EXIT, fail, reportFailedModels } from './exit';
import { printerOf } from './printer';
import { say, withProgress } from './progress';

export type StudyFlags = CheckFlags & PredictFlags;

async function conduct<Kind extends Study>(
  file: string,
  flags: StudyFlags,
  work: (spec: api.TargetSpec, options: api.CheckOptions) => Promise<Kind>,
): Promise<Kind> {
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
  return study;
}

export async function cliff(
  file: string,
  flags: StudyFlags & { size: string; requests: number },
): Promise<void> {
  const sizes = parseSizes(flags.size, { nameAlone: true });
  const models = await requireAskers(flags);
  const { requests, out = [] } = flags;
  const runFiles = out.filter((name) => name.endsWith(RUN.extension));
  const study = await conduct(
    file,
    { ...flags, out: out.filter((name) => !runFiles.includes(name)) },
    (spec, options) => api.cliff(spec, { ...options, models, sizes, requests }),
  );
  const failure = smallestFailure(study);
  for (const name of runFiles) {
    if (failure) writeWhole(name, jsonText(RUN, failure.run));
    say(
      failure
        ? `Saved the smallest failing run as ${name}`
        : `No call failed, so ${name} was not written.`,
    );
  }
  if (cancelSignal().aborted) fail(EXIT.cancelled, 'Cancelled.');
}

export async function shake(
  file: string,
  flags: StudyFlags & { seed: number; change?: Shake[] },
): Promise<void> {
  const models = await requireAskers(flags);
  await conduct(file, flags, (spec, options) =>
    api.shake(spec, { ...options, models, seed: flags.seed, shakes: flags.change }),
  );
}
