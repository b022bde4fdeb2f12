import type { Cliff } from '../study';
import { FIGURE } from '../../core/figures';
import { formatCount, plural } from '../../core/format';
import { modelLabel } from '../../check/report/summary';
import { figuresOf } from '../../check/report/view/figures';
import {
  code,
  dim,
  prose,
  quietSection,
  table,
  widgetsFor,
  type Blocks,
} from '../../document/blocks';
import { edgeOf, failureIn, holdsIn, smallestFailure, type Point } from '../failure';
import { chooser, leftOutText, VERDICT_HEADER, verdictCells } from './cells';
import type { CliffPoint, StudyView, StudyWidgets } from './types';

export function cliffView(cliff: Cliff): StudyView {
  const { name, cap, points, stopped, search } = cliff;
  const smallest = smallestFailure(cliff);
  const first = points[0]!.run;
  const capped = points.find(({ run }) => run.question?.cut && run.question.steps.length === cap);
  return {
    title: 'Find the cliff',
    notes: [
      search?.what ? `${name} is ${search.what}.` : null,
      search &&
        `Foretrace chose the sizes, within ${plural(search.requests, 'request')} to each model and ${plural(search.mostSteps, 'step')}.`,
      capped &&
        `From ${name} = ${capped.size}, only the first ${plural(cap, 'step')} were asked for in order.`,
      stopped,
    ].filter((note) => typeof note === 'string'),
    models: first.predictions.map((prediction, index) =>
      sectionOf(cliff, modelLabel(prediction), index),
    ),
    opensAt: smallest && {
      run: points.findIndex(({ run }) => run === smallest.run),
      prediction: smallest.index,
    },
    runLabels: points.map(({ size }) => `${name} = ${size}`),
  };
}

/** `index` is that of a model. */
export function curveOf({ points }: Cliff, index: number): CliffPoint[] {
  return points.map(({ size, run }): CliffPoint => {
    const prediction = run.predictions[index];
    const trace = prediction?.judgement?.trace;
    const asked = run.question?.steps.length ?? 0;
    const holds = holdsIn(run, index);
    const unbroken = trace?.verdict === 'cut' ? trace.matched : asked;
    return {
      size,
      asked,
      capped: run.question?.cut ?? false,
      reached:
        trace && trace.verdict !== 'not-judged'
          ? (trace.divergence?.index ?? unbroken)
          : !trace && holds === false
            ? 0
            : null,
      holds,
    };
  });
}

function sectionOf(cliff: Cliff, label: string, index: number): StudyView['models'][number] {
  const { name, cap } = cliff;
  const curve = curveOf(cliff, index);
  const figures = cliff.points.map(({ run }) => figuresOf(run, run.predictions[index]));
  const whole = (['counts', 'checkpoints'] as const).filter((wanted) =>
    cliff.points.some(({ run }) => run.predictions[index]?.predicted?.[wanted]),
  );
  const rows = cliff.points.map(({ size, run }, at) => [
    chooser(formatCount(size), { run: at, prediction: index }),
    formatCount(run.question?.scopeSteps ?? 0),
    `${formatCount(curve[at]!.asked)}${curve[at]!.capped ? ' (cap)' : ''}`,
    ...verdictCells(run, run.predictions[index]),
    ...whole.map((wanted) => figures[at]!.find(({ id }) => id === wanted)?.verdict),
  ]);
  const columns = [
    ...[name, 'Steps', 'Steps asked'].map((title) => ({ title, right: true })),
    ...VERDICT_HEADER,
    ...whole.map((id) => FIGURE[id].title),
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
      failingCall(cliff, index),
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
  const at = ({ size, run }: Point): string =>
    `${name} = ${size} (${plural(run.question?.scopeSteps ?? 0, 'step')})`;
  const { held, failed } = edgeOf(points, index);
  if (failed === undefined)
    return held
      ? `No cliff up to ${at(held)}: every answer that was judged is right.`
      : 'No trace could be judged.';
  const recovers = points.filter(({ size, run }) => size > failed.size && holdsIn(run, index));
  const again =
    recovers.length > 0
      ? ` It is right again at ${name} = ${recovers.map(({ size }) => size).join(', ')}.`
      : '';
  const how = `${at(failed)} ${failureIn(failed.run, index)}.${again}`;
  return held ? `It is right up to ${at(held)}. At ${how}` : `Already at ${how}`;
}

/** The call to take away, with its set-up. */
function failingCall({ points }: Cliff, index: number): Blocks {
  const { target } = edgeOf(points, index).failed?.run ?? {};
  if (!target?.call) return null;
  const text = [target.setup, target.call].filter(Boolean).join('\n');
  return [
    prose(dim('The smallest call on which it failed:')),
    code('The smallest failing call', text),
  ];
}
