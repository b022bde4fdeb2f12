/** Every figure of a row, by name: for figures.csv, and for the page's full table. */
import type { Accuracy } from '../figures/accuracy';
import type { Estimate } from '../figures/bootstrap';
import type { Fit } from '../figures/resources';
import type { ModelFigures } from '../figures/model-figures';
import { AMOUNTS, FIGURE_IDS, RANKINGS } from '../../core/figures';
import { figureTitle, type Unit } from './words';

export interface Listed {
  /** Its path in summary.json. */
  id: string;
  label: string;
  unit: Unit;
  estimate: Estimate | null;
}

const listed = (
  id: string,
  label: string,
  estimate: Estimate | null | undefined,
  unit: Unit = 'share',
): Listed => ({
  id,
  label,
  unit,
  estimate: estimate ?? null,
});

const counted = (id: string, label: string, value: number | undefined): Listed =>
  listed(id, label, value === undefined ? null : { value, low: null, high: null }, 'count');

const accuracy = (id: string, rule: string, { accMean, accHard }: Accuracy): Listed[] => [
  listed(`${id}.accMean`, `Acc Mean, ${rule}`, accMean),
  listed(`${id}.accHard`, `Acc Hard, ${rule}`, accHard),
];

const fit = (id: string, figures: Fit): Listed[] => [
  counted(`${id}.answers`, 'Answers', figures.answers),
  counted(`${id}.predicted`, 'Answers that give a figure', figures.predicted),
  listed(`${id}.logError`, 'Mean absolute error of log10', figures.logError, 'number'),
  listed(`${id}.slope`, 'Slope', figures.slope, 'number'),
  listed(`${id}.bias`, 'Bias', figures.bias, 'number'),
  counted(`${id}.judged`, 'Answers large enough to judge', figures.judged),
  listed(`${id}.withinTwofold`, 'Of those, within 2×', figures.withinTwofold),
];

/** The same groups and figures, in the same order, for every row. */
export function catalogue(row: ModelFigures): [group: string, figures: Listed[]][] {
  const { counts, outcome } = row;
  return [
    [
      'Trace',
      [
        ...accuracy('fair', 'fair', row.fair),
        ...accuracy('strict', 'strict', row.strict),
        ...accuracy('paper', "by CoCoNUT's rule", row.paper),
        listed('overBaseline', 'Acc Mean over baseline, in points', row.overBaseline, 'points'),
        listed('similarity', 'Similarity', row.similarity, 'number'),
        listed('gestalt', 'Gestalt over steps', row.gestalt, 'number'),
      ],
    ],
    [
      'Trace, calls that branch or loop',
      [
        ...accuracy('branching.fair', 'fair', row.branching.fair),
        ...accuracy('branching.strict', 'strict', row.branching.strict),
      ],
    ],
    [
      'Outcome',
      [
        listed('outcome.accuracy', 'Right result', outcome?.accuracy),
        listed('outcome.rightByWrongPath', 'Of those, by a wrong path', outcome?.rightByWrongPath),
        listed('outcome.testF1', 'F1 for a test not passing', outcome?.testF1, 'number'),
        listed('outcome.raisedF1', 'F1 for a call raising', outcome?.raisedF1, 'number'),
        listed('outcome.exceptionClass', "Right exception's class", outcome?.exceptionClass),
      ],
    ],
    ...AMOUNTS.flatMap(({ id }): [string, Listed[]][] => [
      [`${figureTitle(id)}, all calls`, fit(`${id}.all`, row[id].all)],
      [`${figureTitle(id)}, calls above the floor`, fit(`${id}.aboveFloor`, row[id].aboveFloor)],
    ]),
    [
      'Hot spots',
      RANKINGS.flatMap(({ id, title }) => [
        listed(`hotSpots.${id}.ndcg`, `${title}, NDCG@5`, row.hotSpots[id].ndcg, 'number'),
        listed(`hotSpots.${id}.recall`, `${title}, Recall@5`, row.hotSpots[id].recall),
      ]),
    ],
    [
      'Not judged, and in no average',
      FIGURE_IDS.map((name) => counted(`unjudged.${name}`, figureTitle(name), row.unjudged[name])),
    ],
    [
      'Answers',
      [
        counted('counts.answered', 'Read', counts.answered),
        counted('counts.cut', 'Of those, cut', counts.cut),
        counted('counts.unreadable', 'Unreadable', counts.unreadable),
        counted('counts.endpointFailures', 'Failed at the endpoint', counts.endpointFailures),
        counted('counts.notAsked', 'Not asked', counts.notAsked),
        counted('tokens.prompt', 'Prompt tokens', row.tokens?.prompt),
        counted('tokens.reply', 'Reply tokens', row.tokens?.reply),
      ],
    ],
  ];
}

/** The figures whose names depend on the suite. */
export function breakdowns(row: ModelFigures): Listed[] {
  return [
    ...(['byLength', 'byTopic', 'byLanguage'] as const).flatMap((by) =>
      row[by].flatMap(({ name, fair, strict }) => [
        listed(`${by}.${name}.fair`, name, fair),
        listed(`${by}.${name}.strict`, name, strict),
      ]),
    ),
    ...Object.entries(row.errors).map(([kind, count]) => counted(`errors.${kind}`, kind, count)),
    ...row.brittleness.flatMap(({ variant, ...figures }) =>
      (['before', 'after', 'change'] as const).map((name) =>
        listed(`brittleness.${variant}.${name}`, variant, figures[name]),
      ),
    ),
  ];
}

export interface Headline {
  title: string;
  meaning: string;
  unit: Unit;
  of: (row: ModelFigures) => Estimate | null | undefined;
  /** How few answers it rests on, if some gave no figure. */
  basis?: (row: ModelFigures) => string;
}

const basisOf = ({ answers, predicted }: Fit): string =>
  predicted > 0 && predicted < answers ? `on ${predicted} of ${answers}` : '';

/** The leaderboard's columns. */
export const HEADLINES: readonly Headline[] = [
  {
    title: 'Acc Mean',
    meaning: "Each task's share of right traces, averaged over tasks, with notation forgiven",
    unit: 'share',
    of: (row) => row.fair.accMean,
  },
  {
    title: 'Acc Hard',
    meaning: 'The share of tasks whose traces are all right',
    unit: 'share',
    of: (row) => row.fair.accHard,
  },
  {
    title: 'Strict',
    meaning: 'Acc Mean with nothing forgiven',
    unit: 'share',
    of: (row) => row.strict.accMean,
  },
  {
    title: 'Branching',
    meaning: 'Acc Mean over the calls that branch or loop',
    unit: 'share',
    of: (row) => row.branching.fair.accMean,
  },
  {
    title: 'Result',
    meaning: 'The share of right results and exceptions',
    unit: 'share',
    of: (row) => row.outcome?.accuracy,
  },
  {
    title: 'Memory error',
    meaning: 'Mean absolute error of log10, over calls large enough to judge: 1 is tenfold',
    unit: 'number',
    of: (row) => row.memory.aboveFloor.logError,
    basis: (row) => basisOf(row.memory.aboveFloor),
  },
  {
    title: 'Time error',
    meaning: 'Mean absolute error of log10, over calls long enough to judge: 1 is tenfold',
    unit: 'number',
    of: (row) => row.time.aboveFloor.logError,
    basis: (row) => basisOf(row.time.aboveFloor),
  },
  {
    title: 'Hot lines',
    meaning: 'NDCG@5 of the lines ranked by time: 1 is the best order',
    unit: 'number',
    of: (row) => row.hotSpots.hotLines.ndcg,
  },
];

/** Without the columns that no row has a figure for. */
export const headlinesFor = (models: readonly ModelFigures[]): Headline[] =>
  HEADLINES.filter(({ of }) => models.some((row) => of(row)));
