import { isWrongAndSure } from '../figures/calibration';
import { isRightByWrongPath } from '../figures/resources';
import { amounts } from '../figures/result';
import type { JudgedCase } from '../figures/summary';
import { wrongParts } from '../figures/whole-call';
import { callText } from '../../check/report/call';
import { AMOUNTS, idsOf } from '../../core/figures';
import { abbreviate } from '../../core/format';
import { amountIn } from '../../core/peak';
import type { CaseRow } from './view';

export function caseRow(
  { facts, variant, run, answers }: JudgedCase,
  overlay: CaseRow['overlay'],
): CaseRow {
  const { id, topic, language, steps, callSteps } = facts;
  let predictions = 0;
  return {
    ...{ id, variant, topic, language, steps, callSteps, overlay },
    call: abbreviate(callText(run.target), 120),
    ...amounts((figure) => amountIn(run.actual, figure)),
    answers: answers.map(({ row, result, prediction }) => {
      const { status, trace, unjudged } = result;
      const missing = status === 'endpoint-failed' || status === 'not-asked';
      const setAside = idsOf(AMOUNTS).filter((figure) => unjudged[figure]);
      const scored = trace === null ? 'not-scored' : (trace.error ?? 'right');
      const alsoWrong = wrongParts(result).filter((figure) => figure !== 'trace');
      return {
        row,
        prediction: prediction ? predictions++ : null,
        verdict: unjudged.trace ? 'not-judged' : missing ? status : scored,
        reason: unjudged.trace,
        setAside: setAside.length > 0 ? setAside : undefined,
        byWrongPath: isRightByWrongPath(result) || undefined,
        alsoWrong: alsoWrong.length > 0 ? alsoWrong : undefined,
        wrongAndSure: result.claims.some(isWrongAndSure) || undefined,
        ...amounts(({ field }) => result[field]),
      };
    }),
  };
}
