import { existsSync } from 'node:fs';
import { reviewChanges, type ChangesSpec } from '../api';
import { InputError } from '../core/errors';
import { CHANGES } from '../review/changes/kind';
import { namesText } from '../review/report/words';
import { comparingOf, failedGate, type CompareFlags } from './compare';
import { EXIT, fail, reportFailedModels } from './exit';
import { printerOf } from './printer';
import { withProgress } from './progress';

export interface ReviewFlags extends CompareFlags {
  base?: string;
  failOnUnreviewed?: boolean;
}

/** `A..B` or `A...B`, which no ref can hold. A side that is left out is `HEAD`, as it is for git. */
const RANGE = /^(.*?[^./\\]|)\.{2,3}([^./\\].*|)$/;

function versionsOf(
  words: string[],
  { base, ref }: ReviewFlags,
): Pick<ChangesSpec, 'base' | 'head' | 'paths'> {
  const [first = '', ...rest] = words;
  const [, from, to] = (!existsSync(first) && RANGE.exec(first)) || [];
  if (from === undefined) return { base, paths: words };
  if (base !== undefined || ref !== undefined)
    throw new InputError(
      'bad-option',
      `${first} already names the original.`,
      'Leave out --base and --ref.',
    );
  return { base: from || 'HEAD', head: to || 'HEAD', paths: rest };
}

export async function review(words: string[], flags: ReviewFlags): Promise<void> {
  const print = printerOf(CHANGES, flags);
  const { paths = [], ...versions } = versionsOf(words, flags);
  const { spec, options } = await comparingOf(flags);
  const places = flags.script ? { paths: paths.slice(0, 1), args: paths.slice(1) } : { paths };
  const result = await withProgress((onProgress) =>
    reviewChanges({ ...spec, ...versions, ...places }, { ...options, onProgress }),
  );
  await print(result);

  reportFailedModels(result.reviews.flatMap(({ claims }) => claims));
  const missed = result.functions.filter(({ verdict }) => verdict === 'not-reviewed');
  const failures = [
    failedGate(result, flags),
    flags.failOnUnreviewed && missed.length > 0 && `there is no review of ${namesText(missed)}`,
  ].filter(Boolean);
  if (failures.length > 0) fail(EXIT.gateFailed, `The gate failed: ${failures.join(', and ')}.`);
}
