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

const worthOf = ({ predicted, interrupted }: Answer): number =>
  predicted === null ? 0 : interrupted ? 1 : 2;

/** Whether an answer may take the place of an earlier one of its name. A failed request may not. */
export const supersedes = (later: Answer, earlier: Answer): boolean =>
  worthOf(later) >= worthOf(earlier);

/** All of both lists, but only one of a name that both have. That stays in its earlier place. */
export function mergedAnswers<One extends Answer>(
  earlier: readonly One[],
  later: readonly One[],
): One[] {
  const rest = [...later];
  const settled = earlier.map((old) => {
    const at = rest.findIndex(({ model }) => model === old.model);
    const [next] = at < 0 ? [] : rest.splice(at, 1);
    return next && supersedes(next, old) ? next : old;
  });
  return [...settled, ...rest];
}

/** Why a request gave no whole answer. */
export const failureOf = ({ error, interrupted }: Answer): string | null =>
  error ?? (interrupted ? 'The connection broke. Try again.' : null);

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
