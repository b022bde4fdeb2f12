/** Apart from the schemas, so that a page can make an answer without loading zod. */
import type { Answer, Predicted, Prediction } from './prediction';
import type { Run } from './run';

export const NOTHING_PREDICTED: Predicted = {
  trace: null,
  traceCut: false,
  threads: null,
  outcome: null,
  peakBytes: null,
  seconds: null,
  hotLines: null,
  hotFunctions: null,
  allocLines: null,
  allocFunctions: null,
};

export const firstAnswered = ({ predictions }: Run): Prediction | undefined =>
  predictions.find(({ predicted }) => predicted !== null) ?? predictions[0];

/** An answer with only the given fields filled in. */
export function answerFrom(fields: Pick<Answer, 'model' | 'origin'> & Partial<Answer>): Answer {
  return {
    error: null,
    errorKind: null,
    prompt: null,
    promptStyle: null,
    reply: null,
    reasoning: null,
    predicted: null,
    warnings: [],
    cached: false,
    usage: null,
    ...fields,
  };
}
