/** The shares that are set out against a depth. A page may import this. */
import type { ModelFigures } from '../figures/model-figures';
import type { Depth } from '../figures/whole-call';

interface Curve {
  title: string;
  /** What a bucket's range counts, and what a share is of. */
  unit: string;
  of: string;
  caption: string;
  points: (row: ModelFigures) => Depth[];
}

export const CURVES = {
  steps: {
    title: 'All right, by steps in the call',
    unit: 'steps',
    of: 'case',
    caption: 'The share of answers with no mistake in the trace, counts, checkpoints or result.',
    points: (row) => row.allRight.bySteps,
  },
  visits: {
    title: 'Checkpoints right, by visits to the line',
    unit: 'visits',
    of: 'value',
    caption:
      "The share of variables' values that are right, by how deep into a loop they were asked.",
    points: (row) => row.checkpoints.byVisit,
  },
  length: {
    title: 'Traces right, by steps asked',
    unit: 'steps',
    of: 'case',
    caption: 'The share of calls whose trace is right.',
    points: (row) =>
      row.byLength.map(({ name, answers, unjudged, fair }) => ({
        name,
        judged: answers,
        unjudged,
        right: fair,
      })),
  },
} satisfies Record<string, Curve>;
export type CurveName = keyof typeof CURVES;

/** For each bucket, the most that any row has there for one sample. */
export function bucketsOf(
  { models, samples }: { models: readonly ModelFigures[]; samples: number },
  curve: CurveName,
): { name: string; size: number }[] {
  const { points } = CURVES[curve];
  return points(models[0]!).map(({ name }, at) => {
    const sizes = models.map((row) => {
      const { judged, unjudged } = points(row)[at]!;
      return Math.ceil((judged + unjudged) / (row.prompt === null ? 1 : samples));
    });
    return { name, size: Math.max(...sizes) };
  });
}
