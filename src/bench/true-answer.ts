/** The answer that is right in every field, and what the gate makes of it. */
import { answerFrom, NOTHING_PREDICTED } from '../core/answer';
import { FIGURES } from '../core/figures';
import { judge } from '../core/judge';
import type { Predicted, Prediction } from '../core/prediction';
import type { Run } from '../core/run';
import { ruleOf } from '../core/score/rules';

/** What was not measured is left out. */
export function trueReply(run: Run): Partial<Predicted> {
  const { threads = [] } = run.question ?? {};
  const fields = FIGURES.flatMap<readonly [string, unknown]>((figure) => [
    [figure.field, ruleOf(figure).truth(figure, run)],
    ...(figure.kind === 'trace' && threads.length > 0 ? [['threads', threads] as const] : []),
  ]);
  return Object.fromEntries(fields.filter(([, value]) => value !== undefined));
}

/** A figure that is not judged even here is one that no answer could get right. */
export function judgeTruth(run: Run, instead: Partial<Predicted> = {}): Prediction {
  const predicted = { ...NOTHING_PREDICTED, ...trueReply(run), ...instead };
  return judge(run, answerFrom({ model: 'truth', origin: 'supplied', predicted }));
}
