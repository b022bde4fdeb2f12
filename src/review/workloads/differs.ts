/** A look at the calls as they were found, since one that differs is never timed and need not grow. */
import { isAboutTheCall } from '../../core/errors';
import type { Syntax } from '../../languages/language';
import type { PassRunner } from '../../observe/pass-runner';
import { TrialRunner } from '../../observe/trials';
import { Examiner } from '../behaviour/examiner';
import { rulesFor } from '../behaviour/rules';
import type { Seed } from '../behaviour/seeds';
import { onBothSides } from '../format';
import type { ReviewSpec } from '../spec';
import type { Versions } from '../versions/types';

const SECONDS = 2;

/** The first that differs. That decides nothing: the review compares it again. */
export async function firstToDiffer<One extends Seed>(
  seeds: readonly One[],
  spec: ReviewSpec,
  versions: Versions,
  syntax: Syntax,
  passes: PassRunner,
): Promise<One | undefined> {
  if (seeds.length === 0) return undefined;
  passes.say('Comparing the calls that were found');
  const runners = onBothSides((side) => {
    const files = versions.pairs.map(({ file }) => file[side]);
    return new TrialRunner(versions.projects[side], { observe: spec.observe ?? [], files }, passes);
  });
  const examiner = new Examiner(runners, syntax.inputs, rulesFor(spec, versions, syntax));
  const attempts = seeds.map(({ input }) => ({ input, guarded: true, seconds: SECONDS }));
  try {
    const suspect = (await examiner.examine(attempts, SECONDS)).find(
      ({ evidence, trials }) =>
        evidence.length > 0 && trials.old.ending === 'returned' && trials.new.ending !== 'timeout',
    );
    const holds = suspect && (await examiner.confirm(suspect)).evidence.length > 0;
    return holds ? seeds.find(({ input }) => input === suspect.input) : undefined;
  } catch (error) {
    if (!isAboutTheCall(error)) throw error;
    return undefined;
  }
}
