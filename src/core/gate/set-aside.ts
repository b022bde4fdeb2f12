import type { Judgement, Scores, TraceVerdict, Unjudged } from '../judgement';
import type { Prediction } from '../prediction';
import type { Run } from '../run';
import { FIGURES, type Figure } from '../vocabulary';

const SCORES_OF: Record<Figure, (keyof Scores)[]> = {
  trace: [
    'traceExact',
    'traceExactStrict',
    'traceSimilarity',
    'firstDivergence',
    'threadsExact',
    'rightByWrongPath',
  ],
  outcome: ['outcomeCorrect', 'rightByWrongPath'],
  memory: ['memoryLogError'],
  time: ['timeLogError'],
  hotLines: ['hotLineCorrect', 'hotLineNdcg'],
  hotFunctions: ['hotFunctionNdcg'],
  allocLines: ['allocLineNdcg'],
  allocFunctions: ['allocFunctionNdcg'],
};

/** These already say that nothing was compared. */
const isOpen = (verdict: string): boolean =>
  verdict === 'not-predicted' || verdict === 'not-measured' || verdict === 'not-scored';

/** The prediction with no score and a neutral verdict for each figure that is not judged. */
export function setAside(run: Run, prediction: Prediction, unjudged: Unjudged): Prediction {
  const scores = { ...prediction.scores };
  const judgement = prediction.judgement && { ...prediction.judgement };
  for (const figure of FIGURES.filter((name) => name in unjudged)) {
    for (const score of SCORES_OF[figure]) scores[score] = null;
    if (judgement) neutralize(run, judgement, figure);
  }
  return { ...prediction, scores, judgement, unjudged };
}

function neutralize(run: Run, judgement: Judgement, figure: Figure): void {
  const verdict = 'not-judged';
  if (figure === 'trace') judgement.trace &&= neutralTrace(run, judgement.trace);
  else if (figure === 'outcome')
    judgement.outcome = isOpen(judgement.outcome) ? judgement.outcome : verdict;
  else if (isOpen(judgement[figure].verdict)) return;
  else if (figure === 'memory' || figure === 'time') judgement[figure] = { verdict, factor: null };
  else judgement[figure] = { ...judgement[figure], verdict, recall: null };
}

function neutralTrace(run: Run, trace: TraceVerdict): TraceVerdict {
  const stop = Math.min(trace.divergence?.index ?? Infinity, run.actual.chance?.step ?? Infinity);
  return {
    verdict: 'not-judged',
    matched: Math.min(trace.matched, stop),
    asked: trace.asked,
    extra: 0,
    alignment: trace.alignment.map((row) =>
      row.kind === 'missed' || row.kind === 'extra' ? { ...row, kind: 'not-judged' } : row,
    ),
    divergence: null,
    lines: trace.lines.map((line) =>
      line.verdict === 'agrees' || line.verdict === 'outside'
        ? line
        : { ...line, verdict: 'not-judged' },
    ),
  };
}
