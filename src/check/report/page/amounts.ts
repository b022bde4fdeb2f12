/** Memory and time on log axes, where a factor is a distance. */
import { dot, link, rect, ruleX, text } from '@observablehq/plot';
import { FIGURE } from '../../../core/figures';
import { abbreviate } from '../../../core/format';
import { printable } from '../../../core/printable';
import type { RunWidgets } from '../document';
import type { Amounts } from '../view/types';
import { chart, COLOURS, logAxis } from '../../../document/page/chart';
import { h, sideBySide, type Child } from '../../../document/page/dom';

const ROW_HEIGHT = 44;
const NAME_WIDTH = 130;

/** The whole name is in the tabs and in the chart's label. */
const shortName = (name: string): string =>
  printable(abbreviate(name, 36)).replace(/\S{18}(?=\S)/g, '$&\n');

function amountChart(
  { id, title, actual, steady, floor, predicted, judged, doubt }: Amounts,
  meaning: string,
): HTMLElement {
  const {
    format: show,
    axis: [least, most],
  } = FIGURE[id].quantity;
  // A log axis has no zero, and a reply may hold any number: such a dot sits at the end.
  const placed = (value: number): number => Math.min(Math.max(value, least), most);
  const measured = (name: string, value: number) => ({ name, short: name, value, said: '' });
  const rows = [
    ...(steady === null
      ? [measured('Actual', actual)]
      : [measured('Actual, first call', actual), measured('Actual, warm', steady)]),
    ...predicted.map(({ label, short, value, verdict }) => ({
      name: label,
      short,
      value,
      said: `  ${verdict.glyph} ${verdict.text}`,
    })),
  ].map((row, y) => ({
    ...row,
    y,
    x: placed(row.value),
    figure: `${abbreviate(show(row.value), 16)}${row.said}`,
  }));
  const guesses = rows.filter(({ said }) => said);
  const [truth, top, bottom] = [placed(actual), -0.75, rows.length - 0.55];
  const label = `${title}. ${rows.map(({ name, figure }) => `${name}: ${figure}`).join('. ')}`;

  const drawing = chart(label, rows.length * ROW_HEIGHT + 36, (width) => {
    const { domain, ticks } = logAxis(
      [...rows.map(({ x }) => x), ...(doubt ? [placed(doubt.to)] : [])],
      Math.floor((width - NAME_WIDTH) / 56),
    );
    const band = (x1: number, x2: number, fill: string): ReturnType<typeof rect> =>
      rect(x2 > x1 ? [0] : [], { x1, x2, y1: top, y2: bottom, fill, fillOpacity: 0.12 });
    const isSmall = judged && truth < floor;
    const middle = Math.sqrt(domain[0] * domain[1]);
    const figures = (textAnchor: 'start' | 'end'): ReturnType<typeof text> =>
      text(
        rows.filter(({ x }) => x < middle === (textAnchor === 'start')),
        {
          x: 'x',
          y: 'y',
          text: 'figure',
          textAnchor,
          dx: textAnchor === 'start' ? -6 : 6,
          dy: -15,
          fontWeight: 600,
        },
      );
    return {
      marginLeft: NAME_WIDTH,
      marginRight: 20,
      marginTop: 0,
      marginBottom: 24,
      x: { type: 'log', domain, ticks, tickFormat: show, tickSize: 0, label: null, grid: true },
      y: { axis: null, domain: [bottom, top] },
      marks: [
        isSmall
          ? band(domain[0], Math.min(floor, domain[1]), COLOURS.muted)
          : judged
            ? band(truth / 2, truth * 2, COLOURS.good)
            : null,
        doubt && band(Math.max(placed(doubt.from), domain[0]), placed(doubt.to), COLOURS.muted),
        ruleX([truth], { stroke: COLOURS.actual, strokeOpacity: 0.5 }),
        link(guesses, {
          x1: truth,
          x2: 'x',
          y1: 'y',
          y2: 'y',
          stroke: COLOURS.predicted,
          strokeWidth: 2,
          strokeOpacity: 0.6,
        }),
        dot(
          rows.filter(({ said }) => !said),
          { x: 'x', y: 'y', r: 5.5, fill: COLOURS.actual },
        ),
        dot(guesses, {
          x: 'x',
          y: 'y',
          r: 5.5,
          symbol: 'diamond2',
          stroke: COLOURS.predicted,
          strokeWidth: 2,
          fill: COLOURS.page,
        }),
        text(rows, {
          y: 'y',
          frameAnchor: 'left',
          dx: -NAME_WIDTH,
          lineWidth: 9,
          text: (row: (typeof rows)[number]) => shortName(row.short),
        }),
        figures('start'),
        figures('end'),
      ],
    };
  });
  const margin =
    actual < floor
      ? `Shaded: under ${show(floor)}, too small to judge.`
      : 'Shaded: within 2× of the actual figure.';
  const shading = [
    judged && margin,
    doubt && `Grey: ${doubt.text}, ${show(doubt.from)} to ${show(doubt.to)}.`,
  ]
    .filter(Boolean)
    .join(' ');
  return h(
    'figure',
    { class: 'card' },
    h('h3', null, title),
    drawing,
    h('figcaption', null, `Log scale. ${shading} ${meaning}`),
  );
}

export function amounts({ charts, memoryMeaning }: RunWidgets['amounts']): Child {
  return sideBySide(
    charts.map((each) => amountChart(each, FIGURE[each.id].meaning(memoryMeaning))),
  );
}
