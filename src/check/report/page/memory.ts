/** Memory over the call's time, with each predicted peak as a line across it. */
import { areaY, dot, lineY, ruleY, text } from '@observablehq/plot';
import { abbreviate, formatBytes } from '../../../core/format';
import { printable } from '../../../core/printable';
import { chart, COLOURS } from '../../../document/page/chart';
import { h, type Child } from '../../../document/page/dom';
import { spotLink } from '../../../document/page/source';
import type { MemoryView, NamedLine } from '../view/memory';

const HEIGHT = 240;
const MARGIN = { top: 22, bottom: 26 };
const LABEL_HEIGHT = 16;
/** A prediction further above the peak than this is drawn at the top, or the curve would be flat. */
const MOST_ABOVE = 3;
/** Memory creeps on up after the line that made the peak. */
const NEARLY = 0.99;

function drawing({ points, peakBytes, peakText, predicted }: MemoryView): HTMLElement {
  const near = predicted.map(({ value }) => value).filter((each) => each <= peakBytes * MOST_ABOVE);
  const top = Math.max(peakBytes, ...near) * (near.length < predicted.length ? 1.35 : 1.1);
  const labelRoom = (top * LABEL_HEIGHT) / (HEIGHT - MARGIN.top - MARGIN.bottom);
  const guesses = predicted
    .toSorted((a, b) => a.value - b.value)
    .map(({ short, value, verdict }) => ({
      y: Math.max(0, Math.min(value, top)),
      labelY: 0,
      name: printable(abbreviate(short, 24)),
      said: `${abbreviate(formatBytes(value), 16)}${value > top ? ' ↑' : ''}  ${verdict.glyph} ${verdict.text}`,
    }));
  // Labels keep off the lines and each other: first upwards, and then back down from the top.
  guesses.forEach((each, at) => {
    const above = guesses.findLast(({ y }) => y < each.y + labelRoom)!;
    each.labelY = Math.max(above.y, (guesses[at - 1]?.labelY ?? -Infinity) + labelRoom);
  });
  guesses.toReversed().forEach((each, at) => {
    each.labelY = Math.min(each.labelY, top - at * labelRoom);
  });
  const highest = Math.max(...points.map(([, bytes]) => bytes));
  const peak = points.find(([, bytes]) => bytes >= highest * NEARLY)!;
  const said = guesses.map(({ name, said }) => ` ${name}: ${said}.`).join('');
  const label = `Memory over the call. The peak is ${peakText}.${said}`;
  const steps = { x: '0', y: '1', curve: 'step-before' } as const;
  const halo = { stroke: COLOURS.page, strokeWidth: 4, paintOrder: 'stroke', fontWeight: 600 };

  return chart(label, HEIGHT, () => ({
    marginLeft: 58,
    marginRight: 20,
    marginTop: MARGIN.top,
    marginBottom: MARGIN.bottom,
    x: {
      domain: [0, 1],
      ticks: [0, 0.25, 0.5, 0.75, 1],
      tickFormat: (share: number) => ['start', 'end'][share] ?? `${share * 100}%`,
      tickSize: 0,
      tickPadding: 8,
      label: null,
    },
    y: {
      domain: [0, top],
      ticks: 4,
      tickFormat: formatBytes,
      tickSize: 0,
      label: null,
      grid: true,
    },
    marks: [
      areaY(points, { ...steps, fill: COLOURS.actual, fillOpacity: 0.15 }),
      lineY(points, { ...steps, stroke: COLOURS.actual, strokeWidth: 2 }),
      ruleY(guesses, { y: 'y', stroke: COLOURS.predicted, strokeWidth: 2, strokeDasharray: '6 4' }),
      dot([peak], { x: '0', y: '1', r: 4.5, fill: COLOURS.actual }),
      text(guesses, {
        ...halo,
        y: 'labelY',
        // On the side where the peak is not.
        frameAnchor: peak[0] > 0.5 ? 'left' : 'right',
        dx: peak[0] > 0.5 ? 6 : -6,
        dy: -9,
        fill: COLOURS.predicted,
        text: ({ name, said }: (typeof guesses)[number]) => `${name}: ${said}`,
      }),
    ],
  }));
}

const lineAt = (key: string, { spot, label, code }: NamedLine): Child => [
  spotLink(key, spot, label),
  ' ',
  h('span', { class: 'mono muted' }, code),
];

export function memory(view: MemoryView): Child {
  const { peakText, peakAt, rises, ofProcess, predicted } = view;
  const others = rises.length > 1 || rises[0]?.label !== peakAt?.label ? rises : [];
  const caption = [
    ofProcess
      ? 'The resident memory of the process and its children, above where it began.'
      : "What the language's allocator holds, above where it began.",
    predicted.length > 0 && 'Dashed: a predicted peak.',
    'Measuring slows some parts of a call more than others.',
  ];
  return h(
    'figure',
    { class: 'card memory' },
    h('h3', null, 'Memory over the call'),
    drawing(view),
    h(
      'ul',
      null,
      h(
        'li',
        null,
        h('strong', null, `Peak of ${peakText}`),
        peakAt && [' at ', lineAt('memory peak', peakAt)],
      ),
      others.map((rise, at) =>
        h('li', null, `Rose by ${formatBytes(rise.bytes)} at `, lineAt(`memory rise ${at}`, rise)),
      ),
    ),
    h('figcaption', null, caption.filter(Boolean).join(' ')),
  );
}
