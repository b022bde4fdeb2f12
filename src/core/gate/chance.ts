import type { Chance, ChanceSource, Outcome } from '../actual';
import type { Unjudged } from '../judgement';
import type { Prediction } from '../prediction';
import type { Run } from '../run';
import { parseLiteral } from '../score/literal';
import type { Literal } from '../score/literal-types';
import { likeness } from '../score/same-value';

const CAUSES: Record<ChanceSource, string> = {
  random: 'unseeded randomness',
  clock: 'the clock',
  'hash-order': 'hash order',
  threads: 'a race between threads',
};

/** `hash order decides`, or `the clock may decide`. */
export function chanceDecides({ sources, seen }: Pick<Chance, 'sources' | 'seen'>): string {
  const cause = sources.map((source) => CAUSES[source]).join(' or ');
  return `${cause || 'something that changes from run to run'} ${seen ? 'decides' : 'may decide'}`;
}

/**
 * Nobody can know what chance decides, so a lucky guess is set aside too. Where chance is only
 * suspected, a right answer stands.
 */
export function byChance(run: Run, { predicted, judgement }: Prediction): Unjudged {
  const { chance, outcome } = run.actual;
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
  const isMistaken =
    judgement.outcome === 'wrong' && missesSteadyPart(run, predicted?.outcome?.value);
  if (chance.outcome && possible && !isMistaken && isExcused(judgement.outcome))
    found.outcome = `${decides} the result`;
  return found;
}

/** Whether a predicted value is wrong in a part of the result that chance does not decide. */
function missesSteadyPart(run: Run, written: string | undefined): boolean {
  const steady = run.actual.chance?.steady;
  const [real, guessed] = [valueOf(run.actual.outcome, run), parseLiteral(written ?? '')];
  // Any answer may be a text without its quotes.
  if (!steady || !real || !guessed || real.kind === 'text') return false;
  if (sortOf(real) !== sortOf(guessed)) return Boolean(sortOf(real) && sortOf(guessed));
  if (steady.items) return sameItems(real, guessed) === false;
  if (!steady.fields || guessed.kind !== 'map') return false;
  const fields = Object.entries(steady.fields);
  return (
    fields.length !== guessed.entries.length ||
    fields.some(([key, isSteady]) => {
      const [own, said] = [fieldOf(real, key), fieldOf(guessed, key)];
      return !said || (isSteady && own && likeness(own, said) === false);
    })
  );
}

export const valueOf = (outcome: Outcome | null, { target }: Run): Literal | null =>
  outcome?.kind === 'returned' && outcome.literal && !outcome.cut
    ? parseLiteral(outcome.value, target.language)
    : null;

/** Its type, as far as every spelling agrees. An object may be spelt as almost anything. */
export function sortOf(value: Literal): string | undefined {
  if (value.kind === 'call' || value.kind === 'member') return undefined;
  if ('items' in value || 'entries' in value) return 'collection';
  return /integer|float|complex/.test(value.kind) ? 'number' : value.kind;
}

/** In any order. Null unless both have items. */
export const sameItems = (real: Literal, other: Literal): boolean | null =>
  'items' in real && 'items' in other && real.kind !== 'call'
    ? likeness({ kind: 'set', items: real.items }, { kind: 'set', items: other.items })
    : null;

export const fieldOf = (value: Literal, key: string): Literal | undefined =>
  value.kind === 'map'
    ? value.entries.find(
        ([own]) => ('value' in own ? String(own.value) : 'name' in own && own.name) === key,
      )?.[1]
    : undefined;
