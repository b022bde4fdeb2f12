import { axisX, dot, line, ruleX, text } from '@observablehq/plot';
import { formatBytes, formatCount, formatSeconds } from '../../../core/format';
import { chart, COLOURS, logAxis } from '../../../document/page/chart';
import { h, sideBySide, type Child } from '../../../document/page/dom';
import type { GrowthView, Series } from '../growth-view';

const INKS = { old: COLOURS.muted, new: COLOURS.actual };
const NAMES = { old: 'Original', new: 'New' };

function growthChart(
  title: string,
  growth: GrowthView,
  both: Series[],
  show: (value: number) => string,
  crossover: number | null,
): Child {
  const points = both.flatMap((series) => series.points);
  if (both.every((series) => series.points.length < 2)) return null;
  const sizes = [...new Set(points.map(({ size }) => size))].sort((a, b) => a - b);
  const orders = both.map(({ side, order }) => `${NAMES[side]}${order ? `: ${order}` : ''}`);
  const plot = chart(`${title} by ${growth.name}. ${orders.join('. ')}.`, 240, (width) => {
    const y = logAxis(
      points.map(({ value }) => value),
      6,
    );
    const stride = Math.ceil((sizes.length * 60) / width);
    const marks = both.flatMap(({ side, points: own, curve }) => [
      line(curve.length > 0 ? curve : own, {
        x: 'size',
        y: 'value',
        stroke: INKS[side],
        strokeWidth: curve.length > 0 ? 2 : 1,
        strokeDasharray: side === 'old' ? '5 4' : undefined,
        clip: true,
      }),
      dot(own, {
        x: 'size',
        y: 'value',
        r: 4,
        fill: side === 'old' ? COLOURS.page : INKS.new,
        stroke: INKS[side],
        strokeWidth: 1.5,
      }),
    ]);
    const crossing = crossover === null ? [] : [crossover];
    return {
      marginLeft: 58,
      marginRight: 24,
      marginTop: 22,
      marginBottom: 38,
      x: { type: 'log', inset: 12 },
      y: { type: 'log', ...y, tickFormat: show, tickSize: 0, label: null, grid: true },
      marks: [
        // As `text`, because a log scale's `tickFormat` leaves out ticks such as 50,000.
        axisX(
          sizes.filter((_, at) => at % stride === 0),
          {
            text: formatCount,
            tickSize: 0,
            label: growth.name,
            labelAnchor: 'center',
            labelArrow: 'none',
          },
        ),
        ruleX(crossing, { stroke: COLOURS.warn, strokeDasharray: '2 3' }),
        text(crossing, {
          x: (size: number) => size,
          frameAnchor: 'top',
          dy: -16,
          fill: COLOURS.warn,
          text: (size: number) => `crossover ≈ ${formatCount(size)}`,
        }),
        ...marks,
      ],
    };
  });
  const legend = both.map(({ side }, at) =>
    h('li', null, h('span', { class: `swatch ${side}` }), ` ${orders[at]}`),
  );
  return h(
    'figure',
    { class: 'card' },
    h('h3', null, title),
    plot,
    h('ul', { class: 'legend' }, legend),
  );
}

export const growthCharts = (growth: GrowthView): Child =>
  sideBySide(
    growthChart(`Time of ${growth.basis}`, growth, growth.time, formatSeconds, growth.crossover),
    growthChart('Peak memory', growth, growth.memory, formatBytes, null),
  );
