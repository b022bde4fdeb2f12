import { DEFAULTS } from '../../src/core/limits';
import type { EntryOf, OptionsOf, Pass, PassRequest } from '../../src/languages/protocol';
import { entryOf, resolveProject, type TargetSpec } from '../../src/languages/target';
import { runPass, type PassResult } from '../../src/observe/pass';

/** Runs one pass on a call or a test, for tests and measurements of the probes themselves. */
export async function onePass<P extends Pass>(
  spec: TargetSpec,
  pass: P,
  options: OptionsOf<P>,
  how: Pick<PassRequest, 'watch' | 'once' | 'variation'> = {},
): Promise<PassResult<P>> {
  const request = { pass, entry: entryOf(spec) as EntryOf<P>, options, ...how };
  return runPass(await resolveProject(spec), request, {
    timeoutSeconds: 2 * DEFAULTS.timeoutSeconds,
  });
}
