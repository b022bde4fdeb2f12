/** Apart from the schemas, so that a page can make an answer without loading zod. */
import type { Answer, Predicted, Prediction } from './prediction';
import type { Run } from './run';
import { fieldsOf, FIGURES } from './figures';
import { recordOf } from './lists';

/** The names of those who gave none. A saved run holds them as `model`. */
export const UNNAMED = { supplied: 'supplied reply', person: 'You' } as const;

export const NOTHING_PREDICTED: Predicted = {
  ...recordOf(fieldsOf(FIGURES), null),
  traceCut: false,
  threads: null,
  confidence: null,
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
