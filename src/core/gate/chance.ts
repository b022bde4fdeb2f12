import type { Chance, ChanceSource } from '../actual';
import type { Unjudged } from '../judgement';
import type { Prediction } from '../prediction';
import type { Run } from '../run';

const CAUSES: Record<ChanceSource, string> = {
  random: 'unseeded randomness',
  clock: 'the clock',
  'hash-order': 'hash order',
  threads: 'a race between threads',
};

/** `hash order decides`, or `the clock may decide`. */
export function chanceDecides({ sources, seen }: Chance): string {
  const cause = sources.map((source) => CAUSES[source]).join(' or ');
  return `${cause || 'something that changes from run to run'} ${seen ? 'decides' : 'may decide'}`;
}

/**
 * Nobody can know what chance decides, so a lucky guess is set aside too. Where chance is only
 * suspected, a right answer stands.
 */
export function byChance({ actual }: Run, { predicted, judgement }: Prediction): Unjudged {
  const { chance, outcome } = actual;
  if (chance === undefined || judgement === null) return {};
  const decides = chanceDecides(chance);
  const isExcused = (verdict: string): boolean =>
    verdict === 'wrong' || (verdict === 'right' && chance.seen);
  const found: Unjudged = {};

  const { trace } = judgement;
  if (trace !== null && isExcused(trace.verdict)) {
    const { divergence } = trace;
    const onlyThreadsWrong = trace.verdict === 'wrong' && divergence === null;
    if (onlyThreadsWrong || (divergence === null && chance.step === null)) {
      if (chance.threads && predicted?.threads) found.trace = `${decides} the other threads' steps`;
    } else if (chance.step !== null && (divergence?.index ?? Infinity) >= chance.step) {
      found.trace = `${decides} the path from step ${chance.step + 1} on`;
    }
  }
  // Whatever a die shows, it does not raise.
  const possible = chance.ending || predicted?.outcome?.kind === outcome?.kind;
  if (chance.outcome && possible && isExcused(judgement.outcome))
    found.outcome = `${decides} the result`;
  return found;
}
