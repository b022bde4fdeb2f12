import type { HotFunction, HotLine } from './actual';
import { gate } from './gate/gate';
import { givenIn } from './gate/given';
import type { Judgement, Scores } from './judgement';
import { JUDGEABLE_SECONDS } from './limits';
import type { Answer, Prediction } from './prediction';
import type { Run } from './run';
import { judgeAmount, LOG_FLOORS } from './score/amounts';
import { judgeOutcome } from './score/outcome';
import { functionRanks, judgeRanking, lineRanks, type JudgedRanking } from './score/rankings';
import { judgeTrace } from './score/trace';
import type { Step } from './step';

const NO_SCORES: Scores = {
  traceExact: null,
  traceExactStrict: null,
  traceSimilarity: null,
  firstDivergence: null,
  threadsExact: null,
  outcomeCorrect: null,
  rightByWrongPath: null,
  memoryLogError: null,
  timeLogError: null,
  hotLineCorrect: null,
  hotLineNdcg: null,
  hotFunctionNdcg: null,
  allocLineNdcg: null,
  allocFunctionNdcg: null,
};

const asBoolean = (verdict: string): boolean | null =>
  verdict === 'right' ? true : verdict === 'wrong' ? false : null;

/** Scores an answer against what the run has measured so far, where that is fair. */
export function judge(run: Run, answer: Answer): Prediction {
  return gate(run, score(run, answer));
}

function score(run: Run, answer: Answer): Prediction {
  const { predicted } = answer;
  if (predicted === null) return { ...answer, scores: NO_SCORES, judgement: null };
  const { actual } = run;

  const trace = judgeTrace(run, predicted, answer.origin);
  const outcome = judgeOutcome(actual.outcome, predicted.outcome, run.target);
  const memory = judgeAmount(actual.peakBytes, predicted.peakBytes, {
    log: LOG_FLOORS.bytes,
    judgeable: run.runtime.memoryFloorBytes,
  });
  const time = judgeAmount(actual.seconds, predicted.seconds, {
    log: LOG_FLOORS.seconds,
    judgeable: JUDGEABLE_SECONDS,
  });
  const byLine = (measured: HotLine[], steps: Step[]): (number | null)[] =>
    lineRanks(measured, steps, run.sources);
  const hotLines = ranking(run, actual.hotLines, 'seconds', predicted.hotLines, byLine);
  const allocLines = ranking(run, actual.allocLines, 'bytes', predicted.allocLines, byLine);
  const hotFunctions = ranking(
    run,
    actual.hotFunctions,
    'seconds',
    predicted.hotFunctions,
    functionRanks,
  );
  const allocFunctions = ranking(
    run,
    actual.allocFunctions,
    'bytes',
    predicted.allocFunctions,
    functionRanks,
  );

  const outcomeCorrect = asBoolean(outcome);
  const traceExact = trace?.scores.traceExact ?? null;
  const scores: Scores = {
    ...NO_SCORES,
    ...trace?.scores,
    outcomeCorrect,
    rightByWrongPath:
      outcomeCorrect === null || traceExact === null ? null : outcomeCorrect && !traceExact,
    memoryLogError: memory.logError,
    timeLogError: time.logError,
    hotLineCorrect: asBoolean(hotLines.verdict.verdict),
    hotLineNdcg: hotLines.ndcg,
    hotFunctionNdcg: hotFunctions.ndcg,
    allocLineNdcg: allocLines.ndcg,
    allocFunctionNdcg: allocFunctions.ndcg,
  };
  const judgement: Judgement = {
    trace: trace?.verdict ?? null,
    outcome,
    memory: memory.verdict,
    time: time.verdict,
    hotLines: hotLines.verdict,
    hotFunctions: hotFunctions.verdict,
    allocLines: allocLines.verdict,
    allocFunctions: allocFunctions.verdict,
    given: outcome === 'right' ? givenIn(run, answer) : undefined,
  };
  return { ...answer, scores, judgement };
}

function ranking<Item extends HotLine | HotFunction, Name>(
  { actual }: Run,
  measured: Item[] | null,
  cost: 'seconds' | 'bytes',
  predicted: Name[] | null,
  ranksOf: (measured: Item[], predicted: Name[]) => (number | null)[],
): JudgedRanking {
  const unjudged = (verdict: 'not-predicted' | 'not-measured' | 'too-small'): JudgedRanking => ({
    verdict: { verdict, recall: null, ranks: predicted?.map(() => null) ?? [] },
    ndcg: null,
  });
  if (predicted === null) return unjudged('not-predicted');
  if (measured === null) {
    const short = actual.seconds !== null && actual.seconds < JUDGEABLE_SECONDS;
    return unjudged(short ? 'too-small' : 'not-measured');
  }
  if (measured.length === 0) return unjudged('too-small');
  return judgeRanking(
    measured.map((item) => item[cost] ?? 0),
    ranksOf(measured, predicted),
  );
}
