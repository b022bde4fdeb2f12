/** A comparison as a sequence of things to reveal. Pure. */
import type { Condition } from '../core/actual';
import { stepPairsOf, type StepPair } from '../check/report/view/step-pairs';
import type { Comparison, Figure } from '../check/report/view/types';
import type { Prose } from '../document/words';

export interface Slides {
  pairs: StepPair[];
  /** The first pair that differs. */
  divergence: number | null;
  /** Revealed one by one after the last pair. */
  figures: Figure[];
}

export function slidesOf({ steps, figures }: Comparison): Slides {
  const pairs = stepPairsOf(steps?.rows ?? []);
  const divergence = pairs.findIndex(({ verdict }) => verdict === 'differs');
  return {
    pairs,
    divergence: divergence < 0 ? null : divergence,
    figures: figures.filter(({ id, actual }) => id !== 'trace' && actual.state === 'value'),
  };
}

/** How a test came out: "`a < b` was `1 < 2`, so true." */
export function conditionProse(condition: Condition | undefined): Prose {
  if (!condition?.clause) return [];
  const { clause, values, result } = condition;
  const said = (text: string, code = false): Prose[number] => ({ text, code });

  if (values === '' || values === clause)
    return [said('The test of '), said(clause, true), said(` came out ${result}.`)];
  return [
    said(`The test was ${result}: `),
    said(clause, true),
    said(' was '),
    said(values, true),
    said('.'),
  ];
}
