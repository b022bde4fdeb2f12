/** The columns of the leaderboard, and of the tables that follow it. */
import { SURE } from '../../core/confidence';
import type { Estimate } from '../figures/bootstrap';
import type { ModelFigures } from '../figures/model-figures';
import type { Unit } from './words';

export interface Headline {
  title: string;
  meaning: string;
  unit: Unit;
  of: (row: ModelFigures) => Estimate | null | undefined;
  /** How few answers it rests on, if some gave no figure. */
  basis?: (row: ModelFigures) => string;
}

const basisOf = ({ answers, predicted }: { answers: number; predicted: number }): string =>
  predicted > 0 && predicted < answers ? `on ${predicted} of ${answers}` : '';

export const OVER_BASELINE: Headline = {
  title: 'Over baseline (points)',
  meaning: "Traces right less baseline's, on the cases that were judged for both",
  unit: 'points',
  of: (row) => row.overBaseline,
};

export const HEADLINES = {
  leaderboard: [
    {
      title: 'Traces right',
      meaning:
        "Each task's share of right traces, averaged over tasks, with notation forgiven. CoCoNUT calls it Acc Mean",
      unit: 'share',
      of: (row) => row.fair.accMean,
    },
    OVER_BASELINE,
    {
      title: 'Counts right',
      meaning: "The share of long calls in which every line's number of steps is right",
      unit: 'share',
      of: (row) => row.lineCounts.exact,
    },
    {
      title: 'Checkpoints right',
      meaning: "The share of variables' values, asked at set visits to a loop, that are right",
      unit: 'share',
      of: (row) => row.checkpoints.right,
    },
    {
      title: 'Results right',
      meaning: 'The share of right results and exceptions',
      unit: 'share',
      of: (row) => row.outcome?.accuracy,
    },
    {
      title: 'Outputs right',
      meaning: 'The share of scripts whose printed output is right in every line that was asked',
      unit: 'share',
      of: (row) => row.stdout.exact,
    },
    {
      title: 'All right',
      meaning:
        'The share of answers with no mistake in the trace, counts, checkpoints, result or output',
      unit: 'share',
      of: (row) => row.allRight.right,
    },
  ],
  stricter: [
    {
      title: 'Tasks fully right',
      meaning: 'The share of tasks whose traces are all right. CoCoNUT calls it Acc Hard',
      unit: 'share',
      of: (row) => row.fair.accHard,
    },
    {
      title: 'Right as written',
      meaning: 'Traces right, with no notation forgiven',
      unit: 'share',
      of: (row) => row.strict.accMean,
    },
    {
      title: 'Right where code branches',
      meaning: 'Traces right, over the calls that branch or loop',
      unit: 'share',
      of: (row) => row.branching.fair.accMean,
    },
  ],
  amounts: [
    {
      title: 'Counts error (powers of 10)',
      meaning: "How far a line's count is off on average: 0.3 is twofold, and 1 is tenfold",
      unit: 'number',
      of: (row) => row.lineCounts.logError,
      basis: (row) => basisOf(row.lineCounts),
    },
    {
      title: 'Memory error (powers of 10)',
      meaning: 'How far the peak is off on average, over the calls large enough to judge',
      unit: 'number',
      of: (row) => row.memory.aboveFloor.logError,
      basis: (row) => basisOf(row.memory.aboveFloor),
    },
    {
      title: 'Time error (powers of 10)',
      meaning: 'How far the time is off on average, over the calls long enough to judge',
      unit: 'number',
      of: (row) => row.time.aboveFloor.logError,
      basis: (row) => basisOf(row.time.aboveFloor),
    },
    {
      title: 'Hot lines found (0 to 1)',
      meaning:
        'How well the five hottest lines are ranked: 1 is the best order. Papers call it NDCG@5',
      unit: 'number',
      of: (row) => row.hotSpots.hotLines.ndcg,
    },
  ],
  confidence: [
    {
      title: 'Wrong and sure',
      meaning: `Of the figures given with a confidence, the share that is wrong at ${SURE * 100}% or more`,
      unit: 'share',
      of: (row) => row.calibration.wrongAndSure,
    },
    {
      title: 'Wrong when sure',
      meaning: `Of the figures given at ${SURE * 100}% or more, the share that is wrong`,
      unit: 'share',
      of: (row) => row.calibration.wrongWhenSure,
    },
    {
      title: 'Confidence error (0 to 1)',
      meaning: 'The Brier score: 0 is perfect, and always saying 50% gives 0.25',
      unit: 'number',
      of: (row) => row.calibration.brier,
    },
  ],
} satisfies Record<string, Headline[]>;

/** Without the columns that no row has a figure for. */
export const headlinesFor = (
  part: keyof typeof HEADLINES,
  models: readonly ModelFigures[],
): Headline[] => HEADLINES[part].filter(({ of }) => models.some((row) => of(row)));
