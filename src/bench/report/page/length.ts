/** Accuracy against trace length: where a model stops being trustworthy. */
import { dot, line, ruleX, ruleY } from '@observablehq/plot';
import type { Summary } from '../../figures/summary';
import { plural } from '../../../core/format';
import { chart, COLOURS } from '../../../document/page/chart';
import { h, type Child } from '../../../document/page/dom';
import { intervalText, ranked, rowLabel, valueText } from '../words';
import { rowName, seriesOf } from './state';

/** Rows are set a little apart, in buckets' widths, so that equal figures do not hide each other. */
const SPREAD = { each: 0.05, all: 0.4 };

export function lengthChart(summary: Summary, chosen: number): Child {
  const buckets = summary.models.at(-1)!.byLength;
  const order = ranked(summary.models);
  const gap = Math.min(SPREAD.each, SPREAD.all / order.length);
  const series = order.map(([row, figures], rank) => ({
    ...seriesOf(summary, row),
    row,
    isBaseline: figures.prompt === null,
    points: figures.byLength.flatMap(({ name, fair }, at) => {
      const x = at + (rank - (order.length - 1) / 2) * gap;
      const title = `${rowLabel(figures)}, ${name} steps: ${valueText(fair)} (${intervalText(fair)})`;
      return fair ? [{ ...fair, x, title }] : [];
    }),
  }));
  const label = series.flatMap(({ points }) => points.map(({ title }) => title)).join('. ');
  const drawing = chart(label, 300, (width) => ({
    marginLeft: 44,
    marginBottom: 44,
    x: {
      domain: [-0.4, buckets.length - 0.6],
      ticks: buckets.map((_, at) => at),
      tickFormat: (at: number) =>
        width < 520
          ? buckets[at]!.name
          : `${buckets[at]!.name} steps\n${plural(buckets[at]!.answers + buckets[at]!.unjudged, 'case')}`,
      tickSize: 0,
      tickPadding: 10,
      label: null,
    },
    y: { domain: [0, 1], ticks: 5, tickFormat: '%', tickSize: 0, grid: true, label: null },
    marks: [
      ruleY([0], { stroke: COLOURS.rule }),
      ...series.flatMap(({ row, points, colour, symbol, isBaseline }) => [
        ruleX(points, { x: 'x', y1: 'low', y2: 'high', stroke: colour, strokeOpacity: 0.45 }),
        line(points, {
          x: 'x',
          y: 'value',
          stroke: colour,
          strokeWidth: row === chosen ? 2.5 : 1.5,
          strokeDasharray: isBaseline ? '5 4' : undefined,
        }),
        dot(points, {
          x: 'x',
          y: 'value',
          r: 4,
          symbol,
          stroke: colour,
          fill: isBaseline ? COLOURS.page : colour,
          title: 'title',
        }),
      ]),
    ],
  }));
  return h(
    'figure',
    { class: 'card' },
    h(
      'ul',
      { class: 'legend' },
      order.map(([row]) => h('li', null, rowName(summary, row))),
    ),
    drawing,
    h(
      'figcaption',
      null,
      'The share of calls whose trace is right. Upright lines are 95% intervals.',
    ),
  );
}
