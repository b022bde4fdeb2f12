/** Figures that this machine could not measure well enough to hold against a prediction. */
import { LINE_RANKINGS, RANKINGS } from '../figures';
import { formatSeconds } from '../format';
import type { Unjudged } from '../judgement';
import { RIGHT_WITHIN } from '../limits';
import { sum } from '../numbers';
import type { Prediction } from '../prediction';
import type { Run } from '../run';

export function onBusyMachine({ actual }: Run, { predicted, judgement }: Prediction): Unjudged {
  if (actual.busy === undefined || predicted === null || judgement === null) return {};
  const { time, profile } = actual.busy;
  const found: Unjudged = {};
  const { verdict } = judgement.time;
  if (time && predicted.seconds !== null && verdict !== 'too-small' && verdict !== 'not-measured') {
    const { least, most } = time;
    const couldBeRight =
      predicted.seconds >= least / RIGHT_WITHIN && predicted.seconds <= most * RIGHT_WITHIN;
    if (couldBeRight && least === 0)
      found.time = 'the machine was busy, and the wait for a processor could not be taken off';
    else if (couldBeRight && verdict !== 'right')
      found.time = `the machine was busy, and an idle one could take from ${formatSeconds(least)} to ${formatSeconds(most)}`;
  }
  for (const { id } of RANKINGS.filter(({ pass }) => pass === 'profile')) {
    const ranked = judgement[id].verdict;
    if (profile && (ranked === 'right' || ranked === 'wrong'))
      found[id] = 'the machine was busy, and waiting for a processor shifts the shares';
  }
  return found;
}

/** The question is about an idle machine, and the prompt cannot say that this one was slowed. */
export function onSlowProcessor({ actual }: Run, { predicted, judgement }: Prediction): Unjudged {
  const { fullSpeedSeconds: best = Infinity } = actual;
  return judgement?.time.verdict === 'too-low' && (predicted?.seconds ?? 0) * RIGHT_WITHIN >= best
    ? { time: `the processor ran slower than it can, and could take about ${formatSeconds(best)}` }
    : {};
}

/**
 * A runtime that compiles code as it first runs charges that to whichever line got there. It can
 * lead a ranking whose costs are all small. No one line's compiling takes most of a call's time.
 */
export function ledByCompiling({ actual, runtime }: Run, { judgement }: Prediction): Unjudged {
  const found: Unjudged = {};
  for (const { field, quantity } of LINE_RANKINGS) {
    const costs = actual[field]?.map((line) => line[quantity.key] ?? 0) ?? [];
    const [lead = Infinity] = costs;
    const isMost = quantity.key === 'seconds' && lead * 2 > sum(costs);
    if (lead >= (runtime.compiling?.[quantity.key] ?? 0) || isMost) continue;
    for (const { id } of RANKINGS.filter((ranking) => ranking.quantity === quantity)) {
      const verdict = judgement?.[id].verdict;
      if (verdict === 'right' || verdict === 'wrong')
        found[id] = `the first line's ${quantity.format(lead)} may be only the runtime's compiling`;
    }
  }
  return found;
}
