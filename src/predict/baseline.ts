import { guessFromStructure } from '../core/baseline';
import { answerFrom } from '../core/answer';
import type { Predictor } from './predictor';

/** A guess from the code's structure. Its `origin` tells every view to say that it is no model. */
export const baselinePredictor: Predictor = {
  model: 'baseline',
  asksNoModel: true,
  predict: (run) =>
    Promise.resolve(
      answerFrom({ model: 'baseline', origin: 'baseline', predicted: guessFromStructure(run) }),
    ),
};
