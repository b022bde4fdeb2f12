import type { Cliff } from '../study';
import { formatCount, plural } from '../../core/format';
import { modelLabel } from '../../check/report/summary';
import { quietSection, table, widgetsFor } from '../../document/blocks';
import { chooser, leftOutText, VERDICT_HEADER, verdictCells } from './cells';
import type { CliffPoint, StudyView, StudyWidgets } from './types';

export function cliffView(cliff: Cliff): StudyView {
  const { name, cap, points, stopped } = cliff;
  const first = points[0]!.run;
  const capped = points.find(({ run }) => run.question?.cut && run.question.steps.length === cap);
  return {
    title: 'Find the cliff',
    notes: [
      capped &&
        `From ${name} = ${capped.size}, only the first ${plural(cap, 'step')} were asked for.`,
      stopped,
    ].filter((note) => typeof note === 'string'),
    models: first.predictions.map((prediction, index) =>
      sectionOf(cliff, modelLabel(prediction), index),
    ),
    runLabels: points.map(({ size }) => `${name} = ${size}`),
  };
}

/** `index` is that of a model. */
export function curveOf({ points }: Cliff, index: number): CliffPoint[] {
  return points.map(({ size, run }): CliffPoint => {
    const prediction = run.predictions[index];
    const trace = prediction?.judgement?.trace;
    const asked = run.question?.steps.length ?? 0;
    const unbroken = trace?.verdict === 'cut' ? trace.matched : asked;
    return {
      size,
      asked,
      capped: run.question?.cut ?? false,
      reached:
        trace && trace.verdict !== 'not-judged' ? (trace.divergence?.index ?? unbroken) : null,
      result: prediction?.scores.outcomeCorrect ?? null,
    };
  });
}

function sectionOf(cliff: Cliff, label: string, index: number): StudyView['models'][number] {
  const { name, cap } = cliff;
  const curve = curveOf(cliff, index);
  const rows = cliff.points.map(({ size, run }, at) => [
    chooser(formatCount(size), { run: at, prediction: index }),
    `${formatCount(curve[at]!.asked)}${curve[at]!.capped ? ' (cap)' : ''}`,
    ...verdictCells(run, run.predictions[index]),
  ]);
  const columns = [
    ...[name, 'Steps asked'].map((title) => ({ title, right: true })),
    ...VERDICT_HEADER,
  ];
  return {
    label,
    finding:
      findingOf(cliff, index) +
      leftOutText(
        cliff.points.map(({ run }) => run.predictions[index]),
        (runs) => `at ${name} = ${runs.map((at) => cliff.points[at]!.size).join(', ')}`,
      ),
    evidence: [
      widgetsFor<StudyWidgets>()('cliff', { curve, name, cap }),
      quietSection(
        `sizes-${index}`,
        'At each size',
        table({ label: `${label}, at each size`, columns, rows }),
      ),
    ],
  };
}

function findingOf({ name, points }: Cliff, index: number): string {
  const judged = points.filter(({ run }) => run.predictions[index]?.scores.traceExact != null);
  const isRight = ({ run }: Cliff['points'][number]): boolean =>
    run.predictions[index]!.scores.traceExact!;
  const at = ({ size, run }: Cliff['points'][number]): string =>
    `${name} = ${size} (${plural(run.question?.steps.length ?? 0, 'step')})`;
  const isSetAside = points.some(({ run }) => run.predictions[index]?.unjudged?.trace);
  if (judged.length === 0)
    return isSetAside ? 'No trace could be judged.' : 'It gave no whole trace at any size.';
  const fall = judged.findIndex((point) => !isRight(point));
  if (fall < 0)
    return `No cliff: every whole trace that ${isSetAside ? 'was judged' : 'it gave'} is right, up to ${at(judged.at(-1)!)}.`;
  const recovers = judged
    .slice(fall)
    .filter(isRight)
    .map(({ size }) => size);
  const again =
    recovers.length > 0 ? ` It is right again at ${name} = ${recovers.join(', ')}.` : '';
  if (fall === 0) return `The trace is already wrong at ${at(judged[0]!)}.${again}`;
  return `The trace is right up to ${at(judged[fall - 1]!)}, and wrong at ${at(judged[fall]!)}.${again}`;
}
