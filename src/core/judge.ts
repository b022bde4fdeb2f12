import { isRight } from './confidence';
import { FIGURES } from './figures';
import { gate } from './gate/gate';
import { givenIn } from './gate/given';
import type { Judgement, Scores } from './judgement';
import { recordOf } from './lists';
import type { Answer, Prediction } from './prediction';
import type { Run } from './run';
import { contradictionsIn } from './score/contradictions';
import { ruleOf } from './score/rules';
import { isWholeScript } from './script';

const NO_SCORES: Scores = recordOf(
  FIGURES.flatMap<keyof Scores>(({ scores }) => scores),
  null,
);

/** Scores an answer against what the run has measured so far, where that is fair. */
export function judge(run: Run, answer: Answer): Prediction {
  return gate(run, score(run, answer));
}

function score(run: Run, answer: Answer): Prediction {
  const { predicted, origin } = answer;
  if (predicted === null) return { ...answer, scores: NO_SCORES, judgement: null };
  const [scores, judgement] = [{ ...NO_SCORES }, {} as Judgement];
  for (const figure of FIGURES) {
    const judged = ruleOf(figure).judge(figure, run, predicted, origin);
    Object.assign(scores, judged.scores);
    Object.assign(judgement, { [figure.id]: judged.verdict });
  }
  const { outcomeCorrect, stdoutExact, traceExact } = scores;
  // That a script ends normally says too little without its output.
  const result = outcomeCorrect && isWholeScript(run.target) ? stdoutExact : outcomeCorrect;
  if (result !== null && traceExact !== null) scores.rightByWrongPath = result && !traceExact;
  scores.hotLineCorrect = isRight(judgement.hotLines.verdict);
  judgement.given = judgement.outcome === 'right' ? givenIn(run, answer) : undefined;
  const contradictions = contradictionsIn(run, predicted);
  if (contradictions.length > 0) judgement.contradictions = contradictions;
  return { ...answer, scores, judgement };
}
