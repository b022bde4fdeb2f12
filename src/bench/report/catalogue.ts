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
  listed(`${id}.accMean`, `Traces right, ${rule}`, accMean),
  listed(`${id}.accHard`, `Tasks fully right, ${rule}`, accHard),
];

const fit = (id: string, figures: Fit): Listed[] => [
  counted(`${id}.answers`, 'Answers', figures.answers),
  counted(`${id}.predicted`, 'Answers that give a figure', figures.predicted),
  listed(`${id}.logError`, 'Error (powers of 10)', figures.logError, 'number'),
  listed(`${id}.slope`, 'Slope of predicted on actual (1 is best)', figures.slope, 'number'),
  listed(`${id}.bias`, 'Offset of that line (powers of 10)', figures.bias, 'number'),
  counted(`${id}.judged`, 'Answers large enough to judge', figures.judged),
  listed(`${id}.withinTwofold`, 'Of those, within 2×', figures.withinTwofold),
];

/** The same groups and figures, in the same order, for every row. */
export function catalogue(row: ModelFigures): [group: string, figures: Listed[]][] {
  const { counts, outcome, lineCounts, checkpoints, allRight, calibration } = row;
  return [
    [
      'Trace',
      [
        ...accuracy('fair', 'notation forgiven', row.fair),
        ...accuracy('strict', 'as written', row.strict),
        ...accuracy('paper', "by CoCoNUT's rule", row.paper),
        listed('overBaseline', 'Traces right over baseline (points)', row.overBaseline, 'points'),
        listed('similarity', 'Likeness to the real trace (0 to 1)', row.similarity, 'number'),
        listed('gestalt', 'Steps in matching stretches (0 to 1)', row.gestalt, 'number'),
      ],
    ],
    [
      'Trace, calls that branch or loop',
      [
        ...accuracy('branching.fair', 'notation forgiven', row.branching.fair),
        ...accuracy('branching.strict', 'as written', row.branching.strict),
      ],
    ],
    [
      'The whole call',
      [
        counted('lineCounts.answers', 'Answers judged on counts', lineCounts.answers),
        listed('lineCounts.exact', 'Counts right', lineCounts.exact),
        listed('lineCounts.logError', 'Counts error (powers of 10)', lineCounts.logError, 'number'),
        counted('checkpoints.judged', 'Checkpoints judged', checkpoints.judged),
        counted('checkpoints.unjudged', 'Checkpoints not judged', checkpoints.unjudged),
        listed('checkpoints.right', 'Checkpoints right', checkpoints.right),
        listed('allRight.right', 'All right', allRight.right),
      ],
    ],
    [
      'Confidence',
      [
        counted('calibration.claims', 'Figures given with a confidence', calibration.claims),
        listed('calibration.wrongAndSure', 'Wrong and sure', calibration.wrongAndSure),
        listed('calibration.wrongWhenSure', 'Wrong when sure', calibration.wrongWhenSure),
        listed('calibration.brier', 'Confidence error (0 to 1)', calibration.brier, 'number'),
      ],
    ],
    [
      'Outcome',
      [
        listed('outcome.accuracy', 'Results right', outcome?.accuracy),
        listed('outcome.rightByWrongPath', 'Of those, by a wrong path', outcome?.rightByWrongPath),
        listed('outcome.testF1', 'Failing tests foreseen (0 to 1)', outcome?.testF1, 'number'),
        listed('outcome.raisedF1', 'Raising calls foreseen (0 to 1)', outcome?.raisedF1, 'number'),
        listed('outcome.exceptionClass', "Exceptions' classes right", outcome?.exceptionClass),
        listed('stdout.exact', "Scripts' outputs right", row.stdout.exact),
      ],
    ],
    ...AMOUNTS.flatMap(({ id }): [string, Listed[]][] => [
      [`${figureTitle(id)}, all calls`, fit(`${id}.all`, row[id].all)],
      [
        `${figureTitle(id)}, calls large enough to judge`,
        fit(`${id}.aboveFloor`, row[id].aboveFloor),
      ],
    ]),
    [
      'Hot spots',
      RANKINGS.flatMap(({ id, title }) => [
        listed(`hotSpots.${id}.ndcg`, `${title}, order (0 to 1)`, row.hotSpots[id].ndcg, 'number'),
        listed(
          `hotSpots.${id}.recall`,
          `${title}, the first is among the five named`,
          row.hotSpots[id].recall,
        ),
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
    ...Object.entries({
      'allRight.bySteps': row.allRight.bySteps,
      'checkpoints.byVisit': row.checkpoints.byVisit,
      'calibration.bins': row.calibration.bins,
    }).flatMap(([by, parts]) =>
      parts.map(({ name, right }) => listed(`${by}.${name}.right`, name, right)),
    ),
    ...Object.entries(row.errors).map(([kind, count]) => counted(`errors.${kind}`, kind, count)),
    ...row.brittleness.flatMap(({ variant, ...figures }) =>
      (['before', 'after', 'change'] as const).map((name) =>
        listed(`brittleness.${variant}.${name}`, variant, figures[name]),
      ),
    ),
  ];
}
