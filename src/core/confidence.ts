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

const IS_RIGHT: Record<string, boolean | undefined> = {
  right: true,
  wrong: false,
  'too-low': false,
  'too-high': false,
};

/** One for each figure that has a confidence and was judged right or wrong. */
export function stakesOf({ predicted, judgement }: Prediction): Stake[] {
  return FIGURES.flatMap((figure) => {
    const [confidence, judged] = [predicted?.confidence?.[figure.id], judgement?.[figure.id]];
    const right = IS_RIGHT[typeof judged === 'string' ? judged : (judged?.verdict ?? '')];
    return confidence === undefined || right === undefined ? [] : { figure, confidence, right };
  });
}

/** The surest first. */
export const wrongAndSure = (prediction: Prediction): Stake[] =>
  stakesOf(prediction)
    .filter(({ right, confidence }) => !right && confidence >= SURE)
    .sort((a, b) => b.confidence - a.confidence);
