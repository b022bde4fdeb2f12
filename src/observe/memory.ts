/** The call's peak memory: the allocator's, and then the whole process's if that may be more. */
import { formatBytes } from '../core/format';
import { mayHoldMore, peakOf } from '../core/peak';
import { passWithinBudget } from './budget';
import { addSources, ifPossible, trusted } from './figure-pass';
import type { Observation } from './observation';
import { whyUnsupported } from './pass';
import { processMemoryOf } from './process-memory';
import type { Times } from './time';

/** A child process that grew by no more than this holds nothing worth following. */
const IDLE_CHILD_BYTES = 4_000_000;
/** Growth past this is more than a traced allocator's records, or its garbage. */
const SURELY_MORE = { factor: 5, bytes: 64_000_000 };

export const usedChild = ({ run }: Observation): boolean =>
  run.notes.some(({ code }) => code === 'child-process');

/**
 * The peak that `peakOf` chooses. Both go into the run. A string says why there is none.
 * `untouched`: how the process grew with nothing attached.
 */
export function measureMemory(
  observation: Observation,
  untouched?: Times['grew'],
): Promise<number | string> {
  return ifPossible(observation, 'memory', async () => {
    const result = await passWithinBudget(observation, 'memory');
    const found = trusted(observation, result, result.sent.memory);
    if (typeof found === 'string') return found;
    const { peakBytes, residentBytes, pid, curve } = found;
    const { effects = [] } = observation.run.actual;
    const hasChild =
      usedChild(observation) ||
      effects.some(({ kind }) => kind === 'program') ||
      result.children.growth(pid).some(({ bytes }) => bytes > IDLE_CHILD_BYTES);

    // The untouched call may have filled freed heap, but no more than its process had.
    const mostUntouched = untouched ? untouched.bytes + untouched.fromBytes : Infinity;
    const isAllKnown = !mayHoldMore(Math.min(mostUntouched, residentBytes ?? Infinity), peakBytes);
    const grown = Math.min(untouched?.bytes ?? Infinity, residentBytes ?? Infinity);

    // Nothing goes into the run before it is known which peak is the figure.
    const whole =
      !hasChild && isAllKnown
        ? { processPeakBytes: Math.max(0, grown) }
        : await observation.orReason(() => measureProcess(observation, peakBytes, hasChild));
    if (curve?.peakAt) addSources(observation, result, [{ ...curve.peakAt, cost: 1 }]);
    observation.sampled('memory', found.sampled);
    observation.measured({
      peakBytes,
      memoryCurve: curve,
      ...(typeof whole === 'string' ? { processPeakBytes: null } : whole),
    });
    if (typeof whole !== 'string') notePeak(observation);
    else if (
      hasChild ||
      (residentBytes ?? 0) > peakBytes * SURELY_MORE.factor + SURELY_MORE.bytes
    ) {
      const text = `The peak leaves out native memory and child processes, which were not measured, because ${whole}.`;
      observation.note({ code: 'memory-left-out', text });
    }
    return peakOf(observation.run.actual)!.bytes;
  });
}

async function measureProcess(
  observation: Observation,
  peakBytes: number,
  hasChild: boolean,
): Promise<ReturnType<typeof processMemoryOf> | string> {
  const unsupported = whyUnsupported(observation.project.language, 'resident');
  if (unsupported !== undefined) return unsupported;
  const result = await observation.pass('resident', { peakBytes });
  const resident = trusted(observation, result, result.sent.resident);
  if (typeof resident === 'string') return resident;
  const children = result.children.growth(resident.pid, resident.baseBytes);
  const sawChild = resident.childBytes > 0 || children.some(({ bytes }) => bytes > 0);
  const found = processMemoryOf(
    resident,
    children,
    result.children.isSharp || !(hasChild || sawChild),
  );
  const { curve, lines } = found.processMemory;
  const named = [...lines, ...(curve.peakAt ? [curve.peakAt] : [])];
  addSources(
    observation,
    result,
    named.map(({ file, line }) => ({ file, line, cost: 1 })),
  );
  return found;
}

function notePeak(observation: Observation): void {
  const { actual } = observation.run;
  const { bytes, ofProcess, range } = peakOf(actual)!;
  if (ofProcess) {
    const text = `The peak memory of ${formatBytes(bytes)} is the whole process's, with native memory, threads and child processes. The language's own allocator saw ${formatBytes(actual.peakBytes!)} of it.`;
    observation.note({ code: 'native-memory', text });
  } else if (range !== null) {
    const text =
      range.most === Infinity
        ? 'The peak leaves out child processes, of which this system may not have shown all.'
        : `The process grew by ${formatBytes(actual.processPeakBytes!)}, more than the peak shown. The rest may be native memory, or only the start of threads and child processes and what allocators keep.`;
    observation.note({ code: 'memory-left-out', text });
  }
}
