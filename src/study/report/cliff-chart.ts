import { areaY, dot, line, ruleY, text } from '@observablehq/plot';
import { formatCount } from '../../core/format';
import { chart, COLOURS } from '../../document/page/chart';
import { h } from '../../document/page/dom';
import type { CliffPoint, StudyWidgets } from './types';

const HEIGHT = 280;

/** The steps asked at each size, and how many of them came before the first divergence. */
export function cliffChart({ curve, name, cap }: StudyWidgets['cliff']): HTMLElement {
  const answered = curve.filter(({ reached }) => reached !== null);
  const isCapped = curve.some(({ capped, asked }) => capped && asked === cap);
  const label = answered
    .map(({ size, reached, asked }) => `${name} = ${size}: ${reached} of ${asked} steps right`)
    .join('. ');
  const holding = (right: boolean | null): CliffPoint[] =>
    answered.filter((point) => point.holds === right);
  const [x, y] = ['size', 'reached'];
  const drawing = chart(label || 'No trace was judged.', HEIGHT, () => ({
    marginLeft: 48,
    marginTop: 28,
    marginBottom: 40,
    x: { type: 'point', label: name, tickFormat: formatCount, padding: 0.25 },
    y: {
      type: 'sqrt',
      label: 'steps',
      labelArrow: false,
      grid: true,
      zero: true,
      nice: true,
      ticks: 5,
    },
    marks: [
      areaY(curve, { x, y: 'asked', fill: COLOURS.actual, fillOpacity: 0.08 }),
      line(curve, { x, y: 'asked', stroke: COLOURS.actual, strokeWidth: 2 }),
      line(curve, { x, y, stroke: COLOURS.predicted, strokeWidth: 2, strokeDasharray: '5 3' }),
      ruleY(isCapped ? [cap] : [], { stroke: COLOURS.muted, strokeDasharray: '2 3' }),
      text(isCapped ? [cap] : [], {
        y: (value: number) => value,
        text: () => `cap: ${formatCount(cap)} steps`,
        frameAnchor: 'left',
        dx: 6,
        dy: -9,
        fill: COLOURS.muted,
      }),
      dot(holding(true), { x, y, r: 6, fill: COLOURS.good }),
      dot(holding(false), { x, y, r: 7, symbol: 'times', stroke: COLOURS.bad, strokeWidth: 2.5 }),
      dot(holding(null), {
        x,
        y,
        r: 5,
        stroke: COLOURS.predicted,
        fill: COLOURS.page,
        strokeWidth: 2,
      }),
    ],
  }));
  return h(
    'figure',
    { class: 'card' },
    drawing,
    h(
      'figcaption',
      null,
      h('span', { class: 'actual' }, 'Solid: the steps asked. '),
      h('span', { class: 'predicted' }, 'Dashed: the steps before the first divergence. '),
      '● the whole answer was right, × part of it failed, ○ not judged. The scale is a square root.',
    ),
  );
}
