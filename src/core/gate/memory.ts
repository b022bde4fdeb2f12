/** Memory figures that are not sharp enough to hold against this prediction. */
import { RANKINGS } from '../figures';
import { formatBytes } from '../format';
import { rankHotSpots } from '../hot-spots';
import type { Unjudged } from '../judgement';
import { RIGHT_WITHIN } from '../limits';
import { recordOf } from '../lists';
import { sum } from '../numbers';
import { peakOf } from '../peak';
import type { Prediction } from '../prediction';
import type { Run } from '../run';
import { functionRanks, lineRanks, NEARLY_HOTTEST } from '../score/rankings';

const isRightFor = (predicted: number, least: number, most: number): boolean =>
  predicted >= least / RIGHT_WITHIN && predicted <= most * RIGHT_WITHIN;

/** A wrong answer that would be right for another fair count of all that the call holds. */
export function memoryLeftOut({ actual, notes }: Run, prediction: Prediction): Unjudged {
  const verdict = prediction.judgement?.memory.verdict;
  if (verdict !== 'too-high' && verdict !== 'too-low') return {};
  const { range } = peakOf(actual)!;
  if (range !== null) {
    if (!isRightFor(prediction.predicted!.peakBytes!, range.least, range.most)) return {};
    return {
      memory:
        range.most === Infinity
          ? 'the memory of child processes may not all have been seen'
          : `the call holds from ${formatBytes(range.least)} to ${formatBytes(range.most)}, by what is counted as its own`,
    };
  }
  if (verdict === 'too-low' || actual.processPeakBytes != null) return {};
  const noted = (code: string): boolean => notes.some((note) => note.code === code);
  if (noted('child-process')) return { memory: 'the memory of a child process was not measured' };
  return noted('native-memory') || noted('memory-left-out')
    ? { memory: "the peak leaves out much of the call's memory" }
    : {};
}

/** The rankings by bytes are the allocator's, which does not see a line that takes native memory. */
export function allocatesUnseen({ actual, sources }: Run, prediction: Prediction): Unjudged {
  const { predicted, judgement } = prediction;
  if (predicted === null || judgement === null || !peakOf(actual)?.range) return {};
  const bytes = actual.processMemory!.lines.map(({ bytes, ...at }) => ({ ...at, cost: bytes }));
  const rose = rankHotSpots({ seconds: null, bytes }, sources, null);
  const ranks = {
    allocLines: lineRanks(rose.allocLines!, predicted.allocLines ?? [], sources),
    allocFunctions: functionRanks(rose.allocFunctions!, predicted.allocFunctions ?? []),
  };
  const unfair = (['allocLines', 'allocFunctions'] as const).filter(
    (id) => judgement[id].verdict === 'wrong' && typeof ranks[id][0] === 'number',
  );
  return recordOf(unfair, "the process's memory rose there, and the ranking leaves that out");
}

/** A verdict, right or wrong, that a sampled figure's error could turn. */
export function withinSamplingError({ actual }: Run, prediction: Prediction): Unjudged {
  const { predicted, judgement } = prediction;
  if (predicted === null || judgement === null) return {};
  const found: Unjudged = {};
  const peak = peakOf(actual);
  if (peak?.error && predicted.peakBytes !== null && judgement.memory.verdict !== 'too-small') {
    const [least, most] = [peak.bytes * (1 - peak.error), peak.bytes * (1 + peak.error)];
    const said = predicted.peakBytes;
    if (isRightFor(said, least, most) && !isRightFor(said, most, least))
      found.memory = `the peak was sampled, and lies between ${formatBytes(Math.max(0, least))} and ${formatBytes(most)}`;
  }
  for (const { id, field, pass, quantity } of RANKINGS) {
    const { verdict, ranks } = judgement[id];
    const error = actual.sampled?.[pass]?.error;
    if (!error || (verdict !== 'right' && verdict !== 'wrong')) continue;
    const costs = actual[field]!.map((item) => item[quantity.key] ?? 0);
    const [named, rival] = [costs[ranks[0] ?? -1] ?? 0, costs[ranks[0] === 0 ? 1 : 0] ?? 0];
    if (Math.abs(named - rival * NEARLY_HOTTEST) < sum(costs) * error)
      found[id] = 'the ranking was sampled, and the lead is within its error';
  }
  return found;
}
