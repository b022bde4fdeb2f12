import type { Run } from '../../../core/run';
import { modelLabel, summaryLine } from '../summary';
import { checkpointsOf } from './checkpoints';
import { countedLines } from './counts';
import { figuresOf } from './figures';
import { listingsOf } from './listings';
import { SourceLines } from './spots';
import { divergenceOf, stepsOf } from './steps';
import type { Comparison } from './types';

/** One for each prediction, in order; with none, one of the run alone. */
export function comparisonsOf(run: Run, lines = new SourceLines(run)): Comparison[] {
  return (run.predictions.length > 0 ? run.predictions : [undefined]).map((prediction) => {
    const divergence = divergenceOf(lines, prediction);
    return {
      prediction,
      model: prediction ? modelLabel(prediction) : null,
      summary: summaryLine(run, prediction, { reasons: false }),
      figures: figuresOf(run, prediction),
      divergence,
      checkpoints: checkpointsOf(run, prediction),
      counts: countedLines(run, prediction),
      listings: listingsOf(run, lines, prediction, divergence),
      steps: stepsOf(run, lines, prediction?.judgement?.trace ?? null),
    };
  });
}
