/** Accuracy against depth and against confidence: where a model stops being trustworthy. */
import { dot, line, ruleX, ruleY, type Markish } from '@observablehq/plot';
import type { Estimate } from '../../figures/bootstrap';
import type { ModelFigures } from '../../figures/model-figures';
import type { Summary } from '../../figures/summary';
import { plural } from '../../../core/format';
import { chart, COLOURS } from '../../../document/page/chart';
import { h, type Child } from '../../../document/page/dom';
import { bucketsOf, CURVES, type CurveName } from '../curves';
import { formatFigure, intervalText, ranked, rowLabel, valueText } from '../words';
import { rowName, seriesOf } from './state';

/** Rows are set a little apart, in buckets' widths, so that equal figures do not hide each other. */
const SPREAD = { each: 0.05, all: 0.4 };
const SHARE_AXIS = { domain: [0, 1], ticks: 5, tickFormat: '%', tickSize: 0, grid: true };

interface Point {
  x: number;
  right: Estimate | null;
  where: string;
}

/** A line for each row that has a point. `place` is its offset from the middle row, by rank. */
function sharesOf(
  summary: Summary,
  chosen: number,
  pointsOf: (figures: ModelFigures, place: number) => Point[],
): { label: string; legend: Child; marks: () => Markish[] } {
  const order = ranked(summary.models);
  const series = order.flatMap(([row, figures], rank) => {
    const points = pointsOf(figures, rank - (order.length - 1) / 2).flatMap(
      ({ x, right, where }) => {
        const share = [valueText(right), intervalText(right)].filter(Boolean).join(', within ');
        return right ? { ...right, x, title: `${rowLabel(figures)}, ${where}: ${share}` } : [];
      },
    );
    const isBaseline = figures.prompt === null;
    return points.length > 0 ? { ...seriesOf(summary, row), row, isBaseline, points } : [];
  });
  return {
    label: series.flatMap(({ points }) => points.map(({ title }) => title)).join('. '),
    legend: h(
      'ul',
      { class: 'legend' },
      series.map(({ row }) => h('li', null, rowName(summary, row))),
    ),
    marks: () => [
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
  };
}

const card = (legend: Child, drawing: Child, caption: string): Child =>
  h(
    'figure',
    { class: 'card' },
    legend,
    drawing,
    h('figcaption', null, `${caption} Upright lines are 95% intervals.`),
  );

export function curveChart(summary: Summary, chosen: number, curve: CurveName): Child {
  const { unit, of, caption, points } = CURVES[curve];
  const buckets = bucketsOf(summary, curve);
  const gap = Math.min(SPREAD.each, SPREAD.all / summary.models.length);
  const { label, legend, marks } = sharesOf(summary, chosen, (figures, place) =>
    points(figures).map(({ name, right }, at) => ({
      x: at + place * gap,
      right,
      where: `${name} ${unit}`,
    })),
  );
  const drawing = chart(label, 260, (width) => ({
    marginLeft: 44,
    marginBottom: 44,
    x: {
      domain: [-0.4, buckets.length - 0.6],
      ticks: buckets.map((_, at) => at),
      tickFormat: (at: number) => {
        const { name, size } = buckets[at]!;
        return width < 700
          ? name.replace(/(–|\s)/, '$1\n')
          : `${name} ${unit}\n${plural(size, of)}`;
      },
      tickSize: 0,
      tickPadding: 10,
      label: null,
    },
    y: { ...SHARE_AXIS, label: null },
    marks: marks(),
  }));
  return card(legend, drawing, caption);
}

export function calibrationChart(summary: Summary, chosen: number): Child {
  const { label, legend, marks } = sharesOf(summary, chosen, ({ calibration }) =>
    calibration.bins.map(({ claims, confidence, right }) => ({
      x: confidence ?? 0,
      right,
      where: `${plural(claims, 'figure')} at about ${formatFigure(confidence ?? 0, 'share')} sure`,
    })),
  );
  const drawing = chart(label, 320, () => ({
    marginLeft: 44,
    marginTop: 26,
    marginBottom: 38,
    x: { ...SHARE_AXIS, label: 'Confidence' },
    y: { ...SHARE_AXIS, label: 'Right' },
    marks: [
      line([0, 1], { x: Number, y: Number, stroke: COLOURS.muted, strokeDasharray: '2 4' }),
      ...marks(),
    ],
  }));
  const caption =
    'A model on the dotted line is right as often as it says. Below it, the model is too sure.';
  return card(legend, drawing, caption);
}
