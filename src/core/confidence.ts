/** How sure an answer said it was of each figure, beside how that came out. */
import { FIGURES, type Figure } from './figures';
import type { Prediction } from './prediction';

/** From this probability on, an answer is sure. */
export const SURE = 0.8;

export interface Stake {
  figure: Figure;
  confidence: number;
  right: boolean;
}

/** Null for a verdict that is neither right nor wrong, such as one that was not judged. */
export const isRight = (verdict: string | undefined): boolean | null =>
  verdict === 'right'
    ? true
    : ['wrong', 'too-low', 'too-high'].includes(verdict ?? '')
      ? false
      : null;

/** One for each figure that has a confidence and was judged right or wrong. */
export function stakesOf({ predicted, judgement }: Prediction): Stake[] {
  return FIGURES.flatMap((figure) => {
    const [confidence, judged] = [predicted?.confidence?.[figure.id], judgement?.[figure.id]];
    const right = isRight(typeof judged === 'string' ? judged : judged?.verdict);
    return confidence === undefined || right === null ? [] : { figure, confidence, right };
  });
}

/** The surest first. */
export const wrongAndSure = (prediction: Prediction): Stake[] =>
  stakesOf(prediction)
    .filter(({ right, confidence }) => !right && confidence >= SURE)
    .sort((a, b) => b.confidence - a.confidence);
