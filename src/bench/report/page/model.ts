/** One row of the leaderboard, close up: its memory, its time and its kinds of error. */
import { areaY, dot, line } from '@observablehq/plot';
import type { ErrorKind } from '../../figures/result';
import type { ModelFigures } from '../../figures/model-figures';
import { AMOUNTS, type Amount } from '../../../core/figures';
import { formatCount, plural } from '../../../core/format';
import { printable } from '../../../core/printable';
import { chart, COLOURS, logAxis } from '../../../document/page/chart';
import { h, meter, remark, section, sideBySide, type Child } from '../../../document/page/dom';
import { redraw } from '../../../document/page/start';
import type { BenchDoc } from '../view';
import { ERROR_KINDS, ranked, valueText } from '../words';
import { openCase } from './overlay';
import { chooseRow, rowName, seriesOf, setFilters } from './state';

function scatter(view: BenchDoc, row: number, { id: kind, title, field, quantity }: Amount): Child {
  const {
    format: show,
    log,
    axis: [, most],
  } = quantity;
  const range = [log.floor, most] as const;
  const placed = (value: number): number => Math.min(Math.max(value, range[0]), range[1]);
  const points = view.cases.flatMap(({ id, variant, answers, [field]: actual }, index) =>
    answers.flatMap(({ row: own, prediction, setAside, [field]: predicted }) =>
      own !== row || variant !== null || actual === null || predicted === null
        ? []
        : [
            {
              x: placed(actual),
              y: placed(predicted),
              judged: !setAside?.includes(kind),
              title: printable(`${id}\nactual ${show(actual)}, predicted ${show(predicted)}`),
              open: () => openCase(index, prediction),
            },
          ],
    ),
  );
  const { all } = view.summary.models[row]![kind];
  if (all.answers === 0 && points.length === 0) return null;
  const heading = h('h3', null, title);
  if (points.length === 0) {
    return h('div', { class: 'card' }, heading, remark('Never predicted.'));
  }
  const extremes = points.reduce(
    ([least, most], { x, y }) => [Math.min(least, x, y), Math.max(most, x, y)] as const,
    [Infinity, 0] as readonly [number, number],
  );
  const within = all.withinTwofold
    ? `Within 2× (shaded): ${valueText(all.withinTwofold)} of the ${plural(all.judged, 'prediction')} large enough to judge`
    : 'No prediction could be judged';
  const hollow = points.some(({ judged }) => !judged) ? ' Grey rings were not judged.' : '';
  const facts = `${within}${all.slope ? `; slope ${valueText(all.slope, 'number')}` : ''}.${hollow}`;
  const { colour } = seriesOf(view.summary, row);
  const drawing = chart(`${title}, predicted against actual. ${facts}`, 320, (width) => {
    const { ticks } = logAxis(extremes, Math.min(7, Math.floor(width / 70)));
    const domain = [extremes[0] / 2.5, extremes[1] * 2.5];
    const axis = {
      type: 'log',
      domain,
      ticks: ticks.filter((tick) => tick >= domain[0]! && tick <= domain[1]!),
      tickFormat: show,
      tickSize: 0,
      grid: true,
    } as const;
    const along = { x: (at: number) => at, clip: true };
    return {
      marginLeft: 62,
      marginTop: 26,
      marginBottom: 38,
      x: { ...axis, label: 'Actual' },
      y: { ...axis, label: 'Predicted' },
      marks: [
        areaY(domain, {
          ...along,
          y1: (at: number) => at / 2,
          y2: (at: number) => at * 2,
          fill: COLOURS.good,
          fillOpacity: 0.12,
        }),
        line(domain, { ...along, y: (at: number) => at, stroke: COLOURS.good, strokeWidth: 1 }),
        dot(points, {
          x: 'x',
          y: 'y',
          r: 4,
          fill: ({ judged }: (typeof points)[number]) => (judged ? colour : COLOURS.page),
          stroke: ({ judged }: (typeof points)[number]) => (judged ? 'none' : COLOURS.muted),
          fillOpacity: 0.5,
          title: 'title',
          className: 'points',
        }),
      ],
    };
  });
  drawing.addEventListener('click', ({ target }) => {
    // D3 leaves each dot's index in the data on its element.
    const index = (target as { __data__?: unknown }).__data__;
    if (target instanceof SVGCircleElement && typeof index === 'number') points[index]?.open();
  });
  const caption = `${facts} Log scales; figures under ${show(range[0])} are drawn there. A dot opens its case.`;
  return h('figure', { class: 'card' }, heading, drawing, h('figcaption', null, caption));
}

function errorKinds({ errors, counts, outcome }: ModelFigures): Child {
  const kinds = Object.entries(errors) as [ErrorKind, number][];
  if (kinds.length === 0) return null;
  const show = (verdict: string) => (): void => {
    setFilters({ verdict, text: '', variant: '' });
    redraw();
    document.getElementById('cases')?.scrollIntoView();
  };
  const wrongPath = outcome?.rightByWrongPath;
  return h(
    'div',
    { class: 'card errors' },
    h('h3', null, 'Kinds of error'),
    h(
      'ul',
      null,
      kinds.map(([kind, count]) =>
        h(
          'li',
          null,
          h('button', { class: 'link', on: { click: show(kind) } }, ERROR_KINDS[kind]),
          meter(count / kinds[0]![1]),
          h('span', null, formatCount(count)),
        ),
      ),
    ),
    h(
      'p',
      { class: 'muted note' },
      'Each wrong trace counts once, by its first divergence.',
      counts.cut > 0 &&
        ` ${plural(counts.cut, 'reply was', 'replies were')} cut, right until then or not.`,
      Boolean(wrongPath?.value) && [
        ` ${valueText(wrongPath)} of the right results came `,
        h('button', { class: 'link', on: { click: show('by-wrong-path') } }, 'by a wrong path'),
        '.',
      ],
    ),
  );
}

export function modelDetail(view: BenchDoc, row: number): Child {
  const { summary } = view;
  const choices = ranked(summary.models).map(([own]) =>
    h(
      'button',
      {
        key: `row ${own}`,
        class: 'button',
        'aria-pressed': String(own === row),
        on: { click: () => chooseRow(own) },
      },
      rowName(summary, own),
    ),
  );
  return section(
    'model',
    'One model, close up',
    h('div', { class: 'actions choices', role: 'group', 'aria-label': 'Model' }, choices),
    sideBySide(AMOUNTS.map((figure) => scatter(view, row, figure))),
    errorKinds(summary.models[row]!),
  );
}
