/** The call's peak memory. */
import { formatBytes } from '../core/format';
import { budgetFor } from './budget';
import { ifPossible, trusted } from './figure-pass';
import type { Observation } from './observation';

/** Growth of the process within this says nothing. */
const SLACK = { factor: 5, bytes: 16_000_000 };

export const usedChild = ({ run }: Observation): boolean =>
  run.notes.some(({ code }) => code === 'child-process');

/** The call's peak, which also goes into the run. A string says why there is none. */
export function measureMemory(observation: Observation): Promise<number | string> {
  return ifPossible(observation, 'memory', async () => {
    const result = await observation.pass('memory', budgetFor(observation, 'memory'));
    const found = trusted(observation, result, result.sent.memory);
    if (typeof found === 'string') return found;
    const { peakBytes, residentBytes, pid } = found;
    const children = result.childBytes(pid) ?? (usedChild(observation) ? null : 0);
    const processPeakBytes =
      residentBytes === null || children === null ? null : Math.max(0, residentBytes) + children;
    observation.measured({ peakBytes, processPeakBytes, memoryCurve: found.curve });
    observation.sampled('memory', found.sampled);
    if (processPeakBytes !== null && processPeakBytes > peakBytes * SLACK.factor + SLACK.bytes) {
      const text = `The process grew by about ${formatBytes(processPeakBytes)}, much of which the peak shown leaves out.`;
      observation.note({ code: 'native-memory', text });
    }
    return peakBytes;
  });
}
