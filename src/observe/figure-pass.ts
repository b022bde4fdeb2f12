/** What the passes for time, memory and hot spots have in common. */
import type { LineCost } from '../core/hot-spots';
import type { Measurement } from '../core/vocabulary';
import type { Observation } from './observation';
import { whyUnsupported, type AnyPassResult } from './pass';
import { sourcesOf } from './trace';

/** Runs `measure`, which needs `pass`, if that is possible and worth it. A string says why not. */
export async function ifPossible<Found>(
  observation: Observation,
  pass: Measurement | 'allocation',
  measure: () => Promise<Found | string>,
): Promise<Found | string> {
  const reason = whyUnsupported(observation.project.language, pass) ?? observation.whyUnfinished();
  return reason ?? observation.orReason(measure);
}

/** The last of a pass's messages, if the pass has a right to its figure. A string says why not. */
export function trusted<Found>(
  observation: Observation,
  result: AnyPassResult,
  sent: Found[],
): Found | string {
  const missing = {
    timeout: 'measuring it took too long',
    crashed: 'the process crashed',
    done: 'the probe could not measure it',
  };
  return observation.whyDistorted(result) ?? sent.at(-1) ?? missing[result.ended];
}

/** Takes in the files that these lines are in, so that they can be ranked and shown. */
export function addSources(
  observation: Observation,
  result: Pick<AnyPassResult, 'sent'>,
  lines: LineCost[],
): void {
  const { sources } = observation.run;
  const known = new Set(sources.map(({ file }) => file));
  const files = lines.filter(({ file, cost }) => cost > 0 && !known.has(file));
  const [own, ...added] = sourcesOf(result, sources[0]!, new Set(files.map(({ file }) => file)));
  observation.change({ sources: [own!, ...sources.slice(1), ...added] });
}
