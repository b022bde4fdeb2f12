import type { AlignedStep, Judgement, Scores, TraceVerdict, Unjudged } from '../judgement';
import type { Prediction } from '../prediction';
import type { Run } from '../run';
import { placeOfStep } from '../step';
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
  // A trace that is wrong before chance comes in is not wrong again after that.
  const stop = run.actual.chance?.step ?? null;
  if (stop !== null && judgement?.trace?.divergence)
    judgement.trace = neutralFrom(run, judgement.trace, stop, true);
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
  const { alignment, lines } = neutralFrom(run, trace, stop, false);
  const matched = Math.min(trace.matched, stop);
  return { ...trace, verdict: 'not-judged', matched, extra: 0, divergence: null, alignment, lines };
}

/** No row or line is right or wrong for what happens from step `stop` on. */
function neutralFrom(
  run: Run,
  trace: TraceVerdict,
  stop: number,
  keepsMistakes: boolean,
): TraceVerdict {
  const isMistake = ({ kind }: AlignedStep): boolean => kind === 'missed' || kind === 'extra';
  const found = trace.alignment.findIndex(({ actual }) => actual !== null && actual >= stop);
  const end = found < 0 ? trace.alignment.length : found;
  const stands = (at: number): boolean => keepsMistakes && at < end;
  const placesOf = (rows: AlignedStep[]): Set<number | null> =>
    new Set(rows.map(({ step }) => placeOfStep(step, run.sources)));
  const mistaken = placesOf(trace.alignment.filter((row, at) => isMistake(row) && stands(at)));
  const later = placesOf(trace.alignment.slice(end));
  return {
    ...trace,
    alignment: trace.alignment.map((row, at) =>
      isMistake(row) && !stands(at) ? { ...row, kind: 'not-judged' } : row,
    ),
    lines: trace.lines.map((line) => {
      const place = placeOfStep(`${line.file}:${line.line}`, run.sources);
      const agreed = line.verdict === 'agrees' && !later.has(place);
      return agreed || line.verdict === 'outside' || mistaken.has(place)
        ? line
        : { ...line, verdict: 'not-judged' };
    }),
  };
}
