/** The values of a few variables, deep into the call. */
import type { MeasuredCheckpoint } from '../actual';
import type { CheckpointsVerdict, CheckpointVerdict, Scores } from '../judgement';
import type { Predicted } from '../prediction';
import type { Run } from '../run';
import { judgeOutcome } from './outcome';

export interface JudgedCheckpoints {
  verdict: CheckpointsVerdict;
  scores?: Pick<Scores, 'checkpointsRight'>;
}

export function judgeCheckpoints(run: Run, predicted: Predicted): JudgedCheckpoints {
  const { checkpoints: said, checkpointsCut } = predicted;
  const measured = run.actual.checkpoints;
  const isAnswered = said !== null && Boolean(run.question?.checkpoints?.length);
  if (!isAnswered || !measured) {
    const verdict = isAnswered ? 'not-measured' : 'not-predicted';
    return { verdict: { verdict, right: 0, judged: 0, items: [] } };
  }
  return checkpointsFrom(
    measured.map((real) => ({
      id: real.id,
      ...(said[real.id] === undefined && checkpointsCut && real.state === 'value'
        ? { verdict: 'unanswered' }
        : judgeOne(run, real, said[real.id])),
    })),
  );
}

/** To leave out a visit that comes is to miss it. Else the hard ones could be skipped. */
function judgeOne(
  { target }: Run,
  real: MeasuredCheckpoint,
  said: string | null | undefined,
): Omit<CheckpointVerdict, 'id'> {
  if (real.state === 'unreached') return { verdict: said == null ? 'unreached' : 'wrong' };
  if (real.value === null) return { verdict: 'not-judged', reason: real.reason };
  // In JavaScript, `null` is also a value, and an answer may not have quoted it.
  if (said == null) return { verdict: said === null && real.value === 'null' ? 'right' : 'wrong' };
  const verdict = judgeOutcome(
    { kind: 'returned', value: real.value, literal: true, cut: false },
    { kind: 'returned', value: said },
    { language: target.language },
  );
  // One scalar can be written out, so a sum that is left to work out is no answer.
  return { verdict: verdict === 'right' ? 'right' : 'wrong' };
}

/** A visit that rightly never comes earns nothing: most would be had by saying null throughout. */
export function checkpointsFrom(items: CheckpointVerdict[]): JudgedCheckpoints {
  const count = (verdict: CheckpointVerdict['verdict']): number =>
    items.filter((item) => item.verdict === verdict).length;
  const [right, wrong, unanswered] = [count('right'), count('wrong'), count('unanswered')];
  const verdict = wrong > 0 ? 'wrong' : unanswered > 0 ? 'cut' : right > 0 ? 'right' : 'not-scored';
  return {
    verdict: { verdict, right, judged: right + wrong, items },
    scores: {
      checkpointsRight: verdict === 'right' || verdict === 'wrong' ? right / (right + wrong) : null,
    },
  };
}
